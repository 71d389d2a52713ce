// Tables of rows, and the same as plain nodes.
import { Random } from './model-math.ts';

export const rowOf = (column, row, width) => Array.from(column.slice(row * width, (row + 1) * width));

/** Rows that are turned and scaled at random, within `reach` of the origin. All their numbers are floats. */
export function scatter(count: number, reach: number, seed = 1) {
  const random = new Random(seed);
  const column = (make) => Float32Array.from(Array.from({ length: count }, make).flat());
  const unit = (q) => q.map((value) => value / Math.hypot(...q));
  return {
    positions: column(() => random.vector(reach)),
    quaternions: column(() => unit([...random.vector(1), 0.5])),
    scales: column(() => random.vector(0.4).map((value) => value + 0.6)),
  };
}

/** One node for each row. */
export function nodesForRows(scene, { positions, quaternions, scales }, options) {
  return Array.from({ length: positions.length / 3 }, (_, row) =>
    scene.createNode({
      position: rowOf(positions, row, 3),
      quaternion: rowOf(quaternions, row, 4),
      scale: rowOf(scales, row, 3),
      ...options,
    }),
  );
}
