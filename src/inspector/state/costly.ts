import { useEffect, useReducer, useRef } from 'preact/hooks';
import { useFrame, useInspector } from './context.ts';

/** Work that follows a running scene rests this many times as long as it took, so it takes a twentieth of the time. */
const REST = 19;
/** Anything quicker is not worth putting off. */
const FREE_MS = 1;

/** Tells when work that is done again and again may next be done. */
export class Pace {
  private endedAt = 0;
  private took = 0;

  /** In milliseconds; 0 if it may be done now. Work that the user waits for rests only as long as it took. */
  wait(isAwaited = false): number {
    if (this.took < FREE_MS) return 0;
    return Math.max(this.endedAt + this.took * (isAwaited ? 1 : REST) - performance.now(), 0);
  }

  run<T>(work: () => T): T {
    const start = performance.now();
    const result = work();
    this.spent(performance.now() - start);
    return result;
  }

  spent(ms: number): void {
    this.endedAt = performance.now();
    this.took = ms;
  }
}

export function useRedraw(): () => void {
  return useReducer<number, void>((count) => count + 1, 0)[1];
}

/**
 * A value whose cost grows with the scene. It is computed at once for new `inputs`, and at its pace when the scene or
 * `tick` changes; so it may be out of date, and hold handles that have gone stale.
 */
export function useCostly<T>(compute: () => T, inputs: unknown[], tick = 0): T {
  const { scene, revision, edits } = useInspector();
  const redraw = useRedraw();
  const pace = useRef(new Pace()).current;
  const kept = useRef<{ value: T; inputs: unknown[]; stamp: number; edits: number } | null>(null);
  const all = [scene, ...inputs];
  const stamp = revision.value + tick;
  const wait = () => pace.wait(kept.current?.edits !== edits.peek());
  const isNew = !kept.current || all.some((input, i) => input !== kept.current?.inputs[i]);
  if (!kept.current || isNew || (kept.current.stamp !== stamp && wait() === 0)) {
    kept.current = { value: pace.run(compute), inputs: all, stamp, edits: edits.peek() };
  }
  const isBehind = kept.current.stamp !== stamp;
  useEffect(() => {
    const timer = isBehind ? setTimeout(redraw, wait() + 1) : undefined;
    return () => clearTimeout(timer);
  });
  return kept.current.value;
}

/** A count that rises every so often, for what changes with no edit to the scene: the camera, the GPU, the clock. */
export function useTick(seconds: number): number {
  const [tick, advance] = useReducer<number, void>((count) => count + 1, 0);
  const waited = useRef(0);
  useFrame('overlay', (step) => {
    waited.current += step;
    if (waited.current < seconds) return;
    waited.current = 0;
    advance();
  });
  return tick;
}
