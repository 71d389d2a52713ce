import { join } from 'node:path';
import sharp from 'sharp';
import { build, createLogger } from 'vite';
import { expect, onTestFinished, test } from 'vitest';
import { openBrowser } from '../../support/browser.ts';
import { folderOf } from '../../support/cli-folder.ts';
import { fakePng, GltfBuilder, TRIANGLE } from '../../support/gltf-builder.ts';
import { dracoFile, meshoptFile } from '../../support/gltf-compressed.ts';

test('a page and a worker load a file with its siblings, and decode its images', async () => {
  const file = new GltfBuilder();
  for (const uri of ['images\\red paint.png', 'broken.png'])
    file.add('textures', { source: file.add('images', { uri }) });
  file.show({ material: file.add('materials', { normalTexture: { index: 0 }, emissiveTexture: { index: 1 } }) });
  const paint = sharp({ create: { width: 3, height: 2, channels: 3, background: 'red' } }).png();
  const folder = folderOf({
    'car.gltf': file.gltf('car.bin'),
    'car.bin': file.binary(),
    'images/red paint.png': await paint.toBuffer(),
    'broken.png': fakePng(),
  });
  const browser = await openBrowser([folder]);
  onTestFinished(() => browser.close());
  const { call, problems } = await browser.openPage();

  for (const way of ['load', 'loadInWorker']) {
    expect(await call('tests/formats/gltf/browser.page.ts', way, `/@fs${folder}/car.gltf`)).toEqual({
      name: 'car',
      positions: TRIANGLE,
      sizes: [[3, 2], undefined],
      warnings: ['car.gltf: /images/1/uri: "broken.png" could not be decoded; a placeholder stands in'],
    });
  }
  expect(problems).toEqual([]);
});

test('a page fetches a decoder only for a file that needs it, only from its own server, and exports too', async () => {
  const folder = folderOf({
    'plain.glb': new GltfBuilder().show().glb(),
    'meshopt.glb': await meshoptFile(),
    'draco.glb': await dracoFile(),
  });
  const browser = await openBrowser([folder]);
  onTestFinished(() => browser.close());
  const { page, call, problems } = await browser.openPage();
  const requests = [];
  page.on('request', (request) => requests.push(request.url()));
  const load = (way, name) => call('tests/formats/gltf/browser.page.ts', way, `/@fs${folder}/${name}.glb`);
  const decoders = () => requests.flatMap((url) => /meshopt_decoder|\w+(?=\.generated\.js)/.exec(url) ?? []);

  await load('load', 'plain');
  expect(decoders()).toEqual([]);
  for (const name of ['meshopt', 'draco']) expect((await load('load', name)).positions).toHaveLength(3 * 81);
  expect(decoders()).toEqual(['meshopt_decoder', 'draco']);
  expect((await load('loadInWorker', 'draco')).positions).toHaveLength(3 * 81);
  expect(await call('tests/formats/gltf/export/browser.page.ts', 'exportAndLoad')).toEqual({
    names: ['Box'],
    width: 2,
  });
  expect(requests.filter((url) => !url.startsWith(new URL(page.url()).origin))).toEqual([]);
  expect(problems).toEqual([]);
});

test('a bundler finds nothing of Node to resolve or to warn of, and keeps the decoders apart', async () => {
  const warnings = [];
  const warn = (message) => warnings.push(message);
  const { output } = await build({
    logLevel: 'warn',
    customLogger: { ...createLogger('silent'), warn, warnOnce: warn },
    build: { write: false, rolldownOptions: { input: join(import.meta.dirname, 'browser.page.ts') } },
  });
  expect(warnings).toEqual([]);
  const [page] = output;
  // Draco, meshopt, animation, and the search for repeats.
  expect([page.imports, page.dynamicImports.length]).toEqual([[], 4]);
  expect(page.code).toContain('KHR_materials_unlit');
  const decoders = output.filter(({ code }) => /_emscripten_|meshopt_decodeVertexBuffer/.test(code));
  expect([decoders.length, decoders.includes(page)]).toEqual([2, false]);
  for (const { imports, dynamicImports } of decoders) expect([...imports, ...dynamicImports]).toEqual([]);
});
