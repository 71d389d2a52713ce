// What a material makes of a vertex and of a pixel, before any light. A material's own code may define
// `displace` and `shade`; `Vertex`, `Surface`, the textures and the samplers are its to use.

// The rows of a 2 × 3 matrix. `u.w` is the uv set.
struct UvTransform {
  u: vec4f,
  v: vec4f,
}

// pack-material.ts writes it.
struct Material {
  baseColor: vec4f,
  emissive: vec3f,
  alphaCutoff: f32,
  metallic: f32,
  roughness: f32,
  normalScale: f32,
  occlusionStrength: f32,
  uvTransforms: array<UvTransform, 5>,
  // `w` is negative for a material that goes by `metallic` and `roughness`.
  specularGlossiness: vec4f,
}

@group(2) @binding(0) var<uniform> material: Material;
// Binding 1 holds the parameters of the material's own code.
@group(2) @binding(2) var baseColorTexture: texture_2d<f32>;
@group(2) @binding(3) var baseColorSampler: sampler;
@group(2) @binding(4) var metallicRoughnessTexture: texture_2d<f32>;
@group(2) @binding(5) var metallicRoughnessSampler: sampler;
@group(2) @binding(6) var normalTexture: texture_2d<f32>;
@group(2) @binding(7) var normalSampler: sampler;
@group(2) @binding(8) var occlusionTexture: texture_2d<f32>;
@group(2) @binding(9) var occlusionSampler: sampler;
@group(2) @binding(10) var emissiveTexture: texture_2d<f32>;
@group(2) @binding(11) var emissiveSampler: sampler;

override TRIANGLES: bool;
override HAS_NORMALS: bool;
override COLOR_MAPPED: bool;
override NORMAL_MAPPED: bool;
// Any of the other three textures.
override FINISH_MAPPED: bool;
override MASKED: bool;

struct Vertex {
  local: vec3f,
  world: vec3f,
  normal: vec3f,
  color: vec4f,
  uv: vec2f,
  uv1: vec2f,
  worldFromLocal: mat3x3f,
}

struct Surface {
  baseColor: vec4f,
  metallic: f32,
  roughness: f32,
  normal: vec3f,
  emissive: vec3f,
  occlusion: f32,
  // Changing the rest has no effect.
  local: vec3f,
  world: vec3f,
  toEye: vec3f,
  uv: vec2f,
  uv1: vec2f,
  front: bool,
}

struct Varyings {
  @builtin(position) clip: vec4f,
  @location(0) fromEye: vec3f,
  @location(1) normal: vec3f,
  // At the centroid: on a thin antialiased triangle, the pixel's centre may lie far outside it.
  @location(2) @interpolate(perspective, centroid) color: vec4f,
  @location(3) uvs: vec4f,
  @location(4) local: vec3f,
  @location(5) @interpolate(flat) highlight: vec4f,
  @location(6) @interpolate(flat) slot: u32,
}

fn worldOf(fromEye: vec3f) -> vec3f {
  return camera.cell + (camera.offset + fromEye);
}

fn varyingsOf(input: VertexInput) -> Varyings {
  let placed = placeVertex(input);
  let uvs = placed.uvs;
  let vertex = Vertex(placed.local, worldOf(placed.fromEye), placed.normal, placed.color, uvs.xy, uvs.zw, placed.basis);
  let fromEye = placed.fromEye + displace(vertex);
  let clip = camera.clipFromEye * vec4f(fromEye, 1);
  let color = vec4f(select(placed.color.rgb, placed.standIn, isStandIn(placed.standIn)), placed.color.a);
  return Varyings(clip, fromEye, placed.normal, color, uvs, placed.local, placed.highlight, placed.slot);
}

fn uvOf(pixel: Varyings, transform: UvTransform) -> vec2f {
  let uv = vec3f(select(pixel.uvs.xy, pixel.uvs.zw, transform.u.w != 0), 1);
  return vec2f(dot(transform.u.xyz, uv), dot(transform.v.xyz, uv));
}

fn slotUv(pixel: Varyings, slot: u32) -> vec2f {
  return uvOf(pixel, material.uvTransforms[slot]);
}

// Of the side that is seen.
fn shapeNormalOf(pixel: Varyings, front: bool) -> vec3f {
  if HAS_NORMALS { return direction(select(-pixel.normal, pixel.normal, front || !TRIANGLES)); }
  return direction(cross(direction(dpdy(pixel.fromEye)), direction(dpdx(pixel.fromEye))));
}

