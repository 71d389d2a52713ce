/** A binary heap that gives back the item of least priority first. */
export class PriorityQueue<T> {
  private readonly items: T[] = [];
  private readonly priorities: number[] = [];

  get size(): number {
    return this.items.length;
  }

  /** `Infinity` when empty. */
  get leastPriority(): number {
    return this.items.length > 0 ? this.priorities[0] : Infinity;
  }

  push(item: T, priority: number): void {
    const { items, priorities } = this;
    let at = items.length;
    for (let above = (at - 1) >> 1; at > 0 && priorities[above] > priority; at = above, above = (at - 1) >> 1) {
      items[at] = items[above];
      priorities[at] = priorities[above];
    }
    items[at] = item;
    priorities[at] = priority;
  }

  /** The queue must not be empty. */
  pop(): T {
    const { items, priorities } = this;
    const least = items[0];
    const item = items.pop() as T;
    const priority = priorities.pop() as number;
    if (items.length === 0) return least;
    let at = 0;
    for (let below = 1; below < items.length; at = below, below = at * 2 + 1) {
      if (below + 1 < items.length && priorities[below + 1] < priorities[below]) below++;
      if (priorities[below] >= priority) break;
      items[at] = items[below];
      priorities[at] = priorities[below];
    }
    items[at] = item;
    priorities[at] = priority;
    return least;
  }
}
