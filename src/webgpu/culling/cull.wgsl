// Finds what a pass draws, with a thread for each slot, and writes its indirect draws.
//
//   choose → layOut → fill → draw                  what is in the volume, and was not hidden in the last frame
//   depth pyramid → reveal → layOut → fill → draw  what else is not hidden by that
//
// The second line is left out without occlusion culling. The two phases are those of Haar and Aaltonen,
// "GPU-Driven Rendering Pipelines" (SIGGRAPH 2015).

// sight.ts writes it.
struct Sight {
  clipFromEye: mat4x4f,
  cell: vec3f,
  slotCount: u32,
  offset: vec3f,
  batchCount: u32,
  // What one unit covers at a distance of 1; at any distance if `orthographic`.
  pixelsAtOne: f32,
  near: f32,
  minPixelSize: f32,
  orthographic: u32,
  // The errors, in pixels, up to which a level is taken and kept.
  tolerance: vec2f,
  layers: u32,
  castersOnly: u32,
  occludes: u32,
  planeCount: u32,
  // Where the slots' bits start in `shown`, or 0 if there are none; and the value of a slot that is left out.
  maskAt: u32,
  leftOut: u32,
  // From the eye.
  planes: array<vec4f, 16>,
}

// catalog.ts writes these two, and draws the layout of `details`.
struct Kind {
  // Of its box, from its anchor.
  centre: vec3f,
  layers: u32,
  halfSize: vec3f,
  details: u32,
}

struct Batch {
  // 0 if it is merged.
  cornerCount: u32,
  firstIndex: u32,
  part: u32,
}

struct Draw {
  // For drawIndirect and drawIndexedIndirect alike, as all that follows the first three is 0.
  cornerCount: u32,
  instanceCount: u32,
  firstIndex: u32,
  zeros: array<u32, 3>,
  // `VertexInput.draw` of vertex.wgsl.
  head: vec2u,
}

struct Tally {
  instances: atomic<u32>,
  triangles: atomic<u32>,
  occluded: atomic<u32>,
}

struct Counters {
  // Several, so that threads seldom wait for the same one.
  tallies: array<Tally, TALLIES>,
  listLength: atomic<u32>,
  // For each batch: how many words of the list it needs; after `layOut`, where its next go.
  batches: array<atomic<u32>>,
}

const TALLIES = 16u;
const CLUSTER_CORNERS = 48u;
const KEY_MASK = 0xffffffu;
const TAG_MASK = 0xff000000u;

// A slot's state, which lasts from frame to frame.
//  31   24     6       5        4      3     0
// |  tag  | | wait | emit | in view | level |
const LEVEL_MASK = 15u;
const IN_VIEW = 16u;
// The next `fill` lists it.
const EMIT = 32u;
// It was out of sight, so it waits for the second phase.
const WAIT = 64u;

// Covers the roundings in placing a box, and a vertex in it.
const PADDING = 2e-6;

@group(0) @binding(0) var<uniform> sight: Sight;
// The tag and the key, and the chunk.
@group(0) @binding(1) var<storage, read> slots: array<vec2u>;
@group(0) @binding(2) var<storage, read> kinds: array<Kind>;
@group(0) @binding(3) var<storage, read> details: array<u32>;
@group(0) @binding(4) var<storage, read_write> states: array<u32>;
@group(0) @binding(5) var<storage, read_write> counters: Counters;
@group(0) @binding(6) var<storage, read> heads: array<array<vec4f, 2>>;
@group(0) @binding(7) var<storage, read> tails: array<array<vec4f, 2>>;
// A bit for each chunk, and while nodes are hidden or ghosted, one for each slot.
@group(0) @binding(8) var<storage, read> shown: array<u32>;
@group(0) @binding(9) var<storage, read_write> list: array<u32>;
@group(0) @binding(10) var<storage, read> batches: array<Batch>;
@group(0) @binding(11) var<storage, read_write> draws: array<Draw>;
@group(0) @binding(12) var pyramid: texture_2d<f32>;
@group(0) @binding(13) var<uniform> pictureSize: vec2f;

struct Box {
  basis: mat3x3f,
  centre: vec3f,
  // How far a float's rounding may have moved it.
  slack: f32,
}

fn reachOf(basis: mat3x3f, halfSize: vec3f) -> vec3f {
  return mat3x3f(abs(basis[0]), abs(basis[1]), abs(basis[2])) * halfSize;
}

