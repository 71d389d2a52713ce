import { Scene } from 'helio-scene';
import { animationsOf, getWorldVertices, morphsOf, skinsOf } from 'helio-scene/animation';
import { cloneNode } from 'helio-scene/edit';
import { loadGltf } from 'helio-scene/gltf';
import { describe, expect, test } from 'vitest';
import { expectNear, translation } from '../../support/characters.ts';
import { fakePng, GltfBuilder } from '../../support/gltf-builder.ts';
import { refusal } from '../../support/gltf-refusal.ts';

const floats = (file, type, ...numbers) => file.accessor(Float32Array.from(numbers.flat()), type);

/** An animation of channels `[target, type, values, sampler's fields]`, each with keys at 0 and 2 s. A string is a pointer. */
function animate(file, ...channels) {
  const input = floats(file, 'SCALAR', 0, 2);
  const targetOf = (target) =>
    typeof target === 'string'
      ? { path: 'pointer', extensions: { KHR_animation_pointer: { pointer: target } } }
      : target;
  return file.add('animations', {
    samplers: channels.map(([, type, values, fields]) => ({
      input,
      output: Array.isArray(values) ? floats(file, type, values) : file.accessor(values, type),
      ...fields,
    })),
    channels: channels.map(([target], sampler) => ({ sampler, target: targetOf(target) })),
  });
}

/** A copy of the file, posed at a time. */
async function open(file, time = null) {
  const asset = await loadGltf(file.glb());
  const scene = new Scene();
  const root = scene.instantiate(asset);
  if (time !== null) animationsOf(scene).play(root, undefined, { time });
  scene.update();
  return { asset, scene, root, nodes: scene.getChildren(root) };
}

/** A triangle whose corners follow joint 0, both joints, and joint 1. */
function skinnedFile() {
  const file = new GltfBuilder();
  const attributes = {
    POSITION: file.positions(),
    JOINTS_0: file.accessor(Uint8Array.of(0, 99, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0), 'VEC4'),
    WEIGHTS_0: file.accessor(Uint8Array.of(255, 0, 0, 0, 51, 0, 0, 0, 100, 0, 0, 0), 'VEC4', { normalized: true }),
    JOINTS_1: file.accessor(new Uint16Array(12).fill(1), 'VEC4'),
    WEIGHTS_1: floats(file, 'VEC4', [0, 0, 0, 0, 0, 0, 0.8, 0, 0, 0, 0, 0]),
  };
  file.node({ mesh: file.mesh({ attributes }), skin: 0, translation: [0, 70, 0], scale: [3, 3, 3] });
  const joints = [
    file.node({ name: 'Hip', translation: [0, 0, 1] }),
    file.node({ name: 'Knee', translation: [15, 0, 0] }),
  ];
  file.add('skins', { joints, inverseBindMatrices: floats(file, 'MAT4', translation(0, 0, 0), translation(-5, 0, 0)) });
  animate(file, [{ node: 2, path: 'translation' }, 'VEC3', [5, 0, 0, 5, 0, 8]]);
  return file;
}

function morphedFile() {
  const file = new GltfBuilder();
  const targets = [
    { POSITION: floats(file, 'VEC3', [1, 0, 0, 1, 0, 0, 1, 0, 0]), TANGENT: 0 },
    {
      POSITION: floats(file, 'VEC3', [0, 0, 1, 0, 0, 1, 0, 0, 1]),
      COLOR_0: floats(file, 'VEC3', [1, 2, 3, 0, 0, 0, 0, 0, 0]),
    },
  ];
  const mesh = file.mesh({ attributes: { POSITION: file.positions(), COLOR_0: file.positions() }, targets });
  Object.assign(file.json.meshes[0], { weights: [0.5, 2], extras: { targetNames: ['Smile', 'Blink'] } });
  file.node({ mesh });
  file.node({ mesh, weights: [-1, 0] });
  return file;
}

test.each([['Wheel'], [undefined]])('of two nodes named %s, a channel moves the one that it names', async (name) => {
  const file = new GltfBuilder();
  for (const each of [name, name, 'Arm.L 1']) file.node({ name: each });
  animate(file, [{ node: 1, path: 'translation' }, 'VEC3', [0, 0, 0, 4, 0, 0]]);
  const { scene, nodes } = await open(file, 0.5);
  expect(nodes.map((node) => scene.getPosition(node)[0])).toEqual([0, 1, 0]);
  expect(nodes.map((node) => scene.getName(node))).toEqual([name ?? '', name ?? '', 'Arm.L 1']);
});

