// Runs the examples that need a page, on the built package.
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { format } from 'node:util';
import type { Browser, BrowserContext, Page } from 'playwright-core';
import sharp from 'sharp';
import { transformWithOxc } from 'vite';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { launchChromium } from '../../scripts/launch-chromium.ts';
import { useFiles } from './files.ts';
import { ROOT } from './pages.ts';
import { PROGRAMS, type Program, usesGivenRenderer } from './programs.ts';

const SIZE = { width: 160, height: 120 };
const TYPES = { '.js': 'text/javascript', '.html': 'text/html', '.wasm': 'application/wasm' };

const imports = {
  three: '/node_modules/three/build/three.module.js',
  'three/addons/': '/node_modules/three/examples/jsm/',
  ...Object.fromEntries(
    Object.keys(manifest.exports).map((entry) => [
      `helio-scene${entry.slice(1)}`,
      `/node_modules/helio-scene/dist/${entry.slice(2) || 'index'}.js`,
    ]),
  ),
};
const IMPORT_MAP = `<script type="importmap">${JSON.stringify({ imports })}</script>`;
const BLANK =
  '<!doctype html><body style="margin: 0"><canvas style="display: block; width: 160px; height: 120px"></canvas>';

/** Frames come when the test asks for them, so that a software GPU draws no more than is looked at. */
const FRAMES_BY_HAND = `{
  let waiting = [];
  window.requestAnimationFrame = (callback) => waiting.push(callback);
  window.runFrame = (ms) => Promise.all(waiting.splice(0).map((callback) => callback(ms)));
}`;

let browser: Browser;
/** One for all pages, so that they share its cache. */
let context: BrowserContext;
/** The page and the program that run now, by their paths. */
let texts: Record<string, string>;
const server = createServer(({ url }, response) => {
  const body = texts[url] ?? (existsSync(fileAt(url)) ? readFileSync(fileAt(url)) : null);
  response.writeHead(body === null ? 404 : 200, {
    'content-type': TYPES[extname(url)] ?? 'application/octet-stream',
    'cache-control': url in texts ? 'no-store' : 'max-age=600',
  });
  response.end(body);
});

const inBrowser = PROGRAMS.filter(({ needsBrowser }) => needsBrowser);
useFiles(inBrowser.map(({ source }) => source).join());
beforeAll(async () => {
  await new Promise((resolve) => server.listen(0, '127.0.0.1', () => resolve(null)));
  browser = await launchChromium();
  context = await browser.newContext({ viewport: SIZE });
});
afterAll(async () => {
  await browser?.close();
  server.close();
});

function fileAt(path: string): string {
  if (path === '/given.js') return join(import.meta.dirname, path);
  if (path.startsWith('/node_modules/')) return join(ROOT, path.replace('/node_modules/helio-scene/', ''));
  return join(process.cwd(), path);
}

/** Resolves once the program's module has run to its end. */
async function start({ file, source, html }: Program) {
  const page = await context.newPage();
  onTestFinished(() => page.close());
  const printed: Promise<string>[] = [];
  const said = (values: unknown[]) => format(...values);
  page.on('console', (message) => {
    const values = message.args().map((value) => value.jsonValue());
    printed.push(values.length > 0 ? Promise.all(values).then(said) : Promise.resolve(message.text()));
  });
  page.on('pageerror', (error) => printed.push(Promise.resolve(String(error))));

  const markup = html?.replace(/<script type="module">.*?<\/script>/s, '') ?? BLANK;
  texts = {
    '/index.html': markup.includes('"importmap"') ? markup : markup + IMPORT_MAP,
    '/program.js': (await transformWithOxc(source, file)).code,
    '/favicon.ico': '',
  };
  await page.addInitScript(FRAMES_BY_HAND);
  await page.goto(`http://127.0.0.1:${server.address().port}/index.html`);
  const options = JSON.stringify({ withRenderer: usesGivenRenderer(source) });
  if (!html) await page.evaluate(`import('/given.js').then(({ give }) => give(${options}))`);
  await page.evaluate(`import('/program.js').then(() => {})`);
  return { page, printed: () => Promise.all(printed) };
}

/** Runs a frame, and gives r, g, b of each pixel that the page then shows. */
async function frameAt(page: Page, ms: number): Promise<Buffer> {
  await page.evaluate(`runFrame(${ms})`);
  return sharp(await page.screenshot())
    .removeAlpha()
    .raw()
    .toBuffer();
}

const countColors = (pixels: Buffer): number =>
  new Set(Array.from({ length: pixels.length / 3 }, (_, i) => pixels.readUIntBE(i * 3, 3))).size;

const recipe = inBrowser.find(({ name, html }) => html && name.startsWith('README.md'));

test.each(inBrowser.filter((program) => program !== recipe).map((program) => [program.name, program]))(
  '%s runs in a page, prints what it says, and shows what it draws',
  async (_, program) => {
    const { page, printed } = await start(program);
    if (/renderer\.render\(view\)/.test(program.source)) {
      await expect.poll(async () => countColors(await frameAt(page, 16)), { timeout: 60_000 }).toBeGreaterThan(8);
    }
    expect(await printed()).toEqual(program.promised);
  },
);

test("the README's page has under 30 lines, and its model is lit, moves and can be picked", async () => {
  expect(recipe.html.trimEnd().split('\n').length).toBeLessThan(30);
  const { page, printed } = await start(recipe);
  const first = await frameAt(page, 0);
  // The car's file has seven flat colours.
  expect(countColors(first)).toBeGreaterThan(200);
  const later = await frameAt(page, 1000);
  expect(later.filter((value, i) => Math.abs(value - first[i]) > 20).length).toBeGreaterThan(1000);

  await page.mouse.click(SIZE.width / 2, SIZE.height / 2);
  expect(await page.title()).toBe('car/Car_Rig/Body');
  expect(await printed()).toEqual([]);
});
