import type { GeometryHandle, MaterialHandle, NodeHandle } from '../../base/handles.ts';
import type { StreamReason } from '../../graph/plugs.ts';
import type { ColorPass } from '../render-feed.ts';

/** The stages that a node goes through on its way to the picture, in order. */
export type ExplainStage = 'node' | 'local' | 'world' | 'bounds' | 'index' | 'visibility' | 'lod' | 'queue' | 'draw';

/** Why a node is or is not drawn. The codes are stable; `docs/explain.md` lists each with its stage. */
export type ExplainReason =
  | 'stale-handle'
  | 'no-mesh'
  | 'zero-scale'
  | 'ancestor-zero-scale'
  | 'not-finite'
  | 'resource-pending'
  | 'resource-failed'
  | 'empty-mesh'
  | 'no-rows'
  | StreamReason
  | 'chunk-detached'
  | 'no-camera'
  | 'cut-away'
  | 'hidden'
  | 'ancestor-hidden'
  | 'disabled'
  | 'ancestor-disabled'
  | 'part-hidden'
  | 'not-isolated'
  | 'layer-mismatch'
  | 'chunk-outside-frustum'
  | 'outside-frustum'
  | 'too-small'
  | 'filtered-out'
  | 'changed-since-cull'
  | 'replaced-by-proxy'
  | 'lod-empty'
  // Only a renderer gives the next four.
  | 'not-rendered'
  | 'pipeline-pending'
  | 'shader-failed'
  | 'occluded'
  // A node is drawn with these two.
  | 'ghosted'
  | 'drawn';

/** What two draws differ in. `'order'`: nothing, but other blended items lie between them. */
export type DrawSplit = 'geometry' | 'material' | 'winding' | 'billboard' | 'origin' | 'rows' | 'order';

/** One of the draws that show a node. */
export interface DrawPlace {
  pass: ColorPass;
  /** In `getDraws(view)`. */
  index: number;
  geometry: GeometryHandle;
  material: MaterialHandle | null;
  instanceCount: number;
  /** The draw most like this one, and what keeps them apart; null if there is no other. */
  apartFrom: { index: number; by: DrawSplit } | null;
}

/** The facts behind an explanation. Each is there only where it applies. */
export interface ExplainEvidence {
  /** The node to change: the hidden or disabled one, the one of zero scale, the chunk's root, or the section. */
  culprit?: NodeHandle;
  resource?: { kind: 'mesh' | 'geometry' | 'material' | 'texture'; handle: number; failure: string | null };
  /** The index that holds the node, and the root of the chunk that it belongs to. */
  index?: 'static' | 'dynamic';
  chunk?: NodeHandle;
  layers?: { node: number; view: number };
  /** The plane of the frustum that the box is furthest outside of, and by how many world units. */
  plane?: 'left' | 'right' | 'bottom' | 'top' | 'near' | 'far';
  distance?: number;
  /** The diameter of the node's bounding sphere. */
  pixels?: number;
  /** 0 for the full mesh. */
  lod?: number;
  draws?: DrawPlace[];
  /** The lights whose shadow passes have the node. A node can be in those alone. */
  shadows?: NodeHandle[];
}

export interface ExplainStep {
  stage: ExplainStage;
  passed: boolean;
  message: string;
}

export interface Explanation {
  drawn: boolean;
  /** The first stage that stopped the node; `'draw'` if none did. */
  stage: ExplainStage;
  reason: ExplainReason;
  message: string;
  /** The scene or the view changed since the last cull. A fault is then one that the next cull will meet. */
  stale: boolean;
  evidence: ExplainEvidence;
  /** Each stage up to `stage`, with what it found. */
  steps: ExplainStep[];
}

/** What a stage says of a node that it stops. */
export interface Stop {
  reason: ExplainReason;
  message: string;
}

/** A number as a message shows it. */
export const rounded = (value: number): string => String(Number(value.toPrecision(Math.abs(value) < 1e4 ? 4 : 10)));

export const roundedList = (values: ArrayLike<number>): string => `(${Array.from(values, rounded).join(', ')})`;
