// Reads an entity-component system's flat arrays as a tree, or keeps a scene in step with them.

export { createEntityMirror, type EntityColumns, type EntityMirror, type MirrorStats } from './entity-mirror.ts';
export { type LocalTransform, SceneGraph, type SceneGraphComponents, type SceneGraphInstance } from './scene-graph.ts';
export type { VectorColumn } from './vector-copier.ts';
