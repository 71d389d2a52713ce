export interface Timing {
  medianMs: number;
  minMs: number;
  samples: number;
}

export interface Steps {
  /** Untimed, before each step. */
  prepare?(frame: number): void;
  /** What is timed. */
  step(frame: number): number;
  /** Untimed, after each step, with what it returned. */
  record(frame: number, result: number, isWarm: boolean): void;
}

const WARM_UP_SHARE = 3 / 8;

export const median = (values: readonly number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Warms up, then times one step after another for `sampleMs`. */
export function sample({ prepare, step, record }: Steps, sampleMs: number): Timing {
  let frame = 0;
  function run(atLeast: number, ms: number, isWarm: boolean): number[] {
    const times: number[] = [];
    for (const end = performance.now() + ms; times.length < atLeast || performance.now() < end; frame++) {
      prepare?.(frame);
      const start = performance.now();
      const result = step(frame);
      times.push(performance.now() - start);
      record(frame, result, isWarm);
    }
    return times;
  }
  run(3, sampleMs * WARM_UP_SHARE, false);
  const times = run(5, sampleMs, true);
  return { medianMs: median(times), minMs: times.reduce((a, b) => Math.min(a, b)), samples: times.length };
}
