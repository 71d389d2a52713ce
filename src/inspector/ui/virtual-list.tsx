import type { ComponentChildren, HTMLAttributes } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { useRedraw } from '../state/costly.ts';
import { clamp } from './numbers.ts';

export const ROW_HEIGHT = 24;

/** Firefox lays out nothing over 17.8 million pixels, and Chromium nothing over 33.5 million divided by its zoom. */
const TALLEST = 4_000_000;

/** Where a list is scrolled to. Past `TALLEST`, a pixel of the scroll bar stands for several of the list. */
export class Scroller {
  /** From the top of the first row, in the list's own pixels. */
  offset = 0;
  height = 0;
  width = 0;
  count = 0;
  element: HTMLElement | null = null;
  redraw = () => {};
  /** What the element took when it was last set, by which the user's scrolling is told from ours. */
  private scrollTop = 0;

  get first(): number {
    return Math.floor(this.offset / ROW_HEIGHT);
  }

  /** One past the last row that shows. */
  get end(): number {
    return Math.min(Math.ceil((this.offset + this.height) / ROW_HEIGHT), this.count);
  }

  get page(): number {
    return Math.max(Math.floor(this.height / ROW_HEIGHT) - 1, 1);
  }

  /** A key by which a row that scrolls in takes over the elements of one that has left. */
  slotOf(row: number): number {
    return row % (Math.ceil(this.height / ROW_HEIGHT) + 1);
  }

  get isScaled(): boolean {
    return this.count * ROW_HEIGHT > TALLEST;
  }

  /** The row under a point of the window, with the share of it that is above the point as the fraction. */
  rowAt(clientY: number): number {
    return (clientY - (this.element as HTMLElement).getBoundingClientRect().top + this.offset) / ROW_HEIGHT;
  }

  scrollBy(pixels: number): void {
    this.offset += pixels;
    this.clamp();
    this.redraw();
  }

  /** Scrolls as little as it can; or with `centre`, so that a row that did not show is in the middle. */
  reveal(row: number, centre = false): void {
    const [above, below] = [row * ROW_HEIGHT - this.offset, (row + 1) * ROW_HEIGHT - this.offset - this.height];
    if (above >= 0 && below <= 0) return;
    const isNear = above > -ROW_HEIGHT && below < ROW_HEIGHT;
    this.scrollBy(centre && !isNear ? (above + below) / 2 : above < 0 ? above : below);
  }

  /** The row to which a key leads from `row`, or null for a key that leads nowhere. */
  rowAfterKey(key: string, row: number): number | null {
    const { page, count } = this;
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, Home: -count, End: count }[key];
    return step === undefined || count === 0 ? null : clamp(row + step, 0, count - 1);
  }

  clamp(): void {
    this.offset = Math.max(Math.min(this.offset, this.range), 0);
  }

  readElement(): void {
    const { scrollTop } = this.element as HTMLElement;
    if (scrollTop === this.scrollTop) return;
    this.scrollTop = scrollTop;
    // The element may stop a fraction of a pixel short of its end.
    this.offset = this.isScaled && scrollTop > TALLEST - this.height - 1 ? this.range : scrollTop * this.scale;
    this.redraw();
  }

  writeElement(): void {
    const element = this.element as HTMLElement;
    const wanted = this.offset / this.scale;
    // Setting it for nothing would end a fling.
    if (Math.abs(wanted - this.scrollTop) < 1) return;
    element.scrollTop = wanted;
    this.scrollTop = element.scrollTop;
  }

  attach(element: HTMLElement | null): void {
    this.element = element;
    this.scrollTop = 0;
  }

  private get range(): number {
    return this.count * ROW_HEIGHT - this.height;
  }

  private get scale(): number {
    return this.isScaled ? this.range / (TALLEST - this.height) : 1;
  }
}

interface ListProps extends Omit<HTMLAttributes<HTMLDivElement>, 'children'> {
  scroller: Scroller;
  count: number;
  /** Gives the rows from `first` up to `end`, each `ROW_HEIGHT` high. */
  rows(first: number, end: number): ComponentChildren;
}

/** A list of any length, of which only the rows on screen exist. They sit still in the element while its filler scrolls. */
export function VirtualList({ scroller, count, rows, ...attributes }: ListProps) {
  const list = useRef<HTMLDivElement>(null);
  scroller.redraw = useRedraw();
  scroller.count = count;
  scroller.clamp();

  useLayoutEffect(() => {
    const element = list.current as HTMLElement;
    const measure = () => {
      scroller.height = element.clientHeight;
      scroller.width = element.clientWidth;
      scroller.redraw();
    };
    const sizes = new ResizeObserver(measure);
    scroller.attach(element);
    sizes.observe(element);
    measure();
    return () => {
      sizes.disconnect();
      scroller.attach(null);
    };
  }, [scroller]);
  useLayoutEffect(() => scroller.writeElement());

  const onWheel = (event: WheelEvent) => {
    if (event.ctrlKey) return;
    event.preventDefault();
    scroller.scrollBy(event.deltaY * [1, ROW_HEIGHT, scroller.height][event.deltaMode]);
  };
  const { first, end, offset, height } = scroller;
  return (
    <div
      ref={list}
      class="virtual scroll"
      onScroll={() => scroller.readElement()}
      onWheel={scroller.isScaled ? onWheel : undefined}
      {...attributes}
    >
      <div role="none" style={{ height: `${Math.max(Math.min(count * ROW_HEIGHT, TALLEST), height)}px` }}>
        <div role="none" class="virtual-window" style={{ height: `${height}px` }}>
          <div role="none" style={{ marginTop: `${first * ROW_HEIGHT - offset}px` }}>
            {rows(first, end)}
          </div>
        </div>
      </div>
    </div>
  );
}
