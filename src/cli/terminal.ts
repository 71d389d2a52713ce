import { once } from 'node:events';

/** Control characters, which terminals obey, and the marks that break or reorder a line. */
const UNPRINTABLE = /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;

/** A pipe's usual capacity. */
const CHUNK_LENGTH = 65536;

/** One line of text that a terminal only shows. The escapes are JSON's, so JSON keeps its meaning. */
export function printable(line: string): string {
  return line.replace(UNPRINTABLE, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** Writes lines to stdout no faster than its reader takes them, so that output of any size needs little memory. */
export async function printLines(lines: Iterable<string>): Promise<void> {
  let chunk = '';
  for (const line of lines) {
    chunk += `${printable(line)}\n`;
    if (chunk.length < CHUNK_LENGTH) continue;
    if (!process.stdout.write(chunk)) await once(process.stdout, 'drain');
    chunk = '';
  }
  process.stdout.write(chunk);
}
