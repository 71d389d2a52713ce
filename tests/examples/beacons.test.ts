import { afterAll, beforeAll, expect, test } from 'vitest';
import { openBrowser } from '../support/browser.ts';
import { findPixels, readPng } from '../support/gpu-pixels.ts';

let browser: Awaited<ReturnType<typeof openBrowser>>;
beforeAll(async () => {
  browser = await openBrowser();
});
afterAll(() => browser?.close());

const PATIENCE = { timeout: 60_000, interval: 30 };

test('in the game, the sword follows its bone, sparks come from a pool, a trigger lights a beacon, and cells stream', async () => {
  const { page, problems } = await browser.openPage();
  await page.setViewportSize({ width: 200, height: 150 });
  await page.goto(new URL('/examples/beacons.html?range=14', page.url()).href);
  const ask = (code: string) =>
    page.evaluate(`import('/examples/beacons-page.ts').then(({ game: { scene } }) => ${code})`);
  const eventually = (code: string) => expect.poll(() => ask(code), PATIENCE);
  const says = (pattern) => expect.poll(() => page.locator('output').textContent(), PATIENCE).toMatch(pattern);
  const beacon = (cell: string) => `scene.find('Meadow/${cell}/Beacon')`;

  await says(/^0 of 5 beacons\. At 8, 13; [1-9]\d* cells, 0 sparks$/);
  await eventually(`${beacon('0,0')} !== null`).toBe(true);
  const grassy = async () => findPixels(await readPng(await page.screenshot()), (r, g, b) => g > r + 8 && g > b + 8);
  await expect.poll(async () => (await grassy()).length, PATIENCE).toBeGreaterThan(5000);

  // At rest the hand is under 0.9 high, and a strike lifts it over the shoulder, at 1.42.
  const swordHeight = "scene.getWorldPosition(scene.find('Knight/Hips/RightArm/Sword'))[1]";
  expect(await ask(swordHeight)).toBeLessThan(0.9);
  await page.keyboard.down('Space');
  await eventually(swordHeight).toBeGreaterThan(1.1);
  await says(/ [1-9]\d* sparks$/);
  await page.keyboard.up('Space');
  await says(/ 0 sparks$/);

  await page.keyboard.down('ArrowUp');
  await says(/^1 of 5/);
  expect(await ask(`scene.getChildren(${beacon('0,0')}).map((node) => scene.getName(node))`)).toEqual(['Flame']);
  expect(await ask(beacon('0,-3'))).toBe(null);
  await says(/^[34] of 5|^You have won/);
  await eventually(beacon('0,0')).toBe(null);
  expect(await ask("scene.getChildren(scene.find('Sparks')).length")).toBe(64);
  expect(problems).toEqual([]);
});
