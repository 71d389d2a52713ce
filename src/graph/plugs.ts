// Where animation and streaming join a scene. A scene that does not use them carries none of their code.
import type { NodeHandle } from '../base/handles.ts';
import type { Geometry } from './resources/geometry.ts';

/** A part of the first stage of a frame. */
export interface Driver {
  run(dt: number): void;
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

/** Why streamed content is not in the picture. */
export interface StreamStop {
  readonly reason: 'not-loaded' | 'load-failed' | 'over-budget' | 'not-needed' | 'replaced-by-cell';
  readonly message: string;
}

export interface Plugs {
  /** What each streamer has to say of a live node. */
  streams: readonly ((node: NodeHandle) => StreamStop | null)[];
  /** `rest` undoes what the animations in some subtrees did, until the function that it returns is called. */
  animations: (Driver & { rest(roots: ReadonlySet<NodeHandle>): () => void }) | null;
  /** `checkMove` throws if a row must not get that parent. */
  constraints: (Driver & { checkMove(row: number, parent: number): void }) | null;
  shots: Driver | null;
  deformers: DeformStage | null;
}

export const emptyPlugs = (): Plugs => ({
  streams: [],
  animations: null,
  constraints: null,
  shots: null,
  deformers: null,
});
