// Skins and morph targets on the GPU, against plain meshes that stand where the pose should be.

import { boxGeometry } from 'helio-scene';
import { animationsOf, morphsOf, skinsOf } from 'helio-scene/animation';
import { cloneNode, editGeometry } from 'helio-scene/edit';
import { quaternionFromAxisAngle } from 'helio-scene/math';
import { planeGeometry, sphereGeometry } from 'helio-scene/shapes';
import { describe, expect, test } from 'vitest';
import { random } from '../../bench/worlds/random.ts';
import { buildShoal, SHOAL_LOOK } from '../../examples/shoal.ts';
import { ramp, randomCreature, skinnedCube, translation } from '../support/characters.ts';
import { flat, square, stage, useRenderer } from '../support/gpu.ts';
import { DOWN } from '../support/gpu-light.ts';
import { BLACK, BLUE, boxAround, expectPixel, findPixels, GREEN, pixelAt, RED } from '../support/gpu-pixels.ts';

const gpu = useRenderer({ antialias: false, shadowMapSize: 512 });

const differences = (a, b, tolerance = 3) =>
  findPixels(a, () => true).filter(([x, y]) =>
    pixelAt(a, x, y).some((value, i) => Math.abs(value - pixelAt(b, x, y)[i]) > tolerance),
  ).length;

const shifted = (x, y, z) => ({ positions: Array.from({ length: 4 }, () => [x, y, z]).flat() });

/** The geometry with every vertex on one joint. */
const onJoint = (geometry, joint = 0) => {
  const each = (four) => Array.from({ length: geometry.positions.length / 3 }, () => four).flat();
  return { ...geometry, joints: each([joint, 0, 0, 0]), weights: each([1, 0, 0, 0]) };
};

function bind(scene, node, joint, matrix = translation(0, 0, 0)) {
  skinsOf(scene).set(node, { skeleton: scene.skeletons.create({ inverseBindMatrices: matrix }), joints: [joint] });
}

