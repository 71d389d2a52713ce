// Where scripts, physics, prefabs, animation, rows, streaming and the CAD tools join a scene.
// A scene that has none carries none of their code.

import type { Affine } from '../base/affine.ts';
import type { GeometryHandle, NodeHandle, PrefabHandle } from '../base/handles.ts';
import type { Bounds, Color, Vec3 } from '../base/vectors.ts';
import type { BitColumn } from '../memory/bit-column.ts';
import type { InstantiateOptions } from './fragments/copy.ts';
import type { Geometry } from './resources/geometry.ts';
import type { Material } from './resources/material.ts';
import type { Lod } from './resources/mesh.ts';

/** A part of the first stage of a frame. */
export interface Driver {
  run(dt: number): void;
}

export interface ConstraintStage extends Driver {
  /** Throws if the row must not get that parent. */
  checkMove(row: number, parent: number): void;
  /** Those of `position`, `quaternion`, `scale` and `shear` that the node's constraint sets. */
  drivenFields(node: NodeHandle): readonly string[];
}

/** Boxes over a geometry's triangles, segments or points, laid out as `ElementBvh` says. */
export interface ElementTree {
  readonly order: Int32Array;
  readonly boxes: ArrayLike<number>;
}

/** A geometry as one node's skin and morph weights leave it, in world space. */
export interface PosedGeometry {
  readonly positions: Float64Array;
  readonly indices: Geometry['indices'];
  tree(): ElementTree;
}

/** The skin and morph weights of one mesh node. */
export interface Deformer {
  /** Where its pose lies in the stage's `poseWords`, once the scene is up to date. */
  readonly poseStart: number;
  readonly poseWords: number;
  /** Tells that the mesh, or something that it uses, has changed. */
  resourceChanged(): void;
  /** Brings the drawable's bounds up to date, between updates too. */
  refresh(): void;
  /** Null if the geometry is not deformed. The scene must be up to date. */
  posed(geometry: Geometry): PosedGeometry | null;
}

export interface DeformStage {
  /** The poses of all deformed nodes, as kernels/animation/layout.ts draws them; null while there is none. */
  readonly poseWords: Int32Array | null;
  /** Tells that the row got another mesh renderer, or lost it. */
  meshChanged(row: number): void;
  /** Before the matrices: notes the nodes whose pose changed. */
  findMoved(): void;
  /** After the matrices: fits the bounds of some of those, puts their rows in the batch, and returns how many. */
  fitBatch(): number;
}

/** A table of rows, each of which places a copy of one node's mesh: an instance set or a data layer. */
export interface Bulk {
  /** A point of the node's space that the rows lie about. */
  readonly origin: Readonly<Vec3>;
  /** The box around all copies of a mesh with these bounds; null if there is none. */
  fit(mesh: Bounds | null, lods: readonly Lod[]): Bounds | null;
  /**
   * Visits each row that shows, and whose world box `reaches` accepts, with the map from its mesh to world space.
   * It stops when `visit` returns true, and returns whether it did.
   */
  some(world: Affine, reaches: (box: Float64Array) => boolean, visit: (row: number, map: Affine) => boolean): boolean;
}

/** Why streamed content is not in the picture. */
export type StreamReason = 'not-loaded' | 'load-failed' | 'over-budget' | 'not-needed' | 'replaced-by-cell';

export interface StreamStop {
  readonly reason: StreamReason;
  readonly message: string;
}

/** A renderer that can take resources ahead of their first draw, so that streaming spreads the uploads over frames. */
export interface Preloader {
  geometry(value: Geometry, handle: GeometryHandle): void;
  /** Returns false while one of its images is still being decoded. */
  material(value: Material): boolean;
}

/** What `hide`, `ghost` and `isolate` have made of the rows. A view sees it as a `DisplayFeed`. */
export interface DisplayRule {
  /** Tells that the row is new, or has another parent. */
  linked(row: number): void;
  destroyed(row: number): void;
  /** Whether it is neither hidden nor ghosted by those. */
  isShown(row: number): boolean;
}

/** What `highlight` lays over the rows' own highlights. */
export interface SubtreeHighlights extends Pick<DisplayRule, 'linked'> {
  colorAt(row: number): Readonly<Color> | null;
}

/** What `colorBy` puts in place of the rows' base colours. */
export interface Coloring {
  colorOf(row: number): Readonly<Vec3> | null;
}

/** Told of each edit, on behalf of the change trackers. */
export interface ChangeListener {
  created(row: number): void;
  changed(row: number): void;
  /** Comes once for each update, with the rows whose world matrices it computes. */
  moved(rows: BitColumn): void;
  destroyed(row: number, node: NodeHandle): void;
  resourceChanged(handle: number): void;
}

/** Told what each stage of a frame cost. */
export interface Meter {
  /** Ends a part of the first stage, which began at the call before. Null starts the first part. */
  lap(part: 'scriptsMs' | 'animationMs' | 'physicsMs' | 'constraintsMs' | null): void;
  flushed(transformMs: number, indexMs: number, transforms: number, bounds: number): void;
  culled(culler: object): void;
  /** Called with true before a renderer draws a frame, and with false after it. */
  rendering(starts: boolean): void;
}

/** A debugging tool's colours. `colorAt` stands in for the highlights', and gives those where it has none. */
export interface Paint extends Pick<SubtreeHighlights, 'colorAt'> {
  /** What is lit in place of the row's base colour, if anything. Null while that is so for no row. */
  readonly baseAt: ((row: number) => Readonly<Color> | null) | null;
}

export class Plugs {
  /** Null while no tracker is open. */
  changes: ChangeListener | null = null;
  meter: Meter | null = null;
  paint: Paint | null = null;
  readonly preloaders = new Set<Preloader>();
  /** Null while all is shown. */
  display: DisplayRule | null = null;
  highlights: SubtreeHighlights | null = null;
  /** Null while there are none. `cutsOf` of spatial/cuts.ts reads it. */
  sections: { cuts(): object | null } | null = null;
  /** Null while there is no store of chunks. A view sees it as a `ChunkFeed`. */
  chunkFeed: object | null = null;
  /** What each streamer has to say of a live node. */
  streams: readonly ((node: NodeHandle) => StreamStop | null)[] = [];
  /** `place` makes an instance, and returns its nodes. */
  prefabs: { place(prefab: PrefabHandle, options: InstantiateOptions): Int32Array } | null = null;
  /** `stopSubtree` ends the scripts of a node and of all below it; for 0, of the whole scene. */
  scripts: (Driver & { stopSubtree(root: NodeHandle): void }) | null = null;
  physics: (Driver & { connect(engine: null): void }) | null = null;
  /** `rest` undoes what the animations in some subtrees did, until the function that it returns is called. */
  animations: (Driver & { rest(roots: ReadonlySet<NodeHandle>): () => void }) | null = null;
  constraints: ConstraintStage | null = null;
  shots: Driver | null = null;
  coloring: Coloring | null = null;
  deformers: DeformStage | null = null;
  bulks: (Pick<DeformStage, 'meshChanged'> & { readonly byNode: ReadonlyMap<NodeHandle, Bulk> }) | null = null;
}
