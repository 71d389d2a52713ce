// Loads USD stages.

export type { FileBytes } from '../source/bytes.ts';
export type { LoadProgress } from '../source/progress.ts';
export type { FileResolver } from '../source/siblings.ts';
export type { FileInput } from '../source/source.ts';
export type { UsdAsset, UsdPayload, UsdVariantSet } from './asset.ts';
export { type LoadUsdOptions, loadUsd, type UsdPurpose } from './load.ts';
