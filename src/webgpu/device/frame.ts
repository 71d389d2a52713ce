import type { HelioError } from '../../base/errors.ts';

/**
 * What a frame does about a texture or a pipeline that is not ready.
 *   `live`     draws without it, and has pipelines compiled in the background.
 *   `prompt`   draws without a texture, and has the GPU wait for a pipeline.
 *   `exact`    draws nothing, unless all that is missing is a pipeline that the GPU can wait for.
 *   `dry`      draws nothing in any case; it only asks for what it would need.
 */
export type FrameMode = 'live' | 'prompt' | 'exact' | 'dry';

/** One attempt at a picture, and what it had to do without. */
export class Frame {
  readonly mode: FrameMode;
  /** They never reject. */
  readonly waits = new Set<Promise<unknown>>();
  /** Rises each time that something is missed, so that a pass can tell whether its own result may be kept. */
  misses = 0;
  /** The first thing that will never be ready. */
  failure: HelioError | null = null;
  private readonly onError: (error: HelioError) => void;

  constructor(mode: FrameMode, onError: (error: HelioError) => void) {
    this.mode = mode;
    this.onError = onError;
  }

  get compilesInBackground(): boolean {
    return this.mode === 'live' || this.mode === 'dry';
  }

  get isAbandoned(): boolean {
    return this.mode === 'dry' || (this.mode === 'exact' && (this.misses > 0 || this.failure !== null));
  }

  miss(arrival: Promise<unknown>): void {
    this.waits.add(arrival);
    this.misses++;
  }

  /** A frame whose caller waits for it rejects. Any other carries on, and has the fault reported once. */
  fail(fault: Fault): void {
    this.failure ??= fault.error;
    if (fault.reported || this.mode === 'exact' || this.mode === 'dry') return;
    fault.reported = true;
    // After the frame, so that the listener is free to edit the scene.
    Promise.resolve(fault.error).then(this.onError);
  }
}

export interface Fault {
  readonly error: HelioError;
  reported: boolean;
}
