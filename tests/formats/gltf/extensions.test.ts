import { Scene } from 'helio-scene';
import { getVariants, historyOf, setVariant } from 'helio-scene/edit';
import { loadScene, saveScene } from 'helio-scene/file';
import { loadGltf } from 'helio-scene/gltf';
import { describe, expect, test, vi } from 'vitest';
import { dataUri, fakePng, GltfBuilder, ktx2Bytes } from '../../support/gltf-builder.ts';
import { refusal } from '../../support/gltf-refusal.ts';

async function open(file, options = {}) {
  const asset = await loadGltf(file.glb(), options);
  const scene = new Scene();
  return { asset, scene, root: scene.instantiate(asset) };
}

const materialOf = (scene, node) => scene.materials.get(scene.meshes.get(scene.getMesh(node)).primitives[0].material);

describe('extras', () => {
  test('become the metadata of nodes, of the root and of resources', async () => {
    const file = new GltfBuilder();
    const index = file.add('textures', {
      source: file.add('images', { uri: dataUri(fakePng()) }),
      extras: { dpi: 72 },
    });
    const material = file.add('materials', { emissiveTexture: { index }, extras: { sku: 'P-1' } });
    const mesh = file.mesh({ material, extras: { face: 4 } });
    file.json.meshes[mesh].extras = { mass: 2 };
    const nodes = [{ mesh, extras: { part: { ids: [1, null] } } }, { extras: 'bare' }, { extras: {} }].map((node) =>
      file.node(node),
    );
    file.add('scenes', { nodes, extras: { unit: 'm' } });
    const { scene, root } = await open(file);
    const children = scene.getChildren(root);
    expect([root, ...children].map((node) => scene.metadata.get(node))).toEqual([
      { unit: 'm' },
      { part: { ids: [1, null] } },
      { extras: 'bare' },
      null,
    ]);
    expect(scene.meshes.get(scene.getMesh(children[0]))).toMatchObject({
      metadata: { mass: 2 },
      primitives: [{ metadata: { face: 4 } }],
    });
    const { metadata, emissiveTexture } = materialOf(scene, children[0]);
    expect([metadata, scene.textures.get(emissiveTexture.texture).metadata]).toEqual([{ sku: 'P-1' }, { dpi: 72 }]);
  });

  test('that nest too deep are left out with a warning', async () => {
    const file = new GltfBuilder();
    file.node({ extras: JSON.parse(`${'['.repeat(300)}${']'.repeat(300)}`) });
    const { asset, scene } = await open(file);
    expect([scene.metadata.count, asset.warnings]).toEqual([
      0,
      [expect.stringMatching(/nodes\/0\/extras: is not kept/)],
    ]);
  });

  test('give ids, of which a duplicated node keeps none', async () => {
    const file = new GltfBuilder();
    for (const id of ['a', 'a', 7, 'b']) file.node({ extras: { helio: { id } } });
    const { asset, scene } = await open(file);
    expect([asset.content.nodes.ids, scene.metadata.count]).toEqual([['a', undefined, undefined, 'b'], 0]);
  });
});

test('a hidden node hides its subtree', async () => {
  const file = new GltfBuilder();
  const seen = (visible) => ({ KHR_node_visibility: { visible } });
  file.node({ name: 'Off', extensions: seen(false), children: [file.node({ name: 'In', extensions: seen(true) })] });
  file.node({ name: 'On', extensions: seen(undefined) });
  const { scene, root } = await open(file);
  const states = ['Off', 'Off/In', 'On'].map((path) => scene.find(path, root));
  expect(states.map((node) => [scene.getVisible(node), scene.isVisible(node)])).toEqual([
    [false, false],
    [true, false],
    [true, true],
  ]);
});

