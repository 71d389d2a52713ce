import { Scene } from 'helio-scene';
import { animationsOf, getWorldVertices, morphsOf, skinsOf } from 'helio-scene/animation';
import { expect, test } from 'vitest';
import { TRIANGLE } from '../../../support/gltf-builder.ts';
import { depthFirst, expectNear, roundTrip } from '../../../support/gltf-export.ts';

const shifted = (x) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, 0, 0, 1];

const meshOf = (scene, ...geometries) =>
  scene.meshes.create({
    primitives: geometries.map((each) => ({ geometry: scene.geometries.create({ positions: TRIANGLE, ...each }) })),
  });

/** Of the primitives of a node, wherever in its subtree they went. */
const verticesBelow = (scene, top) =>
  depthFirst(scene, [top]).flatMap((node) => {
    const primitives = scene.getMesh(node) ? scene.meshes.get(scene.getMesh(node)).primitives : [];
    return primitives.flatMap((_, i) => [...getWorldVertices(scene, node, i)]);
  });

/** Gives the node one clip, exports, and plays the imported clip up to `time`. */
async function played(original, node, tracks, time, more = {}) {
  animationsOf(original).set(node, { clips: [original.clips.create({ name: 'Act', tracks })], ...more });
  const result = await roundTrip(original);
  animationsOf(result.scene).play(result.root, 'Act');
  result.scene.update(time);
  return result;
}

test.each([false, true])(
  'a skin with joints that are apart, repeated, gone or too few keeps its pose (subtree: %s)',
  async (subtree) => {
    const original = new Scene();
    const [hip, far] = [
      [0, 2, 0],
      [0, 0, 7],
    ].map((position) => original.createNode({ position }));
    const skinned = {
      joints: [0, 0, 1, 0, 2, 3, 0, 0, 5, 0, 0, 0],
      weights: [0.25, 0.25, 0.5, 0, 0.5, 0.5, 0, 0, 1, 0, 0, 0],
    };
    const node = original.createNode({
      parent: original.createNode(),
      mesh: meshOf(original, skinned, {}),
      position: [100, 0, 0],
    });
    const skeleton = original.skeletons.create({ inverseBindMatrices: [1, 2, 3, 4].flatMap(shifted) });
    skinsOf(original).set(node, { skeleton, joints: [hip, far, hip, null] });
    const { scene, twin, warnings } = await roundTrip(original, { root: subtree ? node : null });
    expectNear(verticesBelow(scene, twin(node)), verticesBelow(original, node), 1e-7);
    expect(warnings).toEqual(subtree ? [expect.stringContaining('a joint outside the subtree')] : []);
  },
);

test('primitives with unequal morph targets keep their shape, their names, and tracks for some of the weights', async () => {
  const original = new Scene();
  const morphTargets = [
    { name: 'Lift', positions: [0, 1, 0, 0, 1, 0, 0, 1, 0] },
    { name: 'Tip', positions: [0, 0, 0, 0, 0, 0, 0, 0, 4] },
  ];
  const node = original.createNode({ mesh: meshOf(original, { morphTargets }, {}) });
  morphsOf(original).set(node, { weights: [-2] });
  const { scene, twin, json } = await played(
    original,
    node,
    [{ property: 'weights', firstWeight: 1, times: [0, 2], values: [0, 1] }],
    1,
  );
  expectNear(verticesBelow(scene, twin(node)), [0, -2, 0, 1, -2, 0, 0, -1, 2, ...TRIANGLE], 1e-7);
  expect(json.meshes[0].extras.targetNames).toEqual(['Lift', 'Tip']);
});

test('a sheared node moves, turns and scales as before, through a cut and a spline of one key', async () => {
  const original = new Scene();
  const node = original.createNode();
  original.setLocalMatrix(node, [1, 0, 0, 0, 1, 1, 0, 0, 0, 0.5, 1, 0, 0, 0, 0, 1]);
  const tracks = [
    { property: 'position', times: [0, 0.5, 0.5, 2], values: [0, 0, 0, 1, 0, 0, 5, 0, 0, 8, 0, 0] },
    { property: 'quaternion', times: [0, 2], values: [0, 0, 0, 2, 0, 3, 0, 3] },
    { property: 'scale', interpolation: 'cubic', times: [0], values: [9, 9, 9, 1, 2, 3, 9, 9, 9] },
  ];
  const { scene, twin } = await played(original, node, tracks, 1);
  animationsOf(original).play(node, 'Act');
  original.update(1);
  expect(scene.getWorldPosition(twin(node))[0]).toBeCloseTo(6, 5);
  expectNear(scene.getWorldMatrix(twin(node)), original.getWorldMatrix(node), 1e-6);
});

test('visibility, cameras, lights and materials animate through pointers, and a colour is reported', async () => {
  const original = new Scene();
  const texture = original.textures.create({ image: { width: 1, height: 1, pixels: new Uint8Array(4) } });
  const material = original.materials.create({ baseColorTexture: { texture } });
  const node = original.createNode({
    mesh: meshOf(original, {}),
    material,
    color: [0.5, 1, 1],
    camera: { projection: 'orthographic', height: 1 },
    light: { type: 'spot' },
  });
  const ends = {
    visible: [0, 1],
    color: [0, 0, 0, 0, 1, 1, 1, 1],
    'camera.height': [2, 6],
    'light.intensity': [0, 10],
    'light.outerAngle': [0.5, 1],
    'material.baseColor': [0, 0, 0, 1, 1, 1, 0, 1],
    'material.emissiveStrength': [1, 5],
    'material.baseColorTexture.offset': [0, 0, 1, 2],
  };
  const tracks = Object.entries(ends).map(([property, values]) => ({ property, times: [0, 2], values }));
  const { scene, twin, warnings } = await played(original, node, tracks, 1, { materials: [material] });
  const found = twin(node);
  expect([scene.getVisible(found), scene.cameras.get(found).height]).toEqual([false, 4]);
  expect(scene.lights.get(found)).toMatchObject({ intensity: 5, outerAngle: 0.75 });
  expect(scene.materials.get(scene.meshRenderers.get(found).materials[0])).toMatchObject({
    baseColor: [0.25, 0.5, 0, 1],
    emissiveStrength: 3,
    baseColorTexture: { offset: [0.5, 1] },
  });
  expect(warnings).toEqual([expect.stringMatching(/clip "Act": a track of "color"/)]);
});

test('two copies of a character give two animations that share their curves', async () => {
  const original = new Scene();
  const clips = [
    original.clips.create({ tracks: [{ property: 'position', times: [0, 1], values: [0, 0, 0, 1, 0, 0] }] }),
  ];
  for (let i = 0; i < 2; i++) animationsOf(original).set(original.createNode(), { clips });
  const { json } = await roundTrip(original);
  expect([json.animations.map(({ channels }) => channels[0].target.node), json.accessors.length]).toEqual([[0, 1], 2]);
});
