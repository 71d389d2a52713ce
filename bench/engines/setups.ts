import type { Box, Volume } from '../check/model.ts';
import type { Adapter } from './engine.ts';

export interface Setup {
  /** The npm package that is measured. */
  package: string;
  /** Lazy, so that a process holds one engine only. */
  load(): Promise<Adapter>;
  /** What it tests against the frustum: the right count differs a little from volume to volume. */
  cullsBy: readonly Volume[];
  /** What its rays hit. */
  hits: Box;
}

function setup(name: string, load: Setup['load'], hits: Box = 'orientedBox') {
  return (...cullsBy: Volume[]): Setup => ({ package: name, load, cullsBy, hits });
}

const helio = setup('helio-scene', () => import('./helio.ts'));
const three = setup('three', () => import('./three.ts'));
const babylon = setup('@babylonjs/core', () => import('./babylon.ts'));
const playcanvas = setup('playcanvas', () => import('./playcanvas.ts'), 'alignedBox');
const ez = setup('@three.ez/instanced-mesh', () => import('./ez.ts'));

/** Each adapter says what its variants do. */
export const SETUPS = {
  helio: helio('alignedBox'),
  'helio:bulk': helio('alignedBox'),
  'helio:unshared': helio('alignedBox'),
  'helio:simd': helio('alignedBox'),
  'helio:twin': helio('alignedBox'),
  'helio:two-views': helio('alignedBox'),
  'helio:text': helio('alignedBox'),
  'helio:floors': setup('helio-scene', () => import('./helio-floors.ts'))('alignedBox'),
  three: three('sphere'),
  'three:tuned': three('sphere'),
  babylon: babylon('diagonalSphere'),
  'babylon:tuned': babylon('diagonalSphere'),
  'babylon:octree': babylon('orientedBox', 'diagonalSphere'),
  playcanvas: playcanvas('alignedBox'),
  'ez:bvh': ez('alignedBox'),
  'ez:linear': ez('sphere'),
  'ez:split': ez('alignedBox', 'sphere'),
};
export type SetupName = keyof typeof SETUPS;
