// Real files through the three.js bridge, beside plain three.js in the same browser.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { openBrowser } from '../support/browser.ts';
import { expectSame } from '../three/pictures.ts';

const CORPUS = join(import.meta.dirname, '../../../shared/corpus');
const BOTH = ['WebGLRenderer', 'WebGPURenderer'];
const facts = JSON.parse(readFileSync(join(CORPUS, 'expected.json'), 'utf8'));
const files = Object.keys(facts).filter((file) => file.startsWith('gltf/'));

let browser: Awaited<ReturnType<typeof openBrowser>>;
let tab: Awaited<ReturnType<typeof browser.openPage>>;
beforeAll(async () => {
  browser = await openBrowser([CORPUS]);
  tab = await browser.openPage();
});
afterAll(() => browser?.close());

const draw = (way: string, file: string, ...rest: unknown[]) =>
  tab.call('tests/corpus/three.page.ts', way, `/@fs${join(CORPUS, file)}`, ...rest);

test.each(files.filter((file) => facts[file].animations === 0))('adopted, %s draws as it did', async (file) => {
  const { pairs } = await draw('adopted', file, BOTH, facts[file].triangles < 10_000);
  await expectSame(file, pairs);
});

test.each(files)('imported, %s', async (file) => {
  await expectSame(`I ${file}`, await draw('imported', file, BOTH.slice(0,1), facts[file].animations > 0 ? 0.4 : null));
  expect(tab.problems.splice(0)).toEqual([]);
});
