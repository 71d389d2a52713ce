// All that a renderer may know of a view and its scene. No tree shows through: an instance is a slot.
import type { GeometryHandle, MaterialHandle, TextureHandle } from '../base/handles.ts';
import type { Vec3 } from '../base/vectors.ts';
import type { Coloring, Meter, Paint, Preloader, SubtreeHighlights } from '../graph/plugs.ts';
import type { Geometry } from '../graph/resources/geometry.ts';
import type { Release } from '../graph/resources/library.ts';
import type { Material } from '../graph/resources/material.ts';
import type { Texture } from '../graph/resources/texture.ts';
import type { BulkFeed, Outlook } from './bulk-feed.ts';
import type { CapList, CutFeed } from './cut-feed.ts';
import type { LightingFeed } from './lighting-feed.ts';

/** The passes that draw the picture, in order: one for each `alphaMode`. */
export type ColorPass = 'opaque' | 'masked' | 'blended';

/** The state that the instances of one draw share. It never changes; a changed resource gets new bins. */
export interface Bin {
  readonly pass: ColorPass;
  readonly geometryHandle: GeometryHandle;
  readonly geometry: Geometry;
  /** Null for the default material. */
  readonly materialHandle: MaterialHandle | null;
  readonly material: Material;
  /** The instances' matrices mirror, so their front faces wind clockwise. */
  readonly mirrored: boolean;
  /** Each instance turns about its own Y axis, through its local origin, until its +Z faces the camera. */
  readonly billboard: boolean;
  /** The instances' anchor (see `InstanceSource.anchorOf`). A vertex is at `position + geometry.origin − anchor` from it. */
  readonly anchor: Readonly<Vec3>;
  /** The rows of the bin's one instance, if it has any. Those tiles that take `level` of the mesh are to be drawn. */
  readonly bulk: BulkFeed | null;
  readonly level: number;
}

/** Draws in order. Draw `i` shows `bins[i]` at the `counts[i]` slots from `slots[firsts[i]]` on. */
export interface DrawList {
  readonly drawCount: number;
  readonly bins: readonly Bin[];
  readonly firsts: Int32Array;
  readonly counts: Int32Array;
  /** The first `slotCount` are in use. Valid until the scene or one of its views is next called. */
  readonly slots: Int32Array;
  readonly slotCount: number;
  readonly kind: 'color' | 'shadow' | 'picking' | 'ghost';
  /** What the list was culled by. */
  readonly outlook: Outlook;
}

/** Where a view stands and what it sees, in double precision. */
export interface Eye {
  readonly position: Float64Array;
  /** Unit axes in world space. The camera looks along −`back`. */
  readonly right: Float64Array;
  readonly up: Float64Array;
  readonly back: Float64Array;
  readonly orthographic: boolean;
  /** The picture's edges in view space: at depth 1 for perspective, at every depth for orthographic. */
  readonly minX: number;
  readonly maxX: number;
  readonly minY: number;
  readonly maxY: number;
  readonly near: number;
  /** `Infinity` for a perspective camera with no far plane. */
  readonly far: number;
  /** The viewport, in pixels. */
  readonly width: number;
  readonly height: number;
  /** The sections, as of the cull; null if none cuts. */
  readonly cuts: CutFeed | null;
}

/** The slots that changed since one consumer last asked. At first, every slot has. */
export interface SlotChanges {
  /** Calls `visit` with each run of changed slots, ascending, and forgets them. `visit` must not edit the scene. */
  drain(visit: (first: number, count: number) => void): void;
  dispose(): void;
}

/** Per-instance data of a scene, shared by its views. The arrays are valid until the scene or a view is next called. */
export interface InstanceSource {
  /** One more than the highest slot in use. */
  readonly slotLimit: number;
  /** How many slots have a mesh. */
  readonly meshCount: number;
  /** 12 doubles a slot: the three rows of `worldFromLocal`, each with its translation last. */
  readonly worlds: Float64Array;
  /** Linear r, g, b, a per slot, to multiply the base colour by; null while every node is white. */
  readonly colors: Float32Array | null;
  /** Colours that take the place of slots' base colours; null while there is none. A scene with them has `colors`. */
  readonly coloring: Coloring | null;
  /** Linear r, g, b, a per slot, all zero for none; null while no node has had one. */
  readonly highlights: Float32Array | null;
  /** Colours that are drawn in place of some slots' highlights; null while no slot has had one. */
  readonly subtreeHighlights: Pick<SubtreeHighlights, 'colorAt'> | null;
  /** A debugging tool's stand-ins for base colours, which win over `coloring` and need no `colors`. */
  readonly paintedBaseAt: Paint['baseAt'];
  /** Null while the scene has no profiler. */
  readonly meter: Meter | null;
  /** The joint matrices and morph weights of all slots, as kernels/animation/layout.ts draws them; null while none has any. */
  readonly poses: Int32Array | null;
  /** They rise when a colour or a highlight is set, which needs no new cull. */
  readonly colorRevision: number;
  readonly highlightRevision: number;
  /**
   * A point near the slot's vertices, in its local space; null if the slot has no mesh. Taking it to
   * world space in doubles keeps a far geometry origin away from the GPU's floats.
   */
  anchorOf(slot: number): Readonly<Vec3> | null;
  /** Where the slot's pose lies in `poses`; null if it has none. */
  poseOf(slot: number): { readonly poseStart: number; readonly poseWords: number } | null;
  /** The rows of a node; null if it has none. */
  bulkOf(node: number): BulkFeed | null;
  /** Null while the texture is pending or failed, and once it is destroyed. */
  texture(handle: TextureHandle): Texture | null;
  /** Starts a change set of the slots with a mesh whose matrix, colour, anchor or pose changed. */
  trackChanges(): SlotChanges;
  /**
   * Calls `listener` with each geometry, material or texture value that the scene lets go of: when
   * it is replaced or destroyed. Returns the function that ends the calls.
   */
  onRelease(listener: (...release: Release) => void): () => void;
  /** Has streamed resources offered to `preloader` as they come. Returns the function that ends that. */
  addPreloader(preloader: Preloader): () => void;
  /** Calls `listener` when the scene is disposed of. Returns the function that ends the calls. */
  onDispose(listener: () => void): () => void;
}

export interface RenderFeed {
  /** Throws if the view or its scene was disposed of. */
  assertLive(): void;
  /** Culls, unless nothing has changed since the last cull. */
  refresh(): void;
  /** Tells the size of the target. It is the view's viewport until the user sets one. */
  suggestViewport(width: number, height: number): void;
  /** Whether the scene or the view changed since the last cull. */
  readonly isStale: boolean;
  /** Rises with each cull that follows a change. */
  readonly cullCount: number;
  readonly eye: Eye;
  /** The colour passes: opaque, then masked, then blended. */
  readonly draws: DrawList;
  /** What is drawn see-through, by state; null while nothing is ghosted. */
  readonly ghosts: DrawList | null;
  /** Made when first asked for after a change; null if no section cuts. The view must not be stale. */
  caps(mayLeaveSome?: boolean): CapList | null;
  /** All that is pickable, by state. The view must not be stale. */
  pickingQueue(): DrawList;
  /** For naming the node of a slot later, when slots may have changed. */
  copyNodesBySlot(): Int32Array;
  readonly lighting: LightingFeed;
  readonly instances: InstanceSource;
  /** Calls `listener` when the view or its scene is disposed of. Returns the function that ends the calls. */
  onDispose(listener: () => void): () => void;
}
