// Small files that together have every part and extension that the loader reads.

import { dataUri, GltfBuilder, ktx2Bytes, TRIANGLE } from '../../gltf-builder.ts';
import { IDENTITY } from '../../model-math.ts';

const floats = (file, type, ...numbers) => file.accessor(Float32Array.from(numbers), type);

export function animatedFile() {
  const file = new GltfBuilder();
  const attributes = {
    POSITION: file.positions(),
    NORMAL: floats(file, 'VEC3', 0, 0, 1, 0, 0, 1, 0, 0, 1),
    COLOR_0: floats(file, 'VEC3', ...TRIANGLE),
    JOINTS_0: file.accessor(Uint8Array.of(0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0), 'VEC4'),
    WEIGHTS_0: floats(file, 'VEC4', 0.5, 0.5, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0),
  };
  const material = file.add('materials', {});
  const targets = [{ POSITION: file.positions(), COLOR_0: attributes.COLOR_0 }, { NORMAL: attributes.NORMAL }];
  const mesh = file.mesh({ attributes, targets, material });
  Object.assign(file.json.meshes[mesh], { weights: [0.5, 0], extras: { targetNames: ['smile', 'frown'] } });
  const skin = file.add('skins', {
    joints: [1, 2],
    inverseBindMatrices: floats(file, 'MAT4', ...IDENTITY, ...IDENTITY),
  });
  file.json.extensions = { KHR_lights_punctual: { lights: [{ type: 'spot', range: 9, spot: { outerConeAngle: 1 } }] } };
  file.add('cameras', { type: 'perspective', perspective: { yfov: 1, znear: 0.1, zfar: 50, aspectRatio: 2 } });
  file.add('cameras', { type: 'orthographic', orthographic: { xmag: 2, ymag: 1, znear: 0, zfar: 9 } });
  file.node({ name: 'Body', mesh, skin, weights: [0, 1], children: [1], scale: [1, 2, 1] });
  file.node({ name: 'Hip', children: [2], rotation: [0, 0.6, 0, 0.8], camera: 1 });
  file.node({ name: 'Knee', translation: [0, 1, 0], camera: 0, extensions: { KHR_lights_punctual: { light: 0 } } });
  file.node({ name: 'Face', mesh, extensions: { KHR_node_visibility: { visible: true } } });

  const input = floats(file, 'SCALAR', 0, 1);
  const pointer = (path) => ({ path: 'pointer', extensions: { KHR_animation_pointer: { pointer: path } } });
  const curves = [
    [{ node: 1, path: 'translation' }, 'CUBICSPLINE', floats(file, 'VEC3', ...TRIANGLE, ...TRIANGLE)],
    [{ node: 2, path: 'rotation' }, 'LINEAR', floats(file, 'VEC4', 0, 0, 0, 1, 1, 0, 0, 0)],
    [{ node: 0, path: 'scale' }, 'STEP', floats(file, 'VEC3', 1, 1, 1, 2, 2, 2)],
    [{ node: 0, path: 'weights' }, 'LINEAR', floats(file, 'SCALAR', 0, 1, 1, 0)],
    ...[
      '/meshes/0/weights/1',
      '/cameras/0/perspective/yfov',
      '/cameras/0/perspective/znear',
      '/cameras/1/orthographic/xmag',
      '/cameras/1/orthographic/ymag',
      '/materials/0/pbrMetallicRoughness/metallicFactor',
      '/extensions/KHR_lights_punctual/lights/0/range',
      '/nodes/3/extensions/KHR_node_visibility/visible',
    ].map((path) => [pointer(path), 'LINEAR', floats(file, 'SCALAR', 0.5, 1)]),
  ];
  file.add('animations', {
    name: 'Walk',
    channels: curves.map(([target], sampler) => ({ target, sampler })),
    samplers: curves.map(([, interpolation, output]) => ({ input, interpolation, output })),
  });
  return file;
}

