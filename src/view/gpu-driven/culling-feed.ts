// What a renderer may know, beyond render-feed.ts, in order to cull for itself. Still no tree shows through.
//
// A slot's key names its kind: a mesh with its settings, mirrored or not. The renderer takes over the opaque and
// masked parts of every kind. The rest stays with the CPU: blended parts, which need sorting, deformed nodes, whose
// bounds change in every frame, and the choice between a chunk and its proxy.
import type { Bounds, Vec3 } from '../../base/vectors.ts';
import { INDEX_BITS } from '../../kernels/layout.ts';
import type { SlotMask } from '../display-feed.ts';
import type { Bin, DrawList, RenderFeed } from '../render-feed.ts';

/** What the slots of one key draw. */
export interface Kind {
  /** Around every level, in local space. */
  readonly bounds: Readonly<Bounds>;
  readonly anchor: Readonly<Vec3>;
  readonly layers: number;
  readonly castShadow: boolean;
  /** From the full mesh on, each with its opaque and masked bins. */
  readonly levels: readonly { readonly error: number; readonly bins: readonly Bin[] }[];
}

export interface RosterListener {
  /** `key` is 0 if the slot draws nothing. `chunk` is a small number, and 0 outside all chunks. */
  slotChanged(slot: number, key: number, tag: number, chunk: number): void;
}

/** Eight bits that tell a node from nearly all that had its slot before it. */
export const tagOf = (node: number): number => (node + (node >>> INDEX_BITS) * 37) & 0xff;

/** What each slot of a scene draws. It follows the scene whenever one of its feeds culls. */
export interface Roster {
  /**
   * Calls `visit` for each key whose number of slots changed, or whose kind did, which is then `redefined`. A key is
   * forgotten once its call has returned.
   */
  drainKeys(visit: (key: number, slots: number, redefined: boolean) => void): void;
  /** The key must have slots. */
  kindOf(key: number): Kind;
  /** A feed that follows `view`, and whose draw lists are `Remainder`s. */
  delegate(view: RenderFeed): DelegatingFeed;
  dispose(): void;
}

export interface DelegatingFeed extends RenderFeed {
  /** A node's slot; 0 if nodes have changed theirs since the last cull. */
  slotOf(node: number): number;
  dispose(): void;
}

/** How to cull for one pass. Sizes are measured from the feed's eye, whatever the volume. */
export interface Orders {
  /** World-space planes, each a unit normal that points inwards and a distance. */
  readonly volume: { readonly count: number; readonly values: Float64Array };
  readonly layers: number;
  readonly castersOnly: boolean;
  readonly minPixelSize: number;
  /** The error in pixels up to which a level is taken, and the share above that up to which it is kept. */
  readonly tolerance: number;
  readonly hysteresis: number;
  /** A bit for each chunk whose content the pass shows, in the first `length` words. */
  readonly chunks: { readonly array: Int32Array; readonly length: number };
  /** Null if every slot belongs to the pass. */
  readonly mask: SlotMask | null;
  /** So few do that the CPU has queued them all, and nothing is left to cull. */
  readonly isListed: boolean;
}

/** The draws that the CPU kept for itself, and orders for the others. */
export interface Remainder extends DrawList {
  readonly orders: Orders;
}

export const isRemainder = (list: DrawList): list is Remainder => 'orders' in list;
