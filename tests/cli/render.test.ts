// The built command, run as a user runs it. Without a GPU it has to find a driver and start itself again.
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { folderOf } from '../support/cli-folder.ts';
import { dataUri, fakePng } from '../support/gltf-builder.ts';
import { usePackage } from '../support/gpu-package.ts';
import { boxAround, findPixels, readPng } from '../support/gpu-pixels.ts';

const projectWith = usePackage();

/** A glowing green square of ±1, and cameras 4 and 8 m high, the second moved 2 m to the right. */
function squareFile({ image = null, animated = false } = {}) {
  const floats = Float32Array.of(-1, -1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0, 0, 1, 0, 0, 0, 9, 0, 0);
  const bytes = new Uint8Array(floats.buffer);
  const accessor = (first, count, type, more) => ({
    bufferView: 0,
    byteOffset: first * 4,
    componentType: 5126,
    count,
    type,
    ...more,
  });
  const camera = (half) => ({ type: 'orthographic', orthographic: { xmag: half, ymag: half, znear: 1, zfar: 9 } });
  const animation = {
    samplers: [{ input: 1, output: 2 }],
    channels: [{ sampler: 0, target: { node: 0, path: 'translation' } }],
  };
  return JSON.stringify({
    asset: { version: '2.0' },
    scenes: [{ nodes: [0, 1, 2] }],
    nodes: [{ mesh: 0 }, { camera: 0, translation: [0, 0, 5] }, { name: 'Wide', camera: 1, translation: [2, 0, 5] }],
    cameras: [camera(2), camera(4)],
    meshes: [{ primitives: [{ mode: 5, material: 0, attributes: { POSITION: 0, TEXCOORD_0: 3 } }] }],
    materials: [
      {
        pbrMetallicRoughness: { baseColorFactor: [0, 0, 0, 1] },
        emissiveFactor: [0, 1, 0],
        emissiveTexture: image ? { index: 0 } : undefined,
      },
    ],
    ...(image && { textures: [{ source: 0, name: 'Glow' }], images: [{ uri: dataUri(image, 'image/png') }] }),
    ...(animated && { animations: [animation] }),
    accessors: [
      accessor(0, 4, 'VEC3', { min: [-1, -1, 0], max: [1, 1, 0] }),
      accessor(12, 2, 'SCALAR', { min: [0], max: [1] }),
      accessor(14, 2, 'VEC3'),
      accessor(0, 4, 'VEC2'),
    ],
    bufferViews: [{ buffer: 0, byteLength: bytes.length }],
    buffers: [{ uri: dataUri(bytes), byteLength: bytes.length }],
  });
}

function render(file: string, args: string[] = [], peers = ['webgpu', 'sharp']) {
  const { folder, helio } = projectWith(peers);
  writeFileSync(join(folder, 'in.gltf'), file);
  writeFileSync(join(folder, 'out.png'), 'an older picture');
  const { status, stdout, stderr } = helio('render', 'in.gltf', '-o', 'out.png', ...args);
  expect(stdout).toBe('');
  expect(readdirSync(folder).sort()).toEqual(['in.gltf', 'node_modules', 'out.png']);
  return { status, stderr, output: readFileSync(join(folder, 'out.png')) };
}

/** Tone mapping leaves a glow of 1 a little darker and paler. */
const greenBox = async (png) => boxAround(findPixels(await readPng(png), (r, g) => r < 64 && g > 230));
const whitePng = () =>
  sharp({ create: { width: 2, height: 2, channels: 3, background: '#fff' } })
    .png()
    .toBuffer();

test("draws 1280 × 720 from the file's first camera, silently, and needs no image library for it", async () => {
  const { status, stderr, output } = render(squareFile(), [], ['webgpu']);
  expect([status, stderr]).toEqual([0, '']);
  expect(await readPng(output)).toMatchObject({ width: 1280, height: 720 });
  expect(await greenBox(output)).toEqual([460, 180, 820, 540]);
});

