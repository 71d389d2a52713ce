import { signal } from '@preact/signals';
import type { NodeHandle, Vec3, View } from 'helio-scene';
import {
  formatMeasure,
  getLengthUnit,
  measureAngle,
  measureArea,
  measureClearance,
  measureDistance,
  measureFace,
  measureVolume,
  type Quantity,
  type Snap,
  snap,
} from 'helio-scene/cad';
import { labelOf, labelOfAll } from '../../editing/node-look.tsx';
import { topmost } from '../../editing/walk.ts';
import type { InspectorState } from '../../state/inspector-state.ts';
import { countOf } from '../../ui/format.ts';
import type { Lens } from '../lens.ts';
import { lineThrough } from '../shapes.ts';
import { INK, type Sketch } from '../sketch.ts';
import { length, middleOf, subtract, type Vec2, type Vector } from '../space.ts';

export const MEASURES = { distance: 'Distance', angle: 'Angle', face: 'Face area' } as const;

/** What was measured, as it was then. It does not follow the parts. */
export interface Measurement {
  readonly name: string;
  readonly value: string;
  readonly details: readonly string[];
  /** In the picture: pairs of points, marked points, and where the value stands. */
  readonly segments: Vector;
  readonly points: readonly Vec3[];
  readonly at: Vec3 | null;
}

const PROMPTS = {
  distance: ['Pick the first point', 'Pick the second point'],
  angle: ['Pick a point on the first arm', 'Pick the corner', 'Pick a point on the second arm'],
  face: ['Pick a flat face'],
};
const SNAP_PIXELS = 10;
const PEN = { color: INK.active, width: 2, halo: true };

/** The measuring tool, and what it has measured. None of it is in the scene. */
export class Measuring {
  readonly kind = signal<keyof typeof MEASURES>('distance');
  readonly all = signal<readonly Measurement[]>([]);
  /** The points of the measurement that is under way. */
  readonly picked = signal<readonly Snap[]>([]);
  private readonly state: InspectorState;
  private hovered: Snap | null = null;

  constructor(state: InspectorState) {
    this.state = state;
  }

  get prompt(): { text: string; hint: string } {
    const kind = this.kind.value;
    const { length } = this.picked.value;
    const hint = length > 0 ? 'Esc starts again' : kind === 'face' ? '' : 'It snaps to corners and edges';
    return { text: PROMPTS[kind][length], hint };
  }

  choose(kind: keyof typeof MEASURES): void {
    this.picked.value = [];
    this.kind.value = kind;
  }

  hover(view: View, lens: Lens, pixel: Vec2 | null): void {
    this.hovered = pixel && this.kind.value !== 'face' ? snapAt(view, lens, pixel) : null;
  }

  click(view: View, lens: Lens, pixel: Vec2): void {
    if (this.kind.value === 'face') {
      const hit = view.pick(...lens.toViewport(pixel));
      const face = hit && measureFace(this.state.scene, hit);
      if (!face) return;
      const value = this.format(face.area, 'area', hit.node);
      this.add({ name: 'Face', value, details: [], segments: face.outline, points: [], at: face.centroid });
      return;
    }
    const found = snapAt(view, lens, pixel);
    if (!found || this.repeats(found)) return;
    const picked = [...this.picked.value, found];
    const whole = this.measure(picked);
    this.picked.value = whole ? [] : picked;
    if (whole) this.add(whole);
  }

  measureSelection(): void {
    const { scene, selection, notices } = this.state;
    const nodes = topmost(scene, selection.nodes);
    const { area } = measureArea(scene, nodes);
    if (area === 0) {
      notices.info('No surface of the selection is drawn.');
      return;
    }
    const { volume, open } = measureVolume(scene, nodes);
    const name = labelOfAll(scene, nodes);
    const inside =
      volume === null
        ? `No volume: ${countOf(open.length, 'part is', 'parts are')} not closed`
        : `Volume ${this.format(volume, 'volume', nodes[0])}`;
    this.add({
      name: `Area of ${name}`,
      value: this.format(area, 'area', nodes[0]),
      details: [inside],
      segments: [],
      points: [],
      at: null,
    });
  }

