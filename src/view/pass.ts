import type { NodeHandle } from '../base/handles.ts';
import type { Planes } from '../spatial/planes.ts';
import { type QueueKind, RenderQueue } from './render-queue.ts';
import type { ViewSettings } from './view-options.ts';
import type { Viewpoint } from './viewpoint.ts';
import { VisibilityList } from './visibility-list.ts';
import type { Workshop } from './workshop.ts';

/** A visibility list and the queue that is built from it. */
export class Pass {
  readonly list: VisibilityList;
  readonly queue: RenderQueue;
  /** Made when `explain` first asks after a cull. */
  private listed: Set<NodeHandle> | null = null;
  private drawsBySlot: Map<number, number[]> | null = null;

  constructor(
    workshop: Workshop,
    kind: QueueKind,
    list = new VisibilityList(workshop, kind),
    queue = new RenderQueue(workshop, kind),
  ) {
    this.list = list;
    this.queue = queue;
  }

  /** Lists what is in the volume, roughly from the side that `back` points to, and queues it. */
  cull(volume: Planes, back: ArrayLike<number>, eye: Viewpoint, settings: ViewSettings): RenderQueue {
    const { list, queue } = this;
    list.gather(volume, back, eye, settings);
    list.chooseLevels(eye);
    queue.build(list, eye);
    this.forgetLookups();
    return queue;
  }

  /** Call it with each cull. */
  forgetLookups(): void {
    this.listed = this.drawsBySlot = null;
  }

  lists(node: NodeHandle): boolean {
    this.listed ??= new Set(this.list.refs.array.subarray(0, this.list.count));
    return this.listed.has(node);
  }

  /** The indices of the draws that show a slot. */
  drawsOf(slot: number): readonly number[] {
    if (!this.drawsBySlot) {
      const { drawCount, firsts, counts, slots } = this.queue;
      this.drawsBySlot = new Map();
      for (let draw = 0; draw < drawCount; draw++) {
        for (const each of slots.subarray(firsts[draw], firsts[draw] + counts[draw])) {
          if (!this.drawsBySlot.get(each)?.push(draw)) this.drawsBySlot.set(each, [draw]);
        }
      }
    }
    return this.drawsBySlot.get(slot) ?? [];
  }

  dispose(): void {
    this.list.dispose();
    this.queue.dispose();
    this.forgetLookups();
  }
}
