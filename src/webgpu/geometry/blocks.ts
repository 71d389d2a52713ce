// A geometry in a page is these blocks, one after another. Those that it lacks take no room.
//
//   | positions | normals | colors | uvs | uvs1 | table | joints | weights | each morph target's five | indices |
//
// The table, which a geometry has if it has joints or morph targets, is in words. Places count from its start.
//
//   | joints of a vertex | targets | for each target: its place, and its `AttributeBit`s |
import type { Geometry } from '../../graph/resources/geometry.ts';
import type { MorphTarget } from '../../graph/resources/geometry-deformation.ts';

export type Block = Float32Array | Uint32Array | Uint16Array;

export const wordsOf = (block: Block): number => Math.ceil(block.byteLength / 4);

export const AttributeBit = { POSITIONS: 1, NORMALS: 2, COLORS: 4, UVS: 8, UVS1: 16, DEFORMATION: 32 } as const;

/** In the order of their `AttributeBit`s. */
const ATTRIBUTES = ['positions', 'normals', 'colors', 'uvs', 'uvs1'] as const;

const deforms = ({ joints, morphTargets }: Geometry): boolean => joints !== null || morphTargets.length > 0;

const maskOf = (owner: Geometry | MorphTarget): number =>
  ATTRIBUTES.reduce((mask, name, bit) => (owner[name] ? mask | (1 << bit) : mask), 0);

/** The `AttributeBit`s of what a geometry has. */
export const attributesOf = (geometry: Geometry): number =>
  maskOf(geometry) | (deforms(geometry) ? AttributeBit.DEFORMATION : 0);

/** Null for one that the geometry lacks. */
export const blocksOf = (geometry: Geometry): (Block | null)[] => [
  ...ATTRIBUTES.map((name) => geometry[name]),
  ...(deforms(geometry) ? deformationOf(geometry) : [null]),
  geometry.indices,
];

function deformationOf(geometry: Geometry): (Block | null)[] {
  const { joints, weights, morphTargets, vertexCount } = geometry;
  const table = new Uint32Array(2 + morphTargets.length * 2);
  const blocks: (Block | null)[] = [table, joints, weights];
  let place = table.length + (joints && weights ? wordsOf(joints) + wordsOf(weights) : 0);
  table[0] = (joints?.length ?? 0) / vertexCount;
  table[1] = morphTargets.length;
  morphTargets.forEach((target, i) => {
    table[2 + i * 2] = place;
    table[3 + i * 2] = maskOf(target) & maskOf(geometry);
    for (const name of ATTRIBUTES) {
      const block = geometry[name] && target[name];
      blocks.push(block);
      place += block?.length ?? 0;
    }
  });
  return blocks;
}
