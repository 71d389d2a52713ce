import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { HelioError, Scene } from 'helio-scene';
import { reimport } from 'helio-scene/edit';
import { loadUsd } from 'helio-scene/usd';
import { describe, expect, test } from 'vitest';
import { folderOf } from '../../support/cli-folder.ts';
import { helio } from '../../support/cli-run.ts';
import { CASES, layer, ops, prim, SQUARE } from '../../support/usd-cases.ts';
import { cratesOf } from '../../support/usd-crate.ts';
import { load } from '../../support/usd-stage.ts';

const bytesOf = (text) => new TextEncoder().encode(text);
const idsOf = (asset) => asset.content.nodes.ids;
const refusal = (loading) =>
  loading.then(
    () => 'loaded',
    (error) => (error instanceof HelioError ? error.message : Promise.reject(error)),
  );
const zipOf = (files, level = 0) =>
  zipSync(
    Object.fromEntries(
      Object.entries(files).map(([name, file]) => [name, typeof file === 'string' ? bytesOf(file) : file]),
    ),
    { level },
  );

describe('variants', () => {
  test('are listed, and a choice brings the sets within it', async () => {
    const of = async (options) =>
      (await load(CASES.variants, options)).variantSets.filter(({ path }) => path === '/Own');
    const body = { path: '/Own', name: 'body', variants: ['coupe', 'van'] };
    expect(await of()).toEqual([{ ...body, selected: 'coupe' }]);
    expect(await of({ variants: { '/Own': { body: 'van' } } })).toEqual([
      { ...body, selected: 'van' },
      { path: '/Own', name: 'length', variants: ['long', 'short'], selected: 'short' },
    ]);
  });

  test('are switched by a re-import, which keeps the prims that both have', async () => {
    const scene = new Scene();
    const root = scene.instantiate(await load(CASES.variants));
    const seat = scene.findById('/Own/Seat');
    const { added, removed } = reimport(
      scene,
      root,
      await load(CASES.variants, { variants: { '/Own': { body: 'van' } } }),
    );
    expect([added, removed, scene.getWorldBounds(seat).max]).toEqual([
      [scene.findById('/Own/Hold')],
      [],
      [0.5, 0.5, 0.5],
    ]);
  });

  test('can differ inside one instance of a prototype', async () => {
    const instance = (name) => prim(`def "${name}" (instanceable = true; references = </Garage>)`);
    const stage = layer(
      [prim('class "Garage"', prim('def "Car" (references = @car.usda@)')), instance('A'), instance('B')].join('\n'),
    );
    const asset = await load(
      { 'root.usda': stage, 'car.usda': CASES.variants['car.usda'] },
      { variants: { '/B/Car': { body: 'van' } } },
    );
    expect(idsOf(asset).filter((id) => id.endsWith('Hold'))).toEqual(['/B/Car/Hold']);
  });

  test.each([
    [{ '/Nowhere': {} }, 'no prim "/Nowhere"'],
    [{ '/Own': { paint: 'red' } }, 'one of its own ("body"), but is "paint"'],
    [{ '/Own': { body: 'bus' } }, 'one of "coupe", "van", but is "bus"'],
  ])('a wrong choice is refused with the right ones: %j', async (variants, words) => {
    expect(await refusal(load(CASES.variants, { variants }))).toContain(words);
  });
});

test('a payload that stays unloaded is listed, and its file is never asked for', async () => {
  const { 'heavy.usda': _, ...light } = CASES.payloads;
  const asset = await load(light, { payloads: (path) => path !== '/A' });
  expect([idsOf(asset), asset.payloads, asset.warnings]).toEqual([['/A'], [{ path: '/A', loaded: false }], []]);
  expect((await load(CASES.payloads)).payloads).toEqual([{ path: '/A', loaded: true }]);
});

test('other purposes can be asked for', async () => {
  const scene = new Scene();
  scene.instantiate(await load(CASES['visibility and purpose'], { purposes: ['proxy', 'guide'] }));
  expect(Array.from(scene.meshRenderers.nodes(), (node) => scene.getId(node)).sort()).toEqual(['/Guide', '/Proxy/Box']);
});