  measureClearance(): void {
    const { scene, selection, notices } = this.state;
    const [a, b] = selection.nodes;
    const found = measureClearance(scene, a, b);
    if (!found) {
      notices.info('No surface of one of the two is drawn.');
      return;
    }
    const details = [`${labelOf(scene, found.from.node)} to ${labelOf(scene, found.to.node)}`];
    this.add({ ...this.distanceBetween(found.from.point, found.to.point, a), name: 'Clearance', details });
  }

  remove(measurement: Measurement): void {
    this.all.value = this.all.value.filter((each) => each !== measurement);
  }

  draw(sketch: Sketch): void {
    const { hovered } = this;
    const picked = hovered && !this.repeats(hovered) ? [...this.picked.value, hovered] : this.picked.value;
    const points = picked.map(({ point }) => point);
    const draft = this.measure(picked) ?? { segments: lineThrough(points), points, at: null, value: '' };
    const all = [...this.all.value, draft];
    for (const each of all) sketch.segments(each.segments, { ...PEN, dashed: each === draft });
    if (hovered?.edge) sketch.segments(hovered.edge.flat(), { ...PEN, color: INK.plain });
    for (const pixel of all.flatMap((each) => each.points).map((point) => sketch.lens.project(point))) {
      if (pixel) sketch.dot(pixel, 3, INK.active);
    }
    const corner = hovered?.kind === 'vertex' && sketch.lens.project(hovered.point);
    if (corner) {
      const square = [-6, 6, 6, -6].map((side, i): Vec2 => [corner[0] + side, corner[1] + (i < 2 ? -6 : 6)]);
      sketch.area(square, { ...PEN, color: INK.plain, width: 1.5 }, 0);
    }
    for (const { at, value } of all) {
      const pixel = at && sketch.lens.project(at);
      if (pixel) sketch.label([pixel[0], pixel[1] - 18], value);
    }
  }

  /** The same point twice gives no line. */
  private repeats({ point }: Snap): boolean {
    const last = this.picked.value.at(-1);
    return last !== undefined && length(subtract(point, last.point)) === 0;
  }

  /** Null while points are missing. */
  private measure(picked: readonly Snap[]): Measurement | null {
    const kind = this.kind.value;
    if (kind === 'face' || picked.length < PROMPTS[kind].length) return null;
    const points = picked.map(({ point }) => point);
    if (kind === 'distance') return this.distanceBetween(points[0], points[1], picked[0].node);
    const value = formatMeasure(measureAngle(points[0], points[1], points[2]), 'angle');
    return { name: 'Angle', value, details: [], segments: lineThrough(points), points, at: points[1] };
  }

  private distanceBetween(from: Vec3, to: Vec3, node: NodeHandle): Measurement {
    const { distance, delta } = measureDistance(from, to);
    return {
      name: 'Distance',
      value: this.format(distance, 'length', node),
      details: delta.map((along, axis) => `${'XYZ'[axis]} ${this.format(Math.abs(along), 'length', node)}`),
      segments: [...from, ...to],
      points: [from, to],
      at: middleOf(from, to),
    };
  }

  /** In the unit of the node's model. */
  private format(value: number, quantity: Quantity, node: NodeHandle): string {
    const { scene } = this.state;
    return formatMeasure(value, quantity, scene.has(node) ? getLengthUnit(scene, node) : undefined);
  }

  private add(measurement: Measurement): void {
    this.all.value = [...this.all.value, measurement];
  }
}

function snapAt(view: View, lens: Lens, pixel: Vec2): Snap | null {
  const [radius] = lens.toViewport([SNAP_PIXELS, 0]);
  return snap(view, ...lens.toViewport(pixel), { pixelTolerance: radius });
}
