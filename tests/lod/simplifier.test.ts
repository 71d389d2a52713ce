import { Scene } from 'helio-scene';
import { generateLods } from 'helio-scene/lod';
import { sphereGeometry } from 'helio-scene/shapes';
import { expect, test, vi } from 'vitest';

vi.mock('meshoptimizer/simplifier', () => {
  throw new Error("Cannot find package 'meshoptimizer'");
});

test('without meshoptimizer the import works, and a call names the line that installs it', async () => {
  const scene = new Scene();
  const mesh = scene.meshes.create({ primitives: [{ geometry: scene.geometries.create(sphereGeometry()) }] });
  await expect(generateLods(scene, mesh)).rejects.toThrow(/^UNSUPPORTED: .*npm install meshoptimizer@1$/);
});
