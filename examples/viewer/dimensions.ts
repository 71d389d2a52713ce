// Draws dimensions over the picture, as SVG.
import type { View } from 'helio-scene';

type Point = ArrayLike<number>;

export interface Dimension {
  /** Two ends for each line. */
  lines: Point[];
  dots: Point[];
  /** Tells a snapped corner from other dots. */
  kind?: string;
  label?: { text: string; at: Point };
}

function shape(tag: string, attributes: Record<string, string | number>, text = ''): Element {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.textContent = text;
  return element;
}

export function drawDimensions(svg: Element, view: View, dimensions: Dimension[]): void {
  const shapes = dimensions.flatMap(({ lines, dots, kind = '', label }) => {
    const ends = lines.map((end) => view.pixelFromPoint(end));
    const strokes = ends.map((to, i) => {
      const from = ends[i - 1];
      return i % 2 === 1 && from && to ? `M${from.x} ${from.y}L${to.x} ${to.y}` : '';
    });
    const pixels = dots.flatMap((dot) => view.pixelFromPoint(dot) ?? []);
    const at = label && view.pixelFromPoint(label.at);
    return [
      shape('path', { d: strokes.join('') }),
      ...pixels.map(({ x, y }) => shape('circle', { cx: x, cy: y, r: 4, class: kind })),
      ...(at ? [shape('text', { x: at.x, y: at.y - 10 }, label.text)] : []),
    ];
  });
  svg.replaceChildren(...shapes);
}
