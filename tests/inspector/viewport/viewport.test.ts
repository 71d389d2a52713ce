import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { openBrowser } from '../../support/browser.ts';
import { expectNear } from '../../support/cube-scene.ts';
import { pixelAt, readPng } from '../../support/gpu-pixels.ts';

const PAGE = 'tests/inspector/viewport/viewport.page.ts';
let browser: Awaited<ReturnType<typeof openBrowser>>;
let { page, problems, call } = {} as Awaited<ReturnType<typeof browser.openPage>>;

async function openPage() {
  await page?.close();
  ({ page, problems, call } = await browser.openPage('tests/inspector/harness.html'));
  await page.setViewportSize({ width: 560, height: 380 });
  await page.emulateMedia({ reducedMotion: 'reduce' });
}

beforeAll(async () => {
  browser = await openBrowser();
  await openPage();
});
afterEach(async () => {
  expect([...problems.splice(0), ...(await ask('state.notices.all.map(({ text }) => text)'))]).toEqual([]);
});
afterAll(() => browser.close());

/** An expression's value in the page, once the viewport has caught up. */
const ask = (expression: string) => page.evaluate(`frames(2).then(async () => (${expression}))`);
const run = (id: string) => ask(`state.commands.run('${id}')`);
const selected = () => ask('state.selection.nodes.map((node) => scene.getName(node)).sort().join()');
const pixelOf = (point: number[]): Promise<[number, number]> => ask(`pixelOf([${point}])`);
const click = async (point: number[]) => page.mouse.click(...(await pixelOf(point)));
const camera = () => ask('debug.getCamera(view)');
const legend = async () =>
  (await page.getByRole('region', { name: 'Legend' }).locator('li').allInnerTexts()).map((text) =>
    text.replace(/\s+/g, ' '),
  );

async function press(...keys: string[]) {
  for (const key of keys) await page.keyboard.press(key);
}

/** Through points of the world, as they show before the drag. It ends with the button down. */
async function pull(...points: number[][]) {
  const [first, ...rest] = await ask(`${JSON.stringify(points)}.map(pixelOf)`);
  await page.mouse.move(first[0], first[1]);
  await page.mouse.down();
  for (const [x, y] of rest) await page.mouse.move(x, y, { steps: 2 });
}

async function drag(...points: number[][]) {
  await pull(...points);
  await page.mouse.up();
}

/** Which of red, green and blue is strongest on the front of the cubes at these x, or 'white'. */
async function huesAt(...xs: number[]) {
  const pixels = await ask(`[${xs}].map((x) => pixelOf([x - 0.25, -0.25, 0.5]))`);
  const image = await readPng(await page.screenshot());
  return pixels.map(([x, y]) => {
    const color = pixelAt(image, Math.round(x), Math.round(y)).slice(0, 3);
    return Math.min(...color) > 253 ? 'white' : ['red', 'green', 'blue'][color.indexOf(Math.max(...color))];
  });
}
const expectHues = (xs: number[], hues: string[]) =>
  expect.poll(() => huesAt(...xs), { timeout: 30_000 }).toEqual(hues);

