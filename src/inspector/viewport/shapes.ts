// Line drawings in world space, as pairs of points, for what has no mesh.
import type { NodeHandle, Scene, Vec3 } from 'helio-scene';
import type { Lens } from './lens.ts';
import {
  type Axes,
  addScaled,
  axesOfTurn,
  cross,
  length,
  mapped,
  normalized,
  subtract,
  type Vec2,
  type Vector,
} from './space.ts';

const CIRCLE_STEPS = 32;

export const lineThrough = (points: readonly Vector[]): number[] =>
  points.slice(1).flatMap((point, i) => [...Array.from(points[i]), ...Array.from(point)]);

export const loopThrough = (points: readonly Vector[]): number[] => lineThrough([...points, points[0]]);

const circleOf = (centre: Vec3, u: Vec3, v: Vec3, radius: number, steps = CIRCLE_STEPS): Vec3[] =>
  Array.from({ length: steps }, (_, i) => {
    const angle = (2 * Math.PI * i) / steps;
    return addScaled(addScaled(centre, u, Math.cos(angle) * radius), v, Math.sin(angle) * radius);
  });

/** A point's ball, a spot's cone or a sun's arrow. What has no range is drawn `size` long. With a lens, a ball is its outline alone. */
export function shapeOfLight(scene: Scene, node: NodeHandle, size: number, lens: Lens | null = null): number[] {
  const light = scene.lights.get(node);
  if (!light) return [];
  const origin = scene.getWorldPosition(node);
  const axes = axesOfTurn(scene.getWorldQuaternion(node));
  const [x, y, z] = axes;
  const reach = light.type !== 'directional' && light.range < Infinity ? light.range : size;
  if (light.type === 'directional') {
    const tip = addScaled(origin, z, -reach);
    const barbs = circleOf(addScaled(tip, z, reach / 5), x, y, reach / 14, 4);
    return [
      ...loopThrough(circleOf(origin, x, y, reach / 6)),
      ...[origin, ...barbs].flatMap((end) => [...end, ...tip]),
    ];
  }
  if (light.type === 'spot') {
    const middle = addScaled(origin, z, -reach * Math.cos(light.outerAngle));
    const rim = circleOf(middle, x, y, reach * Math.sin(light.outerAngle));
    return [...loopThrough(rim), ...rim.filter((_, i) => i % 8 === 0).flatMap((end) => [...origin, ...end])];
  }
  // From inside, a ball has no outline.
  const sine = lens && !lens.orthographic ? reach / length(subtract(lens.camera.position, origin)) : 0;
  if (lens && light.range < Infinity && sine < 1) {
    const toEye = lens.towardsEye(origin);
    const across = normalized(cross(lens.frame[1], toEye));
    const radius = reach * Math.sqrt(1 - sine * sine);
    return loopThrough(circleOf(addScaled(origin, toEye, reach * sine), across, cross(toEye, across), radius));
  }
  if (light.range < Infinity) return axes.flatMap((u, i) => loopThrough(circleOf(origin, u, axes[(i + 1) % 3], reach)));
  return axes.flatMap((axis) => lineThrough([-0.2, 0.2].map((end) => addScaled(origin, axis, end * reach))));
}

/** The corners of a camera's picture at a depth. */
export function windowAt(lens: Lens, depth: number): Vec3[] {
  const { width, height } = lens;
  const corners: Vec2[] = [
    [0, 0],
    [width, 0],
    [width, height],
    [0, height],
  ];
  return corners.map((corner) => lens.unproject(corner, depth));
}

/** The edges between two four-sided ends, and the ends. */
export const shapeBetween = (near: readonly Vec3[], far: readonly Vec3[]): number[] => [
  ...loopThrough(near),
  ...loopThrough(far),
  ...near.flatMap((corner, i) => [...corner, ...far[i]]),
];

/** The rectangle at a local z, with these half sizes along the first two axes. */
export const rectangleOf = (origin: Vector, axes: Axes, [x, y, z]: readonly number[]): Vec3[] =>
  [-1, 1, 1, -1].map((side, i) => addScaled(origin, mapped(axes, [side * x, i < 2 ? -y : y, z]), 1));
