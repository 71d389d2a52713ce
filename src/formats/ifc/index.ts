export type { LoadProgress } from '../source/progress.ts';
export { type LoadIfcOptions, loadIfc } from './load.ts';
