import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createServer } from 'vite';
import { expect, onTestFinished, test } from 'vitest';
import { launchChromium } from '../../scripts/launch-chromium.ts';
import { findPixels, readPng } from '../support/gpu-pixels.ts';

const EXAMPLES = join(import.meta.dirname, '../../examples');
const PATIENCE = { timeout: 60_000 };

test('React Three Fiber draws an adopted tree in two draws, under StrictMode, and a click reaches its node', async () => {
  const server = await createServer({
    root: EXAMPLES,
    logLevel: 'error',
    server: { port: 0, watch: null, hmr: false },
  });
  onTestFinished(() => server.close());
  await server.listen();
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 160, height: 120 } });
  const [said, errors] = [[], []];
  page.on('pageerror', (error) => errors.push(String(error)));
  page.on('console', (message) => (message.type() === 'error' ? errors : said).push(message.text()));
  await page.goto(`${server.resolvedUrls.local[0]}fiber.html?side=9`);

  await expect.poll(() => page.title(), PATIENCE).toBe(`2 draws, ${81 * 12} triangles`);
  const picture = await readPng(await page.screenshot());
  expect(findPixels(picture, (r, _g, b) => r > 150 && b < 100).length).toBeGreaterThan(300);
  // The camera looks at the top of the middle pillar.
  await page.mouse.click(80, 60);
  await expect.poll(() => page.title(), PATIENCE).toBe(`2 draws, ${80 * 12} triangles`);
  expect(said).toContain('Hid Pillar 0, 0');
  expect(errors).toEqual([]);
});

test('the guide quotes the component that the example runs', () => {
  const source = readFileSync(join(EXAMPLES, 'fiber-bridged.tsx'), 'utf8');
  expect(readFileSync(join(EXAMPLES, '../docs/guides/three.md'), 'utf8')).toContain(
    source.slice(source.indexOf('/** In place')),
  );
});
