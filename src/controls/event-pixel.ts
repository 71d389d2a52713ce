import { checkNumber, checkObject } from '../base/arguments.ts';
import { invalid } from '../base/errors.ts';
import type { View } from '../view/view.ts';
import { checkView } from './controls.ts';

/**
 * Where a mouse or pointer event lies in the view's picture, as `view.pick` and `renderer.pick` take it, at any pixel
 * ratio. `element` is the one that the picture fills. Default: the one that the listener is on.
 */
export function pixelFromEvent(view: View, event: MouseEvent, element?: Element): { x: number; y: number } {
  const { width, height } = checkView(view).viewpoint();
  const { clientX, clientY, currentTarget, target } = checkObject('event', event);
  // A listener on the window, or an event that is kept beyond its dispatch, has no element of its own.
  const frame = element ?? [currentTarget, target].find(isElement);
  if (!isElement(frame)) throw invalid('element', 'an HTML element', frame);
  const box = frame.getBoundingClientRect();
  const style = getComputedStyle(frame);
  // Borders and padding are in the units of layout, which a CSS transform may have scaled.
  const { offsetWidth = box.width, offsetHeight = box.height } = frame as HTMLElement;
  const share = (offset: number, shown: number, laidOut: number, sides: string[]): number => {
    const [before, after] = sides.map((side) => inset(style, side));
    const content = laidOut - before - after;
    return content > 0 && shown > 0 ? ((offset * laidOut) / shown - before) / content : 0;
  };
  return {
    x: width * share(checkNumber('event.clientX', clientX) - box.left, box.width, offsetWidth, ['left', 'right']),
    y: height * share(checkNumber('event.clientY', clientY) - box.top, box.height, offsetHeight, ['top', 'bottom']),
  };
}

const isElement = (value: unknown): value is Element => typeof (value as Element)?.getBoundingClientRect === 'function';

const inset = (style: CSSStyleDeclaration, side: string): number =>
  (Number.parseFloat(style.getPropertyValue(`border-${side}-width`)) || 0) +
  (Number.parseFloat(style.getPropertyValue(`padding-${side}`)) || 0);
