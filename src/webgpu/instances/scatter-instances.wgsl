// Moves each packet of a batch to its slot. instance-uploader.ts draws the layout.

struct Batch {
  count: u32,
  // Each 1 if the packets have that row, else 0.
  tinted: u32,
  highlighted: u32,
  // Integers, because a slot read as a float is subnormal and may be flushed to zero.
  rows: array<vec4u>,
}

@group(0) @binding(0) var<storage, read> batch: Batch;
@group(0) @binding(1) var<storage, read_write> heads: array<array<vec4u, 2>>;
@group(0) @binding(2) var<storage, read_write> tails: array<array<vec4u, 2>>;
@group(0) @binding(3) var<storage, read_write> tints: array<vec4u>;
@group(0) @binding(4) var<storage, read_write> highlights: array<vec4u>;

@compute @workgroup_size(128)
fn scatter(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= batch.count { return; }
  let at = id.x * (4 + batch.tinted + batch.highlighted);
  let slot = batch.rows[at + 3].w;
  heads[slot] = array(batch.rows[at], batch.rows[at + 1]);
  tails[slot] = array(batch.rows[at + 2], vec4u(batch.rows[at + 3].xyz, 0));
  if batch.tinted == 1 { tints[slot] = batch.rows[at + 4]; }
  if batch.highlighted == 1 { highlights[slot] = batch.rows[at + 4 + batch.tinted]; }
}
