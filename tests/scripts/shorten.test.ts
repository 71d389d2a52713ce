import ts from 'typescript';
import { expect, test } from 'vitest';
import { findRenames, NAME_METHODS } from '../../scripts/shorten/renames.ts';

const OPTIONS = {
  strict: true,
  target: ts.ScriptTarget.ES2022,
  lib: ['lib.es5.d.ts', 'lib.es2015.core.d.ts'],
  types: [],
};
const host = ts.createCompilerHost(OPTIONS);
const libraries = new Map();

function shorten(code) {
  const file = ts.createSourceFile('/main.ts', code, OPTIONS.target, true);
  const getSourceFile = (name) => {
    if (name !== file.fileName && !libraries.has(name)) libraries.set(name, host.getSourceFile(name, OPTIONS.target));
    return libraries.get(name) ?? file;
  };
  const program = ts.createProgram([file.fileName], OPTIONS, { ...host, getSourceFile });
  expect(program.getSemanticDiagnostics(file).map(({ messageText }) => messageText)).toEqual([]);
  return findRenames(program, [file], file, () => true).sources[file.fileName] ?? code;
}

function resultOf(code) {
  const exports = {};
  const { outputText } = ts.transpileModule(code, { compilerOptions: { module: 'commonjs', target: 'es2022' } });
  new Function('exports', NAME_METHODS, outputText)(exports, () => {});
  return exports.result;
}

const CRATE = 'class Crate { weight = 3; private hidden = 4; total() { return this.weight + this.hidden; } }';

test('members that are reached only through their class lose their names, in subclasses and patterns too', () => {
  const short = shorten(`${CRATE}
    class Heavy extends Crate { override total() { const { weight } = this; return super.total() + weight; } }
    const crate: Crate | null = new Heavy();
    export const result = crate?.total();`);
  expect(short).not.toMatch(/\.(weight|hidden|total)\b/);
  expect(resultOf(short)).toBe(10);
});

test.each([
  ['an interface', 'const read = (it: { weight: number }) => it.weight; export const result = read(new Crate());'],
  ['an optional field', 'const it: { weight?: number } = new Crate(); export const result = it.weight;'],
  [
    'a type parameter',
    'const read = <T extends { weight: number }>(it: T) => it.weight; export const result = read(new Crate());',
  ],
  ['any', 'export const result = (new Crate() as any).hidden - 1;'],
  ['a string', "export const result = new Crate()['weight'];"],
  [
    'a key that is a variable',
    "const read = (key: keyof Crate) => new Crate()[key]; export const result = read('weight');",
  ],
  [
    'a generic key',
    "const read = <T, K extends keyof T>(it: T, key: K) => it[key]; export const result = read(new Crate(), 'weight');",
  ],
  ['`in`', "export const result = 'weight' in (new Crate() as object) ? 3 : 0;"],
  ['a spread', 'export const result = JSON.parse(JSON.stringify({ ...new Crate() })).weight;'],
  ['reflection', "export const result = Object.keys(new Crate()).indexOf('weight') + 3;"],
  ['an assignment pattern', 'let weight = 0; ({ weight } = new Crate()); export const result = weight;'],
  ['a union', 'const read = (it: Crate | { weight: number }) => it.weight; export const result = read(new Crate());'],
  [
    'a literal that stands for the class',
    "const read = (it: Pick<Crate, 'weight'>) => it.weight; const other = { weight: 3 }; export const result = read(other);",
  ],
])('a member that is reached through %s still is', (_, use) => {
  expect(resultOf(shorten(`${CRATE}\n${use}`))).toBe(3);
});

test('a class that is exported, and a member that is tagged, keep their names', () => {
  const short = shorten(`
    export class Open { private inner = 1; read() { return this.inner; } }
    class Closed {
      /** @keepName */
      tagged = 1;
      other = 2;
    }
    export const result = new Closed();`);
  expect(short).toContain('read() { return this.inner; }');
  expect(Object.keys(resultOf(short))).toEqual(['tagged', expect.stringMatching(/^\w$/)]);
});
