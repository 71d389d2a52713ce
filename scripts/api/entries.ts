// The package's imports.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Entry } from './surface.ts';

/** Those of `exports` in package.json, the core first. Workers and other plain files have no API. */
export function readEntries(root: string): Entry[] {
  const read = (path: string): string => readFileSync(join(root, path), 'utf8');
  const { name, exports } = JSON.parse(read('package.json'));
  const { paths } = JSON.parse(read('tsconfig.json')).compilerOptions;
  return Object.keys(exports)
    .filter((path) => !/\.\w+$/.test(path))
    .sort()
    .map((path) => {
      const specifier = name + path.slice(1);
      const comment = /^(\/\/.*\n)*/.exec(read(paths[specifier][0]))?.[0] ?? '';
      return {
        specifier,
        name: path.slice(2) || 'core',
        summary: comment.replace(/\s*^\/\/ /gm, ' ').trim(),
        types: join(root, (exports[path].default ?? exports[path]).replace(/\.js$/, '.d.ts')),
      };
    });
}
