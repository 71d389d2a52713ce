// Makes the textures of image-based light.

const PI = 3.14159265;

@group(0) @binding(0) var faces: texture_storage_2d_array<rgba16float, write>;
@group(0) @binding(1) var panorama: texture_2d<f32>;
@group(0) @binding(1) var sharp: texture_cube<f32>;
@group(0) @binding(2) var bilinear: sampler;
@group(0) @binding(0) var lobeTable: texture_storage_2d<rgba16float, write>;

// The roughest level, which also serves as the irradiance. prefilter.ts has the same number.
const ROUGHEST_SIZE = 8.0;

// From this roughness on, a lobe is wide enough to be summed over every texel of a face this size.
const WIDE_ROUGHNESS = 0.45;
const COARSE_SIZE = 16u;

// For a point of a face, given from 0 to 1: its direction in the cube's own space, and how large a texel there looks
// beside one in the middle of the face.
fn rayOf(uv: vec2f, face: u32) -> vec4f {
  let p = uv * 2 - 1;
  let directions = array(
    vec3f(1, -p.y, -p.x), vec3f(-1, -p.y, p.x),
    vec3f(p.x, 1, p.y), vec3f(p.x, -1, -p.y),
    vec3f(p.x, -p.y, 1), vec3f(-p.x, -p.y, -1),
  );
  let nearness = inverseSqrt(1 + dot(p, p));
  return vec4f(directions[face], nearness * nearness) * nearness;
}

// For a point given in texels of `faces`.
fn directionOf(texel: vec2f, face: u32) -> vec3f {
  return rayOf(texel / vec2f(textureDimensions(faces)), face).xyz;
}

// Stays within one face. In a compute pass, SwiftShader filters across an edge with whatever the memory held before.
fn levelAt(direction: vec3f, level: f32) -> vec4f {
  let limit = 1 - 1.02 * exp2(level) / f32(textureDimensions(sharp).x);
  let reach = abs(direction);
  let alongX = reach.x >= max(reach.y, reach.z);
  let major = vec3(alongX, !alongX && reach.y >= reach.z, !alongX && reach.y < reach.z);
  let onFace = direction / max(reach.x, max(reach.y, reach.z));
  return textureSampleLevel(sharp, bilinear, select(clamp(onFace, vec3(-limit), vec3(limit)), onFace, major), level);
}

// Mixed by hand. A trilinear sampler also reads the next level when that has no weight, across its edge, and NaN times 0 is NaN.
fn sharpAt(direction: vec3f, wanted: f32) -> vec4f {
  let level = min(wanted, log2(f32(textureDimensions(sharp).x)) - 1);
  let finer = levelAt(direction, floor(level));
  if fract(level) == 0 { return finer; }
  return mix(finer, levelAt(direction, ceil(level)), fract(level));
}

// Filtered by hand: no device has to filter 32-bit floats. +X is in the middle, and −Z a quarter from the left.
fn panoramaAt(cube: vec3f) -> vec3f {
  let size = vec2i(textureDimensions(panorama));
  let uv = vec2f(atan2(-cube.z, cube.x) / (2 * PI) + 0.5, acos(clamp(cube.y, -1, 1)) / PI);
  let at = uv * vec2f(size) - 0.5;
  var sum = vec3f(0);
  for (var i = 0; i < 4; i++) {
    let texel = vec2i(floor(at)) + vec2i(i & 1, i >> 1);
    let weight = 1 - abs(at - vec2f(texel));
    let wrapped = vec2i((texel.x + size.x) % size.x, clamp(texel.y, 0, size.y - 1));
    sum += textureLoad(panorama, wrapped, 0).rgb * weight.x * weight.y;
  }
  return sum;
}

// Four points a texel, so that a sun of a few pixels keeps its energy.
@compute @workgroup_size(8, 8)
fn wrap(@builtin(global_invocation_id) id: vec3u) {
  var sum = vec3f(0);
  for (var i = 0u; i < 4; i++) {
    sum += panoramaAt(directionOf(vec2f(id.xy) + vec2f(f32(i & 1), f32(i >> 1)) / 2 + 0.25, id.z));
  }
  textureStore(faces, id.xy, id.z, vec4f(sum / 4, 1));
}

// `sharp` is one level, of twice the size. Its texels count by how large they look, so that light keeps its energy.
@compute @workgroup_size(8, 8)
fn halve(@builtin(global_invocation_id) id: vec3u) {
  if any(id.xy >= textureDimensions(faces)) { return; }
  var sum = vec4f(0);
  for (var i = 0u; i < 4; i++) {
    let ray = rayOf((vec2f(id.xy * 2 + vec2u(i & 1, i >> 1)) + 0.5) / vec2f(textureDimensions(sharp)), id.z);
    sum += vec4f(sharpAt(ray.xyz, 0).rgb, 1) * ray.w;
  }
  textureStore(faces, id.xy, id.z, sum / sum.a);
}

