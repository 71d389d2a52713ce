// Shapes whose sizes are known by hand, and the awkward parents that they are measured under.
import { turn } from './cube-scene.ts';

/** 0.01 mm. */
export const FINE = 1e-5;
export const SURVEY = [2_600_000.123, 500.789, -1_200_000.456];

/** Parents that keep lengths, but for a `factor`. Each is a list of nodes, from the root down. */
export const PLACES = [
  ['at the origin', [{}], 1],
  ['at survey coordinates', [{ position: SURVEY, quaternion: turn([1, 2, 3], 37) }], 1],
  ['mirrored', [{ scale: [-1, 1, 1] }, { quaternion: turn([0, 1, 1], 20) }], 1],
  ['scaled', [{ position: SURVEY, scale: [2.5, 2.5, 2.5] }, { scale: [1, 1, -1] }], 2.5],
  [
    'in millimetres with Z up',
    [
      { quaternion: turn([1, 0, 0], -90), scale: [0.001, 0.001, 0.001] },
      { position: [2_600_000_123, 1_200_000_456, 500_789], scale: [1000, 1000, 1000] },
    ],
    1,
  ],
];

export const chain = (scene, levels) => levels.reduce((parent, level) => scene.createNode({ ...level, parent }), null);

export function worldPoint(scene, node, [x, y, z]) {
  const m = scene.getWorldMatrix(node);
  return [0, 1, 2].map((i) => m[i] * x + m[4 + i] * y + m[8 + i] * z + m[12 + i]);
}

/** Flat faces, each a convex loop of corners, with no vertex shared. */
export const facets = (faces) => ({
  positions: faces.flatMap((face) => face.slice(2).flatMap((corner, i) => [...face[0], ...face[i + 1], ...corner])),
});

/** The faces of the solid from z = 0 to `depth` over some convex, anticlockwise tiles, with walls along `loops`. */
function prismFaces(tiles, loops, depth) {
  const at = (z) => (point) => [...point, z];
  const walls = loops.flatMap((loop) =>
    loop.map((from, i) => {
      const to = loop[(i + 1) % loop.length];
      return [at(0)(from), at(0)(to), at(depth)(to), at(depth)(from)];
    }),
  );
  return [...tiles.map((tile) => tile.map(at(depth))), ...tiles.map((tile) => tile.map(at(0)).reverse()), ...walls];
}

const rectangle = (x0, y0, x1, y1) => [
  [x0, y0],
  [x1, y0],
  [x1, y1],
  [x0, y1],
];

/** A wall 4 by 3 by 0.5 with a window 1 by 1. Its large faces are four tiles each, which meet in T-junctions. */
export const wallFaces = () =>
  prismFaces(
    [rectangle(0, 0, 4, 1), rectangle(0, 2, 4, 3), rectangle(0, 1, 1, 2), rectangle(2, 1, 4, 2)],
    [rectangle(0, 0, 4, 3), rectangle(1, 1, 2, 2).reverse()],
    0.5,
  );
export const WALL = { area: 2 * 11 + 14 * 0.5 + 4 * 0.5, volume: 5.5 };
