import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { defineConfig } from 'tsdown';
import { wgsl } from './scripts/compact-wgsl.ts';
import { foldCore } from './scripts/fold-core.ts';
import { mendDeclarations } from './scripts/mend-declarations.ts';
import { shortenMembers } from './scripts/shorten/plugin.ts';

/** An ending that no loader of style sheets claims. */
const RAW = '.raw.js';

let coreModules: Set<string> | undefined;

/** Puts all that the core imports in one chunk. Split by who else uses it, it is 40 files, and twice as slow to load. */
function coreChunkOf(
  id: string,
  graph: { getModuleInfo(id: string): { importedIds: string[] } | null },
): string | null {
  if (!coreModules) {
    coreModules = new Set([join(import.meta.dirname, 'src/index.ts')]);
    for (const each of coreModules)
      for (const next of graph.getModuleInfo(each)?.importedIds ?? []) coreModules.add(next);
  }
  return coreModules.has(id) ? 'core' : null;
}

export default defineConfig(({ dts = true }) => ({
  entry: {
    index: 'src/index.ts',
    animation: 'src/scene/animation/index.ts',
    cad: 'src/cad/index.ts',
    chunks: 'src/scene/chunks/index.ts',
    components: 'src/scene/components/index.ts',
    controls: 'src/controls/index.ts',
    debug: 'src/debug/index.ts',
    ecs: 'src/ecs/index.ts',
    edit: 'src/scene/edit/index.ts',
    export: 'src/formats/gltf/export/index.ts',
    file: 'src/formats/helio/index.ts',
    game: 'src/scene/game/index.ts',
    gltf: 'src/formats/gltf/index.ts',
    inspector: 'src/inspector/index.ts',
    ifc: 'src/formats/ifc/index.ts',
    'ifc-worker': 'src/formats/ifc/ifc-worker.ts',
    layers: 'src/scene/layers/index.ts',
    lod: 'src/lod/index.ts',
    math: 'src/base/math/index.ts',
    queries: 'src/scene/queries/index.ts',
    shapes: 'src/scene/shapes/index.ts',
    threads: 'src/threads/index.ts',
    'threads-worker': 'src/threads/threads-worker.ts',
    three: 'src/three/index.ts',
    tiles: 'src/tiles/index.ts',
    'tiles-worker': 'src/tiles/tiles-worker.ts',
    usd: 'src/formats/usd/index.ts',
    'view-page': 'src/inspector/app/page.tsx',
    webgpu: 'src/webgpu/index.ts',
    helio: 'src/cli/helio.ts',
  },
  platform: 'neutral',
  target: 'es2022',
  loader: { '.wgsl': 'js', '.webp': 'dataurl' },
  plugins: [
    // It needs the type checker, so a quick build with `--no-dts` goes without.
    dts && shortenMembers(import.meta.dirname),
    mendDeclarations,
    wgsl,
    foldCore,
    {
      // As in Vite, `?raw` imports a file as text.
      name: 'raw',
      resolveId: (source, importer = '') =>
        source.endsWith('?raw') ? `${join(dirname(importer), source.slice(0, -4))}${RAW}` : null,
      load: (id) =>
        id.endsWith(RAW) ? `export default ${JSON.stringify(readFileSync(id.slice(0, -RAW.length), 'utf8'))}` : null,
    },
  ],
  deps: {
    neverBundle: [/^node:/, 'webgpu', 'sharp'],
    // `generateLods` needs the package; a compressed file loads without it.
    alwaysBundle: ['meshoptimizer/decoder'],
    onlyBundle: [
      'meshoptimizer',
      'earcut',
      'fflate',
      'preact',
      '@preact/signals',
      '@preact/signals-core',
      '@lucide/icons',
    ],
  },
  copy: '.cache/THIRD-PARTY.txt',
  // V8 loads a constant of another chunk anew at each use, which costs the setters a tenth of their time.
  inputOptions: { optimization: { inlineConst: { mode: 'all', pass: 2 } } },
  outputOptions: { codeSplitting: { groups: [{ name: coreChunkOf }] } },
  dts,
  logLevel: 'warn',
}));
