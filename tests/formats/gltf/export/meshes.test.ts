import { boxGeometry, Scene } from 'helio-scene';
import { getWorldVertices } from 'helio-scene/animation';
import { chunksOf } from 'helio-scene/chunks';
import { getVariants } from 'helio-scene/edit';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { ktx2Bytes, TRIANGLE } from '../../../support/gltf-builder.ts';
import { depthFirst, expectNear, roundTrip } from '../../../support/gltf-export.ts';

function start() {
  const original = new Scene();
  const primitive = (geometry = boxGeometry(), material = undefined) => ({
    geometry: original.geometries.create(geometry),
    material: material && original.materials.create(material),
  });
  const show = (primitives, mesh = {}, node = {}) =>
    original.createNode({ mesh: original.meshes.create({ primitives, ...mesh }), ...node });
  return { original, primitive, show };
}

const firstOf = (scene, node) => scene.meshes.get(scene.getMesh(node)).primitives[0];

test('vertices 10 mm apart at the radius of the Earth stay so, in each of two places of one mesh', async () => {
  const { original, primitive, show } = start();
  const places = [8178659.123, -6378137.456].map((x) => [x, 0, 0, x + 0.01, 0, 0, x, 0.01, 0]);
  const node = show([TRIANGLE, ...places].map((positions) => primitive({ positions: new Float64Array(positions) })));
  const { scene, twin } = await roundTrip(original);
  const found = scene.getChildren(twin(node)).flatMap((part) => [...getWorldVertices(scene, part)]);
  expect(found).toEqual([TRIANGLE, ...places].flat().map((value) => expect.closeTo(value, 7)));
});

test('what a scene allows and glTF does not is repaired', async () => {
  const { original, primitive, show } = start();
  const texture = original.textures.create({ image: { width: 1, height: 1, pixels: Uint8Array.of(1, 2, 3, 4) } });
  const rough = { positions: TRIANGLE, normals: [0, 0, 5, 0, 0, 0, 3, 4, 0], colors: [2, -1, 0.5, 0, 0, 0, 0, 0, 0] };
  const material = {
    name: 'Lamp',
    baseColor: [2, 1, 1],
    emissive: [8, 4, 0],
    emissiveStrength: 2,
    emissiveTexture: { texture, uvSet: 1 },
  };
  const node = show([primitive(rough, material), primitive({ positions: [] })]);
  show([primitive({ positions: [] })]);
  const { scene, twin, warnings } = await roundTrip(original);
  const { geometry, material: handle } = firstOf(scene, twin(node));
  expectNear(scene.geometries.get(geometry).normals, [0, 0, 1, 0, 0, 1, 0.6, 0.8, 0], 1e-7);
  expect(scene.materials.get(handle)).toMatchObject({
    baseColor: [1, 1, 1, 1],
    emissive: [1, 0.5, 0],
    emissiveStrength: 16,
  });
  expect(warnings).toEqual([
    expect.stringContaining('vertex colours are clamped'),
    expect.stringContaining('"Lamp": a colour above 1'),
  ]);
});

test("a node's colour and material go into copies of its mesh, which share their vertices", async () => {
  const { original, primitive, show } = start();
  const plain = show([primitive()]);
  const mesh = original.getMesh(plain);
  const material = original.materials.create({ baseColor: [0.5, 1, 1] });
  const nodes = [{ material }, { material, color: [0.5, 0, 1] }, { material }].map((more) =>
    original.createNode({ mesh, ...more }),
  );
  const { scene, twin, json } = await roundTrip(original);
  const looks = [plain, ...nodes].map((node) => scene.materials.get(firstOf(scene, twin(node)).material));
  expect(looks.map(({ baseColor, metallic }) => [...baseColor, metallic])).toEqual([
    [1, 1, 1, 1, 0],
    [0.5, 1, 1, 1, 0],
    [0.25, 0, 1, 1, 0],
    [0.5, 1, 1, 1, 0],
  ]);
  expect([json.meshes.length, scene.geometries.count]).toEqual([3, 1]);
});

