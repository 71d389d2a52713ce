// The inspector as a user meets it: the built package's `helio view`, a real file, the mouse and the keys.

import { join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { useHelioView } from '../support/helio-view.ts';
import { CORPUS } from './corpus.ts';

const { helioView } = useHelioView({ gpu: true });

test('a part is picked, dragged, reparented, put back, hidden, explained, saved and found again', async () => {
  const file = join(CORPUS, 'gltf/GlassTable/GlassTable.glb');
  const { page, ask, until, opened, download, drop, problems } = await helioView([file]);
  const row = (name) => page.getByRole('treeitem', { name, exact: true });
  await opened('GlassTable.glb');
  await until('inspector.renderer?.stats.drawCount > 0');
  const box = await page.getByRole('application', { name: 'Picture' }).boundingBox();
  const onPage = ({ x, y }) => [box.x + x, box.y + y];

  // Low on the nearer leg, under the glass.
  const TOP = 'GlassTable/Sketchfab_model/a168944342184d49afb9261fe5280670.fbx/RootNode/Glass';
  const partName = 'Leg_2_Legs_0';
  const id = await ask(`scene.getId(scene.find('${TOP}/Leg_2/${partName}'))`);
  const NODE = `scene.findById('${id}')`;
  const { min, max } = await ask(`scene.getWorldBounds(${NODE})`);
  const foot = await ask(`inspector.view.pixelFromPoint([${max[0] - 0.04}, ${min[1] + 0.03}, ${max[2] - 0.02}])`);
  await page.mouse.click(...onPage(foot));
  await until(`inspector.selection.active === ${NODE}`);
  expect(await row(partName).getAttribute('aria-selected')).toBe('true');

  // By the gizmo's X arrow, for as many pixels as half a metre takes.
  const start = await ask(`scene.getWorldPosition(${NODE})`);
  const pixelAt = (dx) => ask(`inspector.view.pixelFromPoint([${start[0] + dx}, ${start[1]}, ${start[2]}])`);
  const [origin, metre] = [await pixelAt(0), await pixelAt(1)];
  const grip = 65 / Math.hypot(metre.x - origin.x, metre.y - origin.y);
  // The gizmo comes with the next frame.
  await ask('new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)))');
  await page.mouse.move(...onPage(await pixelAt(grip)));
  await page.mouse.down();
  await page.mouse.move(...onPage(await pixelAt(grip + 0.5)), { steps: 3 });
  await page.mouse.up();
  const moved = await ask(`scene.getWorldPosition(${NODE})`);
  expect(moved).toEqual([expect.closeTo(start[0] + 0.5, 1), expect.closeTo(start[1], 9), expect.closeTo(start[2], 9)]);

  const world = () => ask(`Array.from(scene.getWorldMatrix(${NODE}))`);
  const parent = () => ask(`scene.getName(scene.getParent(${NODE}))`);
  const placed = await world();
  await row(partName).dragTo(row('GlassTable'), { steps: 3 });
  expect([await parent(), await world()]).toEqual(['GlassTable', placed.map((value) => expect.closeTo(value, 9))]);
  await page.keyboard.press('Control+z');
  expect([await parent(), await world()]).toEqual(['Leg_2', placed]);

  /** How many pixels of the picture differ from its corner. */
  const covered = async () => {
    const clip = { x: box.x + 90, y: box.y + 90, width: box.width - 180, height: box.height - 180 };
    const pixels = await sharp(await page.screenshot({ clip }))
      .greyscale()
      .raw()
      .toBuffer();
    return pixels.filter((value) => Math.abs(value - pixels[0]) > 16).length;
  };
  expect(await covered()).toBeGreaterThan(3000);
  await row('RootNode').hover();
  await row('RootNode').getByRole('button', { name: 'Hide' }).click();
  await row(partName).click();
  await page.getByRole('tab', { name: 'Why?' }).click();
  const stopped = page.getByRole('list', { name: 'Stages' }).locator('[aria-current]');
  expect(await stopped.innerText()).toMatch(/ancestor ".*RootNode" is hidden/);

  const saved = await download(() => page.keyboard.press('Control+s'));
  await drop(saved.path);
  await opened('GlassTable.helio');
  await until('inspector.renderer.stats.drawCount === 0');
  expect(await covered()).toBe(0);
  expect([await parent(), await world()]).toEqual(['Leg_2', placed]);
  expect(await ask(`[scene.nodeCount, inspector.view.explain(${NODE}).reason]`)).toEqual([14, 'ancestor-hidden']);
  expect(problems).toEqual([]);
});

test("an IFC file is read in a worker, by the user's own web-ifc", async () => {
  const { page, opened, problems, workers } = await helioView([join(CORPUS, 'ifc/cube-advanced-brep.ifc')]);
  await opened('cube-advanced-brep.ifc');
  await page.getByRole('treeitem').nth(1).waitFor();
  expect([workers, problems]).toEqual([[expect.stringMatching(/ifc-worker\.js$/)], []]);
});
