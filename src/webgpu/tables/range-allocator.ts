/** A free range of this class has at least 2 to its power units, and fewer than twice that. */
const classOf = (size: number): number => 31 - Math.clz32(size);

/** How many ranges of a request's own class are tried, so that allocating stays O(1). */
const TRIES = 8;

/** Hands out ranges of `[0, capacity)`. Freed neighbours merge, and holes are filled before `end` rises. */
export class RangeAllocator {
  /** All from here on is free. */
  end = 0;
  private readonly capacity: number;
  private readonly sizeByStart = new Map<number, number>();
  private readonly startByEnd = new Map<number, number>();
  private readonly startsByClass: Set<number>[] = [];

  constructor(capacity: number) {
    this.capacity = capacity;
  }

  /** The start of `size` units, which must be 1 or more; −1 if there is no room. */
  allocate(size: number): number {
    const start = this.sizeByStart.size > 0 ? this.findHole(size) : -1;
    if (start >= 0) {
      const rest = this.removeHole(start) - size;
      if (rest > 0) this.addHole(start + size, rest);
      return start;
    }
    if (this.end + size > this.capacity) return -1;
    this.end += size;
    return this.end - size;
  }

  free(start: number, size: number): void {
    const first = this.startByEnd.get(start) ?? start;
    let end = start + size;
    if (first < start) this.removeHole(first);
    if (this.sizeByStart.has(end)) end += this.removeHole(end);
    if (end === this.end) this.end = first;
    else this.addHole(first, end - first);
  }

  private findHole(size: number): number {
    for (let sizeClass = classOf(size); sizeClass < this.startsByClass.length; sizeClass++) {
      let tries = 0;
      for (const start of this.startsByClass[sizeClass]) {
        if ((this.sizeByStart.get(start) as number) >= size) return start;
        if (++tries === TRIES) break;
      }
    }
    return -1;
  }

  private addHole(start: number, size: number): void {
    while (this.startsByClass.length <= classOf(size)) this.startsByClass.push(new Set());
    this.startsByClass[classOf(size)].add(start);
    this.sizeByStart.set(start, size);
    this.startByEnd.set(start + size, start);
  }

  /** Returns its size. */
  private removeHole(start: number): number {
    const size = this.sizeByStart.get(start) as number;
    this.startsByClass[classOf(size)].delete(start);
    this.sizeByStart.delete(start);
    this.startByEnd.delete(start + size);
    return size;
  }
}