export function repeatedFile() {
  const file = new GltfBuilder();
  const lod = (...ids) => ({ extensions: { MSFT_lod: { ids } }, extras: { MSFT_screencoverage: [0.5, 0.1, 0.01] } });
  const material = file.add('materials', lod(1));
  file.add('materials', { alphaMode: 'BLEND' });
  const POSITION = file.positions([...TRIANGLE, 1, 1, 0]);
  const [fine, coarse] = [
    file.mesh(
      { attributes: { POSITION }, indices: file.indices([0, 1, 2]), material },
      { attributes: { POSITION }, indices: file.indices([1, 3, 2]), mode: 2 },
    ),
    file.mesh({}),
  ];
  const attributes = {
    TRANSLATION: floats(file, 'VEC3', 0, 0, 0, 2, 0, 0),
    ROTATION: file.accessor(Int16Array.of(0, 0, 0, 32767, 0, 32767, 0, 0), 'VEC4', { normalized: true }),
    SCALE: floats(file, 'VEC3', 1, 1, 1, -1, 2, 1),
    _COLOR_0: floats(file, 'VEC3', 1, 0, 0, 0, 1, 0),
    _ID: floats(file, 'SCALAR', 7, 8),
  };
  file.node({ name: 'Row', mesh: fine, extensions: { EXT_mesh_gpu_instancing: { attributes } } });
  file.node({ name: 'Tree', mesh: coarse, scale: [2, 2, 2], ...lod(5, 6) });
  file.node({ name: 'Block', children: [3, 4], ...lod(5) });
  file.node({ mesh: coarse, extras: { helio: { id: 'door' }, price: [1, { a: 'b' }] } });
  file.node({ mesh: fine, matrix: IDENTITY.with(4, 0.5) });
  file.node({ mesh: coarse, translation: [1, 0, 0], rotation: [0, 0, 0, 1], scale: [-1, 1, 1] });
  file.node({ children: [7] });
  file.node({ mesh: fine });
  file.add('scenes', { nodes: [0, 1, 2], extras: { unit: 'm' } });
  return file;
}

/** It refers to `wood.png`. */
export function paintedFile() {
  const file = new GltfBuilder();
  file.add('images', { uri: 'wood.png', extras: { by: 'x' } });
  file.add('images', {
    uri: dataUri(
      ktx2Bytes(4, 4, 1, () => [1, 2, 3, 4]),
      'image/ktx2',
    ),
  });
  file.add('textures', { source: 0, extensions: { KHR_texture_basisu: { source: 1 } } });
  file.add('textures', { extensions: { EXT_texture_webp: { source: 0 } } });
  const KHR_texture_transform = { offset: [1, 0], scale: [2, 2], rotation: 1, texCoord: 1 };
  file.add('materials', {
    occlusionTexture: { index: 1, strength: 0.5, extensions: { KHR_texture_transform } },
    extensions: {
      KHR_materials_pbrSpecularGlossiness: { specularFactor: [1, 1, 1], diffuseTexture: { index: 0 } },
      KHR_materials_emissive_strength: { emissiveStrength: 4 },
      KHR_materials_clearcoat: { clearcoatFactor: 1, clearcoatNormalTexture: { index: 0, scale: 2 } },
    },
  });
  file.add('materials', { extensions: { KHR_materials_unlit: {} } });
  file.json.extensions = { KHR_materials_variants: { variants: [{ name: 'Red' }, { name: 'Red' }] } };
  file.json.extensionsUsed = file.json.extensionsRequired = ['KHR_mesh_quantization'];
  const bufferView = file.view(Int16Array.of(0, 0, 0, 0, 9, 0, 0, 0, 0, 9, 0, 0), { byteStride: 8 });
  const uvs = file.add('accessors', { bufferView, byteOffset: 4, componentType: 5122, count: 3, type: 'VEC2' });
  const POSITION = file.add('accessors', { bufferView, componentType: 5122, count: 3, type: 'VEC3' });
  const extensions = { KHR_materials_variants: { mappings: [{ material: 1, variants: [1] }] } };
  return file.show({ attributes: { POSITION, TEXCOORD_0: uvs, TEXCOORD_1: uvs }, material: 0, mode: 6, extensions });
}
