// Halves a picture's depth, keeping the farthest, which is the least as depth is reversed. Where a side is odd,
// its last texel takes in three.

@group(0) @binding(0) var coarser: texture_storage_2d<r32float, write>;
@group(0) @binding(1) var finer: texture_2d<f32>;
@group(0) @binding(2) var depth: texture_depth_2d;
@group(0) @binding(3) var depthSamples: texture_depth_multisampled_2d;

// The last source texel under `texel`.
fn lastUnder(texel: vec2u, sourceSize: vec2u) -> vec2u {
  return select(texel * 2 + 1, sourceSize - 1, texel + 1 == textureDimensions(coarser));
}

@compute @workgroup_size(8, 8)
fn fromLevel(@builtin(global_invocation_id) id: vec3u) {
  if any(id.xy >= textureDimensions(coarser)) { return; }
  let last = lastUnder(id.xy, textureDimensions(finer));
  var farthest = 1.0;
  for (var y = id.y * 2; y <= last.y; y++) {
    for (var x = id.x * 2; x <= last.x; x++) { farthest = min(farthest, textureLoad(finer, vec2u(x, y), 0).x); }
  }
  textureStore(coarser, id.xy, vec4f(farthest));
}

@compute @workgroup_size(8, 8)
fn fromDepth(@builtin(global_invocation_id) id: vec3u) {
  if any(id.xy >= textureDimensions(coarser)) { return; }
  let last = lastUnder(id.xy, textureDimensions(depth));
  var farthest = 1.0;
  for (var y = id.y * 2; y <= last.y; y++) {
    for (var x = id.x * 2; x <= last.x; x++) { farthest = min(farthest, textureLoad(depth, vec2u(x, y), 0)); }
  }
  textureStore(coarser, id.xy, vec4f(farthest));
}

@compute @workgroup_size(8, 8)
fn fromSamples(@builtin(global_invocation_id) id: vec3u) {
  if any(id.xy >= textureDimensions(coarser)) { return; }
  let last = lastUnder(id.xy, textureDimensions(depthSamples));
  var farthest = 1.0;
  for (var y = id.y * 2; y <= last.y; y++) {
    for (var x = id.x * 2; x <= last.x; x++) {
      for (var sample = 0u; sample < textureNumSamples(depthSamples); sample++) {
        farthest = min(farthest, textureLoad(depthSamples, vec2u(x, y), sample));
      }
    }
  }
  textureStore(coarser, id.xy, vec4f(farthest));
}