// The `i`th of `count` halfway vectors about +Z, spread as GGX is, from the Hammersley set.
fn halfwayOf(i: u32, count: u32, alpha2: f32) -> vec3f {
  let share = (f32(i) + 0.5) / f32(count);
  let angle = 2 * PI * f32(reverseBits(i)) / 4294967296.0;
  let cosine2 = (1 - share) / (1 + (alpha2 - 1) * share);
  return vec3f(vec2f(cos(angle), sin(angle)) * sqrt(saturate(1 - cosine2)), sqrt(cosine2));
}

// Samples would hit or miss a sun, and leave a matt surface blotched.
fn sumOfWideLobe(normal: vec3f, alpha2: f32) -> vec4f {
  let level = round(log2(f32(textureDimensions(sharp).x / COARSE_SIZE)));
  var sum = vec4f(0);
  for (var i = 0u; i < 6 * COARSE_SIZE * COARSE_SIZE; i++) {
    let texel = vec2u(i, i / COARSE_SIZE) % COARSE_SIZE;
    let ray = rayOf((vec2f(texel) + 0.5) / f32(COARSE_SIZE), i / (COARSE_SIZE * COARSE_SIZE));
    let cosine = dot(normal, ray.xyz);
    if cosine <= 0 { continue; }
    let spread = mix(1, alpha2, (1 + cosine) / 2);
    sum += vec4f(sharpAt(ray.xyz, level).rgb, 1) * (ray.w * cosine / (spread * spread));
  }
  return sum / sum.a;
}

// Blurs `sharp` by the lobe of a level's roughness. Each sample reads the mipmap whose texels are as large as the
// part of the lobe that it stands for (Křivánek and Colbert 2008).
@compute @workgroup_size(8, 8)
fn convolve(@builtin(global_invocation_id) id: vec3u) {
  let size = f32(textureDimensions(faces).x);
  let sharpSize = f32(textureDimensions(sharp).x);
  let normal = directionOf(vec2f(id.xy) + 0.5, id.z);
  if size == sharpSize {
    textureStore(faces, id.xy, id.z, sharpAt(normal, 0));
    return;
  }
  // The inverse of the choice of level in ambient.wgsl.
  let roughness = 1 - sqrt(saturate(1 - log2(sharpSize / size) / log2(sharpSize / ROUGHEST_SIZE)));
  let alpha2 = (roughness * roughness) * (roughness * roughness);
  if roughness >= WIDE_ROUGHNESS {
    textureStore(faces, id.xy, id.z, sumOfWideLobe(normal, alpha2));
    return;
  }
  // Wider lobes need more samples, and their levels have fewer texels to pay for.
  let count = u32(max(roughness * roughness * 2048, 32));
  let tangent = normalize(cross(select(vec3f(0, 1, 0), vec3f(1, 0, 0), abs(normal.y) > 0.99), normal));
  let frame = mat3x3f(tangent, cross(normal, tangent), normal);
  let texelAngle = 4 * PI / (6 * sharpSize * sharpSize);

  var sum = vec4f(0);
  for (var i = 0u; i < count; i++) {
    let halfway = halfwayOf(i, count, alpha2);
    let toLight = reflect(vec3f(0, 0, -1), halfway);
    if toLight.z <= 0 { continue; }
    let spread = dot(halfway.xy, halfway.xy) + halfway.z * halfway.z * alpha2;
    let sampleAngle = 4 * PI * spread * spread / (alpha2 * f32(count));
    let level = max(log2(sampleAngle / texelAngle) / 2 + 0.5, 0);
    sum += vec4f(sharpAt(frame * toLight, level).rgb, 1) * toLight.z;
  }
  textureStore(faces, id.xy, id.z, sum / sum.a);
}

// What the specular lobe returns of an even light, as a factor and a term for the reflectance head on:
// across, the cosine to the eye; down, the roughness. Both run from 0 at the first texel to 1 at the last.
@compute @workgroup_size(8, 8)
fn tabulate(@builtin(global_invocation_id) id: vec3u) {
  const COUNT = 256u;
  let cell = vec2f(id.xy) / vec2f(textureDimensions(lobeTable) - 1);
  let nv = max(cell.x, 0.005);
  let alpha2 = (cell.y * cell.y) * (cell.y * cell.y);
  let toEye = vec3f(sqrt(1 - nv * nv), 0, nv);
  var sum = vec2f(0);
  for (var i = 0u; i < COUNT; i++) {
    let halfway = halfwayOf(i, COUNT, alpha2);
    let nl = reflect(-toEye, halfway).z;
    if nl <= 0 { continue; }
    let vh = saturate(dot(toEye, halfway));
    let visibility = 0.5 / (nl * sqrt(mix(nv * nv, 1, alpha2)) + nv * sqrt(mix(nl * nl, 1, alpha2)));
    let fresnel = pow(max(1 - vh, 1e-6), 5);
    sum += vec2f(1 - fresnel, fresnel) * (4 * visibility * nl * vh / halfway.z);
  }
  textureStore(lobeTable, id.xy, vec4f(sum / f32(COUNT), 0, 1));
}
