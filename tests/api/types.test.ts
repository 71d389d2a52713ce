// The built declarations, compiled as a user's project would: strictly, with no check skipped, outside this checkout.
import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { readEntries } from '../../scripts/api/entries.ts';

const root = join(import.meta.dirname, '../..');
const home = mkdtempSync(join(tmpdir(), 'helio-types-'));
afterAll(() => rmSync(home, { recursive: true }));

const ALL = readEntries(root).map(({ name }) => name);
/** Their signatures name elements or WebGPU's objects. */
const FOR_PAGES = ['controls', 'inspector', 'three', 'webgpu'];
/** Theirs name `URL`, `Blob` or `AbortSignal`, which both the DOM and Node declare. */
const FOR_FILES = ['export', 'file', 'gltf', 'ifc', 'threads', 'tiles', 'usd'];
const allBut = (...names) => ALL.filter((name) => !names.includes(name));

/** What the compiler says of a project that has the package, and no other but those of `types`. */
function compile({ entries, lib = [], types = [], code = '' }) {
  const project = mkdtempSync(join(home, 'project-'));
  const installed = join(project, 'node_modules/helio-scene');
  const filter = (path) => path.endsWith('.d.ts') || statSync(path).isDirectory();
  cpSync(join(root, 'dist'), join(installed, 'dist'), { recursive: true, filter });
  cpSync(join(root, 'package.json'), join(installed, 'package.json'));
  mkdirSync(join(project, 'node_modules/@types'));
  for (const path of types.map((name) => `node_modules/@types/${name}`)) {
    symlinkSync(join(root, path), join(project, path), 'junction');
  }
  const imports = entries.map((name) => `export * as _${name} from 'helio-scene${name === 'core' ? '' : `/${name}`}';`);
  writeFileSync(join(project, 'main.mts'), [...imports, code].join('\n'));
  const compilerOptions = {
    strict: true,
    exactOptionalPropertyTypes: true,
    verbatimModuleSyntax: true,
    skipLibCheck: false,
    skipDefaultLibCheck: true,
    noEmit: true,
    module: 'nodenext',
    lib: ['es2022', ...lib],
    types: types.filter((name) => name === 'node'),
  };
  writeFileSync(join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions, files: ['main.mts'] }));
  const tsc = join(root, 'node_modules/typescript-native/bin/tsc');
  return new Promise((resolve) =>
    execFile(process.execPath, [tsc], { cwd: project }, (error, stdout) => resolve(error ? stdout || error : '')),
  );
}

const USES_SIGNAL = `
  import { boxGeometry, Scene } from 'helio-scene';
  import { loadResource } from 'helio-scene/edit';
  const { geometries } = new Scene();
  loadResource(geometries, geometries.reserve(), (signal) => fetch('box', { signal }).then(() => boxGeometry()));`;

test("the core, and the imports that read no file, need only the language's own types", async () => {
  const code = `
    // @ts-expect-error A view is a type: there is no class to import.
    import { View } from 'helio-scene';
    import type { MeshHandle, NodeHandle } from 'helio-scene';
    // @ts-expect-error A handle of one kind is none of another.
    export const confused = (mesh: MeshHandle): NodeHandle => mesh;
    // @ts-expect-error This project has neither the DOM's types nor Node's.
    export type Absent = URL;`;
  expect(await compile({ entries: allBut(...FOR_PAGES, ...FOR_FILES), code })).toBe('');
});

test("the imports that read files need Node's types, without the DOM's", async () => {
  expect(await compile({ entries: allBut(...FOR_PAGES), types: ['node'], code: USES_SIGNAL })).toBe('');
});

test("with the DOM's types, no import but that of three.js needs another package", async () => {
  const code = `${USES_SIGNAL}
    import { saveScene } from 'helio-scene/file';
    export const blob = new Blob([await saveScene(new Scene())]);`;
  expect(await compile({ entries: allBut('three'), lib: ['dom'], code })).toBe('');
});

test('the import of three.js needs the types of three.js', async () => {
  expect(await compile({ entries: ['three'], lib: ['dom'], types: ['three'] })).toBe('');
});
