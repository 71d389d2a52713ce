import { fitView } from 'helio-scene/controls';
import { describe, expect, test } from 'vitest';
import { chain, PLACES, worldPoint } from '../support/cad-shapes.ts';
import { cubeScene, expectNear, squareView } from '../support/cube-scene.ts';
import { cornersOf, Random } from '../support/model-math.ts';

describe.each(PLACES)('fitView %s', (_, levels) => {
  test.each([{}, { shift: [0.2, -0.1] }, { projection: 'orthographic', height: 1 }])(
    'fills the picture: %o',
    (lens) => {
      const random = new Random(5);
      const { scene, cube } = cubeScene();
      const parent = chain(scene, levels);
      const parts = [0, 1, 2].map(() =>
        cube(random.vector(4), { parent, quaternion: random.quaternion(), scale: [3, 1, 0.2] }),
      );
      cube([90, 0, 0], { parent, visible: false });
      const view = squareView(scene, { quaternion: random.quaternion(), ...lens });
      view.setViewport(1000, 600);
      const corners = cornersOf({ min: [-0.5, -0.5, -0.5], max: [0.5, 0.5, 0.5] });
      for (const direction of [undefined, [0, -1, 0]]) {
        const target = fitView(view, parent, { direction, margin: 0.1 });
        const pixels = parts.flatMap((node) =>
          corners.map((corner) => view.pixelFromPoint(worldPoint(scene, node, corner))),
        );
        const margins = [pixels.map(({ x }) => x / 1000), pixels.map(({ y }) => y / 600)].map((shares) => [
          Math.min(...shares),
          1 - Math.max(...shares),
        ]);
        expectNear(margins.sort((a, b) => a[0] - b[0])[0], [0.1, 0.1], 1e-6);
        expect(Math.min(...margins[1], ...pixels.map(({ depth }) => depth))).toBeGreaterThan(0.1);
        const { x, y } = view.pixelFromPoint(target);
        expectNear([x, y], lens.shift ? [300, 240] : [500, 300], 1e-3);
      }
    },
  );
});

test('fitView frames a hidden part if it must, keeps a tiny one beyond the near plane, and needs a mesh', () => {
  const { scene, cube } = cubeScene();
  const view = squareView(scene, { position: [0, 0, 7] });
  expect([fitView(view, null), view.rayFromPixel(0, 0).origin]).toEqual([null, [0, 0, 7]]);
  expectNear(fitView(view, cube([5, 0, 0], { visible: false })), [5, 0, 0]);
  const tiny = cube([1, 1, 1], { scale: [1e-3, 1e-3, 1e-3] });
  fitView(view, tiny);
  expect(view.pick(500, 500)?.node).toBe(tiny);
});
