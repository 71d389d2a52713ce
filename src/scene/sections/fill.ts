// Cuts what closed loops enclose into trapezoids, by a sweep upwards and the non-zero winding rule. Unlike ear clipping,
// it needs to know neither which loop is a hole in which, nor that they do not touch or cross, as the shells of one
// mesh often do.
import type { Loop } from './loops.ts';

/** Two edges cross if they change sides by more than this share of the size of the whole. */
const CROSSING = 1e-12;

/** A segment that is not level, from its lower end. */
interface Edge {
  readonly x0: number;
  readonly y0: number;
  readonly x1: number;
  readonly y1: number;
  readonly winding: number;
  readonly tag: number;
  /** Where it is at the foot and at the top of the strip that is being swept. */
  foot: number;
  top: number;
  /** The trapezoid that it is the left side of. */
  span: Span | null;
}

/** A trapezoid that grows upwards for as long as it has the same sides. */
interface Span {
  readonly left: Edge;
  readonly right: Edge;
  readonly tag: number;
  readonly from: number;
  /** The last strip that it reached into. */
  strip: number;
  outline: number[];
}

/** `outline` is x and y of the corners of a convex polygon, anticlockwise. `tag` is that of the innermost loop around it. */
export type Pieces = (tag: number, outline: readonly number[], area: number) => void;

function xAt({ x0, y0, x1, y1 }: Edge, y: number): number {
  return y >= y1 ? x1 : x0 + ((x1 - x0) * (y - y0)) / (y1 - y0);
}

/** Visits convex pieces that cover what the loops enclose, once. */
export function fillLoops(loops: readonly Loop[], visit: Pieces): void {
  if (loops.length !== 1 || !fillIfConvex(loops[0], visit)) sweep(loops, visit);
}

/** Most slices of most parts are one convex loop. */
function fillIfConvex(loop: Loop, visit: Pieces): boolean {
  const { length } = loop;
  let [lefts, rights, peaks, area] = [0, 0, 0, 0];
  for (let a = length - 6, b = length - 3, c = 0; c < length; a = b, b = c, c += 3) {
    const turn = (loop[b] - loop[a]) * (loop[c + 1] - loop[b + 1]) - (loop[b + 1] - loop[a + 1]) * (loop[c] - loop[b]);
    if (turn === 0 || loop[c + 2] !== loop[2]) return false;
    if (turn > 0) lefts++;
    else rights++;
    if (loop[b + 1] > loop[a + 1] && loop[b + 1] >= loop[c + 1]) peaks++;
    area += (loop[b] * loop[c + 1] - loop[b + 1] * loop[c]) / 2;
  }
  // A star turns one way too, but goes round more than once.
  if ((lefts > 0 && rights > 0) || peaks !== 1) return false;
  const outline: number[] = [];
  for (let i = 0; i < length; i += 3) {
    const at = lefts > 0 ? i : length - 3 - i;
    outline.push(loop[at], loop[at + 1]);
  }
  visit(loop[2], outline, Math.abs(area));
  return true;
}

function sweep(loops: readonly Loop[], visit: Pieces): void {
  const edges: Edge[] = [];
  let size = 0;
  for (const loop of loops) {
    for (let from = loop.length - 3, to = 0; to < loop.length; from = to, to += 3) {
      const winding = Math.sign(loop[to + 1] - loop[from + 1]);
      const [low, high] = winding > 0 ? [from, to] : [to, from];
      const [x0, y0, x1, y1] = [loop[low], loop[low + 1], loop[high], loop[high + 1]];
      if (winding !== 0) edges.push({ x0, y0, x1, y1, winding, tag: loop[from + 2], foot: 0, top: 0, span: null });
      size = Math.max(size, Math.abs(x0), Math.abs(y0));
    }
  }
  edges.sort((a, b) => a.y0 - b.y0);

  const active: Edge[] = [];
  let spans: Span[] = [];
  for (let next = 0, strip = 0, y = edges[0]?.y0; next < edges.length || active.length > 0; strip++) {
    let kept = 0;
    for (const edge of active) if (edge.y1 > y) active[kept++] = edge;
    active.length = kept;
    while (next < edges.length && edges[next].y0 <= y) active.push(edges[next++]);
    let top = edges[next]?.y0 ?? Infinity;
    for (const edge of active) top = Math.min(top, edge.y1);
    top = orderUpTo(active, y, top, size * CROSSING);
    const [before, now] = [spans, findSpans(active, y, strip)];
    finishRow(
      before.filter((span) => span.strip !== strip),
      now.filter((span) => span.outline.length === 0),
      y,
      visit,
    );
    spans = now;
    y = top;
  }
}

