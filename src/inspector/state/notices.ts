import { signal } from '@preact/signals';

export interface Notice {
  readonly kind: 'info' | 'warning' | 'error';
  readonly text: string;
  /** Further lines, shown on request. */
  readonly details?: readonly string[];
  readonly action?: { readonly label: string; run(): void };
}

/** More would cover the picture. */
const MOST_SHOWN = 4;

/** The short messages at the foot of the picture. One of kind `'info'` goes by itself; the others are dismissed. */
export class Notices {
  private readonly shown = signal<readonly Notice[]>([]);

  get all(): readonly Notice[] {
    return this.shown.value;
  }

  /** Returns the function that dismisses it. */
  show(notice: Notice): () => void {
    this.shown.value = [...this.shown.peek().filter(({ text }) => text !== notice.text), notice].slice(-MOST_SHOWN);
    return () => this.dismiss(notice);
  }

  info(text: string): void {
    this.show({ kind: 'info', text });
  }

  error(error: unknown): void {
    this.show({ kind: 'error', text: plainWords(error) });
  }

  dismiss(notice: Notice): void {
    this.shown.value = this.shown.peek().filter((each) => each !== notice);
  }
}

/** An error's message without its code. */
export function plainWords(error: unknown): string {
  const text = (error instanceof Error ? error.message : String(error)).replace(/^[A-Z_]+: /, '');
  return text.replace(/^[a-z]+(?= )/, (word) => word[0].toUpperCase() + word.slice(1));
}
