import { expect, onTestFinished, test, vi } from 'vitest';
import { Pacer } from '../../../src/inspector/viewport/pacer.ts';

test.each([
  ['gets its share of the time, and runs once more after the last change', 0, [0, 250, 500, 750]],
  ['waits for the camera to stop', 1200, [0, 250, 1200]],
  ['does not wait for ever', 9000, [0, 250, 2500]],
])('a costly job %s', (_, cameraStops, expected) => {
  let now = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now);
  onTestFinished(() => clock.mockRestore());
  const pacer = new Pacer(1 / 5);
  const starts = [];
  const job = () => {
    starts.push(now);
    now += 50;
  };
  for (; now < 4000; now += 10) pacer.run(now < 600, now < cameraStops, job);
  expect(starts).toEqual(expected);
});
