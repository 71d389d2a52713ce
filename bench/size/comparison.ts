import { formatTable, type Table } from '../report/markdown.ts';
import { bundlePage, type Weight, weigh } from './bundle.ts';

/** Gzipped bytes. */
const CORE_LIMIT = 50_000;

const threePage = (entry: string, renderer: string): string => `
  export { AmbientLight, DirectionalLight, PerspectiveCamera, Scene, ${renderer} } from '${entry}';
  export { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';`;

/** What each page imports. A bundler keeps an export as it keeps what a page calls. */
export const PAGES = {
  core: "export * from 'helio-scene';",
  helio: `
    export { Scene } from 'helio-scene';
    export { loadGltf } from 'helio-scene/gltf';
    export { createRenderer } from 'helio-scene/webgpu';`,
  webgl: threePage('three', 'WebGLRenderer'),
  webgpu: threePage('three/webgpu', 'WebGPURenderer'),
};

/** What a page downloads, with helio-scene and with three.js. */
export interface SizeSection {
  weights: Record<keyof typeof PAGES | 'animated', Weight>;
  table: Table;
  faults: string[];
}

const TITLES = {
  core: 'The core: every export of `helio-scene`',
  helio: 'Core, glTF and renderer, for a plain `.glb`',
  animated: 'The same, for a file with animations, skins or morph targets',
  webgl: 'three.js: `WebGLRenderer` and `GLTFLoader`',
  webgpu: 'three.js: `WebGPURenderer` and `GLTFLoader`',
} as const;

export async function compareSizes(): Promise<SizeSection> {
  const [core, helio, webgl, webgpu] = await Promise.all(Object.values(PAGES).map(bundlePage));
  const weights = {
    core: weigh(core()),
    helio: weigh(helio()),
    animated: weigh(helio(/\/motion-/)),
    webgl: weigh(webgl()),
    webgpu: weigh(webgpu()),
  };
  const faults: string[] = [];
  if (weights.core.gzipped > CORE_LIMIT) faults.push(`the core is ${weights.core.gzipped} bytes, over ${CORE_LIMIT}`);
  for (const peer of ['webgl', 'webgpu'] as const) {
    if (weights.helio.gzipped >= weights[peer].gzipped) faults.push(`the page is no smaller than ${TITLES[peer]}`);
  }
  const table: Table = {
    caption: 'In KB of 1,000 bytes: bundled and minified by esbuild, and compressed by gzip at level 9.',
    header: ['Page', 'minified', 'gzipped'],
    rows: (Object.keys(TITLES) as (keyof typeof TITLES)[]).map((page) => [
      TITLES[page],
      (weights[page].minified / 1000).toFixed(1),
      (weights[page].gzipped / 1000).toFixed(1),
    ]),
  };
  return { weights, table, faults };
}

export function formatSizeSection({ table, faults }: SizeSection): string {
  const verdict =
    faults.map((fault) => `- **Fault:** ${fault}`).join('\n') ||
    `The core is within ${CORE_LIMIT / 1000} KB, and the page for a plain file is smaller than either of three.js's.`;
  return ['### Download size', formatTable(table), verdict].join('\n\n');
}
