import type { Lens } from './lens.ts';
import { Sketch } from './sketch.ts';

/** A canvas over the stage. */
export class Layer {
  /** Whether it has to be drawn again. */
  stale = true;
  private readonly canvas: HTMLCanvasElement;
  private readonly context: CanvasRenderingContext2D;

  /**
   * A `dense` one is drawn by the CPU. Where the GPU is weak, that is far quicker for thousands of thin lines: with
   * Chromium on SwiftShader, 20 times. It costs an upload of the whole canvas, so the other layer is not.
   */
  constructor(canvas: HTMLCanvasElement, dense: boolean) {
    this.canvas = canvas;
    this.context = canvas.getContext('2d', { willReadFrequently: dense }) as CanvasRenderingContext2D;
  }

  /** Clears it, and gives a sketch of the picture, which is at `rect` in the window. With no lens it takes no memory. */
  begin(lens: Lens | null, rect: DOMRect): Sketch | null {
    const { canvas, context } = this;
    const stage = canvas.getBoundingClientRect();
    const ratio = devicePixelRatio;
    const [width, height] = [stage.width, stage.height].map((side) => (lens ? Math.round(side * ratio) : 0));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    this.stale = false;
    if (!lens) return null;
    context.reset();
    context.scale(ratio, ratio);
    context.translate(rect.left - stage.left, rect.top - stage.top);
    context.rect(0, 0, lens.width, lens.height);
    context.clip();
    return new Sketch(context, lens);
  }
}
