import type { HelioError } from '../../base/errors.ts';
import type { Frame } from '../device/frame.ts';
import type { Surface } from './targets.ts';

/** Long enough for the next frame of an animation to come first, and make the redraw needless. */
const PATIENCE_MS = 100;

interface Call {
  readonly view: object;
  repeat(): void;
}

/**
 * Draws a canvas's last frame again once what it lacked has arrived. A program that draws only when something changes
 * would otherwise be left with a picture that misses a texture or a new material.
 */
export class Encore {
  /** The calls that made the frame: several, if it has viewports. */
  private calls: Call[] = [];
  private texture: GPUTexture | null = null;
  private frames = 0;
  private readonly onError: (error: HelioError) => void;

  constructor(onError: (error: HelioError) => void) {
    this.onError = onError;
  }

  /** Notes a call that drew into the canvas; `drawn` is null if there was no device to draw with. */
  record(drawn: Frame | null, canvas: Surface, call: Call): void {
    const texture = drawn && canvas.texture();
    if (texture !== this.texture) {
      this.calls = [];
      this.frames++;
    }
    // With no texture to tell frames apart, the last call for each view stands.
    if (!texture) this.calls = this.calls.filter(({ view }) => view !== call.view);
    this.texture = texture;
    this.calls.push(call);
    const frame = this.frames;
    if (drawn?.waits.size) Promise.all(drawn.waits).then(() => frame === this.frames && this.schedule());
  }

  /** Plays the last frame soon, unless another is drawn first. */
  schedule(): void {
    const frame = this.frames;
    if (this.calls.length === 0) return;
    setTimeout(() => {
      if (frame !== this.frames) return;
      this.frames++;
      for (const call of this.calls.splice(0)) this.repeat(call);
    }, PATIENCE_MS);
  }

  dispose(): void {
    this.calls = [];
    this.texture = null;
  }

  private repeat(call: Call): void {
    try {
      call.repeat();
    } catch (error) {
      if ((error as HelioError).code !== 'DISPOSED') this.onError(error as HelioError);
    }
  }
}
