// The files that the manual's examples open, made from the scenes in `examples`.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Scene } from 'helio-scene';
import { exportGlb } from 'helio-scene/export';
import { afterAll, beforeAll } from 'vitest';
import { addCar } from '../../examples/car.ts';
import { buildGearbox } from '../../examples/gearbox.ts';
import { buildKnight } from '../../examples/knight.ts';
import { groundTileset } from '../support/tile-files.ts';

function sceneOf(build: (scene: Scene) => unknown): Scene {
  const scene = new Scene();
  build(scene);
  return scene;
}

function addPaintedCar(scene: Scene): void {
  addCar(scene, null, [0, 0], [0.7, 0.03, 0.02]);
  const navy = scene.materials.create({ baseColor: [0, 0, 0.2, 1] });
  scene.meshes.update(scene.getMesh(scene.find('Car_Rig/Body')), { variants: [{ name: 'Navy', materials: [navy] }] });
}

function addStreet(scene: Scene): void {
  for (const x of [-3, 0, 3]) addCar(scene, null, [x, 0], [0.1, 0.3, 0.7]);
}

/** Without `usedBy`, all are written; with it, the largest only if that text names it. */
export async function writeFiles(folder: string, usedBy = 'gearbox.glb'): Promise<void> {
  const glb = (scene: Scene) => exportGlb(scene, { onWarning() {} });
  const files = {
    'car.glb': await glb(sceneOf(addPaintedCar)),
    'city.glb': await glb(sceneOf(addStreet)),
    'knight.glb': await glb(sceneOf(buildKnight)),
    ...(usedBy.includes('gearbox.glb') && { 'gearbox.glb': await glb(buildGearbox()) }),
    'beach.hdr': Buffer.from(
      '#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n\x80\x80\xc0\x80\xc0\xa0\x80\x80',
      'latin1',
    ),
    ...Object.fromEntries(Object.entries(groundTileset()).map(([path, bytes]) => [join('city', path), bytes])),
  };
  for (const [path, bytes] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), bytes);
  }
}

/** Makes a folder of them the working one, for the tests of a file. */
export function useFiles(usedBy?: string): void {
  const before = process.cwd();
  const folder = mkdtempSync(join(tmpdir(), 'helio-docs-'));
  beforeAll(async () => {
    await writeFiles(folder, usedBy);
    process.chdir(folder);
  });
  afterAll(() => {
    process.chdir(before);
    rmSync(folder, { recursive: true });
  });
}
