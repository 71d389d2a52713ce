// What a pointer's way from a handle asks for.
import type { Vec3 } from 'helio-scene';
import type { Lens } from '../lens.ts';
import { addScaled, cross, dot, inverted, length, mapped, normalized, scaled, subtract, type Vec2 } from '../space.ts';
import { GIZMO_PIXELS, type GizmoMode, type GizmoPose, type Grip } from './handles.ts';
import type { Motion } from './motion.ts';

/** The motion from where the drag began, in whole steps unless `step` is 0. Null while the pointer is past a horizon. */
export type Drag = (pointer: Vec2, lens: Lens, step: number) => Motion | null;

/** Seen flatter than 15°, a ring's plane turns a pixel into a wild angle, so the ring is rolled like a wheel. */
const LEAST_RING_COSINE = 0.25;
/** A drag cannot flatten a node, as nothing would bring it back. */
export const LEAST_FACTOR = 0.01;

const snapped = (value: number, step: number): number => (step > 0 ? Math.round(value / step) * step : value);

/** Null if the handle cannot be dragged from there. */
export function startDrag(mode: GizmoMode, grip: Grip, pose: GizmoPose, from: Vec2, lens: Lens): Drag | null {
  return { move: startMove, rotate: startRotate, scale: startScale }[mode](grip, pose, from, lens);
}

function startMove(grip: Grip, pose: GizmoPose, from: Vec2, startLens: Lens): Drag | null {
  const { kind, axis } = grip;
  const start = gripped(grip, pose, from, startLens);
  const toAxes = inverted(pose.axes);
  if (!start || !toAxes) return null;
  return (pointer, lens, step) => {
    const now = gripped(grip, pose, pointer, lens);
    if (!now) return null;
    const acts = (i: number) => kind === 'free' || (kind === 'axis') === (i === axis);
    const along = mapped(toAxes, subtract(now, start)).map((value, i) => (acts(i) ? snapped(value, step) : 0));
    return { mode: 'move', along: along as Vec3 };
  };
}

function startScale(grip: Grip, pose: GizmoPose, from: Vec2, startLens: Lens): Drag | null {
  const { kind, axis } = grip;
  const start = gripped(grip, pose, from, startLens);
  if (!start) return null;
  return (pointer, lens, step) => {
    const now = gripped(grip, pose, pointer, lens);
    if (!now) return null;
    const rightAndUp = pointer[0] - from[0] - (pointer[1] - from[1]);
    const wanted = kind === 'free' ? 2 ** (rightAndUp / GIZMO_PIXELS) : dot(now, start) / dot(start, start);
    const factor = Math.max(1 + snapped(wanted - 1, step), LEAST_FACTOR);
    const factors = [0, 1, 2].map((i) => (kind === 'free' || (kind === 'axis') === (i === axis) ? factor : 1));
    return { mode: 'scale', factors: factors as Vec3 };
  };
}

function startRotate({ kind, axis }: Grip, { pivot, axes }: GizmoPose, from: Vec2, startLens: Lens): Drag | null {
  const toEye = startLens.towardsEye(pivot);
  const about = kind === 'free' ? startLens.frame[2] : axes[axis];
  if (Math.abs(dot(about, toEye)) < LEAST_RING_COSINE) {
    const way = screenDirection(pivot, normalized(cross(about, toEye)), startLens);
    return (pointer, _, step) => {
      const rolled = (pointer[0] - from[0]) * way[0] + (pointer[1] - from[1]) * way[1];
      return { mode: 'rotate', about, angle: snapped(rolled / GIZMO_PIXELS, step), from: toEye };
    };
  }
  const first = onPlane(pivot, about, from, startLens);
  if (!first) return null;
  let last = first;
  let angle = 0;
  return (pointer, lens, step) => {
    const now = onPlane(pivot, about, pointer, lens);
    if (!now || length(now) === 0) return null;
    // Summed, so that a drag can go round more than half a turn.
    angle += Math.atan2(dot(cross(last, now), about), dot(last, now));
    last = now;
    return { mode: 'rotate', about, angle: snapped(angle, step), from: first };
  };
}

/** The point of the handle's line or plane that is under the pointer, from the pivot. */
function gripped({ kind, axis }: Grip, { pivot, axes }: GizmoPose, pointer: Vec2, lens: Lens): Vec3 | null {
  if (kind === 'axis') return onLine(pivot, axes[axis], pointer, lens);
  const normal = kind === 'free' ? lens.frame[2] : cross(axes[(axis + 1) % 3], axes[(axis + 2) % 3]);
  return onPlane(pivot, normal, pointer, lens);
}

function onPlane(pivot: Vec3, normal: Vec3, pointer: Vec2, lens: Lens): Vec3 | null {
  const { origin, direction } = lens.sightThrough(pointer);
  const start = subtract(origin, pivot);
  const distance = -dot(start, normal) / dot(direction, normal);
  return Number.isFinite(distance) && (distance > 0 || lens.orthographic)
    ? addScaled(start, direction, distance)
    : null;
}

/** The pointer is first brought onto the line's image, so that straying to its side moves nothing. */
function onLine(pivot: Vec3, along: Vec3, [x, y]: Vec2, lens: Lens): Vec3 | null {
  const centre = lens.project(pivot);
  if (!centre) return null;
  const way = screenDirection(pivot, along, lens);
  const pixels = (x - centre[0]) * way[0] + (y - centre[1]) * way[1];
  const foot: Vec2 = [centre[0] + way[0] * pixels, centre[1] + way[1] * pixels];
  const point = onPlane(pivot, cross(along, cross(along, lens.towardsEye(pivot))), foot, lens);
  return point && scaled(along, dot(point, along));
}

/** The unit direction in the picture in which a point goes when it moves `along`. */
function screenDirection(point: Vec3, along: Vec3, lens: Lens): Vec2 {
  const [x, y, w] = lens.homogeneous(subtract(point, lens.camera.position), 1);
  const [dx, dy, dw] = lens.homogeneous(along, 0);
  const [wayX, wayY] = normalized([dx * w - x * dw, dy * w - y * dw, 0]);
  return [wayX, wayY];
}