test("a skin places vertices by all its sets of weights, and not by its node's transform", async () => {
  const { asset, scene, nodes } = await open(skinnedFile());
  expectNear(getWorldVertices(scene, nodes[0]), [0, 0, 1, 9, 0, 0.2, 10, 1, 0], 1e-6);
  expect(scene.skeletons.get(skinsOf(scene).get(nodes[0]).skeleton).jointNames).toEqual(['Hip', 'Knee']);
  expect(asset.warnings).toEqual([]);
});

test('a skin with no matrices binds at the identity, and a joint outside the scene is reported', async () => {
  const file = skinnedFile();
  delete file.json.skins[0].inverseBindMatrices;
  file.add('scenes', { nodes: [0, 2] });
  const { asset, scene, nodes } = await open(file);
  expectNear(getWorldVertices(scene, nodes[0]), [0, 70, 0, 13.4, 14, 0, 15, 1, 0], 1e-5);
  expect(asset.warnings).toEqual([expect.stringContaining('/skins/0/joints: a joint is not in the scene')]);
});

test('each copy animates by itself, and all share one draw and leave nothing behind', async () => {
  const { asset, scene, root } = await open(skinnedFile(), 0.5);
  const roots = [root, scene.instantiate(asset), scene.instantiate(asset), cloneNode(scene, root)];
  animationsOf(scene).play(roots[1], undefined, { speed: 2 });
  animationsOf(scene).pause(root);
  scene.update(0.5);
  expect(roots.map((each) => getWorldVertices(scene, scene.getChildren(each)[0])[8])).toEqual([2, 4, 0, 4]);
  const view = scene.createView();
  view.setCamera({ position: [0, 0, 50] });
  view.cull();
  expect([view.visibleCount, view.drawCount, scene.clips.count, scene.skeletons.count]).toEqual([4, 1, 1, 1]);
  for (const each of roots) scene.destroyNode(each);
  expect([scene.clips.count, scene.skeletons.count, scene.geometries.count]).toEqual([0, 0, 0]);
});

describe('morph targets', () => {
  test("have their names, and start at the node's weights, else the mesh's", async () => {
    const { scene, nodes } = await open(morphedFile());
    expect(nodes.map((node) => [...getWorldVertices(scene, node).subarray(0, 3)])).toEqual([
      [0.5, 0, 2],
      [-1, 0, 0],
    ]);
    const { morphTargets } = scene.geometries.get(scene.geometries.handles()[0]);
    expect(morphTargets.map(({ name }) => name)).toEqual(['Smile', 'Blink']);
    expect([...morphTargets[1].colors.subarray(0, 5)]).toEqual([1, 2, 3, 0, 0]);
  });

  test.each([
    [{ node: 1, path: 'weights' }, [0, 0, 4, 8], [0.5, 2, 1, 2]],
    ['/nodes/1/weights', [0, 0, 4, 8], [0.5, 2, 1, 2]],
    ['/nodes/1/weights/1', [0, 12], [0.5, 2, -1, 3]],
    ['/meshes/0/weights', [0, 0, 4, 8], [1, 2, -1, 0]],
  ])('follow a channel for %j', async (target, values, expected) => {
    const file = morphedFile();
    animate(file, [target, 'SCALAR', values]);
    const { scene, nodes } = await open(file, 0.5);
    expect(nodes.flatMap((node) => morphsOf(scene).get(node).weights)).toEqual(expected);
  });

  test('and joints stay with their vertices when primitives share a pool', async () => {
    const file = new GltfBuilder();
    const attributes = {
      POSITION: file.positions([0, 0, 0, 1, 0, 0, 2, 0, 0]),
      JOINTS_0: file.accessor(Uint8Array.of(0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0), 'VEC4'),
      WEIGHTS_0: floats(file, 'VEC4', [1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0]),
    };
    const targets = [{ POSITION: file.positions([0, 1, 0, 0, 2, 0, 0, 3, 0]) }];
    const mesh = file.mesh(
      ...[[0], [2, 1]].map((list) => ({ attributes, targets, mode: 0, indices: file.indices(list) })),
    );
    file.node({ mesh, skin: 0, weights: [1] });
    file.add('skins', { joints: [file.node(), file.node({ translation: [0, 0, 5] })] });
    const { scene, nodes } = await open(file);
    expect([...getWorldVertices(scene, nodes[0], 1)]).toEqual([2, 3, 5, 1, 2, 0]);
  });
});

