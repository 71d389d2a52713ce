export { type CameraState, getCamera } from './camera.ts';
export { getIndexCells, getIndexKinds, getWorldBoxes, type IndexCellOptions, type IndexCells } from './index-cells.ts';
export { getLevels, type Levels } from './levels.ts';
export { getMemory, type SceneMemory } from './memory.ts';
export { type Coat, paintNodes } from './paint.ts';
export { createProfiler, type FrameProfile, type Profiler } from './profiler.ts';
export { type DrawBreak, getQueue, type QueuedDraw } from './queue.ts';
export { getSubtrees } from './subtrees.ts';
