// Holds the table of docs/limits.md to the constants of the source, in both directions.
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');

const paths = readdirSync(new URL('../../src', import.meta.url), { recursive: true }).filter((path) =>
  /(?<!generated)\.ts$/.test(path),
);
const sources = paths.map((path) => read(`src/${path}`));

const rows = read('docs/limits.md')
  .split('\n## ')[0]
  .split('\n')
  .map((line) => line.split('|').slice(1, -1))
  .filter((cells) => cells[3]?.includes('`'))
  .map(([what, figures, outcome, names]) => ({ what: what.trim(), figures, outcome, names: names.match(/\w+/g) }));

/** They choose how work is done, and refuse nothing. */
const NO_LIMITS = ['MAX_INDENT', 'MAX_MERGED_CLUSTERS'];

function constant(name) {
  const declaration = new RegExp(`^(?:export )?const ${name} = (.*);$`, 'm');
  const formulas = sources.flatMap((text) => declaration.exec(text)?.[1] ?? []);
  expect(formulas, `the declarations of ${name}`).toHaveLength(1);
  return new Function(`return ${formulas[0].replace(/\b[A-Z]\w+/g, constant)}`)();
}

test.each(rows)('$what', ({ figures, outcome, names }) => {
  const stated = Array.from(figures.matchAll(/(\d+(?:,\d+)*)( MiB| GiB)?/g), ([, digits, unit]) => [digits, unit]);
  const actual = names.map(constant).map((value, i) => {
    const unit = stated[i]?.[1];
    // A size may lack a few bytes of a round one.
    const rounded = unit ? Number((value / { ' MiB': 2 ** 20, ' GiB': 2 ** 30 }[unit]).toFixed(3)) : value;
    return [rounded.toLocaleString('en-US'), unit];
  });
  expect(stated).toEqual(actual);
  if (!outcome.trim().startsWith('`LIMIT_EXCEEDED`')) return;
  const users = sources.filter((text) => new RegExp(`\\b${names[0]}\\b`).test(text));
  expect(users.some((text) => text.includes('LIMIT_EXCEEDED'))).toBe(true);
});

test('every limit in a file that refuses with LIMIT_EXCEEDED has a row', () => {
  const listed = new Set(rows.flatMap(({ names }) => names));
  const used = sources.flatMap((text) => (text.includes('LIMIT_EXCEEDED') && text.match(/\b(MAX|FREE)_\w+/g)) || []);
  expect([...new Set(used)].filter((name) => !listed.has(name) && !NO_LIMITS.includes(name))).toEqual([]);
});
