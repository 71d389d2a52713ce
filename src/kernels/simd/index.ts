// AssemblyScript. `../kernels.ts` says what each function does.
export { looseBounds, worldBounds } from './bounds';
export { findRows, widen, writeRows } from './bulk';
export { cull } from './cull';
export { mergeBits, spreadByLinks, spreadBySweep, takeRows } from './dirty';
export { worldMatrices } from './matrices';
export { descend, refit } from './pages';
export { scatterRows, tallyKeys } from './queue';
