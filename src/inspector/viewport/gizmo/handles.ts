// Where a gizmo's handles are in the picture, and which of them a pointer is on.

import type { Vec3 } from 'helio-scene';
import { clamp } from '../../ui/numbers.ts';
import type { Lens } from '../lens.ts';
import { type Axes, addScaled, cross, dot, normalized, type Vec2 } from '../space.ts';

export type GizmoMode = 'move' | 'rotate' | 'scale';

export interface GizmoPose {
  pivot: Vec3;
  /** Of length 1. For moving and scaling they are the node's own, which a shear skews and a mirror reverses. */
  axes: Axes;
}

export interface Grip {
  /** `axis` acts along or about one axis, `plane` along the other two, and `free` in the picture's plane or on all. */
  kind: 'axis' | 'plane' | 'free';
  axis: number;
}

export interface Handle extends Grip {
  /** A line through the points, or the area inside them. */
  points: Vec2[];
  filled: boolean;
}

/** From the pivot to an axis's tip, in pixels. The other sizes are shares of it. */
export const GIZMO_PIXELS = 96;
const SHAFT_START = 0.16;
const PLANE_SPAN = [0.3, 0.52];
const CENTRE_RADIUS = 0.085;
export const RING_RADIUS = 0.85;
const VIEW_RING_RADIUS = 1.02;
const RING_STEPS = 64;
/** An axis within 10° of the line of sight, or a plane within 12° of it, is too short or thin to drag. */
const MOST_AXIS_COSINE = 0.985;
const LEAST_PLANE_COSINE = 0.2;
/** A ring that is tilted less than 18° from facing the viewer has no far half to hide. */
const FACING_COSINE = 0.95;
const REACH_PIXELS = 8;

/** None if the pivot is behind the camera. */
export function layOutHandles(mode: GizmoMode, { pivot, axes }: GizmoPose, lens: Lens): Handle[] {
  const centre = lens.project(pivot);
  if (!centre) return [];
  const size = lens.unitsPerPixel(pivot) * GIZMO_PIXELS;
  const toEye = lens.towardsEye(pivot);
  const at = (u: Vec3, a: number, v = u, b = 0): Vec2 =>
    lens.project(addScaled(addScaled(pivot, u, a * size), v, b * size)) ?? centre;
  const circle = (radius: number): Vec2[] =>
    arc(Math.PI, (cos, sin) => [centre[0] + cos * radius * GIZMO_PIXELS, centre[1] + sin * radius * GIZMO_PIXELS]);

  if (mode === 'rotate') {
    const rings = axes.map((normal, axis): Handle => {
      const facing = dot(normal, toEye);
      const whole = Math.abs(facing) > FACING_COSINE;
      const near = whole ? axes[(axis + 1) % 3] : normalized(addScaled(toEye, normal, -facing));
      const side = cross(normal, near);
      const reach = whole ? Math.PI : Math.PI / 2;
      const points = arc(reach, (cos, sin) => at(near, cos * RING_RADIUS, side, sin * RING_RADIUS));
      return { kind: 'axis', axis, points, filled: false };
    });
    return [...rings, { kind: 'free', axis: 0, points: circle(VIEW_RING_RADIUS), filled: false }];
  }

  const handles: Handle[] = [{ kind: 'free', axis: 0, points: circle(CENTRE_RADIUS), filled: true }];
  for (let axis = 0; axis < 3; axis++) {
    const [u, v] = [axes[(axis + 1) % 3], axes[(axis + 2) % 3]];
    if (Math.abs(dot(normalized(cross(u, v)), toEye)) > LEAST_PLANE_COSINE) {
      const [low, high] = PLANE_SPAN;
      const points = [at(u, low, v, low), at(u, high, v, low), at(u, high, v, high), at(u, low, v, high)];
      handles.push({ kind: 'plane', axis, points, filled: true });
    }
    if (Math.abs(dot(axes[axis], toEye)) < MOST_AXIS_COSINE) {
      handles.push({ kind: 'axis', axis, points: [at(axes[axis], SHAFT_START), at(axes[axis], 1)], filled: false });
    }
  }
  return handles;
}

/** The area that the pointer is in, or else the nearest line within reach. */
export function handleAt(handles: readonly Handle[], pointer: Vec2): Handle | null {
  let best: Handle | null = null;
  let nearest = REACH_PIXELS;
  for (const handle of handles) {
    const { points, filled } = handle;
    if (filled && encloses(points, pointer)) return handle;
    for (let i = 1; !filled && i < points.length; i++) {
      const distance = distanceToSegment(pointer, points[i - 1], points[i]);
      if (distance < nearest) [best, nearest] = [handle, distance];
    }
  }
  return best;
}

/** Points at the angles from −`reach` to `reach`. */
function arc(reach: number, pointAt: (cos: number, sin: number) => Vec2): Vec2[] {
  return Array.from({ length: RING_STEPS + 1 }, (_, i) => {
    const angle = ((2 * i) / RING_STEPS - 1) * reach;
    return pointAt(Math.cos(angle), Math.sin(angle));
  });
}

function distanceToSegment([x, y]: Vec2, [ax, ay]: Vec2, [bx, by]: Vec2): number {
  const [dx, dy] = [bx - ax, by - ay];
  const along = clamp(((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy || 1), 0, 1);
  return Math.hypot(x - ax - dx * along, y - ay - dy * along);
}

/** For a convex outline that runs either way. */
function encloses(points: readonly Vec2[], [x, y]: Vec2): boolean {
  const sides = points.map(([ax, ay], i) => {
    const [bx, by] = points[(i + 1) % points.length];
    return (bx - ax) * (y - ay) - (by - ay) * (x - ax);
  });
  return sides.every((side) => side >= -1e-9) || sides.every((side) => side <= 1e-9);
}
