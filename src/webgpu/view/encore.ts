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

  /** Notes a call that drew into the canvas's `texture`; null if there was no device to draw with. */
  record(texture: GPUTexture | null, call: Call, waits: ReadonlySet<Promise<unknown>>): void {
    if (texture !== this.texture) {
      this.calls = [];
      this.frames++;
    }
    // With no texture to tell frames apart, the last call for each view stands.
    if (!texture) this.calls = this.calls.filter(({ view }) => view !== call.view);
    this.texture = texture;
    this.calls.push(call);
    const frame = this.frames;
    if (waits.size > 0) Promise.all(waits).then(() => frame === this.frames && this.schedule());
  }

  /** Plays the last frame soon, unless another is drawn first. */
  schedule(): void {
    const frame = this.frames;
    if (this.calls.length === 0) return;
    setTimeout(() => {
      if (frame !== this.frames) return;
      this.frames++;
      for (const call of this.calls.splice(0)) call.repeat();
    }, PATIENCE_MS);
  }

  dispose(): void {
    this.calls = [];
    this.texture = null;
  }
}
