// The environment, behind all that is opaque. Composed after camera.wgsl and look.wgsl.

struct Corner {
  @builtin(position) clip: vec4f,
  @location(0) towards: vec3f,
}

// One triangle that covers the target, at the far plane.
@vertex
fn cover(@builtin(vertex_index) index: u32) -> Corner {
  let uv = vec2f(f32(index & 1) * 2, f32(index & 2));
  let across = mix(camera.window.xy, camera.window.zw, uv) * (1 - camera.orthographic);
  return Corner(vec4f(uv.x * 2 - 1, 1 - uv.y * 2, 0, 1), camera.right * across.x + camera.up * across.y - camera.back);
}

@fragment
fn paintSky(corner: Corner) -> @location(0) vec4f {
  return vec4f(displayed(environmentAt(corner.towards, 0)), 1);
}
