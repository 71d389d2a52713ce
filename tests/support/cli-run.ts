import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { vi } from 'vitest';
import { runProgram } from '../../src/cli/program.ts';
import { folderOf } from './cli-folder.ts';

/** Runs a command line in this process. */
export async function helio(...args) {
  const printed = { stdout: '', stderr: '' };
  const spies = Object.keys(printed).map((stream) =>
    vi.spyOn(process[stream], 'write').mockImplementation((text) => {
      printed[stream] += text;
      return true;
    }),
  );
  try {
    const status = await runProgram(args);
    return { status, ...printed };
  } finally {
    for (const spy of spies) spy.mockRestore();
  }
}

/** Starts the command as a process of its own, from its source. */
export function spawnHelio(...args) {
  const entry = join(process.env.HELIO_BUNDLED_SOURCE, 'src/cli/helio.js');
  const child = spawn(process.execPath, [entry, ...args]);
  const printed = { stdout: '', stderr: '' };
  for (const stream of Object.keys(printed)) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      printed[stream] += text;
    });
  }
  return { child, ended: new Promise((resolve) => child.on('close', (status) => resolve({ status, ...printed }))) };
}

/** The path of a `GltfBuilder`'s file, removed when the test ends. */
export const saved = (file) => join(folderOf({ 'model.glb': file.glb() }), 'model.glb');