describe('KHR_animation_pointer', () => {
  test('moves nodes, their visibility, cameras and lights, on every node that has them', async () => {
    const file = new GltfBuilder();
    file.json.extensionsRequired = ['KHR_animation_pointer'];
    file.json.extensions = { KHR_lights_punctual: { lights: [{ type: 'spot', spot: {} }] } };
    file.add('cameras', { type: 'perspective', perspective: { yfov: 1, znear: 1 } });
    file.add('cameras', { type: 'orthographic', orthographic: { xmag: 6, ymag: 1, znear: 0, zfar: 9 } });
    for (const camera of [0, 0, 1]) file.node({ camera, extensions: { KHR_lights_punctual: { light: 0 } } });
    animate(
      file,
      ['/nodes/0/scale', 'VEC3', [1, 1, 1, 5, 5, 5]],
      ['/nodes/1/extensions/KHR_node_visibility/visible', 'SCALAR', Uint8Array.of(0, 7), { interpolation: 'STEP' }],
      ['/cameras/0/perspective/yfov', 'SCALAR', [1, 2]],
      ['/cameras/1/orthographic/ymag', 'SCALAR', [3, 3]],
      ['/extensions/KHR_lights_punctual/lights/0/color', 'VEC3', [0, 0, 0, 1, 1, 0]],
      ['/extensions/KHR_lights_punctual/lights/0/spot/outerConeAngle', 'SCALAR', [1, 0]],
    );
    const { asset, scene, nodes } = await open(file, 0.5);
    expect([scene.getScale(nodes[0]), nodes.map((node) => scene.isVisible(node))]).toEqual([
      [2, 2, 2],
      [true, false, true],
    ]);
    expect(nodes.map((node) => scene.cameras.get(node))).toMatchObject([
      { fovY: 1.25 },
      { fovY: 1.25 },
      { height: 6, aspect: 2 },
    ]);
    expect(scene.lights.get(nodes[2])).toMatchObject({ color: [0.25, 0.25, 0], outerAngle: 0.75 });
    expect(asset.warnings).toEqual([]);
  });

  test('changes a material for the copy that plays, and for no other', async () => {
    const file = new GltfBuilder();
    const source = file.add('images', { bufferView: file.view(fakePng()), mimeType: 'image/png' });
    file.add('materials', { pbrMetallicRoughness: { baseColorTexture: { index: file.add('textures', { source }) } } });
    file.show({}, { material: 0 }).show({ material: 0 });
    animate(
      file,
      ['/materials/0/pbrMetallicRoughness/roughnessFactor', 'SCALAR', [0, 1]],
      [
        '/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform/offset',
        'VEC2',
        [0, 0, 4, 8],
      ],
    );
    const { asset, scene, root } = await open(file, 0.5);
    const roots = [root, scene.instantiate(asset), cloneNode(scene, root)];
    animationsOf(scene).seek(roots[2], 1);
    scene.update();
    const materialsOf = (top) =>
      scene.getChildren(top).flatMap((node) => {
        const { mesh, materials } = scene.meshRenderers.get(node);
        return scene.meshes
          .get(mesh)
          .primitives.map(({ material }, i) => scene.materials.get(materials[i] ?? material));
      });
    expect(roots.map((top) => materialsOf(top).map(({ roughness }) => roughness))).toEqual([
      [1, 0.25, 0.25],
      [1, 1, 1],
      [1, 0.5, 0.5],
    ]);
    expect(materialsOf(root)[2].baseColorTexture.offset).toEqual([1, 2]);
    for (let i = 0; i < 3; i++) {
      animationsOf(scene).stop(root);
      scene.update();
      animationsOf(scene).play(root);
      scene.update();
    }
    expect(scene.materials.count).toBe(4);
    for (const top of roots) scene.destroyNode(top);
    expect(scene.materials.count).toBe(0);
  });

  test('to what is not drawn is left out, with one warning', async () => {
    const file = morphedFile();
    file.add('materials', {});
    const pointers = [
      '/materials/0/extensions/KHR_materials_ior/ior',
      '/nodes/0/extras/x',
      '/nodes/0/weights/2',
      '/asset',
      '/nodes/0/constructor',
    ];
    animate(file, ...pointers.map((pointer) => [pointer, 'SCALAR', [0, 1]]));
    const { asset } = await open(file, 1);
    expect(asset.warnings).toEqual([expect.stringMatching(/channels\/0\/target: ".*ior" .*left out \(and 4 more/)]);
  });
});

test('keys before time 0 are kept', async () => {
  const file = new GltfBuilder();
  file.node();
  animate(file, [
    { node: 0, path: 'translation' },
    'VEC3',
    [0, 0, 0, 4, 0, 0],
    { input: floats(file, 'SCALAR', -1, 3) },
  ]);
  const { scene, nodes } = await open(file, 0);
  expect(scene.getPosition(nodes[0])).toEqual([1, 0, 0]);
});

test.each([
  ['/skins/0/joints/1', (json) => json.skins[0].joints.splice(1, 1, 7)],
  ['/skins/0/inverseBindMatrices: has 2 matrices', (json) => json.skins[0].joints.push(0)],
  ['/nodes/0/skin: its mesh has a vertex on joint 1', (json) => json.skins[0].joints.pop()],
  ['/attributes/WEIGHTS_1: has 2 elements', (json) => json.accessors[4].count--],
  ['/animations/0/channels/0/sampler', (json) => json.animations[0].samplers.pop()],
  ['/animations/0/channels/0/target/node', (json) => Object.assign(json.animations[0].channels[0].target, { node: 3 })],
  ['/samplers/0/interpolation', (json) => Object.assign(json.animations[0].samplers[0], { interpolation: 'SMOOTH' })],
  [
    '/samplers/0/output: has 2 elements, but the 2 keys need 6',
    (json) => Object.assign(json.animations[0].samplers[0], { interpolation: 'CUBICSPLINE' }),
  ],
  ['/type: must be VEC4', (json) => Object.assign(json.animations[0].channels[0].target, { path: 'rotation' })],
  ['/samplers/0/input: key 1 is at 0 s', (json) => Object.assign(json.accessors[6], { bufferView: 7 })],
  ['/pointer: names item 3 of /nodes', (_, file) => animate(file, ['/nodes/3/scale', 'SCALAR', [0, 1]])],
  [
    '/targets/0/POSITION: has 2 elements',
    (json) => Object.assign(json.meshes[0].primitives[0], { targets: [{ POSITION: 7 }] }),
  ],
])('a fault at %s is refused', async (place, spoil) => {
  const file = skinnedFile();
  spoil(file.json, file);
  const message = await refusal(loadGltf(file.glb()));
  expect([message.split(':')[0], message]).toEqual(['INVALID_FILE', expect.stringContaining(place)]);
});

test('whatever stands in place of any value, a file loads and plays, or is refused as a HelioError', async () => {
  const file = skinnedFile();
  file.json.meshes[0].primitives[0].targets = [{ POSITION: 0 }];
  file.json.nodes[0].weights = [1];
  animate(file, ['/nodes/0/weights/0', 'SCALAR', [0, 1]]);
  const { skins, animations, meshes, nodes } = file.json;
  const outcomes = new Set();
  for (const owners = [skins, animations, meshes, nodes]; owners.length > 0; ) {
    const owner = owners.pop();
    for (const [key, value] of Object.entries(owner)) {
      if (typeof value === 'object') owners.push(value);
      for (const wrong of [undefined, -1, 0, 1, 5, 1e300, 'x', [], {}]) {
        owner[key] = wrong;
        const asset = await loadGltf(file.glb()).catch((error) => void outcomes.add(error.code ?? error.stack));
        if (!asset) continue;
        const scene = new Scene({ kernels: 'twin' });
        const root = scene.instantiate(asset);
        for (const clip of animationsOf(scene).get(root)?.clips ?? []) animationsOf(scene).blend(root, clip);
        scene.update(1);
        scene.raycast({ origin: [1, 0, 9], direction: [0, 0, -1] });
      }
      owner[key] = value;
    }
  }
  expect([...outcomes]).toEqual(['INVALID_FILE']);
});
