import { IDENTITY } from '../../base/affine.ts';
import { linearFromSrgb } from '../../base/srgb.ts';
import { makeGeometry } from '../../graph/resources/geometry.ts';
import { makeMaterial } from '../../graph/resources/material.ts';
import { makeMesh } from '../../graph/resources/mesh.ts';
import type { Model } from './content.ts';
import type { FeatureTable } from './feature-table.ts';

/** The points of a `pnts` tile, relative to its centre. */
export function readPoints(table: FeatureTable): Model {
  const { json } = table;
  if (json.object('extensions').has('3DTILES_draco_point_compression')) {
    throw json.error('extensions', 'points compressed by Draco are not read', 'UNSUPPORTED');
  }
  const count = table.count('POINTS_LENGTH');
  const positions = table.positions(count);
  const normals = table.directions('NORMAL', 16, count);
  const colors = readColors(table, count);
  const constant = !colors && json.has('CONSTANT_RGBA') ? table.constant('CONSTANT_RGBA', Uint8Array, 4) : [];
  const baseColor = [0, 1, 2, 3].map((i) => {
    const value = Math.min(Math.max((constant[i] ?? 255) / 255, 0), 1);
    return i < 3 ? linearFromSrgb(value) : value;
  });
  const isClear = baseColor[3] < 1 || colors?.some((value, i) => i % 4 === 3 && value < 1);
  return {
    geometries: [json.blame('', () => makeGeometry({ topology: 'points', positions, normals, colors }))],
    materials: [makeMaterial({ baseColor, metallic: 0, unlit: !normals, alphaMode: isClear ? 'blend' : 'opaque' })],
    meshes: [makeMesh({ primitives: [{ geometry: 0, material: 0 }] })],
    textures: [],
    skeletons: [],
    clips: [],
    transform: IDENTITY,
    parent: Int32Array.of(-1),
    poses: Float64Array.of(0, 0, 0, 0, 0, 0, 1, 1, 1, 1),
    mesh: Int32Array.of(0),
    matrices: new Map(),
    names: new Map(),
    colors: null,
    components: new Map(),
    hidden: [],
  };
}

function readColors(table: FeatureTable, count: number): Float32Array | null {
  const rgba = table.column('RGBA', Uint8Array, count * 4);
  const bytes = rgba ?? table.column('RGB', Uint8Array, count * 3);
  const packed = bytes ? null : table.column('RGB565', Uint16Array, count);
  if (!bytes && !packed) return null;
  const linearOfByte = Float32Array.from({ length: 256 }, (_, byte) => linearFromSrgb(byte / 255));
  const colors = new Float32Array(count * 4);
  for (let i = 0; i < count; i++) {
    if (bytes) for (let c = 0; c < 3; c++) colors[i * 4 + c] = linearOfByte[bytes[i * (rgba ? 4 : 3) + c]];
    if (packed) {
      colors[i * 4] = linearFromSrgb((packed[i] >> 11) / 31);
      colors[i * 4 + 1] = linearFromSrgb(((packed[i] >> 5) & 63) / 63);
      colors[i * 4 + 2] = linearFromSrgb((packed[i] & 31) / 31);
    }
    colors[i * 4 + 3] = rgba ? rgba[i * 4 + 3] / 255 : 1;
  }
  return colors;
}
