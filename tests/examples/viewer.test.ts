import { readFileSync } from 'node:fs';
import { exportGlb } from 'helio-scene/export';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { openBrowser } from '../support/browser.ts';
import { cubeScene } from '../support/cube-scene.ts';
import { findPixels, readPng } from '../support/gpu-pixels.ts';
import { IfcBuilder } from '../support/ifc-builder.ts';

const PATIENCE = { timeout: 60_000 };

let browser: Awaited<ReturnType<typeof openBrowser>>;
let page: Awaited<ReturnType<typeof browser.openPage>>['page'];
let problems: string[];

beforeAll(async () => {
  browser = await openBrowser();
  ({ page, problems } = await browser.openPage());
  page.setDefaultTimeout(PATIENCE.timeout);
  await page.setViewportSize({ width: 860, height: 400 });
  await page.goto(new URL('/examples/viewer.html', page.url()).href);
  await page.addStyleTag({ content: '#status, #legend { opacity: 0 }' });
});
afterEach(() => expect(problems).toEqual([]));
afterAll(() => browser?.close());

const press = (name: string, options = {}) => page.getByRole('button', { name, exact: true }).first().click(options);
const textOf = (selector: string) => expect.poll(() => page.locator(selector).innerText(), PATIENCE);
const choose = (label: string, option: string) => page.getByRole('combobox', { name: label }).selectOption(option);

/** Of the picture, once it is drawn: how many pixels pass each test. */
async function count(tests: Record<string, (r: number, g: number, b: number) => boolean>) {
  await page.evaluate("document.querySelector('canvas').ariaBusy = 'true'");
  await page.locator('canvas[aria-busy=false]').waitFor();
  const image = await readPng(await page.screenshot({ clip: await page.locator('canvas').boundingBox() }));
  return Object.fromEntries(Object.entries(tests).map(([name, passes]) => [name, findPixels(image, passes).length]));
}

const blue = (r, _, b) => b > r + 70;
const orange = (r, g, b) => r > g + 40 && g > b + 40;
const dark = (r, g, b) => Math.max(r, g, b) < 110;
const yellow = (r, g, b) => g > b + 40 && r > b + 40;

async function clickOn(...points: number[][]) {
  const corner = await page.locator('canvas').boundingBox();
  for (const point of points) {
    const { x, y } = await page.evaluate(`viewer.model.view.pixelFromPoint([${point}])`);
    await page.mouse.click(corner.x + x + 2, corner.y + y - 2);
  }
}

async function drop(name: string, bytes: Uint8Array) {
  const dataTransfer = await page.evaluateHandle(
    ([name, bytes]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(bytes)], name));
      return transfer;
    },
    [name, [...bytes]],
  );
  await page.dispatchEvent('canvas', 'drop', { dataTransfer });
}

test('the geared drive is drawn in its colours, searched, and isolated', async () => {
  const whole = await count({ blue, orange });
  expect(whole.blue).toBeGreaterThan(5000);
  expect(whole.orange).toBeGreaterThan(300);

  await page.getByLabel('Search').fill('Teeth = 27');
  await textOf('#count').toBe('3 found');
  await press('Planet gear');
  await textOf('#properties').toMatch(/Gear\s.*Material\sBronze/s);
  await press('Select all');
  await press('Isolate');
  await press('Fit');
  const planets = await count({ blue, yellow });
  expect(planets.blue).toBe(0);
  expect(planets.yellow).toBeGreaterThan(5000);
});

