// Checks the built package's types, and writes docs/api from them. With --check it writes nothing, and compares.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { readEntries } from './entries.ts';
import { findFaults } from './faults.ts';
import { writeReference } from './reference.ts';
import { extractReport } from './report.ts';
import { Surface } from './surface.ts';

const { check } = parseArgs({ options: { check: { type: 'boolean' } } }).values;
const root = fileURLToPath(new URL('../..', import.meta.url));
const folder = join(root, 'docs/api');

const entries = readEntries(root);
const { report, program } = extractReport(root, entries);
const surface = new Surface(program, entries);
const pages = writeReference(surface).set('report.api.md', report);
const faults = findFaults(surface);

if (check) {
  const present = existsSync(folder) ? readdirSync(folder) : [];
  for (const name of new Set([...pages.keys(), ...present])) {
    const text = present.includes(name) ? readFileSync(join(folder, name), 'utf8').replaceAll('\r\n', '\n') : null;
    if (text !== pages.get(name)) faults.push(`docs/api/${name} is stale. Run "npm run api", and review the change.`);
  }
} else {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  for (const [name, text] of pages) writeFileSync(join(folder, name), text);
}

for (const fault of faults) console.error(fault);
if (faults.length > 0) process.exitCode = 1;