test('pixels become a PNG, files stay as they are, and all of a material survives', async () => {
  const { original, primitive, show } = start();
  const pixels = Uint8Array.of(255, 0, 0, 0, 1, 2, 3, 4, 9, 8, 7, 6, 0, 0, 0, 255);
  const webp = await sharp(pixels, { raw: { width: 2, height: 2, channels: 4 } })
    .webp()
    .toBuffer();
  const images = [
    { width: 2, height: 2, pixels },
    ...[webp, ktx2Bytes(4, 4, 1, () => [0, 0, 0, 0])].map((bytes) => ({ bytes, mimeType: '' })),
  ];
  const sampling = { wrapU: 'mirror-repeat', wrapV: 'clamp-to-edge', magFilter: 'nearest', mipmapFilter: 'none' };
  const [a, b, c] = images.map((image) => original.textures.create({ image, ...sampling }));
  const node = show([
    primitive(boxGeometry(), {
      alphaMode: 'mask',
      alphaCutoff: 0.25,
      baseColorTexture: { texture: a, offset: [1, 2], rotation: 3, scale: [4, 5] },
      specularGlossiness: { specular: [0.1, 0.2, 0.3], glossiness: 0.4, texture: { texture: b } },
      extensions: {
        ACME_layers: { values: { layers: [{ depth: 2 }] }, textures: { 'layers/0/maskTexture': { texture: c } } },
      },
      metadata: { sku: 7 },
    }),
  ]);
  const { scene, twin, json } = await roundTrip(original);
  // Both scenes number their textures in the same order.
  const { metallic, roughness, ...expected } = original.materials.get(firstOf(original, node).material);
  expect(scene.materials.get(firstOf(scene, twin(node)).material)).toMatchObject(expected);
  const [png, second] = scene.textures.handles().map((handle) => scene.textures.get(handle));
  expect(png).toMatchObject(sampling);
  expect([await sharp(png.image.bytes).raw().toBuffer(), Buffer.from(second.image.bytes)]).toEqual([
    Buffer.from(pixels),
    webp,
  ]);
  expect(json.extensionsRequired).toEqual(['EXT_texture_webp', 'KHR_texture_basisu']);
});

test.each([false, true])('levels of detail and variants survive (with a child: %s)', async (hasChild) => {
  const { original, primitive, show } = start();
  const full = primitive(boxGeometry(), { name: 'grey' });
  const low = { ...primitive({ positions: TRIANGLE }), material: full.material };
  const lods = [
    { primitives: [low], error: 0.01 },
    { primitives: [], error: 0.5 },
  ];
  const variants = [
    { name: 'Plain', materials: [] },
    { name: 'Red', materials: [original.materials.create({ name: 'red' })] },
  ];
  const node = show([full], { lods, variants }, { position: [1, 2, 3], scale: [2, 2, 2] });
  if (hasChild) show([primitive()], {}, { parent: node });
  const { scene, twin, root, json } = await roundTrip(original);
  const holder = hasChild ? scene.getChildren(twin(node)).at(-1) : twin(node);
  const mesh = scene.meshes.get(scene.getMesh(holder));
  expect(mesh.lods.map(({ error, primitives }) => [error, primitives.length])).toEqual([
    [0.01, 1],
    [0.5, 0],
  ]);
  expect([...scene.geometries.get(mesh.lods[0].primitives[0].geometry).positions]).toEqual(TRIANGLE);
  expect([getVariants(scene, root), scene.materials.get(mesh.variants[1].materials[0]).name]).toEqual([
    ['Plain', 'Red'],
    'red',
  ]);
  // A cube's sphere is √3 wide, so at an error of 0.01 a pixel it is 173 pixels wide.
  const [coverage] = json.nodes.find((each) => each.extensions?.MSFT_lod).extras.MSFT_screencoverage;
  expect(coverage).toBeCloseTo((Math.PI * 86.6025 ** 2) / (1920 * 1080), 6);
  expect(depthFirst(scene).filter((each) => scene.metadata.has(each))).toEqual([]);
});

test("a chunk's proxy becomes its level", async () => {
  const { original, primitive, show } = start();
  const block = original.createNode({ position: [0, 0, -300] });
  for (const x of [-1, 1]) show([primitive()], {}, { parent: block, position: [x, 0, 0] });
  chunksOf(original).set(block, {
    proxy: { mesh: original.meshes.create({ primitives: [primitive({ positions: TRIANGLE })] }), error: 0.4 },
  });
  const { scene, twin } = await roundTrip(original);
  const { mesh, error } = chunksOf(scene).get(twin(block)).proxy;
  expect([error, [...scene.geometries.get(scene.meshes.get(mesh).primitives[0].geometry).positions]]).toEqual([
    0.4,
    TRIANGLE,
  ]);
});
