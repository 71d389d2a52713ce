import { clamp } from '../../base/clamp.ts';
import { HelioError } from '../../base/errors.ts';
import type { LabelLook } from '../../view/bulk-feed.ts';

/** A longer text is squeezed. */
const MAX_WIDTH = 2048;
/** In font sizes: a line with room for accents and descenders, and how far the rim reaches. */
const LINE_HEIGHT = 1.3;
const RIM = 0.1;

/** Measures and paints lines of text through a 2D canvas, which shapes any script and falls back among fonts. */
export class Typesetter {
  /** Of every label, in pixels. */
  readonly height: number;
  readonly look: LabelLook;
  private readonly margin: number;
  private readonly context: OffscreenCanvasRenderingContext2D;
  /** By row; 0 until it is measured. */
  private readonly widths: Uint16Array;

  constructor(look: LabelLook) {
    const { texts, size, font } = look;
    this.look = look;
    this.margin = Math.ceil(size * RIM);
    this.height = Math.ceil(size * LINE_HEIGHT) + this.margin * 2;
    this.widths = new Uint16Array(texts.length);
    const canvas = typeof OffscreenCanvas === 'function' ? new OffscreenCanvas(MAX_WIDTH, this.height) : null;
    const context = canvas?.getContext('2d', { willReadFrequently: true });
    if (!context) {
      const remedy = 'draw them in a browser or a worker, or hide their node';
      throw new HelioError('UNSUPPORTED', `labels need an OffscreenCanvas, and there is none here; ${remedy}`);
    }
    // A canvas ignores a font that it cannot parse, and then keeps the first of these.
    context.font = `${size}px sans-serif`;
    context.font = `${size}px ${font}`;
    context.textAlign = 'center';
    context.textBaseline = 'middle';
    context.fillStyle = '#fff';
    context.strokeStyle = '#000';
    context.lineJoin = 'round';
    context.lineWidth = size * RIM * 2;
    this.context = context;
  }

  /** Whether it would set the same labels in the same way. */
  serves(look: LabelLook): boolean {
    return (['texts', 'size', 'font', 'outline'] as const).every((name) => look[name] === this.look[name]);
  }

  /** Never less than the height. */
  widthOf(row: number): number {
    if (this.widths[row] === 0) {
      const { width } = this.context.measureText(this.look.texts[row]);
      this.widths[row] = clamp(Math.ceil(width) + this.margin * 2, this.height, MAX_WIDTH);
    }
    return this.widths[row];
  }

  /** r, g, b, a in sRGB, not multiplied by alpha. The letters are white, to be tinted. */
  paint(row: number): Uint8ClampedArray {
    const { context, height } = this;
    const width = this.widthOf(row);
    const place = [this.look.texts[row], width / 2, height / 2, MAX_WIDTH - this.margin * 2] as const;
    context.clearRect(0, 0, width, height);
    if (this.look.outline) context.strokeText(...place);
    context.fillText(...place);
    return context.getImageData(0, 0, width, height).data;
  }
}
