@group(0) @binding(0) var finer: texture_2d<f32>;
@group(0) @binding(1) var bilinear: sampler;

struct Corner {
  @builtin(position) clip: vec4f,
  @location(0) uv: vec2f,
}

// One triangle that covers the target.
@vertex
fn cover(@builtin(vertex_index) index: u32) -> Corner {
  let uv = vec2f(f32(index & 1) * 2, f32(index & 2));
  return Corner(vec4f(uv.x * 2 - 1, 1 - uv.y * 2, 0, 1), uv);
}

// In an sRGB texture, the four texels are averaged as light and not as codes.
@fragment
fn halve(corner: Corner) -> @location(0) vec4f {
  return textureSampleLevel(finer, bilinear, corner.uv, 0);
}