// As `placementOf` in vertex.wgsl.
fn boxOf(slot: u32, kind: Kind) -> Box {
  let head = heads[slot];
  let tail = tails[slot];
  let basis = transpose(mat3x3f(head[0].xyz, head[1].xyz, tail[0].xyz));
  let anchor = round(tail[1].xyz - sight.cell) + (vec3f(head[0].w, head[1].w, tail[0].w) - sight.offset);
  let magnitude = abs(anchor) + reachOf(basis, abs(kind.centre) + kind.halfSize) + 1;
  return Box(basis, anchor + basis * kind.centre, dot(magnitude, vec3f(PADDING)));
}

// By the world-aligned box, as on the CPU: a level is remembered only while in view, and both must agree on when.
fn isInVolume(box: Box, kind: Kind) -> bool {
  let reach = reachOf(box.basis, kind.halfSize);
  for (var i = 0u; i < sight.planeCount; i++) {
    let plane = sight.planes[i];
    if dot(plane.xyz, box.centre) + dot(abs(plane.xyz), reach) + plane.w < -box.slack { return false; }
  }
  return true;
}

// As `Apparent` in view/detail.ts.
fn pixelsPerUnit(box: Box, kind: Kind) -> f32 {
  let scale = max(max(length(box.basis[0]), length(box.basis[1])), length(box.basis[2]));
  if sight.orthographic == 1 { return sight.pixelsAtOne * scale; }
  return sight.pixelsAtOne * scale / max(length(box.centre) - length(kind.halfSize) * scale, sight.near);
}

fn levelAt(kind: Kind, level: u32) -> u32 {
  return kind.details + 2 + level * 3;
}

// As `LevelChooser` in view/detail.ts.
fn chooseLevel(kind: Kind, last: u32, pixels: f32) -> u32 {
  var level = 0u;
  for (; level + 1 < details[kind.details + 1]; level++) {
    let allowed = select(sight.tolerance.x, sight.tolerance.y, level < last);
    if bitcast<f32>(details[levelAt(kind, level + 1)]) * pixels > allowed { break; }
  }
  return level;
}

// Where the level's parts start and end in `details`.
fn partsOf(kind: Kind, level: u32) -> vec2u {
  let at = levelAt(kind, level);
  return vec2u(details[at + 1], details[at + 2]);
}

fn listWordsOf(part: u32) -> u32 {
  return max(details[part + 2] * 2, 1);
}

fn reserve(slot: u32, parts: vec2u) {
  var triangles = 0u;
  for (var part = parts.x; part < parts.y; part += 4) {
    atomicAdd(&counters.batches[details[part]], listWordsOf(part));
    triangles += details[part + 3];
  }
  if sight.castersOnly == 1 { return; }
  atomicAdd(&counters.tallies[slot % TALLIES].instances, (parts.y - parts.x) / 4);
  atomicAdd(&counters.tallies[slot % TALLIES].triangles, triangles);
}

fn shownBit(start: u32, index: u32) -> u32 {
  return (shown[start + (index >> 5)] >> (index & 31)) & 1;
}

fn stateAfterChoice(slot: u32, entry: vec2u, old: u32) -> u32 {
  let kept = old & (TAG_MASK | LEVEL_MASK);
  if (entry.x & KEY_MASK) == 0 { return kept; }
  let kind = kinds[entry.x & KEY_MASK];
  if shownBit(0, entry.y) == 0 || (kind.layers & sight.layers) == 0 { return kept | WAIT; }
  if sight.maskAt != 0 && shownBit(sight.maskAt, slot) == sight.leftOut { return kept | WAIT; }
  if sight.castersOnly == 1 && details[kind.details] == 0 { return kept; }
  let box = boxOf(slot, kind);
  if !isInVolume(box, kind) { return kept | WAIT; }
  let pixels = pixelsPerUnit(box, kind);
  let diameter = pixels * 2 * length(kind.halfSize);
  // A lone point has no size, and is drawn a pixel wide all the same.
  if diameter < sight.minPixelSize && diameter > 0 { return kept | WAIT; }

  let level = chooseLevel(kind, old & LEVEL_MASK, pixels);
  let state = (old & TAG_MASK) | level | IN_VIEW;
  if sight.occludes == 1 && (old & WAIT) != 0 { return state | WAIT; }
  reserve(slot, partsOf(kind, level));
  return state | EMIT;
}

@compute @workgroup_size(128)
fn choose(@builtin(global_invocation_id) id: vec3u) {
  let slot = id.x;
  if slot >= sight.slotCount { return; }
  let entry = slots[slot];
  let stored = states[slot];
  // A node that is new to the slot starts afresh.
  let old = select(entry.x & TAG_MASK, stored, ((stored ^ entry.x) & TAG_MASK) == 0);
  let state = stateAfterChoice(slot, entry, old);
  if state != stored { states[slot] = state; }
}

