// The entry points of every pass that draws surfaces. materials/program.ts composes the rest before it.

override UNLIT: bool;
override BLENDED: bool;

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
@fragment
fn paint(pixel: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
  let shapeNormal = shapeNormalOf(pixel, front);
  let surface = surfaceOf(pixel, shapeNormal, front);
  var color = surface.baseColor.rgb;
  if !UNLIT && (TRIANGLES || HAS_NORMALS) {
    var roughness = saturate(surface.roughness);
    let normal = direction(surface.normal);
    if HAS_NORMALS || NORMAL_MAPPED { roughness = filteredRoughness(roughness, normal); }
    let finish = Finish(color, saturate(surface.metallic), roughness, normal, surface.toEye);
    var light = ambientLight(finish, pixel.fromEye) * surface.occlusion + surface.emissive;
    if LIGHTS { light += directLight(finish, pixel.clip.xy, pixel.fromEye, shapeNormal); }
    color = displayed(light);
  } else if !UNLIT {
    // As glTF has it, lines and points without normals take no light.
    color += surface.emissive;
  }
  let alpha = select(1, saturate(surface.baseColor.a), BLENDED);
  let marked = saturate(pixel.highlight.a);
  return mix(vec4f(min(color, vec3f(BRIGHTEST)) * alpha, alpha), vec4f(pixel.highlight.rgb, 1), marked);
}

@fragment
fn cutCaster(pixel: Varyings, @builtin(front_facing) front: bool) {
  _ = surfaceOf(pixel, shapeNormalOf(pixel, front), front);
}

// The slot, where 0 stands for none, and the point.
@fragment
fn identify(pixel: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4u {
  _ = surfaceOf(pixel, shapeNormalOf(pixel, front), front);
  return vec4u(pixel.slot + 1, bitcast<vec3u>(pixel.fromEye));
}
