// What glTF's extensions lay over a material: KHR_materials_sheen, and on top of that KHR_materials_clearcoat, each by
// the formulas of its specification. For KHR_materials_transmission it has only a stand-in, which bends no light.
// A material with none of the three is composed with no-layers.wgsl instead.

// layers.ts writes it.
struct LayerFactors {
  sheenColor: vec3f,
  sheenRoughness: f32,
  coat: f32,
  coatRoughness: f32,
  // 0 without a normal texture.
  coatNormalScale: f32,
  transmission: f32,
  uvTransforms: array<UvTransform, 5>,
}

@group(2) @binding(12) var<uniform> layerFactors: LayerFactors;
@group(2) @binding(13) var coatMap: texture_2d<f32>;
@group(2) @binding(14) var coatFilter: sampler;
@group(2) @binding(15) var coatRoughnessMap: texture_2d<f32>;
@group(2) @binding(16) var coatRoughnessFilter: sampler;
@group(2) @binding(17) var coatNormalMap: texture_2d<f32>;
@group(2) @binding(18) var coatNormalFilter: sampler;
@group(2) @binding(19) var sheenColorMap: texture_2d<f32>;
@group(2) @binding(20) var sheenColorFilter: sampler;
@group(2) @binding(21) var sheenRoughnessMap: texture_2d<f32>;
@group(2) @binding(22) var sheenRoughnessFilter: sampler;

// Below this, the lobe is too narrow for a float, and leaves the range of the fits.
const MIN_SHEEN_ROUGHNESS = 0.1;

struct Layers {
  sheenColor: vec3f,
  sheenRoughness: f32,
  // What a white sheen returns of an even light.
  sheenShare: f32,
  coat: f32,
  coatNormal: vec3f,
  coatRoughness: f32,
  // What the coat reflects, and so keeps from all that lies under it.
  coatShare: f32,
  // What shows of the things behind the surface.
  clearShare: f32,
}

fn dielectricShare(normal: vec3f, toEye: vec3f) -> f32 {
  return mix(DIELECTRIC, 1, schlick(abs(dot(normal, toEye))));
}

// A least-squares fit to the integral of `sheenLobe`, within 0.04 of it up to 84° from the normal.
fn sheenAlbedo(nv: f32, roughness: f32) -> f32 {
  const FIT = mat3x3f(-0.535, -0.972, 2.99, 0.507, 0.033, -1.737, 0.191, -0.504, -1.803);
  return saturate(exp(dot(vec3f(1, sqrt(nv), nv * nv), FIT * vec3f(1, roughness, 1 / roughness))));
}

fn addLayers(finish: ptr<function, Finish>, pixel: Varyings, shapeNormal: vec3f, front: bool) {
  let factors = layerFactors;
  let toEye = (*finish).toEye;
  var layers: Layers;
  // Nothing is laid over the one matt finish of a stand-in colour.
  let weight = f32(!isStandIn(pixel.color.rgb));

  let sheenColor = textureSample(sheenColorMap, sheenColorFilter, uvOf(pixel, factors.uvTransforms[3])).rgb;
  let sheenRoughness = textureSample(sheenRoughnessMap, sheenRoughnessFilter, uvOf(pixel, factors.uvTransforms[4])).a;
  layers.sheenColor = weight * factors.sheenColor * sheenColor;
  layers.sheenRoughness = max(factors.sheenRoughness * sheenRoughness, MIN_SHEEN_ROUGHNESS);
  layers.sheenShare = sheenAlbedo(saturate(dot((*finish).normal, toEye)), layers.sheenRoughness);

  let coat = textureSample(coatMap, coatFilter, uvOf(pixel, factors.uvTransforms[0])).r;
  let coatRoughness = textureSample(coatRoughnessMap, coatRoughnessFilter, uvOf(pixel, factors.uvTransforms[1])).g;
  let uv = uvOf(pixel, factors.uvTransforms[2]);
  let bump = textureSample(coatNormalMap, coatNormalFilter, uv).xyz;
  layers.coatNormal = bumped(pixel, shapeNormal, front, uv, bump, factors.coatNormalScale);
  layers.coatRoughness = filteredRoughness(factors.coatRoughness * coatRoughness, layers.coatNormal);
  layers.coat = weight * factors.coat * coat;
  layers.coatShare = layers.coat * dielectricShare(layers.coatNormal, toEye);

  // Blending lets all colours through alike, so the mean of the glass's colour passes, and what it has beyond that is
  // lit as paint. Rough glass, which would blur what is behind it, turns milky.
  let milkiness = (*finish).roughness * (*finish).roughness / 2;
  let glass = weight * factors.transmission * (1 - (*finish).metallic) * (1 - milkiness);
  let grey = dot(saturate((*finish).albedo), vec3f(1.0 / 3));
  layers.clearShare = glass * grey * (1 - dielectricShare((*finish).normal, toEye)) * shareOfBase(layers);
  (*finish).albedo = max((*finish).albedo - glass * grey, vec3f(0));
  (*finish).layers = layers;
}

