/** Functions to call when something happens. */
export class Listeners<Args extends unknown[] = []> {
  private list: readonly ((...args: Args) => void)[] = [];

  /** Returns the function that ends the calls. */
  add(listener: (...args: Args) => void): () => void {
    this.list = [...this.list, listener];
    return () => {
      this.list = this.list.filter((each) => each !== listener);
    };
  }

  call(...args: Args): void {
    for (const listener of this.list) listener(...args);
  }
}
