// Loads IFC building models.

export type { FileBytes } from '../source/bytes.ts';
export type { LoadProgress } from '../source/progress.ts';
export type { FileInput } from '../source/source.ts';
export { type LoadIfcOptions, loadIfc } from './load.ts';
