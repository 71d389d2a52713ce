// What lies over the picture to tell where the camera looks.
import { INK, type Sketch } from './sketch.ts';
import type { Vec2 } from './space.ts';

const COMPASS_RADIUS = 24;
const COMPASS_INSET = 44;
const GATE = '#0d101780';

/** The world's axes, near a top right `corner`. */
export function drawCompass(sketch: Sketch, corner: Vec2): void {
  const [right, up, back] = sketch.lens.frame;
  const [x, y] = [corner[0] - COMPASS_INSET, corner[1] + COMPASS_INSET];
  for (const axis of [0, 1, 2].sort((a, b) => back[a] - back[b])) {
    const tip: Vec2 = [x + right[axis] * COMPASS_RADIUS, y - up[axis] * COMPASS_RADIUS];
    sketch.line([[x, y], tip], { color: INK.axes[axis], width: 2, halo: true });
    sketch.dot(tip, 7, INK.axes[axis]);
    sketch.text(tip, 'XYZ'[axis], INK.label);
  }
}

export function drawCrosshair(sketch: Sketch, [x, y]: Vec2): void {
  for (const [across, down] of [
    [1, 0],
    [-1, 0],
    [0, 1],
    [0, -1],
  ]) {
    const ends = [4, 10].map((reach): Vec2 => [x + across * reach, y + down * reach]);
    sketch.line(ends, { color: INK.plain, width: 1.5, halo: true });
  }
}

/** Dims what lies outside the picture of a camera with an aspect of its own. */
export function drawGate({ context, lens: { width, height } }: Sketch, aspect: number | null): void {
  if (aspect === null) return;
  const wide = Math.min(width, height * aspect);
  context.beginPath();
  context.rect(0, 0, width, height);
  context.rect((width - wide) / 2, (height - wide / aspect) / 2, wide, wide / aspect);
  context.fillStyle = GATE;
  context.fill('evenodd');
}
