// All that index.ts reaches is a chunk of its own, which a page fetches when it first draws a node with rows.
import { HelioError } from '../../base/errors.ts';
import type { Fault, Frame } from '../device/frame.ts';

type RowCode = typeof import('./index.ts');

let code: RowCode | null = null;
let arrival: Promise<void> | null = null;
let failure: HelioError | null = null;

/** Null until it has arrived. */
export const rowCode = (): RowCode | null => code;

/** For what runs only once it has. */
export const loadedRowCode = (): RowCode => code as RowCode;

/** Fetches the code for one device, and tells each frame that had to do without. */
export class RowCodeRequest {
  private fault: Fault | null = null;
  private waiting: Promise<void> | null = null;

  /** It counts among the `pipelinesPending` meanwhile. */
  missedBy(frame: Frame, stats: { pipelinesPending: number }): void {
    if (failure) {
      this.fault ??= { error: failure, reported: false };
      frame.fail(this.fault);
      return;
    }
    arrival ??= import('./index.ts').then(
      (loaded) => {
        code = loaded;
      },
      (cause) => {
        failure = new HelioError('UNSUPPORTED', 'the code that draws instance sets and data layers did not load', {
          cause,
        });
      },
    );
    if (!this.waiting) stats.pipelinesPending++;
    this.waiting ??= arrival.then(() => void stats.pipelinesPending--);
    frame.miss(this.waiting);
  }
}
