// Reads the shadow maps. Their depth is reversed, as the view's is.

// sun-maps.ts writes it. Cascade `i` is layer `i` of `sunMaps`.
struct Cascade {
  clipFromEye: mat4x4f,
  // The depths in the view between which it gives way to the next, or to no shadow.
  fade: vec2f,
  texelSize: f32,
}

@group(1) @binding(10) var<uniform> cascades: array<Cascade, 16>;
@group(1) @binding(11) var sunMaps: texture_depth_2d_array;
@group(1) @binding(12) var lampMaps: texture_depth_2d_array;
@group(1) @binding(13) var nearerThan: sampler_comparison;

// light-cameras.ts has the same number.
const LAMP_NEAR = 0.001;

// In texels. It lifts a point clear of its own surface as far as the filter reaches (Holbert 2011).
fn shadowOffset(normal: vec3f, toLight: vec3f) -> vec3f {
  return normal * (0.4 + 1.1 * length(cross(normal, toLight)));
}

// A tent over 4 × 4 texels from four bilinear comparisons (Castaño 2013).
fn litShare(maps: texture_depth_2d_array, layer: u32, clip: vec3f) -> f32 {
  let size = f32(textureDimensions(maps).x);
  let texel = (clip.xy * vec2f(0.5, -0.5) + 0.5) * size + 0.5;
  let within = fract(texel);
  let lowWeight = 3 - 2 * within;
  let highWeight = 1 + 2 * within;
  let low = (floor(texel) - 1.5 + (2 - within) / lowWeight) / size;
  let high = (floor(texel) + 0.5 + within / highWeight) / size;
  return (
    lowWeight.x * lowWeight.y * textureSampleCompareLevel(maps, nearerThan, low, layer, clip.z) +
    highWeight.x * lowWeight.y * textureSampleCompareLevel(maps, nearerThan, vec2f(high.x, low.y), layer, clip.z) +
    lowWeight.x * highWeight.y * textureSampleCompareLevel(maps, nearerThan, vec2f(low.x, high.y), layer, clip.z) +
    highWeight.x * highWeight.y * textureSampleCompareLevel(maps, nearerThan, high, layer, clip.z)
  ) / 16;
}

fn sunShadow(light: Light, fromEye: vec3f, offset: vec3f) -> f32 {
  let depth = -dot(fromEye, camera.back);
  var lit = 0.0;
  var left = 1.0;
  let first = u32(light.firstShadowMap);
  for (var i = first; i < first + u32(light.shadowMapCount) && left > 0; i++) {
    let fade = cascades[i].fade;
    let share = left * saturate((fade.y - depth) / (fade.y - fade.x));
    if share == 0 { continue; }
    let clip = cascades[i].clipFromEye * vec4f(fromEye + offset * cascades[i].texelSize, 1);
    lit += share * litShare(sunMaps, i, clip.xyz);
    left -= share;
  }
  return lit + left;
}

// A map looks along −`back`, and its axes follow from that alone. light-cameras.ts takes the same ones.
fn lampShadow(light: Light, fromLight: vec3f, offset: vec3f) -> f32 {
  let texelsAcross = f32(textureDimensions(lampMaps).x);
  var back = light.back;
  var layer = u32(light.firstShadowMap);
  let size = abs(fromLight);
  let depth = select(-dot(fromLight, back), max(size.x, max(size.y, size.z)), light.shadowMapCount > 1);
  let lifted = fromLight + offset * (2 * light.shadowSlope * depth / texelsAcross);
  if light.shadowMapCount > 1 {
    let reach = abs(lifted);
    let axis = select(select(2u, 1u, reach.y >= reach.z), 0u, reach.x >= max(reach.y, reach.z));
    back = -sign(lifted) * vec3f(vec3u(axis) == vec3u(0, 1, 2));
    layer += axis * 2 + u32(lifted[axis] < 0);
  }
  let right = normalize(cross(select(vec3f(0, 1, 0), vec3f(0, 0, 1), abs(back.y) > 0.875), back));
  let across = vec2f(dot(lifted, right), dot(lifted, cross(back, right))) / light.shadowSlope;
  return litShare(lampMaps, layer, vec3f(across, LAMP_NEAR) / max(-dot(lifted, back), LAMP_NEAR));
}
