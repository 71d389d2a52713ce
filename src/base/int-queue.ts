/** 32-bit integers, first in, first out. It keeps its room, so that steady use allocates nothing. */
export class IntQueue {
  length = 0;
  /** A ring whose size is a power of two. */
  private ring = new Int32Array(16);
  private head = 0;

  push(value: number): void {
    if (this.length === this.ring.length) {
      const ring = new Int32Array(this.length * 2);
      ring.set(this.ring.subarray(this.head));
      ring.set(this.ring.subarray(0, this.head), this.length - this.head);
      this.ring = ring;
      this.head = 0;
    }
    this.ring[(this.head + this.length++) & (this.ring.length - 1)] = value;
  }

  /** The queue must not be empty. */
  shift(): number {
    const value = this.ring[this.head];
    this.head = (this.head + 1) & (this.ring.length - 1);
    this.length--;
    return value;
  }
}
