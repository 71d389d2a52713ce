// Real input in Chromium. Each expected place is worked out by hand: the canvas is 200 pixels high, and at 10 m a 90°
// lens shows 20 m of height, so a pixel is 0.1 m there.
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { openBrowser } from '../support/browser.ts';

let browser: Awaited<ReturnType<typeof openBrowser>>;
let tab: Awaited<ReturnType<typeof browser.openPage>>;
const inPage = (name: string, ...args: unknown[]) => tab.call('tests/controls/controls.page.ts', name, ...args);
const near = (values: number[]) => values.map((value) => expect.closeTo(value, 5));
const ORTHOGRAPHIC = { projection: 'orthographic', height: 20 };

beforeAll(async () => {
  browser = await openBrowser();
  tab = await browser.openPage();
});
afterEach(() => expect(tab.problems).toEqual([]));
afterAll(() => browser?.close());

/** From the middle of the canvas. */
async function drag(x: number, y: number, button = 'left') {
  const { mouse } = tab.page;
  await mouse.move(300, 150);
  await mouse.down({ button });
  await mouse.move(300 + x, 150 + y, { steps: 2 });
  await mouse.up({ button });
}

/** At a pixel of the canvas. */
async function wheel(x: number, y: number, deltaY: number) {
  await tab.page.mouse.move(100 + x, 50 + y);
  await tab.page.evaluate('window.rolled = new Promise((done) => addEventListener("wheel", () => done())); 0');
  await tab.page.mouse.wheel(0, deltaY);
  await tab.page.evaluate('window.rolled');
}

/** Puts fingers down on pixels of the canvas, moves them, and lifts them. */
async function touch(from: number[][], to: number[][]) {
  const session = await tab.page.context().newCDPSession(tab.page);
  const send = (type, points) =>
    session.send('Input.dispatchTouchEvent', {
      type,
      touchPoints: points.map(([x, y], id) => ({ x: 100 + x, y: 50 + y, id })),
    });
  await send('touchStart', from);
  await send('touchMove', to);
  await send('touchEnd', []);
  await session.detach();
}

async function holding(keys: string[], seconds: number) {
  const { keyboard } = tab.page;
  await drag(0, 0);
  for (const key of keys) await keyboard.down(key);
  const state = await inPage('step', seconds);
  for (const key of keys) await keyboard.up(key);
  return state;
}

describe('a click', () => {
  test.each([
    [{}, [200, 100]],
    [{ border: '10px solid', padding: '20px' }, [140, 40]],
    [{ border: '10px solid', transform: 'scale(0.5)', transformOrigin: '0 0' }, [380, 180]],
  ])('has its pixel in the view, under the style %o', async (style, pixel) => {
    await inPage('setUp', 'orbit');
    await inPage('listen', style);
    await tab.page.mouse.click(200, 100);
    expect(await tab.page.evaluate('clicks')).toEqual([near(pixel)]);
  });

  test('gives the element the focus, with no ring', async () => {
    await inPage('setUp', 'orbit');
    await drag(0, 0);
    const matches = (state) => tab.page.evaluate(`document.querySelector('canvas').matches(':${state}')`);
    expect([await matches('focus'), await matches('focus-visible')]).toEqual([true, false]);
  });

  test('reaches the page after a tremor, and not after a drag', async () => {
    await inPage('setUp', 'orbit');
    await inPage('listen', {});
    await drag(30, 0);
    await drag(2, 0);
    expect(await tab.page.evaluate('clicks')).toEqual([near([404, 200])]);
  });
});

