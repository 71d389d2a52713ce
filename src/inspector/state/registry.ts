import { signal } from '@preact/signals';

/** Things that parts of the inspector offer to each other, by id. A component that reads it follows it. */
export class Registry<Item extends { readonly id: string }> {
  private readonly items = signal<readonly Item[]>([]);

  get all(): readonly Item[] {
    return this.items.value;
  }

  get(id: string): Item | null {
    return this.all.find((item) => item.id === id) ?? null;
  }

  /** An item replaces one of its id. Returns the function that takes them away again. */
  add(...added: Item[]): () => void {
    this.items.value = [...this.items.peek().filter(({ id }) => !added.some((item) => item.id === id)), ...added];
    return () => {
      this.items.value = this.items.peek().filter((item) => !added.includes(item));
    };
  }
}
