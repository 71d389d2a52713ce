import { afterAll, beforeAll, expect, test } from 'vitest';
import { openBrowser } from '../support/browser.ts';
import { findPixels, readPng } from '../support/gpu-pixels.ts';

let browser: Awaited<ReturnType<typeof openBrowser>>;
beforeAll(async () => {
  browser = await openBrowser();
});
afterAll(() => browser?.close());

const PATIENCE = { timeout: 60_000 };

test('the data scene slides through time with no upload of rows, letters its labels, and names what is clicked', async () => {
  const { page, problems } = await browser.openPage();
  await page.setViewportSize({ width: 640, height: 480 });
  await page.goto(new URL('/examples/buoys.html?buoys=500', page.url()).href);
  const report = async (day) => {
    await page.getByText(`Day ${day}:`).waitFor(PATIENCE);
    return (await page.locator('#frame').textContent()).match(/\d+/g).map(Number);
  };
  const picture = async () => readPng(await page.screenshot({ clip: { x: 0, y: 0, width: 640, height: 400 } }));
  // Only the warmest reports are yellow, and only tracks and labels are white.
  const yellow = (image) => findPixels(image, (r, g, b) => r > 200 && g > 200 && b < 90);
  const white = (image) => findPixels(image, (r, g, b) => Math.min(r, g, b) > 230);
  const pick = async ([x, y]) => {
    await page.evaluate("document.getElementById('picked').textContent = ''");
    await page.mouse.click(x, y);
    await expect.poll(() => page.locator('#picked').textContent(), PATIENCE).not.toBe('');
    return page.locator('#picked').textContent();
  };

  await report(40);
  await page.getByLabel('Day').fill('20');
  await report(20);
  await page.getByLabel('Day').fill('25');
  // The rows take a megabyte.
  expect((await report(25))[2]).toBeLessThan(4000);
  await expect.poll(async () => yellow(await picture()).length, PATIENCE).toBeGreaterThan(50);

  const lit = new Set(yellow(await picture()).map(String));
  const isInside = ([x, y]) => [`${x - 1},${y}`, `${x + 1},${y}`, `${x},${y + 1}`].every((at) => lit.has(at));
  const named = await pick(yellow(await picture()).findLast(isInside));
  // Row 100·b + d is buoy b's report of day d.
  expect(named).toMatch(/^Reports, row \d*25: value 2\d\.\d, day 25$/);

  for (const fleet of ['A', 'B', 'C']) await page.getByLabel(`Fleet ${fleet}`).uncheck();
  await expect.poll(async () => yellow(await picture()).length, PATIENCE).toBe(0);
  const letters = white(await picture());
  expect(letters.length).toBeGreaterThan(500);
  expect(await pick(letters[letters.length >> 1])).toMatch(/^Stations, row (\d+): \S+ \1$/);
  expect(problems).toEqual([]);
});
