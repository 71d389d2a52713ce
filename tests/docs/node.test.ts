import { join } from 'node:path';
import { format } from 'node:util';
import { expect, onTestFinished, test, vi } from 'vitest';
import { useFiles } from './files.ts';
import { give } from './given.js';
import { PROGRAMS, writePrograms } from './programs.ts';

useFiles();
const folder = writePrograms('node');

test.each(PROGRAMS.filter(({ needsBrowser }) => !needsBrowser).map((program) => [program.name, program]))(
  '%s runs, and prints what it says',
  async (_, { file, promised }) => {
    const printed: string[] = [];
    for (const level of ['log', 'warn', 'error'] as const) {
      vi.spyOn(console, level).mockImplementation((...values) => printed.push(format(...values)));
    }
    onTestFinished(() => void vi.restoreAllMocks());
    await give();
    await import(join(folder, file));
    expect(printed).toEqual(promised);
  },
);
