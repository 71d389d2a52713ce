// helio:floors  As helio:bulk, with a timer round each kernel. Its stages are `NAME ms`, `NAME bytes` and `NAME floor`.
import { Scene } from 'helio-scene';
import type { Kernels } from '../../src/kernels/kernels.ts';
import type { Machine } from '../../src/kernels/machine.ts';
import { KERNEL_BYTES } from '../measure/kernel-bytes.ts';
import { median } from '../measure/sample.ts';
import type { World } from '../worlds/world.ts';
import type { Engine } from './engine.ts';
import { buildIn } from './helio.ts';

const NAMES = Object.keys(KERNEL_BYTES) as (keyof Kernels)[];
const COPIES = 101;

export function build(world: World): Engine {
  const scene = new Scene({ kernels: 'simd' });
  const { engine } = buildIn(scene, scene.createView(), world, 'bulk');
  const { machine } = (scene as unknown as { stages: { graph: { machine: Machine } } }).stages.graph;
  const spent = NAMES.map(() => ({ ms: 0, bytes: 0 }));
  let sinceLastFrame: Record<string, number> = {};

  const timed = NAMES.map((name, k) => {
    const kernel = machine.kernels[name] as (...args: number[]) => number;
    const run = (...args: number[]): number => {
      const bytesOf = KERNEL_BYTES[name](machine.heap.i32, args);
      const start = performance.now();
      const result = kernel(...args);
      spent[k].ms += performance.now() - start;
      spent[k].bytes += bytesOf(result);
      return result;
    };
    return [name, run];
  });
  machine.kernels = Object.fromEntries(timed);

  return {
    ...engine,
    frame(camera) {
      const visible = engine.frame(camera);
      sinceLastFrame = {};
      for (const [k, name] of NAMES.entries()) {
        sinceLastFrame[`${name} ms`] = spent[k].ms;
        sinceLastFrame[`${name} bytes`] = spent[k].bytes;
        spent[k] = { ms: 0, bytes: 0 };
      }
      return visible;
    },
    stages: () => sinceLastFrame,
    afterStages: timeCopies,
  };
}

/**
 * A copy reads and writes each of its bytes, so half of a kernel's make the same traffic. The copies take turns, each
 * with buffers of its own, so that as much passes through the caches as in a frame.
 */
function timeCopies(stages: Record<string, number>): Record<string, number> {
  const copies = NAMES.map((name) => {
    const from = new Uint8Array(Math.ceil(stages[`${name} bytes`] / 2)).fill(1);
    return { name, from, to: from.slice(), times: [] as number[] };
  });
  for (let round = 0; round < COPIES; round++) {
    for (const { from, to, times } of copies) {
      const start = performance.now();
      to.set(from);
      times.push(performance.now() - start);
    }
  }
  return Object.fromEntries(copies.map(({ name, times }) => [`${name} floor`, median(times)]));
}
