// The light that comes straight from directional, point and spot lights, as KHR_lights_punctual defines them.

@group(1) @binding(9) var<storage, read> clusterWords: array<u32>;

override LIGHTS: bool;
override SHADOWS: bool;

fn lightFrom(light: Light, finish: Finish, fromEye: vec3f, shapeNormal: vec3f) -> vec3f {
  var toLight = light.back;
  var share = 1.0;
  let fromLight = fromEye - fromEyeOf(light.cell, light.offset);
  if light.kind != DIRECTIONAL {
    let squared = max(dot(fromLight, fromLight), 1e-12);
    toLight = -fromLight * inverseSqrt(squared);
    let reach = squared * light.inverseRange * light.inverseRange;
    let cone = saturate(dot(toLight, light.back) * light.coneScale + light.coneOffset);
    share = saturate(1 - reach * reach) / squared * cone * cone;
  }
  if share == 0 || dot(finish.normal, toLight) <= 0 { return vec3f(0); }
  if SHADOWS && light.shadowMapCount > 0 {
    let offset = shadowOffset(shapeNormal, toLight);
    if light.kind == DIRECTIONAL {
      share *= sunShadow(light, fromEye, offset);
    } else {
      share *= lampShadow(light, fromLight, offset);
    }
  }
  return light.color * share * layeredReflection(finish, toLight);
}

fn directLight(finish: Finish, pixel: vec2f, fromEye: vec3f, shapeNormal: vec3f) -> vec3f {
  let beyond = max(-dot(fromEye, camera.back) - grid.nearest, 0);
  let place = vec3f(pixel * grid.tilesPerPixel, log2(1 + beyond / grid.firstSpan) * grid.slicesPerDoubling);
  let first = firstWordOf(min(vec3u(place), CLUSTERS - 1));
  let clustered = grid.blockCount > 0;

  var sum = vec3f(0);
  for (var block = 0u; block < max(u32(grid.blockCount), 1); block++) {
    let at = first + block * BLOCK_WORDS;
    for (var used = select(1, clusterWords[at], clustered); used != 0; used &= used - 1) {
      let word = firstTrailingBit(used);
      var bits = select((1u << u32(grid.slotCount)) - 1, clusterWords[at + 1 + word], clustered);
      for (; bits != 0; bits &= bits - 1) {
        sum += lightFrom(lights[(block * 32 + word) * 32 + firstTrailingBit(bits)], finish, fromEye, shapeNormal);
      }
    }
  }
  return sum;
}
