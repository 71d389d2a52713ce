import { useEffect, useReducer, useRef } from 'preact/hooks';
import { useFrame, useInspector } from './context.ts';

/** Work that follows a running scene rests this many times as long as it took, so it takes a twentieth of the time. */
const REST = 19;
/** A panel that lags for longer looks broken. */
const LONGEST_REST_MS = 5000;
/** Anything quicker is not worth putting off. */
const FREE_MS = 1;

/** Tells when work that is done again and again may next be done. */
export class Pace {
  private endedAt = 0;
  private took = 0;

  /** In milliseconds; 0 if it may be done now. Work that the user waits for rests only as long as it took. */
  wait(isAwaited = false): number {
    if (this.took < FREE_MS) return 0;
    const rest = Math.max(isAwaited ? 0 : Math.min(this.took * REST, LONGEST_REST_MS), this.took);
    return Math.max(this.endedAt + rest - performance.now(), 0);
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
 * A value whose cost grows with the scene. It is computed at once for new `inputs`, and at its pace after an edit or a
 * change of `trigger`, which by default is any change to the scene. So it may be out of date, and hold stale handles.
 */
export function useCostly<T>(compute: () => T, inputs: unknown[], trigger?: number): T {
  const state = useInspector();
  const redraw = useRedraw();
  const pace = useRef(new Pace()).current;
  const now = { inputs: [state.scene, ...inputs], trigger: trigger ?? state.revision.value, edits: state.edits.value };
  const kept = useRef<(typeof now & { value: T }) | null>(null);
  const wait = () => pace.wait(kept.current?.edits !== now.edits);
  const isStale = () => kept.current?.trigger !== now.trigger || kept.current.edits !== now.edits;
  const isNew = now.inputs.some((input, i) => input !== kept.current?.inputs[i]);
  if (!kept.current || isNew || (isStale() && wait() === 0)) kept.current = { ...now, value: pace.run(compute) };
  const isBehind = isStale();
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
