// Shows what a scene and its views keep to themselves: times, memory, indexes and the queue.

export { type CameraState, getCamera } from './camera.ts';
export { type ComponentKind, getComponentKinds } from './components.ts';
export { type GroupBoxes, getGroupBoxes } from './group-boxes.ts';
export {
  getCullingBoxes,
  getIndexCells,
  getIndexKinds,
  type IndexCells,
  type IndexCellsOptions,
} from './index-cells.ts';
export { getLevels, type LodLevels } from './levels.ts';
export { getLinks, type NodeLinks } from './links.ts';
export { getMemory, type SceneMemory } from './memory.ts';
export { type Coat, paintNodes } from './paint.ts';
export { createProfiler, type FrameProfile, type Profiler } from './profiler.ts';
export { type DrawBreak, getQueue, type QueuedDraw } from './queue.ts';
export { getSubtrees } from './subtrees.ts';
