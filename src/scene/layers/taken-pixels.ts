/** A bit for each pixel of a picture. What lies beyond its edges is never taken. */
export class TakenPixels {
  private words = new Int32Array(0);
  private stride = 0;
  private width = 0;
  private height = 0;

  clear(width: number, height: number): void {
    this.width = Math.ceil(width);
    this.height = Math.ceil(height);
    this.stride = (this.width + 31) >> 5;
    if (this.words.length === this.stride * this.height) this.words.fill(0);
    else this.words = new Int32Array(this.stride * this.height);
  }

  touches(left: number, top: number, width: number, height: number): boolean {
    const { words, stride } = this;
    const end = Math.min(left + width, this.width);
    const bottom = Math.min(top + height, this.height);
    for (let x = Math.max(left, 0); x < end; x = (x | 31) + 1) {
      const mask = maskOf(x, end);
      for (let y = Math.max(top, 0); y < bottom; y++) if (words[y * stride + (x >> 5)] & mask) return true;
    }
    return false;
  }

  /** Returns whether any of the rectangle is in the picture. */
  take(left: number, top: number, width: number, height: number): boolean {
    const { words, stride } = this;
    const end = Math.min(left + width, this.width);
    const bottom = Math.min(top + height, this.height);
    for (let x = Math.max(left, 0); x < end; x = (x | 31) + 1) {
      const mask = maskOf(x, end);
      for (let y = Math.max(top, 0); y < bottom; y++) words[y * stride + (x >> 5)] |= mask;
    }
    return Math.max(left, 0) < end && Math.max(top, 0) < bottom;
  }
}

/** The bits of the word of pixel `x`, from that pixel up to `end`. */
const maskOf = (x: number, end: number): number => (-1 >>> (32 - Math.min(end - x, 32))) << x;
