// From the scene's light to the display's. view-lighting.ts writes the uniform.

struct Look {
  exposure: f32,
  toneMapping: f32,
  environmentIntensity: f32,
  ghostOpacity: f32,
  // The cosine and sine of the environment's turn about +Y.
  environmentTurn: vec2f,
}

@group(1) @binding(1) var<uniform> look: Look;
@group(1) @binding(2) var environmentMap: texture_cube<f32>;
@group(1) @binding(3) var trilinear: sampler;

const NEUTRAL = 1;
const ACES = 2;
// Just under the largest half float, so that no target holds an infinity.
const BRIGHTEST = 65000.0;

// Cube maps are left-handed. Holding them with Z negated lets an ordinary camera draw their faces.
fn cubeDirection(world: vec3f) -> vec3f {
  return vec3f(world.xy, -world.z);
}

// `blur` runs from 0, a mirror, to 1, the cosine lobe.
fn environmentAt(towards: vec3f, blur: f32) -> vec3f {
  let turn = look.environmentTurn;
  let turned = vec3f(turn.x * towards.x - turn.y * towards.z, towards.y, turn.y * towards.x + turn.x * towards.z);
  let level = blur * f32(textureNumLevels(environmentMap) - 1);
  return textureSampleLevel(environmentMap, trilinear, cubeDirection(turned), level).rgb * look.environmentIntensity;
}

// Khronos PBR Neutral: base colours come out as authored, and highlights roll off to white.
fn neutral(light: vec3f) -> vec3f {
  const KNEE = 0.76;
  const DESATURATION = 0.15;
  let lowest = min(light.r, min(light.g, light.b));
  let color = light - select(0.04, lowest - 6.25 * lowest * lowest, lowest < 0.08);
  let peak = max(color.r, max(color.g, color.b));
  if peak <= KNEE { return color; }
  let rolled = 1 - (1 - KNEE) * (1 - KNEE) / (peak + 1 - 2 * KNEE);
  return mix(vec3f(rolled), color * (rolled / peak), 1 / (DESATURATION * (peak - rolled) + 1));
}

// Stephen Hill's fit of the ACES film curve. Dividing by 0.6 keeps middle grey about where it was.
fn aces(light: vec3f) -> vec3f {
  const ACES_FROM_SRGB = mat3x3f(0.59719, 0.07600, 0.02840, 0.35458, 0.90834, 0.13383, 0.04823, 0.01566, 0.83777);
  const SRGB_FROM_ACES = mat3x3f(1.60475, -0.10208, -0.00327, -0.53108, 1.10813, -0.07276, -0.07367, -0.00605, 1.07602);
  let v = ACES_FROM_SRGB * (light / 0.6);
  let curved = (v * (v + 0.0245786) - 0.000090537) / (v * (0.983729 * v + 0.432951) + 0.238081);
  return saturate(SRGB_FROM_ACES * curved);
}

fn displayed(light: vec3f) -> vec3f {
  let exposed = clamp(light * look.exposure, vec3f(0), vec3f(BRIGHTEST));
  if look.toneMapping == NEUTRAL { return neutral(exposed); }
  if look.toneMapping == ACES { return aces(exposed); }
  return exposed;
}