describe.each(['cpu', 'gpu'])('culled by the %s', (culling) => {
  const draw = (view, options = {}) => gpu.renderer.renderToImage(view, { width: 64, height: 64, culling, ...options });

  test.each([[[0, 0, 0]], [[6378137.25, -4000000.5, 1234567.125]]])(
    'random poses at %j, with 8 joints a vertex and morph targets, cover what the formula gives',
    async (place) => {
      const { scene, view } = stage();
      const { node, geometry, pose, vertices } = randomCreature(scene, random(4), place);
      const material = scene.materials.create(flat([1, 1, 1, 1], { doubleSided: true }));
      scene.meshRenderers.update(node, { material });
      for (let round = 0; round < 3; round++) {
        pose();
        const positions = vertices();
        const still = scene.geometries.create({ positions, indices: scene.geometries.get(geometry).indices });
        const stand = scene.createNode({ mesh: scene.meshes.create({ primitives: [{ geometry: still, material }] }) });
        const { min, max } = scene.getWorldBounds(stand);
        const position = [(min[0] + max[0]) / 2, (min[1] + max[1]) / 2, max[2] + 1];
        view.setCamera({ projection: 'orthographic', position, height: max[1] - min[1] });
        scene.setVisible(node, false);
        const expected = await draw(view);
        scene.destroyNode(stand);
        scene.setVisible(node, true);
        expect(findPixels(expected).length).toBeGreaterThan(500);
        expect(differences(await draw(view), expected)).toBeLessThanOrEqual(4);
      }
    },
  );

  test('at the radius of the Earth, a joint that moves by a millimetre moves its vertices by one', async () => {
    const { scene, view, add } = stage();
    const far = 6378137.123;
    // The vertices are far from the mesh's origin too.
    const node = add(onJoint(square(0.004, [far, 0, 0])), flat([1, 1, 1, 1]));
    const joint = scene.createNode({ position: [0, far, 0] });
    bind(scene, node, joint, translation(-far, 0, 0));
    view.setCamera({ projection: 'orthographic', position: [0, far, 1], height: 0.064 });
    expect(boxAround(findPixels(await draw(view)))).toEqual([28, 28, 36, 36]);
    scene.setPosition(joint, [0, far + 0.001, 0]);
    expect(boxAround(findPixels(await draw(view)))).toEqual([28, 27, 36, 35]);
  });

  test.each([1, -1])(
    'a skin is lit as the same mesh on a node, under an uneven scale and a parent scaled by %d',
    async (sign) => {
      const { scene, view, add } = stage();
      scene.createNode({
        light: { type: 'directional', intensity: 2 },
        quaternion: quaternionFromAxisAngle([1, 1, 0], 0.7),
      });
      const parent = scene.createNode({ scale: [sign, 1, 1] });
      const pose = {
        parent,
        position: [0.2, 0, 0],
        quaternion: quaternionFromAxisAngle([1, 2, 3], 1),
        scale: [3, 1, 2],
      };
      const plain = add(sphereGeometry(), {}, pose);
      const expected = await draw(view);
      scene.setVisible(plain, false);
      bind(scene, add(onJoint(sphereGeometry()), {}, { parent, position: [0, 9, 0] }), plain);
      expect(findPixels(expected).length).toBeGreaterThan(500);
      expect(differences(await draw(view), expected)).toBeLessThanOrEqual(2);
    },
  );

  test('morph targets change positions, normals, colours and uvs', async () => {
    const { scene, view, add } = stage();
    const pixels = Uint8Array.of(255, 255, 255, 255, 90, 90, 90, 255);
    const texture = scene.textures.create({ image: { width: 2, height: 1, pixels }, magFilter: 'nearest' });
    const material = { baseColorTexture: { texture } };
    scene.createNode({ light: { type: 'directional', intensity: 2 } });
    const four = (value) => Array.from({ length: 4 }, () => value).flat();
    const uvs = square().uvs.map((value, i) => (i % 2 ? value : value + 0.25));
    const plain = add(
      { ...square(1, [0.5, 0, 0]), normals: four([0.8, 0, 0.6]), colors: four([0.5, 1, 0.25, 1]), uvs },
      material,
    );
    const expected = await draw(view);
    scene.destroyNode(plain);
    const morphTargets = [
      { colors: four([-0.25, 0, 0, 0]), uvs1: four([9, 9]) },
      shifted(9, 9, 9),
      { ...shifted(-0.5, 0, 0), normals: four([-0.8, 0, 0.4]) },
      { colors: four([0, 0, -1.5, 0]), uvs: four([0.5, 0]) },
    ];
    const node = add({ ...square(), normals: four([0, 0, 1]), colors: four([1, 1, 1, 1]), morphTargets }, material);
    expect(differences(await draw(view), expected)).toBeGreaterThan(500);
    morphsOf(scene).set(node, { weights: [2, 0, -1, 0.5, 7] });
    expect(differences(await draw(view), expected)).toBe(0);
  });

  test('a crowd is one draw, each in its own pose, as members come and go', async () => {
    const { scene, view } = stage(32);
    const { group, cube } = skinnedCube(scene);
    scene.meshRenderers.update(cube, { material: scene.materials.create(flat([1, 1, 1, 1])) });
    const clip = ramp(scene, 'position', [0, -31.5, 0], [0, 32.5, 0], { seconds: 64 });
    const crowd = new Map();
    const next = random(2);
    scene.setVisible(group, false);
    for (let round = 0; round < 4; round++) {
      for (let column = 0; column < 64; column++) {
        if (next() < 0.5) continue;
        if (crowd.has(column)) {
          scene.destroyNode(crowd.get(column).root);
          crowd.delete(column);
        } else {
          const root = cloneNode(scene, group, { position: [column - 31.5, 0, 0], visible: true });
          const member = { root, time: Math.floor(next() * 50), speed: column % 3 };
          animationsOf(scene).play(scene.find('Joint', root), clip, member);
          crowd.set(column, member);
        }
      }
      scene.update(1);
      const expected = [...crowd].map(([column, member]) => {
        member.time += member.speed;
        return [column, 63 - member.time];
      });
      expect(findPixels(await draw(view)).sort()).toEqual(expected.sort());
      expect(gpu.renderer.stats.drawCount).toBe(1);
    }
    await draw(view);
    expect(gpu.renderer.stats.instancesUploaded).toBe(0);
  });

  test.each([
    ['sun', { type: 'directional', intensity: 3, castShadow: true }],
    ['lamp', { type: 'point', intensity: 400, range: 60, castShadow: true }],
  ])("a %s's shadow follows a skin and a morph that are out of view", async (_, light) => {
    const { scene, view, add } = stage();
    add(planeGeometry({ width: 20, depth: 20 }));
    scene.createNode({ position: [0, 12, 0], quaternion: DOWN, light });
    const box = boxGeometry({ width: 1, height: 0.1, depth: 1 });
    const morphTargets = [{ positions: box.positions.map((_, i) => +(i % 3 === 2)) }];
    const slab = add({ ...onJoint(box), morphTargets }, {}, { position: [500, 0, 0] });
    const joint = scene.createNode({ position: [0, 6, 0] });
    bind(scene, slab, joint);
    view.setCamera({ projection: 'orthographic', position: [0, 2, 0], quaternion: DOWN, height: 16, far: 10 });
    const spread = light.type === 'point' ? 2 : 1;
    const shadowed = async () => {
      const image = await draw(view, { environmentIntensity: 0 });
      return [
        [0, 0],
        [2, 0],
        [2, 2],
      ].map(([x, z]) => pixelAt(image, 32 + 4 * x * spread, 32 + 4 * z * spread)[0] < 10);
    };
    expect(await shadowed()).toEqual([true, false, false]);
    scene.setPosition(joint, [2, 6, 0]);
    expect(await shadowed()).toEqual([false, true, false]);
    morphsOf(scene).set(slab, { weights: [2] });
    expect(await shadowed()).toEqual([false, false, true]);
  });

  test('a skin keeps its pose through its levels of detail, an edit of its vertices, and its own end', async () => {
    const { scene, view } = stage();
    const [fine, coarse] = [
      [1, 0, 0, 1],
      [0, 1, 0, 1],
    ].map((color) => ({
      geometry: scene.geometries.create(onJoint(square(0.25))),
      material: scene.materials.create(flat(color)),
    }));
    const node = scene.createNode({
      mesh: scene.meshes.create({ primitives: [fine], lods: [{ primitives: [coarse], error: 0.1 }] }),
    });
    bind(scene, node, scene.createNode({ position: [1, 1, 0] }));
    expectPixel(await draw(view), 48, 16, RED);
    view.setCamera({ projection: 'orthographic', position: [0, 0, 10], height: 8 });
    expectPixel(await draw(view), 40, 24, GREEN);
    editGeometry(scene, coarse.geometry, ({ positions }) => positions.set(positions.map((value) => value * 2)));
    expect(boxAround(findPixels(await draw(view)))).toEqual([36, 20, 44, 28]);
    skinsOf(scene).destroy(node);
    expect(boxAround(findPixels(await draw(view)))).toEqual([28, 28, 36, 36]);
  });

  test('blended skins are sorted by where their poses are', async () => {
    const { scene, view, add } = stage();
    const joints = [
      [1, 0, 0, 1],
      [0, 0, 1, 1],
    ].map((color) => {
      const joint = scene.createNode();
      bind(scene, add(onJoint(square()), flat(color, { alphaMode: 'blend' })), joint);
      return joint;
    });
    for (const [z, color] of [
      [1, RED],
      [-1, BLUE],
    ]) {
      scene.setPosition(joints[0], [0, 0, z]);
      expectPixel(await draw(view), 32, 32, color);
    }
  });
});