/** Sorts the edges from left to right, and returns how far up, to `limit` at most, that order holds. */
function orderUpTo(edges: Edge[], y: number, limit: number, slack: number): number {
  for (const edge of edges) edge.foot = xAt(edge, y);
  for (let top = limit; ; ) {
    for (const edge of edges) edge.top = xAt(edge, top);
    edges.sort((a, b) => a.foot + a.top - (b.foot + b.top));
    let lowest = top;
    for (let i = 1; i < edges.length; i++) {
      const [below, above] = [edges[i].foot - edges[i - 1].foot, edges[i].top - edges[i - 1].top];
      if (Math.min(below, above) >= -slack) continue;
      const crossing = y + ((top - y) * below) / (below - above);
      if (crossing > y && crossing < lowest) lowest = crossing;
    }
    if (lowest === top) return top;
    top = lowest;
  }
}

/** The trapezoids of one strip: those of the last that go on, and new ones, which have no outline yet. */
function findSpans(edges: readonly Edge[], y: number, strip: number): Span[] {
  const spans: Span[] = [];
  /** The tags of the loops that have been entered and not left. */
  const inside: number[] = [];
  let winding = 0;
  let left = edges[0];
  for (const right of edges) {
    const tag = inside.at(-1);
    const enters = winding * right.winding >= 0;
    winding += right.winding;
    if (enters) inside.push(right.tag);
    else inside.splice(inside.lastIndexOf(right.tag), 1);
    if (inside.at(-1) === tag) continue;
    if (tag !== undefined) {
      const goesOn = left.span?.strip === strip - 1 && left.span.right === right && left.span.tag === tag;
      const span = goesOn ? (left.span as Span) : { left, right, tag, from: y, strip, outline: [] };
      span.strip = strip;
      left.span = span;
      spans.push(span);
    }
    left = right;
  }
  return spans;
}

/**
 * Gives their tops to the trapezoids that end at `y`, and their feet to those that start there. Each gets a corner
 * wherever another has one, since a corner in the middle of a side would be drawn with a crack.
 */
function finishRow(ending: readonly Span[], starting: readonly Span[], y: number, visit: Pieces): void {
  const xs: number[] = [];
  for (const spans of [ending, starting]) for (const { left, right } of spans) xs.push(xAt(left, y), xAt(right, y));
  xs.sort((a, b) => a - b);
  const cornersOf = ({ left, right }: Span): number[] => {
    const [from, to] = [xAt(left, y), xAt(right, y)];
    const corners = [from];
    for (let i = firstAbove(xs, from); xs[i] <= to; i++) if (xs[i] !== xs[i - 1]) corners.push(xs[i]);
    return corners;
  };
  for (const span of starting) for (const x of cornersOf(span)) span.outline.push(x, y);
  for (const span of ending) {
    const { left, right, tag, from, outline } = span;
    for (const x of cornersOf(span).reverse()) outline.push(x, y);
    const width = xAt(right, from) - xAt(left, from) + xAt(right, y) - xAt(left, y);
    if (width > 0) visit(tag, outline, (width * (y - from)) / 2);
  }
}

function firstAbove(sorted: readonly number[], value: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] > value) high = middle;
    else low = middle + 1;
  }
  return low;
}
