// For tools that change a scene: undo, tracking of changes, copies, vertices, prefabs, loading and re-import.

export { type ReimportOptions, type ReimportReport, reimport } from '../assets/reimport.ts';
export type { Override } from '../prefabs/instance.ts';
export type { Prefab, PrefabOptions } from '../prefabs/prefab.ts';
export { type PrefabTable, prefabsOf } from '../prefabs/prefab-table.ts';
export { trimMemory } from '../trim.ts';
export type { Changes } from './change-logs.ts';
export { type ChangeTracker, trackChanges } from './change-tracker.ts';
export { cloneNode } from './clone-node.ts';
export { editGeometry, type GeometryVertices } from './edit-geometry.ts';
export { historyOf, type SceneHistory, type TransactionOptions } from './history.ts';
export { type LoadResult, loadResource, type PlatformAbortSignal } from './load-resource.ts';
export { getVariants, setVariant } from './variants.ts';
