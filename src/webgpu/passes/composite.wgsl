// Copies a view's own colour or depth into a rectangle of a caller's texture.

@group(0) @binding(0) var colors: texture_2d<f32>;
@group(0) @binding(0) var depths: texture_depth_2d;
@group(0) @binding(0) var depthSamples: texture_depth_multisampled_2d;

struct Corner {
  @builtin(position) pixel: vec4f,
  @location(0) @interpolate(flat) origin: vec2u,
}

// The rectangle's corner comes as the draw's first instance, x in the low 16 bits, which saves a uniform.
@vertex
fn cover(@builtin(vertex_index) index: u32, @builtin(instance_index) origin: u32) -> Corner {
  return Corner(vec4f(f32(index & 1) * 4 - 1, f32(index & 2) * 2 - 1, 0, 1), vec2u(origin & 0xffff, origin >> 16));
}

fn texelOf(corner: Corner) -> vec2u {
  return vec2u(corner.pixel.xy) - corner.origin;
}

@fragment
fn copyColor(corner: Corner) -> @location(0) vec4f {
  return textureLoad(colors, texelOf(corner), 0);
}

@fragment
fn copyDepth(corner: Corner) -> @builtin(frag_depth) f32 {
  return textureLoad(depths, texelOf(corner), 0);
}

// The nearest sample: an average would be a depth at which there is nothing.
@fragment
fn resolveDepth(corner: Corner) -> @builtin(frag_depth) f32 {
  var nearest = 0.0;
  for (var i = 0u; i < textureNumSamples(depthSamples); i++) {
    nearest = max(nearest, textureLoad(depthSamples, texelOf(corner), i));
  }
  return nearest;
}
