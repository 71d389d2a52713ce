import { quaternionFromEuler } from 'helio-scene/math';
import { Euler, Quaternion } from 'three';
import { expect, test } from 'vitest';
import { random } from '../../bench/worlds/random.ts';
import { formatLayers, parseLayers } from '../../src/inspector/forms/layer-mask.ts';
import { previewOf } from '../../src/inspector/forms/text-dialog.tsx';
import { FrameLog, STAGES, totalMs } from '../../src/inspector/frame/frame-log.ts';
import { eulerOf } from '../../src/inspector/node/euler.ts';
import { matchesShortcut } from '../../src/inspector/state/shortcuts.ts';

test("the angles of a turn are three.js's, and at the poles make the same turn", () => {
  const next = random(1);
  for (let i = 0; i < 200; i++) {
    const turn = new Quaternion(next() - 0.5, next() - 0.5, next() - 0.5, next() - 0.5).normalize();
    const { x, y, z } = new Euler().setFromQuaternion(turn);
    expect(eulerOf(turn.toArray())).toEqual([x, y, z].map((angle) => expect.closeTo(angle, 9)));

    const atPole = quaternionFromEuler([next() * 6, ((i % 2 ? 1 : -1) * Math.PI) / 2, next() * 6]);
    const again = new Quaternion(...quaternionFromEuler(eulerOf(atPole)));
    expect(again.angleTo(new Quaternion(...atPole))).toBeLessThan(1e-6);
  }
});

test('layers are written and read as lists', () => {
  const masks = { all: -1, none: 0, '0': 1, '0, 3-5': 0b111001, '30-31': 0xc0000000 | 0 };
  for (const [text, mask] of Object.entries(masks))
    expect([formatLayers(mask), parseLayers(text)]).toEqual([text, mask]);
  expect(parseLayers(' 1 - 2  4')).toBe(0b10110);
  for (const text of ['32', '5-3', '-1', 'x', '1,']) expect(parseLayers(text), text).toBeNull();
});

test('the preview of a value is short, however long or deep that is', () => {
  let deep = {};
  for (let i = 0; i < 100_000; i++) deep = i % 2 ? [deep] : { deep };
  for (const value of [deep, 'x'.repeat(1e6), new Array(1e6).fill(1)])
    expect(previewOf(value).length).toBeLessThan(600);
  expect(previewOf({ a: [1, null], b: 'c' })).toBe('{a: [1, null], b: c}');
});

test('a shortcut is found on any layout, and only with its own modifiers', () => {
  const press = (key, code, held = {}) => ({
    key,
    code,
    ctrlKey: false,
    metaKey: false,
    altKey: false,
    shiftKey: false,
    ...held,
  });
  expect(matchesShortcut('Mod+Z', press('z', 'KeyY', { metaKey: true }))).toBe(true);
  expect(matchesShortcut('Mod+Y', press('z', 'KeyY', { metaKey: true }))).toBe(false);
  expect(matchesShortcut('Mod+Z', press('я', 'KeyZ', { ctrlKey: true }))).toBe(true);
  expect(matchesShortcut('Mod+Z', press('Z', 'KeyZ', { ctrlKey: true, shiftKey: true }))).toBe(false);
  expect(matchesShortcut('Alt+H', press('˙', 'KeyH', { altKey: true }))).toBe(true);
  expect(matchesShortcut('/', press('/', 'Digit7', { shiftKey: true }))).toBe(true);
});

test('the log of frames keeps six seconds, and its chart the slowest frame of each span', () => {
  const idle = {
    ...Object.fromEntries(STAGES.map(({ field }) => [field, 0])),
    updateCount: 0,
    cullCount: 0,
    renderCount: 0,
  };
  const log = new FrameLog();
  // Eight seconds at four frames a second. The spike at 1 s leaves the log, and the one at 5 s stays.
  for (let i = 1; i <= 32; i++)
    log.add(0.25, { ...idle, updateCount: 1, indexMs: 1, queueMs: { 4: 99, 20: 24 }[i] ?? 0 }, null);
  expect(log.measure(totalMs)).toEqual({ mean: 2, worst: 25 });
  expect([log.pace('updateCount'), log.pace('renderCount')]).toEqual(['4 updates/s', 'Idle']);
  expect(log.slowest(6).map(totalMs)).toEqual([1, 1, 25, 1, 1, 1]);
  log.add(6, idle, null);
  expect(log.samples).toEqual([]);
});
