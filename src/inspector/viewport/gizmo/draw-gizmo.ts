import { INK, type Sketch } from '../sketch.ts';
import { addScaled, cross, dot, length, normalized, type Vec2 } from '../space.ts';
import { GIZMO_PIXELS, type GizmoMode, type GizmoPose, type Grip, layOutHandles, RING_RADIUS } from './handles.ts';
import type { Motion } from './motion.ts';

/** Outlines of the tips, in pixels along the shaft and across it. */
const TIPS: Record<string, Vec2[]> = {
  move: [
    [4, 0],
    [-10, 4.5],
    [-10, -4.5],
  ],
  scale: [
    [3, 4],
    [-5, 4],
    [-5, -4],
    [3, -4],
  ],
};
/** A guide reaches this many sizes of the gizmo each way, which is out of any picture. */
const GUIDE_SIZES = 1000;

/** With `alone`, only the active handle shows. */
export function drawHandles(
  sketch: Sketch,
  mode: GizmoMode,
  pose: GizmoPose,
  active: Grip | null,
  alone: boolean,
): void {
  for (const { kind, axis, points, filled } of layOutHandles(mode, pose, sketch.lens)) {
    const isActive = kind === active?.kind && axis === active.axis;
    if (alone && !isActive) continue;
    const color = isActive ? INK.active : kind === 'free' ? INK.plain : INK.axes[axis];
    if (filled) {
      sketch.area(points, { color, width: 1.5, halo: true }, isActive ? 0.7 : 0.3);
      continue;
    }
    sketch.line(points, { color, width: kind === 'free' ? 1.5 : 2.5, halo: true });
    if (mode === 'rotate') continue;
    const [[fromX, fromY], [x, y]] = points;
    const [cos, sin] = normalized([x - fromX, y - fromY, 0]);
    const tip = TIPS[mode].map(
      ([along, across]): Vec2 => [x + cos * along - sin * across, y + sin * along + cos * across],
    );
    sketch.area(tip, { color, halo: true });
  }
}

/** The lines that an edit follows, or the angle that it has swept. `pose` is where it began. */
export function drawGuides(sketch: Sketch, { pivot, axes }: GizmoPose, grip: Grip, motion: Motion | null): void {
  const { lens } = sketch;
  const centre = lens.project(pivot);
  if (!centre) return;
  const size = lens.unitsPerPixel(pivot) * GIZMO_PIXELS;
  axes.forEach((along, axis) => {
    if (grip.kind === 'free' || (grip.kind === 'axis') !== (axis === grip.axis)) return;
    const ends = [-GUIDE_SIZES, GUIDE_SIZES].flatMap((sizes) => addScaled(pivot, along, sizes * size));
    sketch.segments(ends, { color: INK.axes[axis], alpha: 0.8 });
  });
  if (motion?.mode === 'rotate') {
    const { about, angle, from = axes[(grip.axis + 1) % 3] } = motion;
    const start = addScaled(from, about, -dot(from, about));
    const radius = (size * RING_RADIUS) / length(start);
    const swept = angle % (2 * Math.PI);
    const rim = Array.from({ length: 49 }, (_, i) => {
      const near = addScaled(pivot, start, Math.cos((swept * i) / 48) * radius);
      return lens.project(addScaled(near, cross(about, start), Math.sin((swept * i) / 48) * radius)) ?? centre;
    });
    sketch.area([centre, ...rim], { color: INK.active }, 0.25);
  }
  sketch.dot(centre, 2, INK.plain);
}
