// Workers need the built package: a thread cannot start from TypeScript.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, preview } from 'vite';
import { expect, onTestFinished, test } from 'vitest';
import { launchChromium } from '../../../scripts/launch-chromium.ts';
import { usePackage } from '../../support/gpu-package.ts';
import { IfcBuilder } from '../../support/ifc-builder.ts';

const projectWith = usePackage();

/** web-ifc adds a global as it starts, which tells in what thread it ran. */
const PROGRAM = `
import { Scene } from 'helio-scene';
import { loadIfc } from 'helio-scene/ifc';

globalThis.load = async (file, options) => {
  const scene = new Scene();
  scene.instantiate(await loadIfc(typeof file === 'string' ? new TextEncoder().encode(file) : file, options));
  const wall = scene.findById('wall299');
  const height = Math.round(scene.getWorldBounds(wall).max[1]);
  return { height, name: scene.metadata.get(wall).properties.Attributes.Name, ranHere: '__morphBool' in globalThis };
};`;
const LOADED = { height: 300, name: 'wall299', ranHere: false };

const file = new IfcBuilder();
for (let i = 0; i < 300; i++) file.product('IfcWall', `wall${i}`, file.place(), [file.box([1, 1, (i + 1) * 1000])]);

test('in Node, a thread reads the file and lets the process end', () => {
  const { folder, node } = projectWith(['web-ifc']);
  writeFileSync(join(folder, 'a.ifc'), file.bytes());
  const program = `${PROGRAM}
    console.log(JSON.stringify(await load(new URL('a.ifc', import.meta.url))));
    await load('no model').catch((error) => console.log(error.code));`;
  const { stdout, stderr } = node(['--input-type=module', '--eval', program]);
  expect([stdout, stderr]).toEqual([`${JSON.stringify(LOADED)}\nINVALID_FILE\n`, '']);
});

test('without web-ifc, a command says how to install it', () => {
  const { folder, helio } = projectWith([]);
  writeFileSync(join(folder, 'a.ifc'), file.bytes());
  const stderr =
    'helio: UNSUPPORTED: a.ifc: needs the package "web-ifc", which is not installed; run: npm install web-ifc@0.0.81\n';
  expect(helio('inspect', 'a.ifc')).toMatchObject({ status: 1, stderr });
});

test('a page reads in a worker, bundled by Vite or from plain files, and without one where that cannot start', async () => {
  const { folder } = projectWith(['web-ifc']);
  const imports = {
    'helio-scene': './node_modules/helio-scene/dist/index.js',
    'helio-scene/ifc': './node_modules/helio-scene/dist/ifc.js',
    'web-ifc': './node_modules/web-ifc/web-ifc-api.js',
  };
  const script = '<script type="module" src="main.js"></script>';
  writeFileSync(join(folder, 'main.js'), PROGRAM);
  writeFileSync(join(folder, 'index.html'), script);
  writeFileSync(
    join(folder, 'plain.html'),
    `<script type="importmap">${JSON.stringify({ imports })}</script>${script}`,
  );
  const settings = { root: folder, configFile: false, logLevel: 'error', base: './', appType: 'mpa' };
  await build({ ...settings, build: { minify: false, reportCompressedSize: false } });
  const server = await preview({ ...settings, build: { outDir: '.' }, preview: { host: '127.0.0.1', port: 0 } });
  onTestFinished(() => server.close());
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const load = (options = {}) => page.evaluate(`load(${JSON.stringify(file.text())}, ${JSON.stringify(options)})`);

  await page.goto(`${server.resolvedUrls.local[0]}dist/index.html`);
  expect(await load()).toEqual(LOADED);
  await page.goto(`${server.resolvedUrls.local[0]}plain.html`);
  expect(await load()).toEqual(LOADED);
  await expect(load({ wasmUrl: 'absent.wasm' })).rejects.toThrow(
    /UNSUPPORTED: .*serve web-ifc\.wasm at ".*absent\.wasm"/,
  );
  expect(await load({ workerUrl: 'absent.js' })).toEqual({ ...LOADED, ranHere: true });
});