// The light that the sheen and the coat leave to the material under them.
fn shareOfBase(layers: Layers) -> f32 {
  let sheen = max(layers.sheenColor.r, max(layers.sheenColor.g, layers.sheenColor.b));
  return (1 - sheen * layers.sheenShare) * (1 - layers.coatShare);
}

fn sheenLogShadowing(cosine: f32, alpha: f32) -> f32 {
  let smoothness = (1 - alpha) * (1 - alpha);
  let fit = mix(vec4f(21.5473, 3.82987, 0.19823, -1.9776), vec4f(25.3245, 3.32435, 0.16801, -1.27393), smoothness);
  return fit.x / (1 + fit.y * pow(max(cosine, 1e-6), fit.z)) + fit.w * cosine + mix(-4.32054, -4.85967, smoothness);
}

fn sheenShadowing(cosine: f32, alpha: f32) -> f32 {
  let mirrored = 2 * sheenLogShadowing(0.5, alpha) - sheenLogShadowing(1 - cosine, alpha);
  return exp(select(mirrored, sheenLogShadowing(cosine, alpha), cosine < 0.5));
}

// The "Charlie" distribution and visibility (Conty and Kulla 2017), times the light's cosine.
fn sheenLobe(normal: vec3f, toEye: vec3f, toLight: vec3f, roughness: f32) -> f32 {
  let alpha = roughness * roughness;
  let nv = clamp(abs(dot(normal, toEye)), 1e-4, 1);
  let nl = saturate(dot(normal, toLight));
  let off = cross(normal, direction(toLight + toEye));
  let distribution = (2 + 1 / alpha) * pow(clamp(dot(off, off), 1e-12, 1), 0.5 / alpha) / (2 * PI);
  return distribution / ((1 + sheenShadowing(nv, alpha) + sheenShadowing(nl, alpha)) * 4 * nv);
}

fn layered(layers: Layers, base: vec3f, sheen: vec3f, coat: vec3f) -> vec3f {
  return base * shareOfBase(layers) + layers.sheenColor * sheen * (1 - layers.coatShare) + coat * layers.coatShare;
}

fn layeredReflection(finish: Finish, toLight: vec3f) -> vec3f {
  let layers = finish.layers;
  let sheen = sheenLobe(finish.normal, finish.toEye, toLight, layers.sheenRoughness);
  let coat = specularLobe(layers.coatNormal, finish.toEye, toLight, layers.coatRoughness);
  let coatCosine = saturate(dot(layers.coatNormal, toLight));
  return layered(layers, reflected(finish, toLight), vec3f(sheen), vec3f(coat * coatCosine));
}

fn layeredAmbient(finish: Finish, fromEye: vec3f) -> vec3f {
  var layers = finish.layers;
  // Over the whole lobe, as for the base. The reflectance along the normal alone would give a rough coat a bright rim.
  let lobe = lobeAt(layers.coatNormal, finish.toEye, layers.coatRoughness);
  layers.coatShare = layers.coat * (DIELECTRIC * lobe.x + lobe.y);
  let around = surroundingsAt(fromEye, layers.coatNormal, finish.toEye, layers.coatRoughness, finish.normal);
  return layered(layers, ambientLight(finish, fromEye), around[1] * layers.sheenShare, around[0]);
}

fn glowShare(finish: Finish) -> f32 {
  return 1 - finish.layers.coatShare;
}

fn opacityOf(finish: Finish) -> f32 {
  return 1 - finish.layers.clearShare;
}