test("is as silent with a driver that is already in the user's environment", () => {
  const { folder, node } = projectWith(['webgpu']);
  writeFileSync(join(folder, 'in.gltf'), squareFile());
  const { LD_LIBRARY_PATH, VK_ICD_FILENAMES } = process.env;
  const command = ['node_modules/helio-scene/dist/helio.js', 'render', 'in.gltf', '-o', 'out.png', '--size', '8x8'];
  expect(node(command, { LD_LIBRARY_PATH, VK_ICD_FILENAMES })).toMatchObject({ status: 0, stderr: '' });
});

test('takes a size and a camera, and waits for textures', async () => {
  const { output } = render(squareFile({ image: await whitePng() }), ['--size', '81x64', '--camera', 'Wide']);
  // The odd width puts the side edges in the middle of a pixel.
  expect(await greenBox(output)).toEqual([17, 24, 32, 40]);
});

test('--time poses the file, which is otherwise at rest', async () => {
  const file = squareFile({ animated: true });
  const { status, stderr, output } = render(file, ['--time', String(1 / 18), '--size', '64x64']);
  expect([status, stderr]).toEqual([0, '']);
  expect(await greenBox(output)).toEqual([24, 16, 56, 48]);
  expect(await greenBox(render(file, ['--size', '64x64']).output)).toEqual([16, 16, 48, 48]);
});

test.each([
  ['a truncated file', /INVALID_FILE/, async () => render(squareFile().slice(0, 200))],
  ['a broken image', /INVALID_FILE.*cannot be decoded/, async () => render(squareFile({ image: fakePng() }))],
  ['an unknown camera', /no camera node is named "Side"/, async () => render(squareFile(), ['--camera', 'Side'])],
  ['too large a size', /LIMIT_EXCEEDED/, async () => render(squareFile(), ['--size', '9000x1'])],
  ['a missing folder', /cannot write "no\/out.png": no such/, async () => render(squareFile(), ['-o', 'no/out.png'])],
  ['a folder as output', /cannot write "node_modules"/, async () => render(squareFile(), ['-o', 'node_modules'])],
  ['no Dawn', /UNSUPPORTED.*npm install webgpu@/, async () => render(squareFile(), [], [])],
  [
    'no sharp',
    /UNSUPPORTED.*npm install sharp/,
    async () => render(squareFile({ image: await whitePng() }), [], ['webgpu']),
  ],
])('%s: one line, status 1, and the output untouched', async (_, message, run) => {
  const { status, stderr, output } = await run();
  expect(stderr).toMatch(message);
  expect([status, stderr.trimEnd().split('\n').length, String(output)]).toEqual([1, 1, 'an older picture']);
});

test('where no driver gives an adapter, names the lines that install one', () => {
  const { folder, helio } = projectWith([]);
  const dawn = 'export const create = () => ({ requestAdapter: async () => null });';
  cpSync(folderOf({ 'package.json': '{ "type": "module" }', 'index.js': dawn }), join(folder, 'node_modules/webgpu'), {
    recursive: true,
  });
  writeFileSync(join(folder, 'in.gltf'), squareFile());
  const { status, stderr } = helio('render', 'in.gltf', '-o', 'out.png');
  expect(status).toBe(1);
  expect(stderr).toMatch(
    process.platform === 'linux' ? /micromamba create .*mesa-lavapipe.*apt-get install/ : /no GPU/,
  );
});

test('a converted file is drawn as its source is', async () => {
  const { folder, helio } = projectWith(['webgpu', 'sharp']);
  writeFileSync(join(folder, 'in.gltf'), squareFile({ image: await whitePng() }));
  expect(helio('convert', 'in.gltf', 'in.helio').status).toBe(0);
  for (const name of ['in.gltf', 'in.helio'])
    expect(helio('render', name, '-o', `${name}.png`, '--size', '64x64').status).toBe(0);
  const [source, converted] = ['in.gltf.png', 'in.helio.png'].map((name) => readFileSync(join(folder, name)));
  // The square is half as high as the first camera sees.
  expect(findPixels(await readPng(converted), (r, g) => r < 64 && g > 230)).toHaveLength(32 * 32);
  expect(converted.equals(source)).toBe(true);
});
