import type { Vec3 } from 'helio-scene';
import type { Lens } from './lens.ts';
import { subtract, type Vec2, type Vector } from './space.ts';

/** The picture can have any colours, so these do not follow the theme. A dark halo sets them off. */
export const INK = {
  axes: ['#f5485c', '#62c437', '#3d8bff'],
  plain: '#f2f4f8',
  active: '#ffd83d',
  selection: '#ff9420',
  halo: '#0d101752',
  label: '#14171eeb',
} as const;

export interface Pen {
  color: string;
  /** Default: 1. With 0, one pixel of the device, which is the quickest to draw. */
  width?: number;
  halo?: boolean;
  dashed?: boolean;
  alpha?: number;
}

const FONT = '600 11px Inter, system-ui, sans-serif';
/** Lines are cut this many pixels outside the picture, where their ends do not show. */
const MARGIN = 8;

/** Draws over the picture, in the lens's pixels or in world space. Nothing in the scene hides what it draws. */
export class Sketch {
  readonly context: CanvasRenderingContext2D;
  readonly lens: Lens;

  constructor(context: CanvasRenderingContext2D, lens: Lens) {
    this.context = context;
    this.lens = lens;
    context.lineCap = context.lineJoin = 'round';
    context.font = FONT;
    context.textAlign = 'center';
    context.textBaseline = 'middle';
  }

  /** Pairs of points in the world, as x, y, z. */
  segments(ends: Vector, pen: Pen): void {
    this.context.beginPath();
    for (let at = 0; at < ends.length; at += 6) {
      const [from, to] = [at, at + 3].map((i) => this.homogeneous([ends[i], ends[i + 1], ends[i + 2]]));
      this.addSegment(from, to);
    }
    this.stroke(pen);
  }

  /** Boxes as min and max. With `share` under a half, only that much of each edge is drawn from each corner. */
  boxes(boxes: Vector, pen: Pen, share = 1): void {
    this.context.beginPath();
    const corners: Vec3[] = [];
    for (let at = 0; at < boxes.length; at += 6) {
      for (let i = 0; i < 8; i++) {
        corners[i] = this.homogeneous([
          boxes[at + (i & 1 ? 3 : 0)],
          boxes[at + (i & 2 ? 4 : 1)],
          boxes[at + (i & 4 ? 5 : 2)],
        ]);
      }
      for (let i = 0; i < 8; i++) {
        for (let bit = 1; bit < 8; bit *= 2)
          if (share < 1 || i & bit) this.addSegment(corners[i], corners[i ^ bit], share);
      }
    }
    this.stroke(pen);
  }

  line(points: readonly Vec2[], pen: Pen): void {
    this.trace(points);
    this.stroke(pen);
  }

  /** Filled at `alpha`, with a whole outline. */
  area(points: readonly Vec2[], pen: Pen, alpha = 1): void {
    this.trace(points);
    this.context.closePath();
    this.stroke(pen);
    this.fill(pen.color, alpha);
  }

  dot([x, y]: Vec2, radius: number, color: string): void {
    this.context.beginPath();
    this.context.arc(x, y, radius, 0, 2 * Math.PI);
    this.stroke({ color, halo: true });
    this.fill(color, 1);
  }

  text([x, y]: Vec2, text: string, color: string): void {
    this.context.fillStyle = color;
    this.context.fillText(text, x, y + 0.5);
  }

  /** Text on a plate, centred on a pixel. */
  label([x, y]: Vec2, text: string): void {
    const { context } = this;
    const width = context.measureText(text).width + 12;
    context.beginPath();
    context.roundRect(x - width / 2, y - 10, width, 20, 5);
    this.fill(INK.label, 1);
    this.text([x, y], text, INK.plain);
  }

  private homogeneous(point: Vec3): Vec3 {
    return this.lens.homogeneous(subtract(point, this.lens.camera.position), 1);
  }

  /** Liang and Barsky's clipping, before the division, so that what is behind the camera goes too. */
  private addSegment([ax, ay, aw]: Vec3, [bx, by, bw]: Vec3, share = 1): void {
    const [right, bottom] = [this.lens.width + MARGIN, this.lens.height + MARGIN];
    let start = 0;
    let end = share;
    const clip = (a: number, b: number): void => {
      if (a < 0) start = b > 0 ? Math.max(start, a / (a - b)) : Infinity;
      else if (b < 0) end = Math.min(end, a / (a - b));
    };
    clip(ax + MARGIN * aw, bx + MARGIN * bw);
    clip(right * aw - ax, right * bw - bx);
    clip(ay + MARGIN * aw, by + MARGIN * bw);
    clip(bottom * aw - ay, bottom * bw - by);
    const [fromW, toW] = [aw + (bw - aw) * start, aw + (bw - aw) * end];
    if (!(start < end && fromW > 0 && toW > 0)) return;
    this.context.moveTo((ax + (bx - ax) * start) / fromW, (ay + (by - ay) * start) / fromW);
    this.context.lineTo((ax + (bx - ax) * end) / toW, (ay + (by - ay) * end) / toW);
  }

  private trace(points: readonly Vec2[]): void {
    this.context.beginPath();
    for (const [x, y] of points) this.context.lineTo(x, y);
  }

  private stroke({ color, width = 1, halo = false, dashed = false, alpha = 1 }: Pen): void {
    const { context } = this;
    context.globalAlpha = alpha;
    context.setLineDash(dashed ? [5, 5] : []);
    for (const isHalo of halo ? [true, false] : [false]) {
      context.strokeStyle = isHalo ? INK.halo : color;
      context.lineWidth = isHalo ? width + 1.5 : width || 1 / devicePixelRatio;
      context.stroke();
    }
    context.globalAlpha = 1;
  }

  private fill(color: string, alpha: number): void {
    const { context } = this;
    context.globalAlpha = alpha;
    context.fillStyle = color;
    context.fill();
    context.globalAlpha = 1;
  }
}
