// A plugin of the build. The bundler of declarations drops the `type` of an export that comes from a shared chunk, so
// that `import { View }` would compile, and then fail to load.
import type { Rolldown } from 'tsdown';

/** Puts `type` before each export of an entry's declarations that its code does not have. */
export const markTypeExports: Rolldown.Plugin = {
  name: 'mark-type-exports',
  generateBundle: {
    order: 'post',
    handler(_, bundle) {
      for (const [name, types] of Object.entries(bundle)) {
        const code = bundle[name.replace(/\.d\.ts$/, '.js')];
        if (code === types || types.type !== 'chunk' || code?.type !== 'chunk' || !code.isEntry) continue;
        const mark = (item: string): string =>
          item.startsWith('type ') || code.exports.includes(item.replace(/.* as /, '')) ? item : `type ${item}`;
        types.code = types.code.replace(/(?<=^export \{ )[^}]+(?= \};$)/m, (list) =>
          list.split(', ').map(mark).join(', '),
        );
      }
    },
  },
};
