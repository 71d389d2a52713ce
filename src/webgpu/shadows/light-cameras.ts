// The matrices that shadow maps are drawn with. Like the view's, they take points from the view's eye.
import { addScaled, cross, dot, normalized, scaled, subtract, type Vec3 } from '../../base/vectors.ts';
import type { Eye } from '../../view/render-feed.ts';

/** shadows.wgsl has the same number, and picks the same axes. */
const LAMP_NEAR = 0.001;

/** Texels left around what a map must cover, for the filter, the offset along the normal, and snapping. */
export const BORDER_TEXELS = 5;

/**
 * A cascade's depth runs this many radii towards the sun. Reversed float depth is as fine near the receivers however
 * long its range is, so no caster is ever too far up, and none has to be measured.
 */
const DEPTH_RADII = 2 ** 24;

type Row = readonly [axis: Readonly<Vec3>, term: number];

function axesOf(back: Readonly<Vec3>): [right: Vec3, up: Vec3] {
  const right = normalized(cross(Math.abs(Math.fround(back[1])) > 0.875 ? [0, 0, 1] : [0, 1, 0], back));
  return [right, cross(back, right)];
}

function writeRows(rows: readonly Row[], out: Float32Array): void {
  for (const [i, [axis, term]] of rows.entries()) {
    for (let column = 0; column < 4; column++) out[column * 4 + i] = column < 3 ? axis[column] : term;
  }
}

/** A square perspective from a point or spot, `slope` to each side at a distance of 1. */
export function writeLampMatrix(
  eye: Eye,
  position: Vec3,
  back: Readonly<Vec3>,
  slope: number,
  out: Float32Array,
): void {
  const [right, up] = axesOf(back);
  const toEye = subtract(eye.position, position);
  const row = (axis: Vec3): Row => [axis, dot(axis, toEye)];
  writeRows(
    [row(scaled(right, 1 / slope)), row(scaled(up, 1 / slope)), [[0, 0, 0], LAMP_NEAR], row(scaled(back, -1))],
    out,
  );
}

/**
 * Covers the view from depth `near` to `far`, and returns the size of a texel. The map is fitted to a sphere, whose size
 * does not change as the camera turns, and moves by whole texels, so that shadows do not crawl (Valient 2008).
 */
export function writeCascadeMatrix(eye: Eye, back: Vec3, near: number, far: number, size: number, out: Float32Array) {
  const { centre, radius } = sphereAround(eye, near, far);
  const texel = (2 * radius) / (size - 2 * BORDER_TEXELS);
  const half = (texel * size) / 2;
  const across = (axis: Vec3): Row => {
    const atEye = dot(axis, eye.position);
    const middle = Math.round((atEye + dot(axis, centre)) / texel) * texel;
    return [scaled(axis, 1 / half), (atEye - middle) / half];
  };
  const [right, up] = axesOf(back);
  const range = half * DEPTH_RADII;
  const depth: Row = [scaled(back, 1 / range), (half - dot(back, centre)) / range];
  writeRows([across(right), across(up), depth, [[0, 0, 0], 1]], out);
  return texel;
}

/** Its centre is given from the eye. */
function sphereAround(eye: Eye, near: number, far: number): { centre: Vec3; radius: number } {
  const { minX, maxX, minY, maxY, orthographic } = eye;
  const scaleAt = (depth: number) => (orthographic ? 1 : depth);
  const spread = orthographic ? 0 : ((maxX - minX) ** 2 + (maxY - minY) ** 2) / 4;
  // Where the near and the far corners are equally far away.
  const depth = Math.min(((near + far) / 2) * (1 + spread), far);
  const x = ((minX + maxX) / 2) * scaleAt(depth);
  const y = ((minY + maxY) / 2) * scaleAt(depth);
  const reachAt = (end: number) => {
    const scale = scaleAt(end);
    const wide = Math.max(maxX * scale - x, x - minX * scale);
    return Math.hypot(wide, Math.max(maxY * scale - y, y - minY * scale), end - depth);
  };
  const centre = addScaled(addScaled(scaled(eye.back, -depth), eye.right, x), eye.up, y);
  return { centre, radius: Math.max(reachAt(near), reachAt(far)) };
}