describe('orbit', () => {
  test('fit goes by the shape of the element, before any frame', async () => {
    await inPage('setUp', 'orbit');
    // Half the width is half the distance, so the front face, 1 to each side, fits from 2 away.
    expect(await inPage('fitCube')).toEqual({ position: near([5, 0, 3]), target: near([5, 0, 0]) });
  });

  test('does nothing until there is input, and half the height is a quarter turn', async () => {
    await inPage('setUp', 'orbit');
    expect(await inPage('step')).toMatchObject({ moved: false, position: [0, 0, 10], target: [0, 0, 0] });
    await drag(100, 0);
    expect(await inPage('step')).toMatchObject({
      moved: true,
      position: near([-10, 0, 0]),
      direction: near([1, 0, 0]),
    });
    expect((await inPage('step')).moved).toBe(false);
  });

  test('a drag goes on outside the canvas, stops at the pole, and keeps its heading there', async () => {
    await inPage('setUp', 'orbit');
    await drag(0, 300);
    expect(await inPage('step')).toMatchObject({ position: near([0, 10, 0]), direction: near([0, -1, 0]) });
    await drag(0, -100);
    expect((await inPage('step')).position).toEqual(near([0, 0, 10]));
  });

  test.each([undefined, ORTHOGRAPHIC])('a slide keeps the target under the pointer: %j', async (lens) => {
    await inPage('setUp', 'orbit', {}, { lens });
    await drag(30, -20, 'right');
    expect(await inPage('step')).toMatchObject({ position: near([-3, -2, 10]), target: near([-3, -2, 0]) });
    expect(await inPage('pixelOf', [0, 0, 0])).toEqual(near([230, 80]));
  });

  test.each([undefined, ORTHOGRAPHIC])('the wheel zooms about the pointer, and does not scroll: %j', async (lens) => {
    await inPage('setUp', 'orbit', {}, { lens });
    await wheel(300, 50, 200);
    expect((await inPage('step')).scrolled).toBe(0);
    expect(await inPage('pixelOf', [10, 5, 0])).toEqual(near([300, 50]));
    expect(await inPage('pixelOf', [0, 5, 0])).toEqual(near([300 - 100 * Math.exp(-0.3), 50]));
  });

  test('one finger turns, and two slide and pinch', async () => {
    await inPage('setUp', 'orbit');
    await touch([[200, 100]], [[100, 100]]);
    expect((await inPage('step')).position).toEqual(near([10, 0, 0]));
    await inPage('setUp', 'orbit');
    const fingers = (x: number, y: number, apart: number) => [-1, 1].map((side) => [x + side * apart, y]);
    await touch(fingers(200, 100, 40), fingers(200, 100, 80));
    expect((await inPage('step')).position).toEqual(near([0, 0, 5]));
    await touch(fingers(200, 100, 40), fingers(200, 140, 40));
    expect((await inPage('step')).position).toEqual(near([0, 2, 5]));
  });

  test('keys turn, slide and zoom at a rate', async () => {
    await inPage('setUp', 'orbit');
    const angle = Math.PI / 10;
    expect((await holding(['ArrowRight'], 0.2)).position).toEqual(
      near([10 * Math.sin(angle), 0, 10 * Math.cos(angle)]),
    );
    await inPage('setUp', 'orbit');
    expect((await holding(['Shift', 'ArrowUp'], 0.2)).position).toEqual(near([0, 2, 10]));
    expect((await holding(['Equal'], 0.2)).position).toEqual(near([0, 2, 10 * Math.exp(-0.3)]));
  });

  test('keeps to its limits', async () => {
    await inPage('setUp', 'orbit', { minDistance: 4, maxDistance: 12, minElevation: 0, maxElevation: Math.PI / 6 });
    await drag(0, 90);
    await wheel(200, 100, 5000);
    expect((await inPage('step')).position).toEqual(near([0, 6, 6 * Math.sqrt(3)]));
    await drag(0, -90);
    await wheel(200, 100, -5000);
    expect((await inPage('step')).position).toEqual(near([0, 0, 4]));
  });

  test('smoothing ends at the same place, whatever the frame rate, and then rests', async () => {
    await inPage('setUp', 'orbit', { smoothing: 0.1 });
    await drag(100, 0, 'middle');
    await inPage('step', 0.03);
    expect((await inPage('step', 0.07)).position).toEqual(near([-10 * (1 - 1 / Math.E), 0, 10]));
    for (let i = 0; i < 6; i++) await inPage('step', 0.25);
    expect(await inPage('step')).toMatchObject({ moved: false, position: near([-10, 0, 10]) });
  });

  test('moves a camera node in world space, under a turned and scaled parent', async () => {
    const parent = { position: [5, 6, 7], quaternion: [0.5, 0.5, 0.5, 0.5], scale: [2, 2, 2] };
    await inPage('setUp', 'orbit', {}, { parent, lens: ORTHOGRAPHIC });
    await drag(100, 0);
    await wheel(200, 100, -200);
    expect(await inPage('step')).toMatchObject({ nodePosition: near([-10, 0, 0]), direction: near([1, 0, 0]) });
    expect(await inPage('pixelOf', [0, 0, 1])).toEqual(near([200 + 10 * Math.exp(0.3), 100]));
  });

  test("holds hundredths of a millimetre at the Earth's radius, with up along X", async () => {
    const [target, up] = [
      [6378137.123, 0, 0],
      [1, 0, 0],
    ];
    await inPage('setUp', 'orbit', { target, up }, { pose: { position: [target[0], 0, 10], target, up } });
    await drag(100, 0);
    expect((await inPage('step')).position).toEqual(near([target[0], 10, 0]));
  });

  test('turns to a new target, and carries on from a camera that was set meanwhile', async () => {
    await inPage('setUp', 'orbit');
    await inPage('retarget', [10, 0, 10]);
    expect(await inPage('step')).toMatchObject({ moved: true, position: near([0, 0, 10]), direction: near([1, 0, 0]) });
    await inPage('setCamera', { position: [10, 0, 13] });
    await drag(100, 0);
    expect((await inPage('step')).position).toEqual(near([7, 0, 10]));
  });
});

