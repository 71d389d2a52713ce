import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { garbageOf } from '../../bench/measure/garbage.ts';

const sum = (bytes) => Array.from(bytes).reduce((a, b) => a + b, 0);

test('the profiler sees one small object a frame, though it dies at once', () => {
  const holder = {};
  const bytes = sum(garbageOf((frame) => Object.assign(holder, { last: [frame] }), 400).values());
  expect(bytes).toBeGreaterThan(16);
});

test('a steady frame allocates nothing, once it is compiled', () => {
  // Compiling on the main thread makes the outcome the same on a busy machine. A program's frames are no loop,
  // so they are not compiled as one.
  const flags = ['--no-concurrent-recompilation', '--no-use-osr', '--import', 'tsx', 'tests/scene/steady-frames.ts'];
  const frames = Object.entries(JSON.parse(execFileSync(process.execPath, flags, { encoding: 'utf8' })));
  expect(frames).toHaveLength(5);
  for (const [name, { garbage, visibleCount }] of frames) {
    expect(visibleCount, name).toBeGreaterThan(10);
    // The smallest object in each frame would make 16.
    expect(sum(Object.values(garbage)), `${name}: ${JSON.stringify(garbage)}`).toBeLessThan(8);
  }
  expect(frames[4][1]).toMatchObject({ lodCount: expect.toSatisfy((count) => count > 10), shadowPassCount: 3 });
});
