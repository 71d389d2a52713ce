import type { Engine } from '../engines/engine.ts';
import { cameraAt, pick } from '../worlds/motion.ts';
import type { World } from '../worlds/world.ts';
import { median } from './sample.ts';

/** They come first and are not timed, so that the slowest frames are the scene's and not the compiler's. */
const WARM_FRAMES = 20;
const FIRST_SEED = 100;

/** Runs frames of 1% churn, each on other leaves. Every leaf is put back where it was, so the model stays as it is. */
export function age(engine: Engine, world: World, frames: number): Record<string, number> {
  if (!engine.replace) throw new Error('it cannot destroy and create nodes');
  const times = Array.from({ length: WARM_FRAMES + frames }, (_, frame) => {
    const nodes = pick(world, 0.01, { leaves: true, seed: FIRST_SEED + frame });
    const start = performance.now();
    engine.replace?.(nodes);
    engine.frame(cameraAt(world, frame));
    return performance.now() - start;
  }).slice(WARM_FRAMES);
  const medianMs = median(times);
  const slowMs = times.toSorted((a, b) => a - b)[Math.ceil(frames * 0.99) - 1];
  return { medianMs, slowMs, slowOverMedian: slowMs / medianMs };
}