// The tangent frame comes from how position and uv change across the screen, so it needs no attribute, and is right
// under any transform and across mirrored uvs. As glTF has it, +Y is up in the image, which is −v.
fn bumped(pixel: Varyings, normal: vec3f, front: bool, uv: vec2f, texel: vec3f, scale: f32) -> vec3f {
  let bump = (texel * 2 - 1) * vec3f(scale, scale, 1);
  let across = dpdx(pixel.fromEye);
  let down = dpdy(pixel.fromEye);
  let uvAcross = dpdx(uv);
  let uvDown = dpdy(uv);
  let turn = sign(uvAcross.x * uvDown.y - uvAcross.y * uvDown.x);
  let alongU = direction(across * uvDown.y - down * uvAcross.y) * turn;
  let alongV = direction(down * uvAcross.x - across * uvDown.x) * turn;
  let tangent = direction(alongU - normal * dot(normal, alongU));
  let side = cross(normal, tangent);
  let bitangent = side * -sign(dot(side, alongV));
  // The back of a bump is a dent.
  let slope = (tangent * bump.x + bitangent * bump.y) * select(-1.0, 1.0, front);
  return direction(slope + normal * max(bump.z, 1e-4));
}

// The mix of a metal and a 4% dielectric that reflects as much, diffusely and specularly, as the surface.
// specular-glossiness.ts of the glTF reader derives it.
fn applySpecularGlossiness(surface: ptr<function, Surface>, finish: vec4f) {
  let diffuse = (*surface).baseColor.rgb * (1 - max(finish.r, max(finish.g, finish.b))) / 0.96;
  let weights = vec3f(0.299, 0.587, 0.114);
  let shine = sqrt(dot(finish.rgb * finish.rgb, weights));
  let b = sqrt(dot(diffuse * diffuse, weights)) + shine - 0.08;
  let c = 0.04 - shine;
  let metallic = select(saturate((sqrt(max(b * b - 0.16 * c, 0)) - b) / 0.08), 0, c > 0);
  let ofDielectric = diffuse / max(1 - metallic, 1e-6);
  let ofMetal = (finish.rgb - 0.04 * (1 - metallic)) / max(metallic, 1e-6);
  (*surface).baseColor = vec4f(saturate(mix(ofDielectric, ofMetal, metallic * metallic)), (*surface).baseColor.a);
  (*surface).metallic = metallic;
  (*surface).roughness = 1 - finish.a;
}

// Discards the pixels that a mask cuts out.
fn surfaceOf(pixel: Varyings, shapeNormal: vec3f, front: bool) -> Surface {
  var surface = Surface(
    material.baseColor * pixel.color, material.metallic, material.roughness, shapeNormal, material.emissive, 1,
    pixel.local, worldOf(pixel.fromEye), towardsEye(pixel.fromEye), pixel.uvs.xy, pixel.uvs.zw, front,
  );
  if COLOR_MAPPED { surface.baseColor *= textureSample(baseColorTexture, baseColorSampler, slotUv(pixel, 0)); }
  if NORMAL_MAPPED {
    let uv = slotUv(pixel, 2);
    let texel = textureSample(normalTexture, normalSampler, uv).xyz;
    surface.normal = bumped(pixel, shapeNormal, front, uv, texel, material.normalScale);
  }
  var finish = vec4f(1);
  if FINISH_MAPPED {
    finish = textureSample(metallicRoughnessTexture, metallicRoughnessSampler, slotUv(pixel, 1));
    surface.roughness *= finish.g;
    surface.metallic *= finish.b;
    let occlusion = textureSample(occlusionTexture, occlusionSampler, slotUv(pixel, 3)).r;
    surface.occlusion = mix(1, occlusion, material.occlusionStrength);
    surface.emissive *= textureSample(emissiveTexture, emissiveSampler, slotUv(pixel, 4)).rgb;
  }
  if material.specularGlossiness.w >= 0 { applySpecularGlossiness(&surface, material.specularGlossiness * finish); }
  surface.baseColor *= coverageOf(pixel.uvs);
  shade(&surface);
  if isStandIn(pixel.color.rgb) {
    // One matt finish, so that parts of one colour look alike whatever they are made of.
    surface.baseColor = vec4f(-2 - pixel.color.rgb, surface.baseColor.a);
    surface.metallic = 0;
    surface.roughness = 0.6;
    surface.emissive = vec3f(0);
  }
  if MASKED && surface.baseColor.a < material.alphaCutoff { discard; }
  return surface;
}
