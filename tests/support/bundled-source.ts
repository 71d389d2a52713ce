// The source, bundled once for a test run. Left to Vite, each test file and each page loads some 400 modules one by
// one, and Node reads each import through a getter. Every module is an entry, so a test can still import any of them.
import { readdirSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { build, normalizePath, type Plugin, type Rolldown } from 'vite';
import type { TestProject } from 'vitest/node';

const ROOT = join(import.meta.dirname, '../..');
const SCRIPT = /(?<!\.d)\.tsx?$/;
/** The source, and the slow and plain model that it is compared with. */
const BUNDLED = /^(src\/|tests\/support\/model)/;
/** AssemblyScript, and workers, which only the built package starts. */
const LEFT_OUT = /^src\/kernels\/simd\/|-worker\.ts$/;

/** Vitest's workers inherit the name. */
process.env.HELIO_BUNDLED_SOURCE ??= join(ROOT, `.cache/bundled-source-${process.pid}`);
const FOLDER = process.env.HELIO_BUNDLED_SOURCE;

/** A module's path in the repository without its ending, or null if it is not bundled. */
function entryOf(id: string): string | null {
  const path = normalizePath(relative(ROOT, id));
  return BUNDLED.test(path) && SCRIPT.test(path) && !LEFT_OUT.test(path) ? path.replace(SCRIPT, '') : null;
}

/** Gives an import of the source its entry of the bundle. */
export const bundledSource: Plugin = {
  name: 'bundled-source',
  enforce: 'pre',
  async resolveId(source, importer, options) {
    const found = await this.resolve(source, importer, options);
    const entry = found && entryOf(found.id);
    return entry ? normalizePath(join(FOLDER, `${entry}.js`)) : found;
  },
};

/** One chunk for the modules that the same `index.ts` files and `import()`s load, so that what is lazy stays so. */
function nameChunks(modules: string[], graph: Rolldown.ChunkingContext): Map<string, string> {
  const lazy = modules.flatMap((id) => graph.getModuleInfo(id)?.dynamicallyImportedIds ?? []);
  const loadedBy = new Map<string, string>();
  for (const start of new Set([...modules.filter((id) => id.endsWith('/index.ts')), ...lazy])) {
    const reached = new Set([start]);
    for (const id of reached) {
      loadedBy.set(id, `${loadedBy.get(id) ?? ''} ${start}`);
      for (const next of graph.getModuleInfo(id)?.importedIds ?? []) reached.add(next);
    }
  }
  const names = new Map(Array.from(loadedBy, ([id, starts]) => [starts, relative(ROOT, id).replace(/[/\\]/g, '-')]));
  return new Map(Array.from(loadedBy, ([id, starts]) => [id, names.get(starts) as string]));
}

async function bundle(): Promise<void> {
  const modules = ['src', 'tests/support']
    .flatMap((folder) =>
      readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' }).map((path) => join(ROOT, folder, path)),
    )
    .map(normalizePath)
    .filter(entryOf);
  let names: Map<string, string>;
  const name = (id: string, graph: Rolldown.ChunkingContext) => {
    names ??= nameChunks(modules, graph);
    return names.get(id);
  };
  await build({
    root: ROOT,
    logLevel: 'error',
    build: {
      ssr: true,
      outDir: FOLDER,
      target: 'es2022',
      sourcemap: true,
      assetsInlineLimit: Infinity,
      rolldownOptions: {
        input: Object.fromEntries(modules.map((id) => [entryOf(id), id])),
        treeshake: false,
        preserveEntrySignatures: 'allow-extension',
        output: { codeSplitting: { includeDependenciesRecursively: false, groups: [{ name }] } },
      },
    },
  });
}

/** Vitest's `globalSetup`. */
export async function setup(project: TestProject) {
  await bundle();
  project.onTestsRerun(bundle);
  return () => rmSync(FOLDER, { recursive: true });
}