describe('fly', () => {
  test('looks where it is dragged, and flies there at its speed, no faster on a diagonal', async () => {
    await inPage('setUp', 'fly', { speed: 10 });
    await drag(200, 0);
    expect(await inPage('step')).toMatchObject({ position: near([0, 0, 10]), direction: near([1, 0, 0]) });
    expect((await holding(['KeyW'], 0.2)).position).toEqual(near([2, 0, 10]));
    expect((await holding(['KeyS', 'KeyD'], 0.2)).position).toEqual(near([2 - Math.SQRT2, 0, 10 + Math.SQRT2]));
    expect((await inPage('step')).moved).toBe(false);
  });

  test('rises along up however it looks, four times as fast with Shift, and is not thrown by a stall', async () => {
    await inPage('setUp', 'fly');
    await drag(0, 100);
    await inPage('change', { speed: 2 });
    const state = await holding(['Shift', 'KeyE'], 60);
    expect(state).toMatchObject({ position: near([0, 2, 10]), direction: near([0, -Math.SQRT1_2, -Math.SQRT1_2]) });
  });

  test('the wheel flies ahead, and two fingers slide', async () => {
    await inPage('setUp', 'fly');
    await wheel(10, 10, -100);
    expect((await inPage('step')).position).toEqual(near([0, 0, 8.5]));
    const fingers = (x: number) => [
      [x, 50],
      [x, 150],
    ];
    await touch(fingers(100), fingers(200));
    expect((await inPage('step')).position).toEqual(near([-5, 0, 8.5]));
  });

  test("a browser's shortcut is left alone, and a key is let go of when the focus leaves", async () => {
    await inPage('setUp', 'fly');
    expect((await holding(['Control', 'KeyA'], 0.1)).moved).toBe(false);
    await tab.page.keyboard.down('KeyW');
    expect((await inPage('step')).moved).toBe(true);
    await tab.page.mouse.click(10, 10);
    expect((await inPage('step')).moved).toBe(false);
    await tab.page.keyboard.up('KeyW');
  });
});

test('disabled controls ignore input, and disposing of them leaves the element as it was', async () => {
  await inPage('setUp', 'orbit');
  await inPage('change', { enabled: false });
  await drag(50, 0);
  await inPage('change', { enabled: true });
  expect((await inPage('step')).moved).toBe(false);
  const { element, update } = await inPage('dispose');
  expect(element).not.toMatch(/tabindex|touch-action/);
  expect(update).toMatch(/^DISPOSED/);
});

test('bad arguments are refused by name, and leave the element untouched', async () => {
  await inPage('setUp', 'orbit');
  const { messages, element } = await inPage('refusals');
  const names = ['view', 'element', 'target', 'maxDistance', 'maxElevation', 'up', 'speed', 'seconds'];
  expect(messages).toEqual(names.map((name) => expect.stringMatching(`^INVALID_ARGUMENT: ${name} must be`)));
  expect(element).toBe('<canvas></canvas>');
});
