import { join, relative } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';

const ROOT = join(import.meta.dirname, '../..');

/** One file of a bundle. */
export interface Chunk {
  name: string;
  bytes: Uint8Array;
}

/** What some chunks weigh, each compressed by itself, as a server sends it. */
export interface Weight {
  minified: number;
  gzipped: number;
}

export function weigh(chunks: readonly Chunk[]): Weight {
  const sum = (sizeOf: (bytes: Uint8Array) => number) => chunks.reduce((total, { bytes }) => total + sizeOf(bytes), 0);
  return { minified: sum((bytes) => bytes.length), gzipped: sum((bytes) => gzipSync(bytes, { level: 9 }).length) };
}

/**
 * Bundles a module as an application would, against the built package. Gives the chunks that the page downloads: its
 * own, named `page.js`, and all that it imports at once; and if `lazy` is given, the lazy import whose file matches.
 */
export async function bundlePage(contents: string): Promise<(lazy?: RegExp) => Chunk[]> {
  const { metafile, outputFiles } = await build({
    stdin: { contents, resolveDir: ROOT },
    absWorkingDir: ROOT,
    // The project's own would lead to the source.
    tsconfigRaw: {},
    bundle: true,
    minify: true,
    splitting: true,
    format: 'esm',
    entryNames: 'page',
    outdir: '.',
    write: false,
    metafile: true,
    logLevel: 'error',
  });
  const { outputs } = metafile;
  return (lazy) => {
    const names = new Set(['page.js']);
    if (lazy) {
      const found = Object.keys(outputs).find((name) => lazy.test(outputs[name].entryPoint ?? ''));
      if (!found) throw new Error(`The page has no lazy import like ${lazy}.`);
      names.add(found);
    }
    for (const name of names) {
      for (const { kind, path } of outputs[name].imports) if (kind === 'import-statement') names.add(path);
    }
    const all = outputFiles.map(({ path, contents }) => ({ name: relative(ROOT, path), bytes: contents }));
    return all.filter(({ name }) => names.has(name));
  };
}
