// Many geometries in shared pages and few draws.
import { sphereGeometry } from 'helio-scene/shapes';
import { describe, expect, test } from 'vitest';
import { flat, square, stage, useRenderer } from '../support/gpu.ts';
import { BLACK, boxAround, expectPixel, findPixels, GREEN, RED } from '../support/gpu-pixels.ts';
import { countDifferences } from '../support/gpu-town.ts';

const gpu = useRenderer();

/** A fan of triangles about the origin. */
function disc(corners: number, radius: number) {
  const turn = (2 * Math.PI) / corners;
  const rim = Array.from({ length: corners }, (_, i) => [radius * Math.cos(i * turn), radius * Math.sin(i * turn), 0]);
  return { positions: rim.flat(), indices: rim.slice(2).flatMap((_, i) => [0, i + 1, i + 2]) };
}

test('50,000 unique meshes in 10 materials take few draws, and each can be moved, hidden and picked', async () => {
  const [width, height] = [250, 200];
  const { scene, view } = stage(height / 2);
  const materials = Array.from({ length: 10 }, (_, m) => scene.materials.create(flat([(m + 1) / 15, 1, 0])));
  const centreOf = (i) => [(i % width) - width / 2 + 0.5, height / 2 - Math.floor(i / width) - 0.5, 0];
  const nodes = Array.from({ length: width * height }, (_, i) => {
    const geometry = scene.geometries.create(disc(i % 100 === 0 ? 41 : 3 + 2 * (i % 3), 0.3 + i / 1e6));
    const mesh = scene.meshes.create({ primitives: [{ geometry, material: materials[i % 10] }] });
    return scene.createNode({ mesh, position: centreOf(i) });
  });
  const reds = nodes.map((_, i) => ((i % 10) + 1) * 17);

  async function expectPicture() {
    // Occlusion culling issues each draw in both of its phases.
    for (const [culling, draws] of [
      ['cpu', 10],
      ['gpu', 20],
    ]) {
      const { pixels } = await gpu.renderer.renderToImage(view, { width, height, colorSpace: 'linear', culling });
      expect(reds.findIndex((red, i) => pixels[i * 4] !== red)).toBe(-1);
      expect(gpu.renderer.stats).toMatchObject({
        drawCount: draws,
        instanceCount: reds.filter((red) => red > 0).length,
      });
    }
  }
  await expectPicture();
  expect((await gpu.renderer.pick(view, 123.5, 45.5)).node).toBe(nodes[45 * width + 123]);

  scene.setVisible(nodes[777], false);
  scene.setPosition(nodes[31_234], centreOf(777));
  reds[777] = reds[31_234];
  reds[31_234] = 0;
  await expectPicture();
  expect((await gpu.renderer.pick(view, 27.5, 3.5)).node).toBe(nodes[31_234]);
  expect(await gpu.renderer.pick(view, 234.5, 124.5)).toBeNull();
  scene.dispose();
});