describe('what is wrong with a stage is told by name, and the rest loads', () => {
  const refer = (target) => layer(prim(`def Xform "A" (references = ${target})`), 'defaultPrim = "A"');

  test.each([
    [
      'a missing layer',
      { 'a.usda': refer('@b.usda@'), 'b.usda': refer('@gone.usda@') },
      '"b.usda": the layer "gone.usda" was not found',
    ],
    [
      'a cycle of references',
      { 'a.usda': refer('@b.usda@'), 'b.usda': refer('@a.usda@') },
      '"a.usda</A>" → "b.usda</A>" → "a.usda</A>"',
    ],
    [
      'a cycle of sublayers',
      { 'a.usda': layer(prim('def "A"'), 'subLayers = [@b.usda@]'), 'b.usda': layer('', 'subLayers = [@./a.usda@]') },
      '"a.usda" → "b.usda" → "a.usda"',
    ],
    ['a missing prim', { 'a.usda': refer('</B>') }, 'leads to "/B", which is not in "a.usda"'],
    ['no default prim', { 'a.usda': refer('@b.usda@'), 'b.usda': layer('') }, '"b.usda" has no default one'],
    ['a layer of another format', { 'a.usda': refer('@look.mtlx@') }, '"look.mtlx" is in another format'],
    ['relocates', { 'a.usda': layer(prim('def "A"'), 'relocates = { </A/B>: </A/C> }') }, 'relocates are not applied'],
    [
      'value clips',
      { 'a.usda': layer(prim('def "A" (clips = { dictionary default = {} })')) },
      'value clips are not read',
    ],
    [
      'a spline',
      { 'a.usda': layer(prim('def Cube "A"', 'double size.spline = { bezier, 1: 2; post linear, }')) },
      '"size" is a spline',
    ],
    [
      'animated points',
      { 'a.usda': layer(prim('def Points "A"', 'point3f[] points.timeSamples = { 0: [(0, 0, 0)], 1: [(1, 0, 0)] }')) },
      '"points" is animated',
    ],
    ['an unknown type', { 'a.usda': layer(prim('def Volume "A"')) }, '"Volume" is not drawn'],
  ])('%s', async (_, files, words) => {
    const asset = await load(files);
    expect([idsOf(asset), asset.warnings]).toEqual([['/A'], [expect.stringContaining(words)]]);
  });
});

describe('a damaged file is refused', () => {
  const doubling = (count, link) =>
    layer(Array.from({ length: count }, (_, i) => link(i, i + 1 < count ? `</P${i + 1}>` : 'None')).join('\n'));

  test.each([
    ['no USD', 'solid cube', 'INVALID_FILE: stage.usda: is not a USD layer'],
    ['a slip of syntax', layer('def "A" {\nfloat x = = 1\n}'), 'line 6: expected a value, but found "= 1"'],
    [
      'a layer below',
      { 'a.usda': layer('', 'subLayers = [@b.usda@]'), 'b.usda': layer('def "A" {') },
      'a.usda: "b.usda": line 6: expected a prim',
    ],
    [
      'a stray index',
      layer(prim('def Mesh "M"', SQUARE.replace('2, 3]', '2, 4]'))),
      '"/M": a face has the point 4, but there are only 4',
    ],
    [
      'a point that is no number',
      layer(prim('def Mesh "M"', SQUARE.replace('(1, 1, 0)', '(1, nan, 0)'))),
      'INVALID_FILE: stage.usda: "/M": positions',
    ],
    [
      'an animation that leaves the numbers',
      layer(prim('def Xform "A"', ops('double xformOp:translateX.timeSamples = { 0: 0, 1: inf }'))),
      'INVALID_FILE: stage.usda: "/A": the animation of its position has a time or a value that is not finite',
    ],
    [
      'an instance that is nowhere',
      layer(
        prim('class Cube "P"') +
          prim(
            'def PointInstancer "A"',
            'rel prototypes = </P>\nint[] protoIndices = [0]\npoint3f[] positions = [(0, inf, 0)]',
          ),
      ),
      'INVALID_FILE: stage.usda: "/A": the transform of "P" is not finite',
    ],
    [
      'a scale whose square is no number',
      layer(prim('def Xform "A"', ops('double3 xformOp:scale = (1e200, 1, 1)'))),
      'INVALID_FILE: stage.usda: "/A": the transform of "A"',
    ],
    ['prims too deep', layer('def "A" {'.repeat(1001)), 'LIMIT_EXCEEDED'],
    [
      'arcs that double at each step',
      doubling(40, (i, next) => prim(`def "P${i}" (references = ${next}; payload = ${next})`)),
      'LIMIT_EXCEEDED',
    ],
  ])('%s', async (_, files, words) => {
    expect(await refusal(load(files))).toContain(words);
  });

  const crate = cratesOf('a skeleton')['root.usda'];
  const text = bytesOf(CASES['a skeleton']['root.usda']);

  test.each([
    ['binary', crate],
    ['package', zipOf({ 'a.usdc': crate }, 9)],
  ])('every prefix of a %s file', async (_, bytes) => {
    for (let length = 0; length < bytes.length; length++) {
      expect(await refusal(loadUsd(bytes.subarray(0, length)))).toMatch(/^INVALID_FILE/);
    }
  });

  test.each([
    ['binary', crate],
    ['text', text],
  ])('or loads as a sound scene, whichever byte of a %s file is changed', async (_, bytes) => {
    let refused = 0;
    for (let at = 0; at < bytes.length; at++) {
      const damaged = Uint8Array.from(bytes);
      damaged[at] ^= 1 << (at % 8);
      const loading = loadUsd(damaged);
      if ((await refusal(loading)) !== 'loaded') refused++;
      else {
        const scene = new Scene({ kernels: 'twin' });
        scene.instantiate(await loading);
        scene.update();
      }
    }
    expect(refused).toBeGreaterThan(100);
  });
});

