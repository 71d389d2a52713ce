// Finds the lights of each cluster. Composed after camera.wgsl and lights.wgsl.

@group(0) @binding(0) var<storage, read_write> clusterWords: array<u32>;

fn viewFromEye(v: vec3f) -> vec3f {
  return vec3f(dot(v, camera.right), dot(v, camera.up), -dot(v, camera.back));
}

// The box is in view space, with depth for z.
fn reaches(light: Light, centre: vec3f, extent: vec3f) -> bool {
  if light.kind == NO_LIGHT { return false; }
  if light.inverseRange == 0 { return true; }
  let toBox = centre - viewFromEye(fromEyeOf(light.cell, light.offset));
  let gap = max(abs(toBox) - extent, vec3f(0)) * light.inverseRange;
  if dot(gap, gap) > 1 { return false; }
  if light.kind != SPOT { return true; }
  // How far the cone's side is from the sphere around the box.
  let axis = viewFromEye(-light.back);
  let cosine = saturate(-light.coneOffset / light.coneScale);
  return cosine * length(cross(toBox, axis)) - sqrt(1 - cosine * cosine) * dot(toBox, axis) <= length(extent);
}

@compute @workgroup_size(4, 4, 4)
fn assign(@builtin(global_invocation_id) cluster: vec3u) {
  let slices = vec2f(f32(cluster.z), f32(cluster.z + 1));
  let depths = grid.nearest + grid.firstSpan * (exp2(slices / grid.slicesPerDoubling) - 1);
  let scales = select(depths, vec2f(1), camera.orthographic != 0);
  let a = mix(camera.window.xy, camera.window.zw, vec2f(cluster.xy) / vec2f(CLUSTERS.xy));
  let b = mix(camera.window.xy, camera.window.zw, vec2f(cluster.xy + 1) / vec2f(CLUSTERS.xy));
  let low = vec3f(min(min(a, b) * scales.x, min(a, b) * scales.y), depths.x);
  let high = vec3f(max(max(a, b) * scales.x, max(a, b) * scales.y), depths.y);
  let centre = (low + high) / 2;
  // A little over, for a pixel that rounds into the next cluster.
  let extent = (high - low) * 0.505;

  let slotCount = u32(grid.slotCount);
  for (var block = 0u; block < u32(grid.blockCount); block++) {
    let at = firstWordOf(cluster) + block * BLOCK_WORDS;
    var used = 0u;
    for (var word = 0u; word < 32; word++) {
      let first = (block * 32 + word) * 32;
      var bits = 0u;
      for (var slot = first; slot < min(first + 32, slotCount); slot++) {
        if reaches(lights[slot], centre, extent) { bits |= 1u << (slot - first); }
      }
      if bits == 0 { continue; }
      clusterWords[at + 1 + word] = bits;
      used |= 1u << word;
    }
    clusterWords[at] = used;
  }
}
