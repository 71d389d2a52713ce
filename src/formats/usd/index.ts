export type { UsdAsset, UsdPayload, UsdVariantSet } from './asset.ts';
export { type LoadUsdOptions, loadUsd, type UsdPurpose } from './load.ts';
