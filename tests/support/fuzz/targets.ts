// Each module's default export is a target:
//
//   seeds()                       a list of cases that load, each { path: bytes }, with the file to open first
//   mutate(bytes, random, path)   one mutation of one of those files
//   run(url, bytes)               opens the first file, and says whether it loaded; what it throws is a finding
//
// `fetch` serves the case's files, beside `url`, and nothing else.
export const TARGETS = {
  gltf: () => import('./targets/gltf.ts'),
  helio: () => import('./targets/helio.ts'),
  usda: () => import('./targets/usda.ts'),
  usdc: () => import('./targets/usdc.ts'),
  usdz: () => import('./targets/usdz.ts'),
  step: () => import('./targets/step.ts'),
  ifc: () => import('./targets/ifc.ts'),
  tiles: () => import('./targets/tiles.ts'),
  image: () => import('./targets/image.ts'),
  hdr: () => import('./targets/hdr.ts'),
  viewpoint: () => import('./targets/viewpoint.ts'),
};
