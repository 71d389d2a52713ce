// The metallic-roughness model of the glTF specification's appendix B.

// What a dielectric of index 1.5 reflects head on.
const DIELECTRIC = 0.04;
// Keeps the highlight of a light with no size from vanishing on a mirror.
const MIN_ROUGHNESS = 0.045;

struct Finish {
  albedo: vec3f,
  metallic: f32,
  roughness: f32,
  normal: vec3f,
  toEye: vec3f,
  layers: Layers,
}

// How far a reflectance has risen from its value head on towards 1.
fn schlick(cosine: f32) -> f32 {
  let slant = 1 - saturate(cosine);
  return (slant * slant) * (slant * slant) * slant;
}

// GGX's distribution times Smith's visibility.
fn specularLobe(normal: vec3f, toEye: vec3f, toLight: vec3f, wantedRoughness: f32) -> f32 {
  let halfway = direction(toLight + toEye);
  let nl = saturate(dot(normal, toLight));
  let nv = max(abs(dot(normal, toEye)), 1e-4);
  let nh = saturate(dot(normal, halfway));
  let roughness = max(wantedRoughness, MIN_ROUGHNESS);
  let alpha2 = (roughness * roughness) * (roughness * roughness);

  // The cross product gives 1 − nh² without the cancellation that would ruin a narrow highlight.
  let off = cross(normal, halfway);
  let spread = dot(off, off) + nh * nh * alpha2;
  let distribution = alpha2 / max(PI * spread * spread, 1e-20);
  let visibility = 0.5 / (nl * sqrt(mix(nv * nv, 1, alpha2)) + nv * sqrt(mix(nl * nl, 1, alpha2)));
  return distribution * visibility;
}

// The radiance towards the eye for each lux from `toLight`.
fn reflected(finish: Finish, toLight: vec3f) -> vec3f {
  let specular = vec3f(specularLobe(finish.normal, finish.toEye, toLight, finish.roughness));
  let fresnel = schlick(dot(finish.toEye, direction(toLight + finish.toEye)));
  let dielectric = mix(finish.albedo / PI, specular, mix(DIELECTRIC, 1, fresnel));
  let metal = specular * mix(finish.albedo, vec3f(1), fresnel);
  return mix(dielectric, metal, finish.metallic) * saturate(dot(finish.normal, toLight));
}

// Widens the lobe by how much the normal turns within the pixel, or highlights on small, curved things would
// sparkle (Tokuyoshi and Kaplanyan 2019, with their variance and limit).
fn filteredRoughness(roughness: f32, normal: vec3f) -> f32 {
  let across = dpdx(normal);
  let down = dpdy(normal);
  let kernel = min((dot(across, across) + dot(down, down)) / PI, 0.18);
  return sqrt(sqrt(saturate((roughness * roughness) * (roughness * roughness) + kernel)));
}