describe('a material extension that has no field', () => {
  const coated = () => {
    const file = new GltfBuilder();
    const index = file.add('textures', { source: file.add('images', { uri: dataUri(fakePng(5)) }) });
    const transformed = { index, texCoord: 1, scale: 0.5, extensions: { KHR_texture_transform: { offset: [1, 2] } } };
    const extensions = {
      KHR_materials_clearcoat: { clearcoatFactor: 0.75, clearcoatNormalTexture: transformed },
      ACME_layers: { layers: [{ maskTexture: { index } }] },
    };
    for (let i = 0; i < 2; i++) file.show({ material: file.add('materials', { extensions }) });
    file.json.extensionsUsed = Object.keys(extensions);
    return file;
  };

  test('is reported once unless it is drawn, and kept with its textures through a save', async () => {
    const opened = await open(coated());
    expect(opened.asset.warnings).toEqual([expect.stringMatching(/"ACME_layers" is kept, but not drawn$/)]);
    const scene = await loadScene(await saveScene(opened.scene));
    const [texture] = scene.textures.handles();
    expect(scene.textures.get(texture).image.bytes).toEqual(fakePng(5));
    expect(scene.materials.get(scene.materials.handles()[0]).extensions).toMatchObject({
      KHR_materials_clearcoat: {
        values: { clearcoatFactor: 0.75, clearcoatNormalTexture: { scale: 0.5 } },
        textures: { clearcoatNormalTexture: { texture, uvSet: 1, offset: [1, 2] } },
      },
      ACME_layers: { values: { layers: [{}] }, textures: { 'layers/0/maskTexture': { texture } } },
    });
  });

  test('is refused by name if the file requires it, unless it is drawn', async () => {
    const file = coated();
    file.json.extensionsRequired = ['KHR_materials_clearcoat', 'KHR_materials_sheen', 'ACME_layers'];
    expect(await refusal(loadGltf(file.glb()))).toMatch(/^UNSUPPORTED: .*requires "ACME_layers", which is/);
  });

  test('is said to be drawn only roughly, if it is transmission', async () => {
    const file = new GltfBuilder();
    file.show({ material: file.add('materials', { extensions: { KHR_materials_transmission: {} } }) });
    const { warnings } = await loadGltf(file.glb());
    expect(warnings).toEqual([
      expect.stringMatching(/"KHR_materials_transmission" is kept, but drawn only as blending/),
    ]);
  });
});

test.each([
  ['plastic', [0.5, 0, 0, 1], [0.04, 0.04, 0.04], 0],
  ['gold', [0, 0, 0, 1], [1, 0.77, 0.34], 1],
])('specular-glossiness %s is read in place of the fallback', async (_, diffuseFactor, specularFactor, metallic) => {
  const file = new GltfBuilder();
  const KHR_materials_pbrSpecularGlossiness = { diffuseFactor, specularFactor, glossinessFactor: 0.75 };
  const pbrMetallicRoughness = { baseColorTexture: { index: 9 } };
  file.show({
    material: file.add('materials', { pbrMetallicRoughness, extensions: { KHR_materials_pbrSpecularGlossiness } }),
  });
  expect((await loadGltf(file.glb())).content.materials[0]).toMatchObject({
    baseColor: diffuseFactor,
    baseColorTexture: null,
    metallic: expect.closeTo(metallic),
    roughness: 0.25,
    specularGlossiness: { specular: specularFactor, glossiness: 0.75 },
  });
});

describe.each([
  ['KHR_texture_basisu', 'image/ktx2', ktx2Bytes(4, 4, 1, () => [0, 0, 0, 0])],
  ['EXT_texture_webp', 'image/webp', Buffer.from('RIFF\0\0\0\0WEBP')],
])('%s', (extension, mimeType, bytes) => {
  const file = new GltfBuilder();
  const [source, better] = ['old.png', 'new'].map((uri) => file.add('images', { uri }));
  const index = file.add('textures', { source, extensions: { [extension]: { source: better } } });
  file.show({ material: file.add('materials', { emissiveTexture: { index } }) });

  test('is taken, and its fallback not even read', async () => {
    const resolve = vi.fn(() => bytes);
    const { content, warnings } = await loadGltf(file.glb(), { resolve });
    expect([content.textures[0].image.mimeType, warnings, resolve.mock.calls]).toEqual([mimeType, [], [['new']]]);
  });

  test('gives way to its fallback if it is cut short', async () => {
    const resolve = (path) => (path === 'new' ? bytes.subarray(0, bytes.length / 4) : fakePng());
    const { content, warnings } = await loadGltf(file.glb(), { resolve });
    expect([content.textures[0].image.mimeType, warnings]).toEqual([
      'image/png',
      [expect.stringMatching(/fallback stands in$/)],
    ]);
  });
});