test('a dropped IFC file is measured in its millimetres, far from the origin', async () => {
  const file = new IfcBuilder();
  const site = file.place(file.axes([2_600_000_000, 1_200_000_000, 0]));
  file.product('IfcWall', '<b>Wall', site, [file.box([4000, 250, 3000])]);
  file.product('IfcColumn', 'Column', site, [file.box([300, 300, 3000], [5234.56, 0, 0])]);
  await drop('house.ifc', file.bytes());
  await textOf('#title').toBe('house');
  const at = (x, y, z = 0) => [2_600_000 + x, y, -1_200_000 + z];

  await clickOn(at(2, 1.5));
  await textOf('#properties').toMatch(/<b>Wall\s+IfcWall\s.*Area\s27500000 mm²\sVolume\s3000000000 mm³/s);
  await press('Distance');
  await clickOn(at(0, 0), at(4, 3));
  await press('Angle');
  await clickOn(at(4, 0), at(0, 0), at(4, 3));
  await press('Face');
  await clickOn(at(2, 1.5));
  await press('Clearance');
  await clickOn(at(2, 1.5), at(5.38, 1.5));
  const labels = await page.locator('#dimensions text').allTextContents();
  expect(labels).toEqual(['5000.00 mm', '36.87°', '12000000 mm²', '1234.56 mm']);

  await choose('Section', 'y');
  await textOf('#properties').toMatch(/Volume\s1500000000 mm³\sCut area\s1000000 mm²/);
  await choose('Section', 'box');
  await page.getByLabel('Cut at').fill('1');
  await textOf('#properties').toMatch(/Volume\s3000000000 mm³/);
  await press('Undo');
  await press('Undo');
  await press('Undo');
  expect(await page.locator('#section').inputValue()).toBe('');
  await press('Select');
  await page.keyboard.press('Escape');
});

test('parts are coloured, outlined, highlighted, ghosted and hidden, and each step is undone', async () => {
  await choose('Colour by', 'Type');
  await textOf('#legend').toMatch(/^IfcColumn\s1\sIfcWall\s1$/);
  const colored = await count({ blue, orange, dark });
  expect(colored.blue).toBeGreaterThan(3 * colored.orange);
  expect(colored.orange).toBeGreaterThan(500);
  await page.getByLabel('Edges').uncheck();
  await page.getByRole('button', { name: 'IfcWall' }).click();
  const selected = await count({ blue, dark });
  expect(selected.dark).toBeLessThan(colored.dark - 100);
  expect(selected.blue).toBe(0);

  await page.keyboard.press('x');
  const isolated = await count({ blue, orange });
  expect([isolated.orange, isolated.blue >= colored.blue]).toEqual([0, true]);
  await page.getByLabel('Show <b>Wall').uncheck();
  await page.mouse.move(0, 0);
  expect(await count({ blue })).toEqual({ blue: 0 });
  for (let i = 0; i < 3; i++) await page.keyboard.press('Control+z');
  await textOf('#legend').toBe('');
  expect(await page.getByLabel('Show Column').isChecked()).toBe(true);
});

test('viewpoints and sets come back from a saved file, and a bad file leaves the model open', async () => {
  const { scene, cube } = cubeScene();
  for (const x of [0, 2]) cube([x, 0, 0], { name: `Cube ${x}` });
  await drop('cubes.glb', await exportGlb(scene));
  await textOf('#title').toBe('cubes');
  await page.getByLabel('Explode').fill('1.5');
  await press('Fit');
  await press('Cube 2');
  for (const name of ['set', 'viewpoint']) {
    await page.getByLabel(`Name of the ${name}`).fill(`My ${name}`);
    await page.keyboard.press('Enter');
  }
  await page.getByLabel('Explode').fill('0');
  const [download] = await Promise.all([page.waitForEvent('download'), press('Save')]);

  await drop('broken.glb', new Uint8Array(9));
  await textOf('#status').toMatch(/^Cannot open it: INVALID_FILE: broken.glb/);
  await textOf('#title').toBe('cubes');
  await drop('again.helio', readFileSync(await download.path()));
  await textOf('#title').toBe('again');
  await press('My viewpoint');
  await press('My set');
  await textOf('#properties').toMatch(/Cube 2/);
  await press('Clearance');
  await clickOn([-1.5, 0, 0], [3.5, 0, 0]);
  await textOf('#status').toMatch(/^4.00000 m/);
});
