export { type EntityColumns, EntityMirror, type MirrorStats } from './entity-mirror.ts';
export { type Components, type Instance, type LocalTransform, SceneGraph } from './scene-graph.ts';
export type { VectorColumn } from './vector-copier.ts';