describe('with no WebGPU', () => {
  const open = () => call(PAGE, 'open', false);

  test('it says so, and a click or a box selects', async () => {
    await open();
    expect(await page.getByRole('alert').innerText()).toMatch(/needs WebGPU/);
    await click([3, 0, 0.5]);
    expect(await selected()).toBe('Right');
    await page.keyboard.down('Shift');
    await click([0, 0, 0.5]);
    await page.keyboard.up('Shift');
    expect(await selected()).toBe('Middle,Right');
    await click([0, -2.5, 0]);
    expect(await selected()).toBe('');

    await press('b');
    await drag([-1, -1.5, 0], [3, 1, 0]);
    expect(await selected()).toBe('Middle');
    await drag([3, -1.5, 0], [-1, 1, 0]);
    expect(await selected()).toBe('Middle,Right');
    expect((await camera()).position).toEqual([0, 0, 10]);
  });

  test('a drag is one step to undo, and one that is cancelled leaves nothing', async () => {
    await open();
    await ask('state.selection.set([middle, right])');
    const places = () => ask('[middle, right].flatMap((node) => scene.getWorldPosition(node))');
    await drag([3, 0, 0], [3.5, 0.3, 0], [2, -1, 0]);
    expectNear(await places(), [-1, 0, 0, 2, 0, 0], 0.03);
    expect(await ask('state.history.undoLabels')).toEqual(['Move']);
    await press('Control+z');
    expect(await places()).toEqual([0, 0, 0, 3, 0, 0]);

    const saved = await ask('[...(await saveScene(scene))]');
    await pull([1.5, 1.5, 0], [1.5, 2.5, 0]);
    expect((await places())[1]).toBeCloseTo(1, 1);
    await press('Control+y', 'Escape');
    await page.mouse.move(100, 300);
    await page.mouse.up();
    expect(await ask('[...(await saveScene(scene))]')).toEqual(saved);
    expect(await ask('[state.history.undoLabels, state.history.redoLabels]')).toEqual([[], ['Move']]);
    expect([await selected(), (await camera()).position]).toEqual(['Middle,Right', [0, 0, 10]]);
  });

  test('rings and knobs turn and scale in steps, under a mirror', async () => {
    await open();
    await click([3, 0, 0.5]);
    await press('e', 'n');
    const ring = (await ask('session().lens.unitsPerPixel([3, 0, 0])')) * 96 * 0.85;
    await drag([3 + ring * 0.6, ring * 0.8, 0], [3 - 0.75, 0.65, 0]);
    expectNear(await ask('[...scene.getWorldMatrix(right)].slice(0, 8)'), [0, -1, 0, 0, -1, 0, 0, 0]);
    await press('r', 'l');
    await drag([3, -1, 0], [3, -2.52, 0]);
    expectNear(await ask('[...scene.getWorldMatrix(right)].slice(0, 8)'), [0, -2.5, 0, 0, -1, 0, 0, 0]);
    expect(await ask('state.history.undoLabels')).toEqual(['Rotate', 'Scale']);
  });

  test('the keys alone select, move, scale, frame and steer', async () => {
    await open();
    await page.getByRole('application', { name: 'Picture' }).focus();
    await press('Enter');
    expect(await selected()).toBe('Middle');
    await press('y', '-', '1', '.', '5', 'ArrowUp', 'Enter', 'x', '9', 'Escape', 'r', 'u', '2', 'Enter');
    expect(await ask('[scene.getPosition(middle), scene.getScale(middle)]')).toEqual([
      [0, -1.4, 0],
      [2, 2, 2],
    ]);
    expect(await ask('state.history.undoLabels')).toEqual(['Move', 'Scale']);

    // With no frame in between, an edit still goes to the new selection and tool.
    await ask(`[state.selection.set([left]), state.commands.run('tool.move'), state.commands.run('gizmo.Z')].length`);
    await press('3', 'Enter');
    expect(await ask('scene.getPosition(left)')).toEqual([-3, 0, 3]);
    await ask('state.selection.set([middle])');

    await press('r', 'o', '5', 'f');
    const above = await camera();
    expect(above.projection).toBe('orthographic');
    expectNear([above.position[0], above.position[2], above.height], [0, 0, 2 / 0.76]);
    await press('1', 'v');
    const { position } = await camera();
    await page.keyboard.down('w');
    await expect.poll(async () => (await camera()).position[2], { timeout: 30_000 }).toBeLessThan(position[2] - 0.01);
    await page.keyboard.up('w');
    expect(await ask('settings.tool.value')).toBe('scale');
  });

  test('it looks through a camera node, and leaves it without moving it', async () => {
    await open();
    await page.getByRole('button', { name: 'Camera' }).click();
    await page.getByRole('menuitemcheckbox', { name: 'Eye' }).click();
    await ask('scene.setPosition(eye, [3, 0, 6])');
    const { position, fovY, aspect } = await camera();
    expectNear([...position, Math.tan(fovY / 2) * aspect], [3, 0, 6, Math.tan(0.25) * 4]);
    await drag([3, -0.8, 0], [4, -0.8, 0]);
    await expect.poll(async () => (await camera()).position[0], { timeout: 30_000 }).toBeLessThan(2.9);
    expect(await ask('[scene.getPosition(eye), scene.getQuaternion(eye)]')).toEqual([
      [3, 0, 6],
      [0, 0, 0, 1],
    ]);
  });

  test('it measures between corners, and what is selected', async () => {
    await open();
    await run('measure.distance');
    for (const point of [
      [0.45, -0.47, 0.5],
      [2.56, 0.44, 0.5],
    ])
      await click(point);
    await run('measure.face');
    await click([3, 0, 0.5]);
    await ask('state.selection.set([left, right])');
    for (const id of ['measure.selection', 'measure.clearance']) await run(id);
    const list = page.getByRole('list', { name: 'Measurements' });
    expect(await list.locator('strong').allInnerTexts()).toEqual(['2.23607 m', '1 m²', '12 m²', '5.00000 m']);
    expect(await list.innerText()).toContain('Volume 2 m³');
    expect(await ask('state.history.undoLabels')).toEqual([]);
  });

  test('a section cuts away the near half, follows the gizmo, flips, and is undone', async () => {
    await open();
    const depthAt = (x: number) =>
      ask(`scene.raycast({ origin: [${x}, 0.1, 9], direction: [0, 0, -1] })?.point[2] ?? null`);
    await run('section.z');
    expect([await selected(), await depthAt(0)]).toEqual(['Section Z', 0]);
    await page.getByRole('application', { name: 'Picture' }).focus();
    await press('z', '-', '1', 'Enter');
    expect(await depthAt(0)).toBe(null);
    await ask('state.panels.show("tools")');
    await page.getByRole('button', { name: 'Flip Section Z' }).click();
    expect(await depthAt(0)).toBe(0.5);
    await page.getByRole('button', { name: 'Remove Section Z' }).click();
    await ask('state.selection.set([right])');
    await run('section.box');
    expect([await depthAt(0), await depthAt(3)]).toEqual([null, 0.5]);
    await ask('[1, 2, 3, 4, 5].map(() => state.undo())');
    expect(await ask('[...(await saveScene(scene))].join() === pristine')).toBe(true);
  });

  test('it closes in the middle of an edit, though the scene was disposed of first', async () => {
    await open();
    await ask('state.selection.set([middle])');
    for (const id of ['debug.updated', 'debug.freeze', 'gizmo.X']) await run(id);
    await ask('scene.dispose()');
    await call(PAGE, 'close');
    expect(await page.locator('helio-inspector').count()).toBe(1);
  });

  test('outlines count what they show, and state their cap', async () => {
    await open();
    for (const name of ['bounds', 'groups', 'cells', 'lights']) await run(`debug.${name}`);
    await ask('0');
    const lights = ['With a range 1', 'Reaching everywhere 0'];
    expect(await legend()).toEqual(['Mesh nodes 3', 'Subtrees 1', 'Static 1', 'Dynamic 0', ...lights]);
    await ask('Array.from({ length: 997 }, (_, i) => cloneNode(scene, middle, { position: [0, 0, -1 - i] })).length');
    await page.getByText('The 600 that look largest, of 1,000 in view.').waitFor();
  });
});

