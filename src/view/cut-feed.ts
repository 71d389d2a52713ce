// What a view and a renderer know of sections, beyond what queries do.
import type { Cap, Cuts } from '../spatial/cuts.ts';
import type { IndexedGraph } from '../spatial/indexed-graph.ts';
import type { Planes } from '../spatial/planes.ts';
import type { Stop } from './explain/explanation.ts';
import type { Subject } from './explain/scene-stages.ts';
import type { VisibilityList } from './visibility-list.ts';

/** Of all the sections that are on at one time. `Camera` of camera.wgsl has room for as many. */
export const MAX_CUT_PLANES = 24;

/** The caps that a view shows. Another list takes its place when any of it changes. */
export interface CapList {
  /** In the order to draw them in. */
  readonly entries: readonly {
    readonly cap: Cap;
    readonly slot: number;
    readonly castShadow: boolean;
    readonly pickable: boolean;
  }[];
  readonly isWhole: boolean;
}

export interface CutFeed extends Cuts {
  /** Adds as many planes to a volume as there is room for. */
  narrow(volume: Planes): void;
  /** Takes out of a list what the planes that found no room cut away. */
  sift(list: VisibilityList, scene: IndexedGraph): void;
  /**
   * Those of all shown nodes on some layers, in view or not. The scene must be up to date. If it `mayLeaveSome`, it
   * makes new ones only for a frame's worth of work, the largest parts' first.
   */
  capsOn(scene: IndexedGraph, layers: number, mayLeaveSome: boolean): CapList;
  /** Null unless the node is wholly cut away. */
  explain(subject: Subject): Stop | null;
}
