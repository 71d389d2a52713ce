// A plugin of the build. Left to a user's bundler, each named constant of the core stays a variable.

import type { Rolldown } from 'tsdown';
import { minifySync } from 'vite';

/** Folds the constants and simplifies the statements of the core's chunk. Names and lines stay, for stack traces. */
export const foldCore: Rolldown.Plugin = {
  name: 'fold-core',
  renderChunk(code, { name, fileName }) {
    if (name !== 'core' || fileName.endsWith('.d.ts')) return null;
    const compress = { target: 'es2022', keepNames: { function: true, class: true } };
    const folded = minifySync(fileName, code, {
      module: true,
      compress,
      mangle: false,
      codegen: { removeWhitespace: false },
    });
    return folded.errors.length > 0 ? this.error(folded.errors[0].message) : folded.code;
  },
};
