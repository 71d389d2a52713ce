// The entry points of every pass that draws surfaces. materials/compose-program.ts composes the rest before it.

override UNLIT: bool;
// Whether the base colour's alpha counts. Glass is blended without that.
override ALPHA_BLENDED: bool;
// Whether sections cut its pixels; or, for the points and labels of rows, each row whole.
override SECTIONED: bool;
override SECTIONED_BY_ROW: bool;
override SECTION_CAP: bool;

@vertex
fn place(input: VertexInput) -> Varyings {
  return varyingsOf(input);
}

// For a caster that no pixel can be cut from.
@vertex
fn placeCaster(input: VertexInput) -> @builtin(position) vec4f {
  return varyingsOf(input).clip;
}

// Gives the display's linear colour times alpha. Tone mapping here, and not in a pass of its own, saves that pass,
// and keeps an edge smooth beside a highlight: samples are averaged after it.
fn painted(pixel: Varyings, front: bool) -> vec4f {
  let shapeNormal = shapeNormalOf(pixel, front);
  let surface = surfaceOf(pixel, shapeNormal, front);
  var color = surface.baseColor.rgb;
  var opacity = 1.0;
  if !UNLIT && (TRIANGLES || HAS_NORMALS) {
    var roughness = saturate(surface.roughness);
    let normal = direction(surface.normal);
    if HAS_NORMALS || NORMAL_MAPPED { roughness = filteredRoughness(roughness, normal); }
    var finish = Finish(color, saturate(surface.metallic), roughness, normal, surface.toEye, Layers());
    addLayers(&finish, pixel, shapeNormal, front);
    var light = layeredAmbient(finish, pixel.fromEye) * surface.occlusion + surface.emissive * glowShare(finish);
    if LIGHTS { light += directLight(finish, pixel.clip.xy, pixel.fromEye, shapeNormal); }
    color = displayed(light);
    opacity = opacityOf(finish);
  } else if !UNLIT {
    // As glTF has it, lines and points without normals take no light.
    color += surface.emissive;
  }
  let alpha = select(1, saturate(surface.baseColor.a), ALPHA_BLENDED);
  let marked = saturate(pixel.highlight.a);
  return mix(vec4f(min(color, vec3f(BRIGHTEST)) * alpha, alpha * opacity), vec4f(pixel.highlight.rgb, 1), marked);
}

@fragment
fn paint(pixel: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
  if SECTIONED && isCutAway(pixel.fromEye) { discard; }
  return painted(pixel, front);
}

struct Samples {
  @location(0) color: vec4f,
  @builtin(sample_mask) kept: u32,
}

// In the stead of `paint`, so that a cut edge is antialiased, and meets its cap with no gap.
@fragment
fn paintSamples(pixel: Varyings, @builtin(front_facing) front: bool) -> Samples {
  let kept = keptSamples(pixel.fromEye, pixel.clip.w);
  return Samples(painted(pixel, front), kept);
}

// A pale shape under a lamp at the eye, a little denser where it turns away, so that its outline reads.
@fragment
fn paintGhost(pixel: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
  if SECTIONED && isCutAway(pixel.fromEye) { discard; }
  let shapeNormal = shapeNormalOf(pixel, front);
  let surface = surfaceOf(pixel, shapeNormal, front);
  let facing = select(0.5, abs(dot(shapeNormal, surface.toEye)), TRIANGLES);
  let marked = saturate(pixel.highlight.a);
  let pale = mix(vec3f(0.5), saturate(surface.baseColor.rgb), 0.25) * mix(0.15, 1, facing);
  let alpha = saturate(look.ghostOpacity * (mix(1.5, 1, facing) + marked));
  return vec4f(mix(pale, pixel.highlight.rgb, marked) * alpha, alpha);
}

@fragment
fn cutCaster(pixel: Varyings, @builtin(front_facing) front: bool) {
  if SECTIONED && isCutAway(pixel.fromEye) { discard; }
  _ = surfaceOf(pixel, shapeNormalOf(pixel, front), front);
}

// The slot, where 0 stands for none, and the point.
@fragment
fn identify(pixel: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4u {
  if SECTIONED && isCutAway(pixel.fromEye) { discard; }
  _ = surfaceOf(pixel, shapeNormalOf(pixel, front), front);
  return vec4u(pixel.slot + 1, bitcast<vec3u>(pixel.fromEye));
}
