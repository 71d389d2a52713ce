/** In each frame: cameras move, then the scene is updated and drawn, then what lies over the picture follows. */
export type Phase = 'input' | 'draw' | 'overlay';

/** `seconds` since the last frame. */
export type FrameListener = (seconds: number) => void;

const PHASES: readonly Phase[] = ['input', 'draw', 'overlay'];

/** The inspector's one animation loop, which runs only while it is open. */
export class Frames {
  private readonly listeners: Record<Phase, Set<FrameListener>> = {
    input: new Set(),
    draw: new Set(),
    overlay: new Set(),
  };
  private readonly onError: (error: unknown) => void;
  private request = 0;
  private lastTime = -1;

  constructor(onError: (error: unknown) => void) {
    this.onError = onError;
  }

  /** Returns the function that takes the listener away. */
  add(phase: Phase, listener: FrameListener): () => void {
    this.listeners[phase].add(listener);
    return () => void this.listeners[phase].delete(listener);
  }

  start(): void {
    this.request ||= requestAnimationFrame(this.tick);
  }

  stop(): void {
    cancelAnimationFrame(this.request);
    this.request = 0;
    this.lastTime = -1;
  }

  private readonly tick = (time: number): void => {
    this.request = requestAnimationFrame(this.tick);
    const seconds = this.lastTime < 0 ? 0 : (time - this.lastTime) / 1000;
    this.lastTime = time;
    for (const phase of PHASES) {
      for (const listener of this.listeners[phase]) {
        try {
          listener(seconds);
        } catch (error) {
          this.onError(error);
        }
      }
    }
  };
}
