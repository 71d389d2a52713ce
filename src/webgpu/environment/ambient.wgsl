// The light of the surroundings: reflection probes where they reach, and the environment elsewhere.

struct Probe {
  fromEye: vec3f,
  range: f32,
  cube: f32,
}

// probes.ts writes it, smallest range first.
struct Probes {
  count: f32,
  each: array<Probe, 8>,
}

@group(1) @binding(4) var lobeTable: texture_2d<f32>;
@group(1) @binding(5) var probeMaps: texture_cube_array<f32>;
@group(1) @binding(6) var<uniform> probes: Probes;

override PROBES: bool;

// A probe fades out over this share of its range.
const PROBE_FADE = 0.2;

// The radiance that a rough mirror which faces `facing` shows the eye, and the irradiance about `normal`, over π.
fn surroundingsAt(fromEye: vec3f, facing: vec3f, toEye: vec3f, roughness: f32, normal: vec3f) -> mat2x3f {
  // A rough lobe leans from the mirror direction towards the normal.
  let mirrored = mix(reflect(-toEye, facing), facing, (roughness * roughness) * (roughness * roughness));
  let blur = roughness * (2 - roughness);
  var sum = mat2x3f();
  var left = 1.0;
  if PROBES {
    let last = f32(textureNumLevels(probeMaps) - 1);
    for (var i = 0u; i < u32(probes.count) && left > 0; i++) {
      let probe = probes.each[i];
      let share = left * saturate((1 - distance(fromEye, probe.fromEye) / probe.range) / PROBE_FADE);
      if share == 0 { continue; }
      sum += share * mat2x3f(
        textureSampleLevel(probeMaps, trilinear, cubeDirection(mirrored), u32(probe.cube), blur * last).rgb,
        textureSampleLevel(probeMaps, trilinear, cubeDirection(normal), u32(probe.cube), last).rgb,
      );
      left -= share;
    }
  }
  return sum + left * mat2x3f(environmentAt(mirrored, blur), environmentAt(normal, 1));
}

// The share of light that the specular lobe returns, after one bounce and after more (Fdez-Agüera 2019).
// With the second, a white surface under an even light vanishes at any roughness.
fn lobeShares(headOn: vec3f, lobe: vec2f) -> mat2x3f {
  let once = headOn * lobe.x + lobe.y;
  let missing = saturate(1 - lobe.x - lobe.y);
  let average = headOn + (1 - headOn) / 21;
  return mat2x3f(once, once * average * missing / (1 - missing * average));
}

// What `lobeShares` takes.
fn lobeAt(normal: vec3f, toEye: vec3f, roughness: f32) -> vec2f {
  let size = vec2f(textureDimensions(lobeTable));
  let cell = vec2f(saturate(dot(normal, toEye)), roughness) * (size - 1) + 0.5;
  return textureSampleLevel(lobeTable, trilinear, cell / size, 0).xy;
}

// The split sum (Karis 2013).
fn ambientLight(finish: Finish, fromEye: vec3f) -> vec3f {
  let roughness = finish.roughness;
  let lobe = lobeAt(finish.normal, finish.toEye, roughness);
  let around = surroundingsAt(fromEye, finish.normal, finish.toEye, roughness, finish.normal);

  let gloss = lobeShares(vec3f(DIELECTRIC), lobe);
  let dielectric = gloss[0] * around[0] + (gloss[1] + finish.albedo * (1 - gloss[0] - gloss[1])) * around[1];
  let metal = lobeShares(saturate(finish.albedo), lobe);
  return mix(dielectric, metal[0] * around[0] + metal[1] * around[1], finish.metallic);
}
