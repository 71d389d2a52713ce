// The CPU's share of a pass that the renderer culls for itself: chunks, their proxies, blended parts, deformed nodes and rows.
import { IntList } from '../../base/int-list.ts';
import { admitsBox, type Planes } from '../../spatial/planes.ts';
import type { Region } from '../../spatial/region.ts';
import type { QueueBin } from '../bins.ts';
import type { SlotMask } from '../display-feed.ts';
import { type QueueKind, RenderQueue } from '../render-queue.ts';
import type { ViewSettings } from '../view-options.ts';
import type { Viewpoint } from '../viewpoint.ts';
import { VisibilityList } from '../visibility-list.ts';
import type { Workshop } from '../workshop.ts';
import type { Orders, Remainder } from './culling-feed.ts';
import type { SceneRoster } from './scene-roster.ts';

/** Testing one box by itself costs about as much as this many entries of a walk that sees a fifth of them. */
const LONE_TEST_COST = 32;
/** The GPU passes a hidden slot by at no cost to the CPU, so listing pays only for a share that is queued in 0.1 ms or so. */
const LISTING_COST = 128;

export class RemainderList extends VisibilityList implements Orders {
  readonly chunks = new IntList();
  layers = 0;
  minPixelSize = 0;
  private readonly entryBox = new Float64Array(6);
  private readonly owner: { readonly roster: SceneRoster };

  constructor(workshop: Workshop, kind: QueueKind, owner: RemainderList['owner']) {
    super(workshop, kind);
    this.listingCost = LISTING_COST;
    this.owner = owner;
  }

  get hysteresis(): number {
    return this.levels.hysteresis;
  }

  get mask(): SlotMask | null {
    return this.workshop.display?.maskOf(this.ghostsOnly) ?? null;
  }

  override gather(volume: Planes, back: ArrayLike<number>, eye: Viewpoint, settings: ViewSettings): void {
    const { chunks } = this;
    const { roster } = this.owner;
    roster.update();
    this.layers = settings.layers;
    this.minPixelSize = settings.minPixelSize;
    chunks.length = (roster.chunks.byNumber.length + 31) >> 5;
    chunks.reserve(chunks.length);
    chunks.array.fill(0);
    super.gather(volume, back, eye, settings);
  }

  override collectMeshes(region: Region): void {
    const chunk = this.owner.roster.chunks.find(region.node);
    if (!chunk) return;
    this.chunks.array[chunk.number >> 5] |= 1 << chunk.number;
    const blended = this.castersOnly ? 0 : chunk.blended.size;
    if ((blended + chunk.deformed.size) * LONE_TEST_COST > chunk.slots) {
      super.collectMeshes(region);
      return;
    }
    if (blended > 0) this.testEach(chunk.blended);
    if (chunk.deformed.size > 0) this.testEach(chunk.deformed);
  }

  private testEach(slots: ReadonlySet<number>): void {
    const { graph, index } = this.workshop;
    const { roster } = this.owner;
    for (const slot of slots) {
      if (!admitsBox(this.volume, index.worldBox(index.entries.array[slot], this.entryBox))) continue;
      this.push(graph.handles.handleOfRow.array[slot], roster.keys.array[slot]);
    }
  }
}

export class RemainderQueue extends RenderQueue implements Remainder {
  readonly orders: Orders;
  private readonly blendedOf = new WeakMap<readonly QueueBin[], readonly QueueBin[]>();

  constructor(workshop: Workshop, kind: QueueKind, orders: Orders) {
    super(workshop, kind);
    this.orders = orders;
  }

  protected override binsOf(key: number): readonly QueueBin[] {
    const bins = super.binsOf(key);
    const drawable = this.workshop.graph.drawables.get(key >> 1);
    const isProxy = 'error' in drawable.renderer;
    if (this.orders.isListed || isProxy || drawable.isDeformed) return bins;
    let blended = this.blendedOf.get(bins);
    if (!blended) {
      blended = bins.filter(({ pass }) => pass === 'blended');
      this.blendedOf.set(bins, blended);
    }
    return blended;
  }
}