describe('with WebGPU', () => {
  test('it tints the selection, and draws only when something changes', async () => {
    await call(PAGE, 'open', true);
    await ask('state.selection.set([scene.getParent(right)])');
    await run('tool.select');
    await expectHues([0, 3], ['white', 'red']);
    await ask('state.renderer.prepare(view)');
    const renders =
      'Promise.resolve(debug.createProfiler(scene)).then((p) => frames(5).then(() => p.take().renderCount))';
    await expect.poll(() => ask(renders), { timeout: 30_000 }).toBe(0);
  });

  test('each colouring shows what its legend says, and none edits the scene', async () => {
    await page.setViewportSize({ width: 760, height: 300 });
    await run('debug.draw');
    await expectHues([0, 3], ['blue', 'red']);
    await run('debug.lod');
    await expect.poll(legend).toEqual(['Full mesh 2', 'Level 1 1']);
    expect(await ask('[...(await saveScene(scene))].join() === pristine')).toBe(true);

    await ask('void state.frames.add("input", () => scene.setPosition(middle, [0, 0, 0]))');
    await run('debug.mobility');
    await expectHues([0, 3], ['red', 'blue']);
    expect(await legend()).toEqual(['Static 2', 'Dynamic 1']);
    await run('debug.updated');
    await expect.poll(legend).toContain('Moved 1');
    await run('debug.updated');
    await expectHues([0, 3], ['white', 'red']);
  });

  test('over an application, it shares the pointer, freezes its camera, and leaves as it came', async () => {
    // On busy cores, Chromium has deadlocked where a page that was still drawing was resized and took a second device.
    await openPage();
    await call(PAGE, 'openApplication');
    await click([0, 0, 0.5]);
    await expectHues([0, 3], ['red', 'white']);
    await drag([1.5, 0, 0], [1, 0, 0]);
    expectNear(await ask('scene.getPosition(middle)'), [-0.5, 0, 0], 0.04);
    expect((await camera()).position).toEqual([0, 0, 10]);
    await drag([2, -2, 0], [2.3, -2, 0]);
    expect((await camera()).position[0]).toBeLessThan(-0.1);

    await ask('[state.undo(), view.setCamera({ position: [0, 0, 6], fovY: 0.3 })]');
    const before = await camera();
    await run('debug.freeze');
    await expect.poll(legend).toEqual(['Culled 2', 'Kept 1']);
    await expectHues([0, 3], ['green', 'red']);
    await drag([0, -1, 0], [1, -1, 0]);
    expect(await camera()).toEqual(before);

    await ask('(window.inspected = scene, 0)');
    await call(PAGE, 'close');
    const { paint, meter } = await ask(
      '(({ paint, meter }) => ({ paint: !!paint, meter: !!meter }))(inspected.stages.graph.plugs)',
    );
    expect([paint, meter, await ask('!!inspected.stages.graph.plugs.changes')]).toEqual([false, false, false]);
  });
});
