#!/usr/bin/env node
import { runProgram } from './program.ts';

for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    // A reader such as `head` closes the pipe when it has enough, which is no failure.
    if (error.code === 'EPIPE' && stream === process.stdout) process.exit(0);
    if (stream === process.stderr) return;
    process.stderr.write(`helio: the output could not be written (${error.code})\n`);
    process.exit(1);
  });
}

process.exitCode = await runProgram(process.argv.slice(2));
