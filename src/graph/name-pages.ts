const PAGE_SHIFT = 6;
const PAGE_MASK = (1 << PAGE_SHIFT) - 1;

/**
 * A text for each index, of which any share may be empty. One sparse array would do, but V8 turns such an array into
 * a dictionary and back, which among a million indices takes several frames' time, and never frees its room.
 */
export class NamePages {
  /** A page goes with its last text. */
  private readonly pages: (string[] | null)[] = [];
  private readonly counts: number[] = [];

  get inUse(): boolean {
    return this.pages.length > 0;
  }

  get(index: number): string {
    const at = index >> PAGE_SHIFT;
    return (at < this.pages.length && this.pages[at]?.[index & PAGE_MASK]) || '';
  }

  set(index: number, text: string): void {
    const { pages, counts } = this;
    const change = +(text !== '') - +(this.get(index) !== '');
    if (text === '' && change === 0) return;
    const at = index >> PAGE_SHIFT;
    while (pages.length <= at) counts[pages.push(null) - 1] = 0;
    const page = pages[at] ?? new Array<string>(PAGE_MASK + 1);
    page[index & PAGE_MASK] = text;
    counts[at] += change;
    pages[at] = counts[at] > 0 ? page : null;
  }

  clear(): void {
    this.pages.length = this.counts.length = 0;
  }
}
