import { describe, expect, test } from 'vitest';
import { aimView } from '../../src/cli/choose-camera.ts';
import { openFile } from '../../src/cli/open-file.ts';
import { saved } from '../support/cli-run.ts';
import { GltfBuilder } from '../support/gltf-builder.ts';

async function aimed(file, options) {
  const opened = await openFile(saved(file));
  const view = opened.scene.createView();
  return { ...opened, view, cameraNode: aimView(opened, view, options) };
}

const SIZES = [
  { width: 800, height: 200 },
  { width: 300, height: 300 },
  { width: 200, height: 800 },
];

describe.each(SIZES)('a picture of $width by $height', (size) => {
  const { width, height } = size;

  // Both cameras see x from −2 to 2 and y from −1 to 1 at z = −1.
  test.each([
    { type: 'perspective', perspective: { yfov: Math.PI / 2, aspectRatio: 2, znear: 0.1 } },
    { type: 'orthographic', orthographic: { xmag: 2, ymag: 1, znear: 0, zfar: 9 } },
  ])("holds a $type camera's whole frame, unstretched", async (lens) => {
    const file = new GltfBuilder();
    file.node({ camera: file.add('cameras', lens) });
    const { view } = await aimed(file, size);
    const pixelsPerMetre = Math.min(width / 4, height / 2);
    const { x, y } = view.pixelFromPoint([2, 1, -1]);
    expect(x).toBeCloseTo(width / 2 + 2 * pixelsPerMetre, 3);
    expect(y).toBeCloseTo(height / 2 - pixelsPerMetre, 3);
  });

  test.each([
    ['a cube', [1, 1, 1], 0],
    ['a wall', [4, 1, 0], 0],
    ['a floor', [3, 0, 3], 0],
    ['a pole', [0.01, 50, 0.01], 0],
    ['a speck', [1e-5, 1e-5, 1e-5], 0],
    ['a house on the globe', [10, 5, 8], 6.4e6],
  ])('is well filled by %s', async (_, sides, far) => {
    const corners = Array.from({ length: 8 }, (_, bits) => sides.map((side, axis) => ((bits >> axis) % 2 ? side : 0)));
    const file = new GltfBuilder();
    file.show({ mode: 0, attributes: { POSITION: file.positions(corners.flat()) } });
    file.json.nodes[0].translation = [far, 0, 0];
    const { view, nodes, cameraNode } = await aimed(file, size);
    const reaches = corners.flatMap(([x, y, z]) => {
      const pixel = view.pixelFromPoint([x + far, y, z]);
      return [Math.abs((2 * pixel.x) / width - 1), Math.abs((2 * pixel.y) / height - 1)];
    });
    expect(Math.max(...reaches)).toBeLessThan(1);
    expect(Math.max(...reaches)).toBeGreaterThan(0.8);
    view.cull();
    expect([cameraNode, view.explain(nodes[0]).drawn]).toEqual([null, true]);
  });
});

test.each([
  ['+Z', {}],
  ['−Z', { rotation: [0, 1, 0, 0] }],
  ['+X', { rotation: [0, Math.SQRT1_2, 0, Math.SQRT1_2] }],
  ['−X', { rotation: [0, -Math.SQRT1_2, 0, Math.SQRT1_2] }],
  ['+Y', { rotation: [-Math.SQRT1_2, 0, 0, Math.SQRT1_2] }],
  ['−Y', { rotation: [Math.SQRT1_2, 0, 0, Math.SQRT1_2] }],
  ['+Z, mirrored', { scale: [-1, 1, 1] }],
  ['−Z, mirrored', { scale: [1, 1, -1] }],
])('a single-sided sheet that faces %s is seen from its front', async (_, pose) => {
  const file = new GltfBuilder();
  file.show({ attributes: { POSITION: file.positions([-1, -1, 0, 1, -1, 0, 0, 1, 0]) } });
  Object.assign(file.json.nodes[0], pose);
  const { scene, view, nodes } = await aimed(file, { width: 100, height: 100 });
  expect(scene.raycast(view.rayFromPixel(50, 50))?.node).toBe(nodes[0]);
});

test('a camera is found by its name, its path, or the name of the node that holds it', async () => {
  const file = new GltfBuilder();
  const camera = file.add('cameras', { type: 'perspective', perspective: { yfov: 1, znear: 1 } });
  for (const name of ['Wide', 'Close']) file.node({ name, children: [file.node({ name: 'Lens', camera })] });
  const paths = [];
  for (const name of ['Lens', 'Close/Lens', 'Close']) {
    const { scene, cameraNode } = await aimed(file, { camera: name, width: 1, height: 1 });
    paths.push(scene.getPath(cameraNode));
  }
  expect(paths).toEqual(['Wide/Lens', 'Close/Lens', 'Close/Lens']);
});
