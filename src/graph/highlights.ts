// A node has no highlight while the alpha of its colour in `graph.highlights` is 0.
import { checkColor } from '../base/arguments.ts';
import type { Color } from '../base/vectors.ts';
import type { Graph } from './graph.ts';

export function getHighlight({ highlights }: Graph, row: number): Color | null {
  const color = highlights.get(row);
  return color[3] > 0 ? color : null;
}

export function setHighlight({ highlights }: Graph, row: number, color: ArrayLike<number> | null): void {
  if (color !== null) highlights.set(row, checkColor('color', color));
  else if (highlights.inUse) highlights.set(row, [0, 0, 0, 0]);
}
