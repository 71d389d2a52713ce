import { defineConfig } from 'tsdown';

export default defineConfig({
  entry: {
    index: 'src/index.ts',
    animation: 'src/scene/animation/index.ts',
    controls: 'src/controls/index.ts',
    ecs: 'src/ecs/index.ts',
    export: 'src/formats/gltf/export/index.ts',
    file: 'src/formats/helio/index.ts',
    game: 'src/scene/game/index.ts',
    gltf: 'src/formats/gltf/index.ts',
    layers: 'src/scene/layers/index.ts',
    lod: 'src/lod/index.ts',
    three: 'src/three/index.ts',
    tiles: 'src/tiles/index.ts',
    'tiles-worker': 'src/tiles/tiles-worker.ts',
    usd: 'src/formats/usd/index.ts',
    webgpu: 'src/webgpu/index.ts',
    helio: 'src/cli/helio.ts',
  },
  platform: 'neutral',
  target: 'es2022',
  loader: { '.wgsl': 'text' },
  deps: {
    neverBundle: [/^node:/, 'webgpu', 'sharp'],
    // `generateLods` needs the package; a compressed file loads without it.
    alwaysBundle: ['meshoptimizer/decoder'],
    onlyBundle: ['meshoptimizer', 'earcut', 'fflate'],
  },
  copy: '.cache/THIRD-PARTY.txt',
  // V8 loads a constant of another chunk anew at each use, which costs the setters a tenth of their time.
  inputOptions: { optimization: { inlineConst: { mode: 'all', pass: 2 } } },
  dts: true,
  logLevel: 'warn',
});
