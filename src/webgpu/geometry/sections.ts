// A geometry in a page is these sections, one after another. Those that it lacks take no room.
//
//   | positions | normals | colors | uvs | uvs1 | table | joints | weights | each morph target's five | indices |
//
// The table, which a geometry has if it has joints or morph targets, is in words. Places count from its start.
//
//   | joints of a vertex | targets | for each target: its place, and its `AttributeBit`s |
import type { Geometry } from '../../graph/resources/geometry.ts';
import type { MorphTarget } from '../../graph/resources/geometry-deformation.ts';
import { AttributeBit } from '../draws/draw-state.ts';
import { type Section, wordsOf } from './geometry-page.ts';

/** In the order of their `AttributeBit`s. */
const ATTRIBUTES = ['positions', 'normals', 'colors', 'uvs', 'uvs1'] as const;

const deforms = ({ joints, morphTargets }: Geometry): boolean => joints !== null || morphTargets.length > 0;

const maskOf = (owner: Geometry | MorphTarget): number =>
  ATTRIBUTES.reduce((mask, name, bit) => (owner[name] ? mask | (1 << bit) : mask), 0);

/** The `AttributeBit`s of what a geometry has. */
export const attributesOf = (geometry: Geometry): number =>
  maskOf(geometry) | (deforms(geometry) ? AttributeBit.DEFORMATION : 0);

/** Null for one that the geometry lacks. */
export const sectionsOf = (geometry: Geometry): (Section | null)[] => [
  ...ATTRIBUTES.map((name) => geometry[name]),
  ...(deforms(geometry) ? deformationOf(geometry) : [null]),
  geometry.indices,
];

function deformationOf(geometry: Geometry): (Section | null)[] {
  const { joints, weights, morphTargets, vertexCount } = geometry;
  const table = new Uint32Array(2 + morphTargets.length * 2);
  const sections: (Section | null)[] = [table, joints, weights];
  let place = table.length + (joints && weights ? wordsOf(joints) + wordsOf(weights) : 0);
  table[0] = (joints?.length ?? 0) / vertexCount;
  table[1] = morphTargets.length;
  morphTargets.forEach((target, i) => {
    table[2 + i * 2] = place;
    table[3 + i * 2] = maskOf(target) & maskOf(geometry);
    for (const name of ATTRIBUTES) {
      const section = geometry[name] && target[name];
      sections.push(section);
      place += section?.length ?? 0;
    }
  });
  return sections;
}
