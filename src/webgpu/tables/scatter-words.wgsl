// Writes scattered words of a table.

struct Edits {
  count: u32,
  // Where, and what.
  pairs: array<vec2u>,
}

@group(0) @binding(0) var<storage, read> edits: Edits;
@group(0) @binding(1) var<storage, read_write> table: array<u32>;

@compute @workgroup_size(128)
fn scatter(@builtin(global_invocation_id) id: vec3u) {
  if id.x < edits.count { table[edits.pairs[id.x].x] = edits.pairs[id.x].y; }
}
