import { checkObject, checkPositive } from '../../base/arguments.ts';
import type { GeometryOptions } from '../../graph/resources/geometry.ts';

/** The size of a box. */
export interface BoxOptions {
  /** Along X. Default: 1. */
  width?: number;
  /** Along Y. Default: 1. */
  height?: number;
  /** Along Z. Default: 1. */
  depth?: number;
}

// Each face's corners as seen from outside: top left, bottom left, bottom right, top right.
// Bits 0, 1 and 2 of a corner are set where its x, y and z are positive.
// biome-ignore format: a face a line
const FACE_CORNERS = [
  7, 5, 1, 3, // +X
  2, 0, 4, 6, // −X
  2, 6, 7, 3, // +Y
  4, 0, 1, 5, // −Y
  6, 4, 5, 7, // +Z
  3, 1, 0, 2, // −Z
];
const QUAD_TRIANGLES = [0, 1, 2, 0, 2, 3];

let unitCube: ReturnType<typeof makeUnitCube> | undefined;

/** A box around the origin; by default the unit cube. Each face shows the whole texture. */
export function boxGeometry(options: BoxOptions = {}): GeometryOptions {
  const { width = 1, height = 1, depth = 1 } = checkObject('options', options);
  const sizes = [checkPositive('width', width), checkPositive('height', height), checkPositive('depth', depth)];
  unitCube ??= makeUnitCube();
  const cube = unitCube;
  const positions = cube.positions.slice();
  for (let axis = 0; axis < 3; axis++) {
    for (let i = axis; sizes[axis] !== 1 && i < positions.length; i += 3) positions[i] *= sizes[axis];
  }
  return { positions, normals: cube.normals.slice(), uvs: cube.uvs.slice(), indices: cube.indices.slice() };
}

function makeUnitCube() {
  const positions = new Float32Array(24 * 3);
  const normals = new Float32Array(24 * 3);
  const uvs = new Float32Array(24 * 2);
  const indices = new Uint16Array(36);
  for (let face = 0; face < 6; face++) {
    for (let i = 0; i < 4; i++) {
      const vertex = face * 4 + i;
      for (let axis = 0; axis < 3; axis++) positions[vertex * 3 + axis] = ((FACE_CORNERS[vertex] >> axis) & 1) - 0.5;
      normals[vertex * 3 + (face >> 1)] = face & 1 ? -1 : 1;
      uvs[vertex * 2] = i >= 2 ? 1 : 0;
      uvs[vertex * 2 + 1] = i === 1 || i === 2 ? 1 : 0;
    }
    for (let i = 0; i < 6; i++) indices[face * 6 + i] = face * 4 + QUAD_TRIANGLES[i];
  }
  return { positions, normals, uvs, indices };
}