describe('files', () => {
  test('text loads with a byte-order mark, Windows line ends and backslashes', async () => {
    const files = Object.entries(CASES.references).map(([name, text]) => [
      name,
      `\ufeff${text.replaceAll('\n', '\r\n').replaceAll('parts/', 'parts\\')}`,
    ]);
    const [plain, windows] = [await load(CASES.references), await load(Object.fromEntries(files))];
    expect([idsOf(windows), windows.warnings]).toEqual([idsOf(plain), []]);
  });

  test.each([0, 6])('a package loads by itself and as a reference, with compression %i', async (level) => {
    const zip = zipOf(CASES.references, level);
    expect(idsOf(await loadUsd(zip))).toEqual(idsOf(await load(CASES.references)));
    const stage = layer(
      `${prim('def "A" (references = @kit.usdz@</Two>)')}\n${prim('def "B" (references = @kit.usdz[parts/c.usda]@)')}`,
    );
    expect(idsOf(await load({ 'root.usda': stage, 'kit.usdz': zip }))).toEqual([
      '/A',
      '/A/Box',
      '/A/Extra',
      '/B',
      '/B/Extra',
    ]);
  });

  test('a path reaches neither out of the folder nor a server, unless that is allowed', async () => {
    const folder = folderOf({ 'shared.usda': layer(prim('def Cube "Box"')) });
    const stage = join(folder, 'shot', 'Stage.USD');
    mkdirSync(join(folder, 'shot'));
    writeFileSync(stage, layer('', 'subLayers = [@../shared.usda@]'));
    expect(await refusal(loadUsd(stage))).toContain("is outside the file's folder");
    expect((await helio('inspect', stage)).stderr).toContain('add --allow-outside-folder');
    expect(JSON.parse((await helio('inspect', stage, '--json', '--allow-outside-folder')).stdout).triangles).toBe(12);
    expect(await refusal(load(layer('', 'subLayers = [@https://example.invalid/a.usda@]')))).toContain(
      'set allowNetwork',
    );
  });

  test('a load can be aborted', async () => {
    const controller = new AbortController();
    const loading = load(CASES.references, { signal: controller.signal, onProgress: () => controller.abort('enough') });
    await expect(loading).rejects.toBe('enough');
  });

  test('the commands convert a stage with its ids, and leave what is hidden out of its figures', async () => {
    const folder = folderOf({ 'a.usda': CASES['visibility and purpose']['root.usda'] });
    expect(JSON.parse((await helio('inspect', join(folder, 'a.usda'), '--json')).stdout)).toMatchObject({
      nodes: 7,
      meshNodes: 2,
      animations: 1,
    });
    for (const name of ['a.helio', 'a.glb']) {
      expect((await helio('convert', join(folder, 'a.usda'), join(folder, name))).status).toBe(0);
      expect((await helio('explain', join(folder, name), 'Hidden/Box')).stdout).toContain('hidden');
    }
  });
});
