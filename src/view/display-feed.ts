// What a view and a renderer know of hidden, ghosted and highlighted subassemblies. These are types alone; the code is
// in cad/display, and comes only with that import.
import type { NodeHandle } from '../base/handles.ts';
import type { DisplayRule } from '../graph/plugs.ts';
import type { Stop } from './explain/explanation.ts';
import type { Subject } from './explain/scene-stages.ts';
import type { VisibilityList } from './visibility-list.ts';
import type { Workshop } from './workshop.ts';

/** A slot is left out of a pass if its bit equals `leftOut`. */
export interface SlotMask {
  readonly bits: Int32Array;
  readonly leftOut: 0 | 1;
}

export interface DisplayFeed extends DisplayRule {
  readonly hasGhosts: boolean;
  modeOf(row: number): 'shown' | 'ghosted' | 'hidden';
  /** Whether all in the chunk shows as its root does, so that one proxy can stand for it. */
  isUniform(root: NodeHandle): boolean;
  /** If the list's pass can hold only a few nodes, fills it from those with no walk of the index, and returns true. */
  listFew(list: VisibilityList, workshop: Workshop): boolean;
  /** Takes out of a list what its pass leaves out. */
  sift(list: VisibilityList): void;
  /** Null if the pass leaves nothing out. The bits are valid until the scene or a view is next called. */
  maskOf(ghosts: boolean): SlotMask | null;
  /** Why a node that is not shown is hidden or ghosted. */
  explain(subject: Subject): Stop;
}
