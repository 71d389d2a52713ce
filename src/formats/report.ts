import { HelioError, type HelioErrorCode, quote } from '../base/errors.ts';

/** Words the refusals and gathers the warnings about one file. */
export class Report {
  private readonly label: string;
  private readonly kinds = new Map<string, { first: string; count: number }>();

  constructor(label: string) {
    this.label = label;
  }

  /** `place` is where in the file, such as a JSON pointer; empty for the file as a whole. */
  error(code: HelioErrorCode, place: string, message: string, cause?: unknown): HelioError {
    return new HelioError(code, this.sentence(place, message), cause === undefined ? undefined : { cause });
  }

  /** Warnings of one `kind` are told once, at the first place, with the number of the others. */
  warn(place: string, message: string, kind = message): void {
    const known = this.kinds.get(kind);
    if (known) known.count++;
    else this.kinds.set(kind, { first: this.sentence(place, message), count: 1 });
  }

  warnings(): string[] {
    return Array.from(this.kinds.values(), ({ first, count }) =>
      count > 1 ? `${first} (and ${count - 1} more like it)` : first,
    );
  }

  private sentence(place: string, message: string): string {
    return place === '' ? `${this.label}: ${message}` : `${this.label}: ${place}: ${message}`;
  }
}

/** The words of a parser or a decoder, which may hold the file's own bytes, made safe and short enough for a message. */
export const retell = (message: string): string =>
  quote(message.replaceAll('"', "'").replace(/\s+/g, ' ')).slice(1, -1);
