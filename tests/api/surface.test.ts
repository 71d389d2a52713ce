// The checks and the reference, on a small package that is written here.
import ts from 'typescript';
import { expect, test } from 'vitest';
import { findFaults } from '../../scripts/api/faults.ts';
import { writeReference } from '../../scripts/api/reference.ts';
import { Surface } from '../../scripts/api/surface.ts';

function surfaceOf(sources, summary = 'For tests.') {
  const host = {
    ...ts.createCompilerHost({}),
    getSourceFile: (path) => ts.createSourceFile(path, `${sources[path.slice(1, -5)]}; export {};`, 99, true),
  };
  const entries = Object.keys(sources).map((name) => ({ name, specifier: name, summary, types: `/${name}.d.ts` }));
  const files = entries.map(({ types }) => types);
  return new Surface(ts.createProgram(files, { noLib: true, types: [], strict: true }, host), entries);
}

test.each([
  ['export declare function f(): void', 'f has no doc comment'],
  ['/** A. */ export interface A { x: number }', 'A.x has no doc comment'],
  ['/** A. */ export type A = 1 | ({ x: 1 } & {})', 'A.x has no doc comment'],
  ['interface B { x: number }\n/** A. */ export interface A extends B {}', 'A.x has no doc comment'],
  ['interface B {}\n/** F. */ export declare function f(b: { list: B[] }): void', 'f names B, which no import exports'],
  ['declare const B: 1;\n/** A. */ export type A = typeof B', 'A names B, which no import exports'],
  ['/** A. */ export declare class A {}', 'A has no public constructor, so it must be exported as a type'],
])('%j is a fault', (source, fault) => {
  expect(findFaults(surfaceOf({ core: source }))).toEqual([`core: ${fault}`]);
});

test('so is a name with two meanings, and an import that does not say what it is for', () => {
  const source = '/** A. */ export type A = 1';
  expect(findFaults(surfaceOf({ a: source, b: source }))).toEqual(['b: A means something else in another import']);
  expect(findFaults(surfaceOf({ a: source }, ''))).toEqual(['a: its index.ts does not start with a comment']);
});

const SOUND = `
  interface Hidden {
    /** In metres. */
    size?: number | null;
  }
  /** What to make. */
  export interface BoxOptions extends Hidden {}
  /** What was made. */
  export interface Box extends BoxOptions {
    size: number;
  }
  /** Holds boxes. */
  declare class Shelf {
    private secret: Hidden;
    /** Adds one. */
    add(options: BoxOptions): Box[];
  }
  export type { Shelf }`;

test('a hidden base, a private member and an inherited comment are no faults', () => {
  expect(findFaults(surfaceOf({ core: SOUND }))).toEqual([]);
});

test("the reference has a hidden base's members, links the types, and leaves out what is private", () => {
  const page = writeReference(surfaceOf({ core: SOUND })).get('core.md');
  expect(page).toContain('| `size?` | `number \\| null` | In metres. |');
  expect(page).toContain('What was made. Extends <code>[BoxOptions](#boxoptions)</code>.');
  expect(page).toContain(
    '| <code>add(options: [BoxOptions](#boxoptions))</code> | <code>[Box](#box)\\[\\]</code> | Adds one. |',
  );
  expect(page).not.toMatch(/secret|Hidden/);
});

test('names that differ only in case link to their own headings', () => {
  const core = '/** A place. */ export type Snap = 1;\n/** Finds one. */ export declare function snap(): Snap';
  expect(writeReference(surfaceOf({ core })).get('core.md')).toContain('<code>snap(): [Snap](#snap-1)</code>');
});
