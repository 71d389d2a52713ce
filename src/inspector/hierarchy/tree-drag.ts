import { signal } from '@preact/signals';
import type { NodeHandle } from 'helio-scene';
import { getLinks } from 'helio-scene/debug';
import { moveSelection, type Place, refusalToMove } from '../editing/move-nodes.ts';
import type { InspectorState } from '../state/inspector-state.ts';
import { ROW_HEIGHT } from '../ui/virtual-list.tsx';
import type { TreeState } from './tree-state.ts';

/** Where the dragged nodes would land. */
export interface Drop {
  /** The row that shows it; null below the last. */
  readonly node: NodeHandle | null;
  readonly zone: 'before' | 'inside' | 'after';
  readonly place: Place;
  readonly refusal: string | null;
}

/** A hand that clicks wanders less than this many pixels. */
const SLACK = 5;
/** The share of a row's height, at its top and its bottom, that means "beside" and not "inside". */
const EDGE = 0.25;
const SECONDS_TO_OPEN = 0.6;
/** Pixels a second, for each pixel that the pointer is into the last row at either end. */
const SCROLL_SPEED = 20;

/** Clicks on rows, and the drag that moves the selection in the tree. */
export class TreeDrag {
  /** The pointer, during a drag. */
  readonly pointer = signal<{ x: number; y: number } | null>(null);
  readonly drop = signal<Drop | null>(null);
  private readonly state: InspectorState;
  private readonly tree: TreeState;
  private press: { x: number; y: number; node: NodeHandle; selectsOnRelease: boolean } | null = null;
  private hovered = 0;

  constructor(state: InspectorState, tree: TreeState) {
    this.state = state;
    this.tree = tree;
  }

  down(event: PointerEvent, row: number): void {
    const node = this.tree.nodeAt(row);
    const keys = { range: event.shiftKey, toggle: event.ctrlKey || event.metaKey };
    // A press on one of several selected rows may be the start of dragging them all, and a touch that of scrolling.
    const waits = !keys.range && !keys.toggle && (this.state.selection.has(node) || event.pointerType === 'touch');
    if (!waits) this.tree.select(row, keys);
    if (event.button === 0) this.press = { x: event.clientX, y: event.clientY, node, selectsOnRelease: waits };
  }

  move({ clientX: x, clientY: y, buttons, pointerId, pointerType }: PointerEvent): void {
    const { press } = this;
    if (!press || pointerType === 'touch') return;
    if ((buttons & 1) === 0) {
      this.cancel();
      return;
    }
    if (!this.pointer.peek()) {
      if (Math.hypot(x - press.x, y - press.y) < SLACK || !this.state.selection.has(press.node)) return;
      this.tree.scroller.element?.setPointerCapture(pointerId);
    }
    this.pointer.value = { x, y };
    this.aim(x, y);
  }

  up({ clientX, clientY }: PointerEvent): void {
    const { press, tree } = this;
    if (this.pointer.peek()) this.aim(clientX, clientY);
    const [wasDragging, drop] = [this.pointer.peek() !== null, this.drop.peek()];
    this.cancel();
    if (drop?.refusal) this.state.notices.show({ kind: 'warning', text: drop.refusal });
    else if (drop) moveSelection(this.state, drop.place);
    else if (!wasDragging && press?.selectsOnRelease && tree.rowOf(press.node) >= 0)
      tree.select(tree.rowOf(press.node));
  }

  cancel(): void {
    this.press = this.pointer.value = this.drop.value = null;
  }

  /** Scrolls while the pointer is at an end of the list, and opens a node that it rests on. */
  frame(seconds: number): void {
    const { tree } = this;
    const pointer = this.pointer.peek();
    if (!pointer || !tree.scroller.element) return;
    const { top, bottom } = tree.scroller.element.getBoundingClientRect();
    const beyond = Math.min(pointer.y - top - ROW_HEIGHT, 0) + Math.max(pointer.y - bottom + ROW_HEIGHT, 0);
    if (beyond !== 0) tree.scroller.scrollBy(beyond * SCROLL_SPEED * seconds);
    this.aim(pointer.x, pointer.y);
    this.hovered += seconds;
    const drop = this.drop.peek();
    if (this.hovered < SECONDS_TO_OPEN || drop?.zone !== 'inside' || drop.node === null || drop.refusal) return;
    if (!tree.isFlat && tree.outline.isOpen(drop.node) === false) tree.setOpen(drop.node, true);
  }

  private aim(x: number, y: number): void {
    const { tree } = this;
    const { left, right, top, bottom } = (tree.scroller.element as HTMLElement).getBoundingClientRect();
    const at = tree.scroller.rowAt(y);
    const node = at < tree.count ? tree.nodeAt(Math.floor(at)) : null;
    if (x < left || x > right || y < top || y > bottom || (node !== null && !tree.scene.has(node))) {
      this.drop.value = null;
      return;
    }
    const zone =
      node === null || tree.isFlat ? 'inside' : at % 1 < EDGE ? 'before' : at % 1 > 1 - EDGE ? 'after' : 'inside';
    const last = this.drop.peek();
    if (last?.node === node && last.zone === zone) return;
    const place = this.placeAt(node, zone);
    this.hovered = 0;
    this.drop.value = { node, zone, place, refusal: refusalToMove(this.state, place.parent) };
  }

  private placeAt(node: NodeHandle | null, zone: Drop['zone']): Place {
    const { scene, outline } = this.tree;
    const { firstChild, nextSibling } = getLinks(scene);
    if (node === null || zone === 'inside') return { parent: node, before: null };
    // The line under an open node is above its first child.
    if (zone === 'after' && outline.isOpen(node)) return { parent: node, before: firstChild(node) };
    return { parent: scene.getParent(node), before: zone === 'before' ? node : nextSibling(node) };
  }
}