test('the picking pass finds a mesh where its pose is', async () => {
  const { scene, view, add } = stage();
  view.setViewport(64, 64);
  const node = add({ ...onJoint(square(0.25)), morphTargets: [shifted(0, 1, 2)] });
  bind(scene, node, scene.createNode({ position: [1, 0, 0] }));
  morphsOf(scene).set(node, { weights: [1] });
  expect(await gpu.renderer.pick(view, 32, 32)).toBe(null);
  const hit = await gpu.renderer.pick(view, 48, 16);
  expect([hit.node, hit.point[2]]).toEqual([node, expect.closeTo(2, 5)]);
  expectPixel(await gpu.renderer.renderToImage(view, { width: 64, height: 64 }), 32, 32, BLACK);
});

test("the example's shoal is one draw, in both its shots", async () => {
  const { scene, view } = buildShoal();
  const counts = [];
  for (const dt of [1, 5]) {
    scene.update(dt);
    const image = await gpu.renderer.renderToImage(view, { width: 96, height: 48, ...SHOAL_LOOK });
    const orange = findPixels(image, (red, _, blue) => red > blue + 60);
    expect([orange.length > 200, gpu.renderer.stats.drawCount]).toEqual([true, 1]);
    counts.push(view.visibleCount);
  }
  expect([counts[0], counts[1] < 600]).toEqual([600, true]);
});
