import type { GeometryHandle, MaterialHandle, NodeHandle } from '../../base/handles.ts';
import type { StreamReason } from '../../graph/plugs.ts';
import type { ColorPass } from '../render-feed.ts';

/** The stages that a node goes through on its way to the picture, in order. */
export type ExplainStage = 'node' | 'local' | 'world' | 'bounds' | 'index' | 'visibility' | 'lod' | 'queue' | 'draw';

/** Why a node is or is not drawn. The codes are stable; `docs/guides/missing-object.md` lists each with its stage. */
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
  /** The pass that has the draw. */
  pass: ColorPass;
  /** In `getDraws(view)`. */
  index: number;
  /** What it draws. */
  geometry: GeometryHandle;
  /** Null for the default material. */
  material: MaterialHandle | null;
  /** How many instances share the draw, this node included. */
  instanceCount: number;
  /** The draw most like this one, and what keeps them apart; null if there is no other. */
  apartFrom: { index: number; by: DrawSplit } | null;
}

/** The facts behind an explanation. Each is there only where it applies. */
export interface ExplainEvidence {
  /** The node to change: the hidden or disabled one, the one of zero scale, the chunk's root, or the section. */
  culprit?: NodeHandle;
  /** The resource that is waited for. `failure` says why it failed, and is null while it is pending. */
  resource?: { kind: 'mesh' | 'geometry' | 'material' | 'texture'; handle: number; failure: string | null };
  /** The index that holds the node. */
  index?: 'static' | 'dynamic';
  /** The root of the nearest chunk that holds the node. */
  chunk?: NodeHandle;
  /** The two masks, which share no layer. */
  layers?: { node: number; view: number };
  /** The plane of the frustum that the box is furthest outside of. */
  plane?: 'left' | 'right' | 'bottom' | 'top' | 'near' | 'far';
  /** How far outside that plane, or a section's, the box is, in world units. */
  distance?: number;
  /** The diameter of the node's bounding sphere. */
  pixels?: number;
  /** 0 for the full mesh. */
  lod?: number;
  /** The draws that show the node. */
  draws?: DrawPlace[];
  /** The lights whose shadow passes have the node. A node can be in those alone. */
  shadows?: NodeHandle[];
}

/** What one stage found. */
export interface ExplainStep {
  /** Which stage it is. */
  stage: ExplainStage;
  /** Whether the node went on from it. */
  passed: boolean;
  /** For a person. It may be reworded. */
  message: string;
}

/** Why a node is or is not drawn. */
export interface Explanation {
  /** Whether the node is queued in a colour pass, or as a ghost. */
  drawn: boolean;
  /** The first stage that stopped the node; `'draw'` if none did. */
  stage: ExplainStage;
  /** A stable code. */
  reason: ExplainReason;
  /** One sentence for a person. It may be reworded. */
  message: string;
  /** The scene or the view changed since the last cull. A fault is then one that the next cull will meet. */
  stale: boolean;
  /** The facts behind the verdict. */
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
