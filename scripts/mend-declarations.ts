// A plugin of the build, for two faults of the bundler of declarations.
import type { Rolldown } from 'tsdown';

/** It drops the `type` of an export from a shared chunk, so that `import { View }` would compile, and fail to load. */
function markTypes(declarations: string, values: readonly string[]): string {
  const mark = (item: string): string =>
    item.startsWith('type ') || values.includes(item.replace(/.* as /, '')) ? item : `type ${item}`;
  return declarations.replace(/(?<=^export \{ )[^}]+(?= \};$)/m, (list) => list.split(', ').map(mark).join(', '));
}

/** In an object type it moves a member's comment to the end of the line before, where editors do not find it. */
const loosenComments = (declarations: string): string => declarations.replaceAll('; /**', ';\n  /**');

export const mendDeclarations: Rolldown.Plugin = {
  name: 'mend-declarations',
  generateBundle: {
    order: 'post',
    handler(_, bundle) {
      for (const [name, types] of Object.entries(bundle)) {
        if (types.type !== 'chunk' || !name.endsWith('.d.ts')) continue;
        types.code = loosenComments(types.code);
        const code = bundle[name.replace(/\.d\.ts$/, '.js')];
        if (code?.type === 'chunk' && code.isEntry) types.code = markTypes(types.code, code.exports);
      }
    },
  },
};
