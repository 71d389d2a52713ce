import { expect, test } from 'vitest';
import { bake, openBothWays, primitiveOf, screw } from '../../support/baked-parts.ts';
import { GltfBuilder } from '../../support/gltf-builder.ts';
import { useRenderer } from '../../support/gpu.ts';
import { findPixels } from '../../support/gpu-pixels.ts';
import { compose, Random } from '../../support/model-math.ts';

const gpu = useRenderer({ antialias: false, clearColor: [0, 0, 0] });

test('10,000 screws with baked transforms become one geometry and one draw, and the picture stays', async () => {
  const [random, shape, file] = [new Random(1), screw(), new GltfBuilder()];
  const material = file.add('materials', { pbrMetallicRoughness: { metallicFactor: 0 } });
  for (let i = 0; i < 10_000; i++) {
    const position = [5 + (i % 100) * 0.03, Math.floor(i / 100) * 0.03, random.next()];
    const primitive = primitiveOf(file, bake(shape, compose(position, random.quaternion(), [1, 1, 1])), { material });
    file.node({ name: `Screw ${i}`, mesh: file.mesh(primitive), extras: { serial: i } });
  }
  const pictures = [];
  const counts = [];
  for (const { scene, nodes } of await openBothWays(file.glb())) {
    const view = scene.createView();
    view.setCamera({ projection: 'orthographic', position: [6.5, 1.5, 2], height: 3.2, near: 0, far: 3 });
    pictures.push(await gpu.renderer.renderToImage(view, { width: 384, height: 384 }));
    counts.push([scene.geometries.count, view.visibleCount, view.drawCount]);
    expect(
      nodes.every((node, i) => scene.getName(node) === `Screw ${i}` && scene.metadata.get(node).serial === i),
    ).toBe(true);
  }
  expect(counts).toEqual([
    [10_000, 10_000, 10_000],
    [1, 10_000, 1],
  ]);
  const covered = findPixels(pictures[0]).length;
  const changed = pictures[0].pixels.filter((value, i) => i % 4 === 0 && Math.abs(value - pictures[1].pixels[i]) > 2);
  expect(covered).toBeGreaterThan(20_000);
  // A corner that moves by its rounding may cross the middle of a pixel.
  expect(changed.length).toBeLessThan(covered / 500);
});
