// The examples of a page run as one program. A comment after `console.log(…);` is what that line must print.

import { readFileSync } from 'node:fs';
import { format } from 'node:util';
import * as bitecs from 'bitecs';
import * as core from 'helio-scene';
import * as animation from 'helio-scene/animation';
import * as cad from 'helio-scene/cad';
import * as chunks from 'helio-scene/chunks';
import * as controls from 'helio-scene/controls';
import * as debug from 'helio-scene/debug';
import * as ecs from 'helio-scene/ecs';
import * as edit from 'helio-scene/edit';
import * as exporting from 'helio-scene/export';
import * as file from 'helio-scene/file';
import * as game from 'helio-scene/game';
import * as gltf from 'helio-scene/gltf';
import * as ifc from 'helio-scene/ifc';
import * as layers from 'helio-scene/layers';
import * as lod from 'helio-scene/lod';
import * as queries from 'helio-scene/queries';
import * as shapes from 'helio-scene/shapes';
import * as bridge from 'helio-scene/three';
import * as tiles from 'helio-scene/tiles';
import * as usd from 'helio-scene/usd';
import * as webgpu from 'helio-scene/webgpu';
import * as three from 'three';
import { transformWithOxc } from 'vite';
import { expect, test } from 'vitest';

const MODULES = {
  'helio-scene': core,
  'helio-scene/animation': animation,
  'helio-scene/controls': controls,
  'helio-scene/chunks': chunks,
  'helio-scene/debug': debug,
  'helio-scene/cad': cad,
  'helio-scene/ecs': ecs,
  'helio-scene/edit': edit,
  'helio-scene/export': exporting,
  'helio-scene/gltf': gltf,
  'helio-scene/file': file,
  'helio-scene/game': game,
  'helio-scene/ifc': ifc,
  'helio-scene/layers': layers,
  'helio-scene/lod': lod,
  'helio-scene/queries': queries,
  'helio-scene/shapes': shapes,
  'helio-scene/three': bridge,
  'helio-scene/tiles': tiles,
  'helio-scene/usd': usd,
  'helio-scene/webgpu': webgpu,
  bitecs,
  three,
};
const AsyncFunction = (async () => {}).constructor;

const PAGES = [
  'animation',
  'cad',
  'changes',
  'components',
  'data-layers',
  'debug',
  'ecs',
  'explain',
  'export',
  'game-objects',
  'gpu-culling',
  'ifc',
  'isolating',
  'lighting',
  'materials',
  'measuring',
  'physics',
  'prefabs',
  'queries',
  'resources',
  'saving',
  'scene',
  'sections',
  'streaming',
  'three',
  'usd',
  'views',
];

test.each(PAGES)('the examples of docs/%s.md print what they say', async (page) => {
  const text = readFileSync(new URL(`../../docs/${page}.md`, import.meta.url), 'utf8');
  const source = Array.from(text.matchAll(/^```ts\n(.*?)^```/gms), ([, block]) => block).join('');
  const promised = Array.from(source.matchAll(/^console\.log\(.*\); \/\/ (.*)$/gm), ([, line]) => line);
  const script = source.replace(/^import (\{.*\}) from ('.*');$/gm, 'const $1 = modules[$2];');
  const { code } = await transformWithOxc(script, `${page}.ts`);
  const printed = [];
  await new AsyncFunction('modules', 'console', code)(MODULES, { log: (...values) => printed.push(format(...values)) });
  expect(promised.length).toBeGreaterThan(0);
  expect(printed).toEqual(promised);
});
