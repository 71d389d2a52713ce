export { type Components, type Instance, type LocalTransform, SceneGraph } from './scene-graph.ts';
