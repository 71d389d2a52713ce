import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PAGES, ROOT } from './pages.ts';
import { LANGUAGES, writePrograms } from './programs.ts';

test('every block names a known language', () => {
  const unknown = PAGES.flatMap(({ path, blocks }) =>
    blocks.filter(({ language }) => !LANGUAGES.includes(language)).map(({ line }) => `${path}:${line}`),
  );
  expect(unknown).toEqual([]);
});

test("the examples fit the built package's types: TypeScript strictly, and JavaScript as an editor checks it", () => {
  const folder = writePrograms('types');
  const project = (name: string, include: string[], options: object) => {
    const compilerOptions = {
      target: 'es2022',
      module: 'nodenext',
      lib: ['es2023', 'dom', 'dom.iterable'],
      types: ['node', '@webgpu/types'],
      jsx: 'react-jsx',
      skipLibCheck: true,
      noEmit: true,
      ...options,
    };
    const files = [join(import.meta.dirname, 'given-types.d.ts')];
    writeFileSync(join(folder, name), JSON.stringify({ compilerOptions, include, files }));
    return name;
  };
  const projects = [
    project('ts.json', ['*.ts', '*.tsx'], { strict: true }),
    project('js.json', ['*.js'], { strict: false, checkJs: true }),
  ];
  const tsc = join(ROOT, 'node_modules/typescript-native/bin/tsc');
  const { status, stdout } = spawnSync(process.execPath, [tsc, '--build', ...projects], {
    cwd: folder,
    encoding: 'utf8',
  });
  expect(stdout).toBe('');
  expect(status).toBe(0);
});
