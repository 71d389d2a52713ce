// Chooses the tiles of rows that a pass draws, as sight.ts of scene/bulk does on the CPU. `markTiles` or `markRows`
// sets a bit for each, and `listTiles` lists those in ascending order, so that rows of equal depth never flicker.

// tile-cull.ts writes it. Points "from the eye" have the world's axes and the camera's position as their origin.
struct Sight {
  basis: mat3x3f,
  originFromEye: vec3f,
  // Half the width of a point, at a distance of 1.
  radius: f32,
  // The errors in pixels, at a distance of 1 and a scale of 1, of the level that is drawn and of the next.
  errors: vec2f,
  // How far the mesh reaches from its own origin.
  reach: f32,
  orthographic: u32,
  // How many of the rows to draw.
  counter: u32,
  planeCount: u32,
  planes: array<vec4f>,
}

// tile-tree.ts writes it. Its first and last time steps are floats, as the filter's are.
struct Tile {
  min: array<f32, 3>,
  max: array<f32, 3>,
  scale: f32,
  first: f32,
  last: f32,
  classes: u32,
}

@group(0) @binding(0) var<storage, read_write> list: array<u32>;
@group(0) @binding(1) var<storage, read> sight: Sight;
@group(0) @binding(2) var<storage, read_write> marks: array<atomic<u32>>;
@group(0) @binding(3) var<storage, read> tiles: array<Tile>;
@group(0) @binding(4) var<storage, read_write> draw: array<u32, 5>;

const THREADS = 128u;
// So that the most rows that a node has fit one dispatch.
const ROWS_A_THREAD = 4u;
// Floats are good to this share of the terms of a sum, with room to spare.
const ROUNDING = 1e-6;

struct Box {
  centre: vec3f,
  half: vec3f,
}

fn rowCount() -> u32 {
  return min(list[ROWS_COUNT], sight.counter);
}

fn boxFromEye(low: vec3f, high: vec3f) -> Box {
  let size = mat3x3f(abs(sight.basis[0]), abs(sight.basis[1]), abs(sight.basis[2]));
  let slack = (abs(sight.originFromEye) + size * max(abs(low), abs(high))) * ROUNDING;
  return Box(sight.originFromEye + sight.basis * ((low + high) / 2), size * ((high - low) / 2) + slack);
}

fn isInSight(box: Box) -> bool {
  let margin = sight.radius * select(length(abs(box.centre) + box.half), 1, sight.orthographic != 0);
  for (var i = 0u; i < sight.planeCount; i++) {
    let plane = sight.planes[i];
    let depth = dot(plane.xyz, box.centre) + dot(abs(plane.xyz), box.half) + plane.w;
    if depth < -margin - abs(plane.w) * ROUNDING { return false; }
  }
  return true;
}

fn mark(tile: u32) {
  atomicOr(&marks[tile >> 5], 1u << (tile & 31));
}

@compute @workgroup_size(THREADS)
fn markTiles(@builtin(global_invocation_id) id: vec3u) {
  if id.x << list[ROWS_TILE_SHIFT] >= rowCount() { return; }
  let tile = tiles[id.x];
  let span = listVec2(ROWS_TIME);
  var classes = 0u;
  for (var i = 0u; i < 8; i++) { classes |= list[ROWS_CLASSES + i]; }
  if span.x > span.y || tile.first > span.y || tile.last < span.x || (tile.classes & classes) == 0 { return; }
  let box = boxFromEye(vec3f(tile.min[0], tile.min[1], tile.min[2]), vec3f(tile.max[0], tile.max[1], tile.max[2]));
  let nearest = max(length(max(abs(box.centre) - box.half, vec3f(0))), listFloat(ROWS_NEAR));
  let isGood = sight.errors * tile.scale <= vec2f(select(nearest, 1, sight.orthographic != 0));
  // A negative error stands for no next level.
  if isGood.x && (!isGood.y || sight.errors.y < 0) && isInSight(box) { mark(id.x); }
}

// For rows that the CPU has not seen. A tile is a run of the buffer, and is drawn if one of its rows may show.
@compute @workgroup_size(THREADS)
fn markRows(@builtin(global_invocation_id) id: vec3u) {
  let tile = (id.x * ROWS_A_THREAD) >> list[ROWS_TILE_SHIFT];
  for (var row = id.x * ROWS_A_THREAD; row < min((id.x + 1) * ROWS_A_THREAD, rowCount()); row++) {
    if ((atomicLoad(&marks[tile >> 5]) >> (tile & 31)) & 1) != 0 { return; }
    let start = row * list[ROWS_STRIDE];
    if !passesFilter(start) { continue; }
    let position = rowVec3(start + list[FIELD_POSITION]);
    var end = position;
    var scale = vec3f(listFloat(ROWS_SCALE));
    if hasField(FIELD_SCALE) { scale = abs(rowVec3(start + list[FIELD_SCALE])); }
    var reach = sight.reach * max(scale.x, max(scale.y, scale.z));
    if list[ROWS_SHAPE] == LINE_ROWS {
      end = rowVec3(start + list[FIELD_POSITION] + 3);
      reach = 0;
    }
    if isInSight(boxFromEye(min(position, end) - reach, max(position, end) + reach)) { mark(tile); }
  }
}

var<workgroup> sums: array<u32, THREADS>;

// One workgroup, in which each thread takes a run of the marks, and leaves them cleared.
@compute @workgroup_size(THREADS)
fn listTiles(@builtin(local_invocation_index) thread: u32) {
  let share = (arrayLength(&marks) + THREADS - 1) / THREADS;
  let end = min((thread + 1) * share, arrayLength(&marks));
  var own = 0u;
  for (var word = thread * share; word < end; word++) { own += countOneBits(atomicLoad(&marks[word])); }
  sums[thread] = own;
  workgroupBarrier();

  var at = 0u;
  var total = 0u;
  for (var i = 0u; i < THREADS; i++) {
    at += select(0, sums[i], i < thread);
    total += sums[i];
  }
  var last = 0u;
  for (var word = thread * share; word < end; word++) {
    for (var bits = atomicExchange(&marks[word], 0); bits != 0; bits &= bits - 1) {
      last = word * 32 + firstTrailingBit(bits);
      list[list[ROWS_TILES_AT] + at] = last;
      at++;
    }
  }
  if total == 0 { draw[1] = 0; }
  // Only the last tile may be short.
  let shift = list[ROWS_TILE_SHIFT];
  if own > 0 && at == total { draw[1] = ((total - 1) << shift) + min(1u << shift, rowCount() - (last << shift)); }
}
