// What a click on the picture does: select, or take a point for a measurement.

import {
  formatMeasure,
  getLengthUnit,
  measureAngle,
  measureClearance,
  measureDistance,
  measureFace,
  type Quantity,
  type Snap,
  snap,
} from 'helio-scene/cad';
import { historyOf } from 'helio-scene/edit';
import { type Dimension, drawDimensions } from './dimensions.ts';
import { byId, say } from './dom.ts';
import { isToggling } from './tree.ts';
import type { Viewer } from './viewer.ts';

const HINTS: Record<string, string> = {
  select: 'Drag to circle. Drop an IFC or glTF file to open it.',
  distance: 'Click on two points. They snap to corners and edges. Escape clears.',
  angle: 'Click on one arm, on the corner, and on the other arm.',
  face: 'Click on a flat face or a cut, for its area.',
  clearance: 'Click on two parts, for the least distance between them.',
};
/** A pointer that moves further than this many pixels is circling the model. */
const CLICK_PIXELS = 4;

export function addMeasuring(viewer: Viewer): void {
  const { canvas } = viewer;
  const buttons = [...byId('tools').querySelectorAll('button')];
  let tool = 'select';
  let taken: Snap[] = [];
  let hovered: Snap | null = null;
  let dimensions: Dimension[] = [];
  let pressed = { x: 0, y: 0 };

  function draw(): void {
    const points = [...taken, ...(hovered ? [hovered] : [])].map(({ point }) => point);
    const band = tool === 'clearance' ? [] : points.slice(1).flatMap((point, i) => [points[i], point]);
    const pending = { lines: [...band, ...(hovered?.edge ?? [])], dots: points, kind: hovered?.kind };
    drawDimensions(byId('dimensions'), viewer.model.view, [...dimensions, pending]);
  }

  function add(value: number, quantity: Quantity, node: number, at: number[], shape: Dimension, more = ''): void {
    const text = formatMeasure(value, quantity, getLengthUnit(viewer.scene, node));
    dimensions.push({ ...shape, label: { text, at } });
    say(text + more);
  }

  function addLength(from: Pick<Snap, 'node' | 'point'>, to: Pick<Snap, 'point'>): void {
    const { distance, delta } = measureDistance(from.point, to.point);
    const unit = getLengthUnit(viewer.scene, from.node);
    const parts = delta.map((part, axis) => ` · ${'XYZ'[axis]} ${formatMeasure(Math.abs(part), 'length', unit)}`);
    const ends = [from.point, to.point];
    const middle = from.point.map((start, axis) => start + delta[axis] / 2);
    add(distance, 'length', from.node, middle, { lines: ends, dots: ends }, parts.join(''));
  }

  function addFace(x: number, y: number): void {
    const hit = viewer.model.view.pick(x, y);
    const face = hit && measureFace(viewer.scene, hit);
    if (hit && !face) say('There is no face to measure here.');
    if (!hit || !face) return;
    const lines = Array.from({ length: face.outline.length / 3 }, (_, i) => face.outline.subarray(i * 3, i * 3 + 3));
    add(face.area, 'area', hit.node, hit.point, { lines, dots: [] });
  }

  function take(found: Snap | null): void {
    const before = taken.at(-1);
    const repeats = tool === 'clearance' ? found?.node === before?.node : found?.point.join() === before?.point.join();
    if (!found || repeats || taken.push(found) < (tool === 'angle' ? 3 : 2)) return;
    const [a, b, c] = taken.splice(0);
    const gap = tool === 'clearance' && measureClearance(viewer.scene, a.node, b.node);
    if (gap) addLength(gap.from, gap.to);
    if (tool === 'distance') addLength(a, b);
    if (tool !== 'angle') return;
    const shape = { lines: [a.point, b.point, b.point, c.point], dots: [a.point, b.point, c.point] };
    add(measureAngle(a.point, b.point, c.point), 'angle', b.node, b.point, shape);
  }

  const snapAt = ({ offsetX, offsetY }: MouseEvent): Snap | null =>
    snap(viewer.model.view, offsetX, offsetY, tool === 'distance' || tool === 'angle' ? {} : { pixelTolerance: 0 });

  function choose(name: string): void {
    [tool, taken, hovered] = [name, [], null];
    for (const button of buttons) button.ariaPressed = String(button.value === tool);
    canvas.style.cursor = tool === 'select' ? '' : 'crosshair';
    say(HINTS[tool]);
    draw();
  }

  for (const button of buttons) button.onclick = () => choose(button.value);
  canvas.onpointerdown = ({ x, y }) => {
    pressed = { x, y };
  };
  canvas.onpointermove = canvas.onpointerleave = (event) => {
    if (tool === 'select') return;
    hovered = event.buttons === 0 && event.type === 'pointermove' ? snapAt(event) : null;
    draw();
  };
  canvas.onclick = (event) => {
    if (Math.hypot(event.x - pressed.x, event.y - pressed.y) > CLICK_PIXELS) return;
    const found = snapAt(event);
    if (tool === 'select') viewer.select(found ? [found.node] : [], isToggling(event));
    else if (tool === 'face') addFace(event.offsetX, event.offsetY);
    else take(found);
    draw();
  };
  addEventListener('keydown', ({ key }) => {
    if (key !== 'Escape') return;
    dimensions = [];
    choose(tool);
    viewer.select([]);
  });

  // A dimension is of the model as it was, so it goes when parts move or are cut.
  let revision = 0;
  viewer.on('change', () => {
    if (revision !== historyOf(viewer.scene).revision) [dimensions, taken] = [[], []];
    revision = historyOf(viewer.scene).revision;
    draw();
  });
  viewer.on('open', () => {
    dimensions = [];
    choose('select');
  });
  viewer.on('draw', draw);
}
