// npm run fuzz -- [TARGET…] [--from SEED] [--count N] [--minutes N] [--keep FOLDER]
import { parseArgs } from 'node:util';
import { fuzz } from './fuzz.ts';
import { TARGETS } from './targets.ts';

const text = { type: 'string' };
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { from: text, count: text, minutes: text, keep: text, seconds: text, megabytes: text },
});
const { from = 0, count = 1e9, minutes = 1, keep, seconds = 5, megabytes = 1500 } = values;
const names = positionals.length > 0 ? positionals : Object.keys(TARGETS);
const unknown = names.find((name) => !Object.hasOwn(TARGETS, name));
if (unknown) throw new Error(`there is no target "${unknown}", only ${Object.keys(TARGETS).join(', ')}`);

/** Findings that differ only in numbers and quoted text are of one kind, and only the first is printed. */
const kinds = new Set();
function onFinding({ name, number, text }) {
  const lines = text.trim().split('\n');
  const kind = `${name} ${lines[0].replace(/"(\\.|[^"\\])*"|-?\d[\d.e+-]*/g, '')} ${lines.find((line) => line.includes('/src/'))}`;
  if (kinds.has(kind)) return;
  kinds.add(kind);
  const shown = +count === 1 ? lines : [lines[0], ...lines.filter((line) => /^\s+at /.test(line)).slice(0, 3)];
  console.log(
    `npm run fuzz -- ${name} --from ${number} --count 1\n${shown.map((line) => `  ${line.slice(0, 300)}\n`).join('')}`,
  );
}

for (const name of names) {
  const signal = AbortSignal.timeout(Math.ceil((minutes * 60_000) / names.length));
  const options = { seconds: +seconds, megabytes: +megabytes, keep, signal, onFinding };
  const { loaded, refused, findings } = (await fuzz([{ name, from: +from, to: +from + +count }], options))[name];
  console.log(`${name}: ${loaded} loaded, ${refused} refused, ${findings.length} findings`);
  if (findings.length > 0) process.exitCode = 1;
}