describe.each(['cpu', 'gpu'])('culled by the %s', (culling) => {
  const draw = (view, size = 64) =>
    gpu.renderer.renderToImage(view, { width: size, height: size, culling, occlusion: false });
  const ball = sphereGeometry({ segments: 9, rings: 5 });
  const corners = (values, size) =>
    Array.from(ball.indices).flatMap((i) => [...values.slice(i * size, (i + 1) * size)]);
  const colors = Array.from(ball.positions, (value) => value + 0.5);
  const many = new Float32Array(66_000 * 3);
  many.set(ball.positions, 65_900 * 3);

  test.each([
    ['with every attribute', { ...ball, colors, uvs1: Array.from(ball.uvs).toReversed() }],
    ['without indices', { positions: corners(ball.positions, 3), uvs1: corners(ball.uvs, 2) }],
    ['with 32-bit indices', { positions: many, indices: Array.from(ball.indices, (i) => i + 65_900) }],
    ['of lines', { topology: 'lines', positions: ball.positions, indices: ball.indices.slice(0, 102), colors }],
    ['of points', { topology: 'points', positions: ball.positions, indices: ball.indices.slice(0, 101) }],
    ['with an origin of its own', { ...ball, origin: [0.2, -0.1, 0] }],
  ])('a geometry %s looks the same merged as instanced', async (_, geometry) => {
    const pictures = [];
    for (const merged of [false, true]) {
      const { scene, view } = stage();
      const image = { width: 2, height: 1, pixels: Uint8Array.of(...RED, ...GREEN) };
      const material = scene.materials.create({
        baseColorTexture: { texture: scene.textures.create({ image }), uvSet: 1 },
      });
      const meshOf = () =>
        scene.meshes.create({ primitives: [{ geometry: scene.geometries.create(geometry), material }] });
      const shared = meshOf();
      for (let i = 0; i < 9; i++) {
        const position = [1.3 * (i % 3) - 1.3, 1.3 * Math.floor(i / 3) - 1.3, 0];
        scene.createNode({
          mesh: merged ? meshOf() : shared,
          position,
          quaternion: [i, 1, 2, 3],
          color: [1, i / 8, 1],
        });
      }
      // So many more, out of sight, that the GPU too gives the mesh a draw of its own.
      for (let i = 0; i < 300 && !merged; i++) scene.createNode({ mesh: shared, position: [99, 0, 0] });
      pictures.push(await draw(view));
      expect(gpu.renderer.stats).toMatchObject({ drawCount: 1, instanceCount: 9 });
      scene.dispose();
    }
    expect(findPixels(pictures[0]).length).toBeGreaterThan(50);
    expect(countDifferences(...pictures)).toBe(0);
  });

  test('unique blended meshes are merged in their order, far to near', async () => {
    const { scene, view } = stage();
    const material = scene.materials.create(flat([1, 1, 1, 0.5], { alphaMode: 'blend' }));
    for (const z of [3, 7, 0, 8, 5, 1, 6, 2, 4]) {
      const mesh = scene.meshes.create({
        primitives: [{ geometry: scene.geometries.create(square(1, [0, 0, z])), material }],
      });
      scene.createNode({ mesh, color: [+(z === 8), +(z === 7), +(z === 6)] });
    }
    const image = await gpu.renderer.renderToImage(view, { width: 8, height: 8, colorSpace: 'linear', culling });
    expectPixel(image, 4, 4, [128, 64, 32, 255]);
    expect(gpu.renderer.stats).toMatchObject({ drawCount: 1, instanceCount: 9, triangleCount: 18 });
  });

  test('a geometry that is replaced in each frame, by one of another size, leaves its neighbours whole and the pages no larger', async () => {
    const { scene, view, add } = stage();
    const geometryOf = (node) => scene.meshes.get(scene.getMesh(node)).primitives[0].geometry;
    const nodes = [-1, 0, 1].map((x) => add(square(0.25), flat([1, 1, 1]), { position: [x, 0, 0] }));
    const bytes = [];
    for (let frame = 0; frame < 60; frame++) {
      const { positions, indices } = square(0.25);
      const unused = Array(3 * ((frame * 37) % 20) * 50).fill(0);
      scene.geometries.set(geometryOf(nodes[frame % 2]), { positions: [...positions, ...unused], indices });
      const lit = findPixels(await draw(view));
      expect([lit.length, ...boxAround(lit)]).toEqual([3 * 64, 12, 28, 52, 36]);
      bytes.push(gpu.renderer.stats.gpuBytes);
    }
    expect(bytes[59]).toBe(bytes[30]);
    scene.dispose();
  });

  test('geometry beyond one page is drawn from a second, which goes when it is empty', async () => {
    const { scene, view, add } = stage();
    // 72 MB each, of the 134 that a page holds.
    const positions = new Float32Array(6_000_000 * 3);
    positions.set(square(0.5).positions, positions.length - 12);
    const large = { positions, indices: square().indices.map((i) => i + 6_000_000 - 4) };
    add(large, flat([1, 0, 0]), { position: [-1, 0, 0] });
    const second = add(large, flat([0, 1, 0]), { position: [1, 0, 0] });
    const image = await draw(view);
    expectPixel(image, 16, 32, RED);
    expectPixel(image, 48, 32, GREEN);
    const { gpuBytes } = gpu.renderer.stats;
    scene.geometries.fail(scene.meshes.get(scene.getMesh(second)).primitives[0].geometry, 'unloaded');
    expect(boxAround(findPixels(await draw(view)))).toEqual([8, 24, 24, 40]);
    expect(gpuBytes - gpu.renderer.stats.gpuBytes).toBeGreaterThan(71e6);
    scene.dispose();
  });

  test('a geometry whose vertices fit no binding is refused by name, and the scene draws once it is gone', async () => {
    const { scene, view, add } = stage();
    add(square(0.5), flat([1, 0, 0]));
    const scan = add({ name: 'Scan', topology: 'points', positions: new Float32Array(11_200_000 * 3) });
    await expect(draw(view)).rejects.toThrow(/^LIMIT_EXCEEDED: the vertices of geometry "Scan" take 134400000 bytes/);
    scene.destroyNode(scan);
    const image = await draw(view);
    expectPixel(image, 32, 32, RED);
    expectPixel(image, 2, 2, BLACK);
    scene.dispose();
  });
});
