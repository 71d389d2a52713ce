// Lists the clusters of a queue's merged draws, so that a view uploads one slot an instance however large it is.

// Some instances of one part.
struct Run {
  firstSlot: u32,
  //  31       16 15          0
  // | clusters  |  instances  |
  counts: u32,
  part: u32,
  firstCluster: u32,
}

struct Runs {
  count: u32,
  runs: array<Run>,
}

@group(0) @binding(0) var<storage, read> queue: Runs;
@group(0) @binding(1) var<storage, read> slots: array<u32>;
@group(0) @binding(2) var<storage, read_write> clusters: array<vec2u>;

@compute @workgroup_size(128)
fn expand(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= queue.count { return; }
  let run = queue.runs[id.x];
  let each = run.counts >> 16;
  for (var i = 0u; i < (run.counts & 0xffff) * each; i++) {
    clusters[run.firstCluster + i] = vec2u(slots[run.firstSlot + i / each] | ((i % each) << 24), run.part);
  }
}
