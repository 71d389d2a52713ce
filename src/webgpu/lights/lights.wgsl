// A view's lights, and the grid that says which of them reach where.
//
// The view is cut into tiles across the picture and slices in depth. A cluster has one bit for each light, so it
// never overflows. For every 1,024 lights it holds 33 words, and the first tells which of the others are not zero.

// light-table.ts writes it.
struct Light {
  cell: vec3f,
  kind: f32,
  offset: vec3f,
  // 0 for a light that reaches everywhere.
  inverseRange: f32,
  // Colour times intensity.
  color: vec3f,
  // A spot's cone is `saturate(cosine · coneScale + coneOffset)²`.
  coneScale: f32,
  back: vec3f,
  coneOffset: f32,
  firstShadowMap: f32,
  // 0 for no shadow; 1 or 6 for a point or spot; a sun's cascades.
  shadowMapCount: f32,
  // Half the width of a point's or spot's map at a distance of 1.
  shadowSlope: f32,
}

// clusters.ts writes it.
struct Grid {
  tilesPerPixel: vec2f,
  // How many lights the table holds, gaps included.
  slotCount: f32,
  // 0 where there are too few lights for clusters to pay.
  blockCount: f32,
  // A depth's slice is `log2(1 + (depth − nearest) / firstSpan) · slicesPerDoubling`.
  nearest: f32,
  firstSpan: f32,
  slicesPerDoubling: f32,
}

@group(1) @binding(7) var<uniform> grid: Grid;
@group(1) @binding(8) var<storage, read> lights: array<Light>;

const NO_LIGHT = 0;
const DIRECTIONAL = 1;
const SPOT = 3;

// clusters.ts has the same numbers.
const CLUSTERS = vec3u(16, 12, 32);
const BLOCK_WORDS = 33u;

fn firstWordOf(cluster: vec3u) -> u32 {
  return ((cluster.z * CLUSTERS.y + cluster.y) * CLUSTERS.x + cluster.x) * u32(grid.blockCount) * BLOCK_WORDS;
}