describe('variants', () => {
  const file = new GltfBuilder();
  const [grey, red, blue, legs] = ['grey', 'red', 'blue', 'legs'].map((name) => file.add('materials', { name }));
  const mappings = [
    { material: blue, variants: [2] },
    { material: red, variants: [1, 3] },
  ];
  file.show({ material: grey, extensions: { KHR_materials_variants: { mappings } } }, { material: legs });
  const variants = ['Plain', 'Red', 'Blue', 'Red'].map((name) => ({ name }));
  file.json.extensions = { KHR_materials_variants: { variants } };

  function looks(scene, root) {
    const { mesh, materials } = scene.meshRenderers.get(scene.getChildren(root)[0]);
    return scene.meshes
      .get(mesh)
      .primitives.map(({ material }, i) => scene.materials.get(materials[i] ?? material).name);
  }

  test("are listed in the file's order, and each copy shows its own", async () => {
    const { asset, scene, root } = await open(file);
    const other = scene.instantiate(asset);
    expect(getVariants(scene, root)).toEqual(['Plain', 'Red', 'Blue', 'Red (3)']);
    for (const [name, seat] of [
      ['Blue', 'blue'],
      ['Plain', 'grey'],
      ['Red (3)', 'red'],
      [null, 'grey'],
    ]) {
      setVariant(scene, root, name);
      expect([looks(scene, root), looks(scene, other)]).toEqual([
        [seat, 'legs'],
        ['grey', 'legs'],
      ]);
    }
    expect(() => setVariant(scene, root, 'Green')).toThrow(/^INVALID_ARGUMENT: .*"Green"; it has "Plain", "Red"/);
  });

  test('leave other slots alone, and can be undone and saved', async () => {
    const { scene, root } = await open(file);
    scene.meshRenderers.update(scene.getChildren(root)[0], {
      materials: [null, scene.materials.create({ name: 'oak' })],
    });
    historyOf(scene).transaction(() => setVariant(scene, root, 'Red'));
    expect(looks(scene, root)).toEqual(['red', 'oak']);
    historyOf(scene).undo();
    const loaded = await loadScene(await saveScene(scene));
    const [copy] = loaded.getRoots();
    expect(looks(loaded, copy)).toEqual(['grey', 'oak']);
    setVariant(loaded, copy, 'Blue');
    expect(looks(loaded, copy)).toEqual(['blue', 'oak']);
  });
});

describe('GPU instances', () => {
  function forest(more = () => ({})) {
    const file = new GltfBuilder();
    const attributes = {
      TRANSLATION: file.accessor(Float32Array.of(0, 0, 0, 5, 0, 0, 10, 0, -1), 'VEC3'),
      ROTATION: file.accessor(Int8Array.of(0, 0, 0, 127, 0, 0, 0, 127, 0, 0, 90, 90), 'VEC4', { normalized: true }),
      SCALE: file.accessor(Float32Array.of(1, 1, 1, 1, 1, 1, 2, 2, 2), 'VEC3'),
      ...more(file),
    };
    const children = [file.node({ name: 'Sign' })];
    file.node({
      name: 'Trees',
      mesh: file.mesh(),
      translation: [0, 1, 0],
      children,
      extensions: { EXT_mesh_gpu_instancing: { attributes } },
    });
    return file;
  }

  test('are one draw, and a ray tells which it hit, also after another is destroyed', async () => {
    const { scene, root } = await open(
      forest((file) => ({ _COLOR_0: file.accessor(new Float32Array(9).fill(0.5), 'VEC3') })),
    );
    const view = scene.createView();
    view.setCamera({ position: [5, 0, 30] });
    view.cull();
    expect([view.visibleCount, view.drawCount]).toEqual([3, 1]);
    const trees = scene.find('Trees', root);
    scene.destroyNode(scene.getChildren(trees)[0]);
    // The last is turned a quarter about Z, and doubled.
    const hit = scene.raycast({ origin: [8.5, 1.25, 9], direction: [0, 0, -1] });
    expect([hit.instance, hit.distance, scene.getParent(hit.node), scene.getName(hit.node)]).toEqual([
      2,
      10,
      trees,
      'Trees',
    ]);
    expect(scene.getColor(hit.node)).toEqual([0.5, 0.5, 0.5, 1]);
    expect(scene.getParent(scene.find('Trees/Sign', root))).toBe(trees);
  });

  test('of unequal counts, or too many, are refused', async () => {
    const unequal = forest((file) => ({ _ID: file.accessor(Float32Array.of(1), 'SCALAR') }));
    expect(await refusal(loadGltf(unequal.glb()))).toMatch(/_ID: has 1 elements, but another has 3$/);
    const endless = forest((file) => ({
      TRANSLATION: file.add('accessors', { componentType: 5126, type: 'VEC3', count: 1e9 }),
      ROTATION: undefined,
      SCALE: undefined,
    }));
    expect(await refusal(loadGltf(endless.glb()))).toMatch(/^LIMIT_EXCEEDED: .*nodes and instances$/);
  });
});
