// Shapes to simplify, and their distance from each other by brute force over three.js's triangles.
import { Triangle, Vector3 } from 'three';

/** A unit square in xz of `cells` by `cells`, lifted by `height(x, z)`. */
export function terrain(cells, height) {
  const positions = [];
  const indices = [];
  for (let row = 0; row <= cells; row++) {
    for (let column = 0; column <= cells; column++) {
      const corner = row * (cells + 1) + column;
      positions.push(column / cells, height(column / cells, row / cells), row / cells);
      if (row === cells || column === cells) continue;
      indices.push(corner, corner + cells + 1, corner + 1, corner + 1, corner + cells + 1, corner + cells + 2);
    }
  }
  return { positions: Float32Array.from(positions), indices: Uint32Array.from(indices) };
}

export function trianglesOf({ positions, indices }) {
  const corner = (i) => new Vector3().fromArray(positions, (indices ? indices[i] : i) * 3);
  const count = (indices?.length ?? positions.length / 3) / 3;
  return Array.from({ length: count }, (_, i) => new Triangle(corner(i * 3), corner(i * 3 + 1), corner(i * 3 + 2)));
}

/** A lattice over each triangle, with `steps` along each edge. */
export function pointsOn(triangles, steps) {
  const points = [];
  for (const { a, b, c } of triangles) {
    for (let i = 0; i <= steps; i++) {
      for (let j = 0; i + j <= steps; j++) {
        const share = a.clone().multiplyScalar(1 - (i + j) / steps);
        points.push(share.addScaledVector(b, i / steps).addScaledVector(c, j / steps));
      }
    }
  }
  return points;
}

/** The Hausdorff distance over about `samples` points a side, and so a little less than the true one. */
export function sampledDistance(first, second, samples = 4000) {
  const scratch = new Vector3();
  let furthest = 0;
  const [a, b] = [trianglesOf(first), trianglesOf(second)];
  for (const [from, to] of [
    [a, b],
    [b, a],
  ]) {
    for (const point of pointsOn(from, Math.max(1, Math.round(Math.sqrt((2 * samples) / from.length)) - 1))) {
      let nearest = Infinity;
      for (let i = 0; i < to.length && nearest > furthest; i++) {
        const distance = to[i].closestPointToPoint(point, scratch).distanceTo(point);
        if (distance < nearest) nearest = distance;
      }
      furthest = Math.max(furthest, nearest);
    }
  }
  return furthest;
}
