// The built-in light: a warm sun, a cool sky over a dim ground, and a fill from the eye so that no
// side of a model is lost. The levels sum to about 1 on a white surface that faces them all, so
// colours do not clip, and the three visible faces of a box always differ.

const SUN_DIRECTION = normalize(vec3f(0.16, 0.86, 0.48));
const SUN = vec3f(0.62, 0.59, 0.53);
const SKY = vec3f(0.23, 0.26, 0.31);
const GROUND = vec3f(0.11, 0.10, 0.09);
const FILL = vec3f(0.18);
// What glTF's dielectrics reflect head on.
const REFLECTANCE = 0.04;
// Below this the sun's highlight is smaller than a pixel, and sparkles.
const MIN_ROUGHNESS = 0.25;

fn shade(albedo: vec3f, roughness: f32, normal: vec3f, toEye: vec3f) -> vec3f {
  let sun = SUN * max(dot(normal, SUN_DIRECTION), 0);
  let ambient = mix(GROUND, SKY, normal.y * 0.5 + 0.5) + FILL * max(dot(normal, toEye), 0);

  // Normalised Blinn-Phong, with the exponent that matches a microfacet roughness (Walter et al. 2007).
  let exponent = 2 / pow(max(roughness, MIN_ROUGHNESS), 4) - 2;
  let alignment = max(dot(normal, direction(SUN_DIRECTION + toEye)), 1e-4);
  let highlight = REFLECTANCE * exponent / 8 * pow(alignment, exponent);
  return albedo * (sun + ambient) + sun * highlight;
}
