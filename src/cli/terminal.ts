import { once } from 'node:events';
import type { LoadProgress } from '../formats/source/progress.ts';

/** Control characters, which terminals obey, and the marks that break or reorder a line. */
const UNPRINTABLE = /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;

/** A pipe's usual capacity. */
const CHUNK_LENGTH = 65536;

/** One line of text that a terminal only shows. The escapes are JSON's, so JSON keeps its meaning. */
export function printable(line: string): string {
  return line.replace(UNPRINTABLE, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

export function printWarning(warning: string): void {
  process.stderr.write(`warning: ${printable(warning)}\n`);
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

/** A load that ends sooner shows nothing. */
const QUIET_MS = 500;

/** Keeps one line of a terminal up to date with a load, until `end` clears it. A pipe or a file gets nothing. */
export function showProgress(stream: NodeJS.WriteStream): { onProgress?(progress: LoadProgress): void; end(): void } {
  const start = performance.now();
  let shown = '';
  const show = (line: string): void => {
    if (line !== shown) stream.write(`\r\x1b[K${line}`);
    shown = line;
  };
  const onProgress = ({ stage, loaded, total }: LoadProgress): void => {
    if (performance.now() - start < QUIET_MS) return;
    show(`${stage === 'read' ? 'Reading' : 'Decoding'}: ${Math.floor((100 * loaded) / (total || 1))}%`);
  };
  return { onProgress: stream.isTTY ? onProgress : undefined, end: () => show('') };
}
