// A geometry's arrays, as glTF wants them: it is stricter than a scene about lengths, ranges and repeats.
import type { Vec3 } from '../../../base/vectors.ts';
import type { Geometry } from '../../../graph/resources/geometry.ts';
import type { MorphTarget } from '../../../graph/resources/geometry-deformation.ts';
import { type Attributes, Numbers } from './draft.ts';

/** A geometry keeps its vertices to this share of its size, as `FAR_RATIO` allows, and an export keeps them as well. */
const TOLERANCE = 2 ** -20;
/** Below this share of moved vertices, a target's indices and values take less room than all its values. */
const SPARSE_SHARE = 0.5;

/** Whether floats that count from `anchor` hold the geometry's vertices. */
export function fitsFloats({ origin, positions, bounds }: Geometry, anchor: Readonly<Vec3>): boolean {
  if (!bounds || origin.every((value, axis) => value === anchor[axis])) return true;
  const tolerance = TOLERANCE * Math.max(...bounds.max.map((high, axis) => high - bounds.min[axis]));
  return positions.every((value, i) => {
    const exact = value + (origin[i % 3] - anchor[i % 3]);
    return Math.abs(Math.fround(exact) - exact) <= tolerance;
  });
}

/** `uvSetCount` sets of coordinates are written even if the geometry lacks them, as the zeros that it is drawn with. */
export function attributesOf(geometry: Geometry, anchor: Readonly<Vec3>, uvSetCount: number): Attributes {
  const { vertexCount, origin, positions, normals, uvs, uvs1, colors } = geometry;
  const attributes: Attributes = {
    POSITION: new Numbers(
      'VEC3',
      positions.map((value, i) => value + (origin[i % 3] - anchor[i % 3])),
    ),
  };
  if (normals) attributes.NORMAL = new Numbers('VEC3', unitVectors(normals, 3));
  for (const [set, values] of [uvs, uvs1].slice(0, uvs1 ? 2 : Math.max(uvSetCount, uvs ? 1 : 0)).entries()) {
    attributes[`TEXCOORD_${set}`] = new Numbers('VEC2', values?.slice() ?? new Float32Array(vertexCount * 2));
  }
  if (colors)
    attributes.COLOR_0 = new Numbers(
      'VEC4',
      colors.map((channel) => Math.max(0, Math.min(channel, 1))),
    );
  return attributes;
}

/** A vector of no length becomes the last axis. */
export function unitVectors(values: ArrayLike<number>, width: number): Float32Array<ArrayBuffer> {
  const units = new Float32Array(values.length);
  for (let at = 0; at < units.length; at += width) {
    let squares = 0;
    for (let i = at; i < at + width; i++) squares += values[i] * values[i];
    // One that is as near as floats come stays as it is.
    const length = Math.abs(squares - 1) < 1e-6 ? 1 : Math.sqrt(squares);
    if (length === 0) units[at + width - 1] = 1;
    else for (let i = at; i < at + width; i++) units[i] = values[i] / length;
  }
  return units;
}

/** Sets of four, in which no vertex names a joint twice. Also gives how many joints a skin needs for them. */
export function influencesOf({ vertexCount, joints, weights }: Geometry): { sets: Attributes; jointCount: number } {
  const sets: Attributes = {};
  let jointCount = 0;
  if (!joints || !weights) return { sets, jointCount };
  const width = joints.length / vertexCount;
  const merged = weights.slice();
  for (let at = 0; at < merged.length; at++) {
    if (merged[at] === 0) continue;
    jointCount = Math.max(jointCount, joints[at] + 1);
    for (let later = at + 1; later % width !== 0; later++) {
      if (joints[later] !== joints[at]) continue;
      merged[at] += merged[later];
      merged[later] = 0;
    }
  }
  for (let set = 0; set < width / 4; set++) {
    const from = (i: number) => (i >> 2) * width + set * 4 + (i & 3);
    const blank = { length: vertexCount * 4 };
    sets[`JOINTS_${set}`] = new Numbers(
      'VEC4',
      Uint16Array.from(blank, (_, i) => (merged[from(i)] > 0 ? joints[from(i)] : 0)),
    );
    sets[`WEIGHTS_${set}`] = new Numbers(
      'VEC4',
      Float32Array.from(blank, (_, i) => merged[from(i)]),
    );
  }
  return { sets, jointCount };
}

/** Without a `target`, one that changes nothing: all primitives of a mesh must have as many. */
export function targetOf(geometry: Geometry, target: MorphTarget | undefined): Attributes {
  const attributes: Attributes = {};
  const add = (semantic: string, width: 2 | 3 | 4, values: Float32Array | null | undefined) => {
    if (!values) return;
    let moved = 0;
    for (let at = 0; at < values.length; at += width) {
      for (let i = at; i < at + width; i++) {
        if (values[i] === 0) continue;
        moved++;
        break;
      }
    }
    attributes[semantic] = new Numbers(`VEC${width}`, values.slice());
    attributes[semantic].sparse = moved < SPARSE_SHARE * geometry.vertexCount;
  };
  add('POSITION', 3, target?.positions ?? new Float32Array(geometry.vertexCount * 3));
  add('NORMAL', 3, geometry.normals && target?.normals);
  add('TEXCOORD_0', 2, geometry.uvs && target?.uvs);
  add('TEXCOORD_1', 2, geometry.uvs1 && target?.uvs1);
  add('COLOR_0', 4, geometry.colors && target?.colors);
  return attributes;
}