// Whether all that is drawn around the box's place in the picture is nearer than the box. Depth is reversed.
fn isHidden(box: Box, kind: Kind) -> bool {
  let matrix = sight.clipFromEye;
  let centre = matrix * vec4f(box.centre, 1);
  let axes = mat3x4f(
    matrix * vec4f(box.basis[0] * kind.halfSize.x, 0),
    matrix * vec4f(box.basis[1] * kind.halfSize.y, 0),
    matrix * vec4f(box.basis[2] * kind.halfSize.z, 0),
  );
  // Moves a corner towards the eye, so that a flat thing which faces it never hides itself.
  let slack = (abs(matrix[0]) + abs(matrix[1]) + abs(matrix[2])) * box.slack + abs(matrix[3]) * PADDING;
  var low = vec2f(1);
  var high = vec2f(-1);
  var nearest = 0.0;
  for (var i = 0u; i < 8; i++) {
    let corner = centre + axes * (vec3f(vec3u(i, i >> 1, i >> 2) & vec3u(1)) * 2 - 1);
    let near = corner.zw + vec2f(slack.z, -slack.w);
    if near.y <= max(near.x, 0) { return false; }
    low = min(low, (corner.xy - slack.xy) / corner.w);
    high = max(high, (corner.xy + slack.xy) / corner.w);
    nearest = max(nearest, near.x / near.y);
  }

  // A line or a point reaches up to a pixel past its box.
  let first = vec2u(clamp((vec2f(low.x, -high.y) * 0.5 + 0.5) * pictureSize - 1, vec2f(0), pictureSize - 1));
  let last = vec2u(clamp((vec2f(high.x, -low.y) * 0.5 + 0.5) * pictureSize + 1, vec2f(0), pictureSize - 1));
  // The finest level at which it touches no more than 5 × 5 texels. Those of level 0 are 2 pixels wide.
  let span = max(last.x - first.x, last.y - first.y);
  let level = min(firstLeadingBit((span >> 2) | 1), textureNumLevels(pyramid) - 1);
  let edge = textureDimensions(pyramid, level) - 1;
  let firstTexel = min(first >> vec2u(level + 1), edge);
  let lastTexel = min(last >> vec2u(level + 1), edge);
  for (var y = firstTexel.y; y <= lastTexel.y; y++) {
    for (var x = firstTexel.x; x <= lastTexel.x; x++) {
      if textureLoad(pyramid, vec2u(x, y), level).x <= nearest { return false; }
    }
  }
  return true;
}

@compute @workgroup_size(128)
fn reveal(@builtin(global_invocation_id) id: vec3u) {
  let slot = id.x;
  if slot >= sight.slotCount { return; }
  let old = states[slot];
  if (old & IN_VIEW) == 0 { return; }
  let kind = kinds[slots[slot].x & KEY_MASK];
  let hidden = isHidden(boxOf(slot, kind), kind);
  var state = (old & ~(EMIT | WAIT)) | select(0, WAIT, hidden);
  let parts = partsOf(kind, old & LEVEL_MASK);
  if (old & EMIT) == 0 && parts.x < parts.y {
    if hidden {
      atomicAdd(&counters.tallies[slot % TALLIES].occluded, 1);
    } else {
      reserve(slot, parts);
      state |= EMIT;
    }
  }
  if state != old { states[slot] = state; }
}

// A thread for each batch. Their ranges of the list may lie in any order, so no prefix sum is needed.
@compute @workgroup_size(128)
fn layOut(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= sight.batchCount { return; }
  let batch = batches[id.x];
  let words = atomicLoad(&counters.batches[id.x]);
  var draw: Draw;
  if words > 0 {
    let merged = batch.cornerCount == 0;
    draw.cornerCount = select(batch.cornerCount, words / 2 * CLUSTER_CORNERS, merged);
    draw.instanceCount = select(words, 1, merged);
    draw.firstIndex = batch.firstIndex;
    draw.head = vec2u(atomicAdd(&counters.listLength, words), batch.part);
    atomicStore(&counters.batches[id.x], draw.head.x);
  }
  draws[id.x] = draw;
}

@compute @workgroup_size(128)
fn fill(@builtin(global_invocation_id) id: vec3u) {
  let slot = id.x;
  if slot >= sight.slotCount || (states[slot] & EMIT) == 0 { return; }
  let parts = partsOf(kinds[slots[slot].x & KEY_MASK], states[slot] & LEVEL_MASK);
  for (var part = parts.x; part < parts.y; part += 4) {
    let at = atomicAdd(&counters.batches[details[part]], listWordsOf(part));
    list[at] = slot;
    for (var cluster = 0u; cluster < details[part + 2]; cluster++) {
      list[at + cluster * 2] = slot | (cluster << 24);
      list[at + cluster * 2 + 1] = details[part + 1];
    }
  }
}
