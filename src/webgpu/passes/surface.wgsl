// The colour passes. Composed after instance.wgsl and lighting.wgsl.

struct Material {
  baseColor: vec4f,
  emissive: vec3f,
  alphaCutoff: f32,
  baseColorUvSet: f32,
  emissiveUvSet: f32,
  roughness: f32,
}

@group(2) @binding(0) var<uniform> material: Material;
@group(2) @binding(1) var baseColorTexture: texture_2d<f32>;
@group(2) @binding(2) var baseColorSampler: sampler;
@group(2) @binding(3) var emissiveTexture: texture_2d<f32>;
@group(2) @binding(4) var emissiveSampler: sampler;

override HAS_NORMALS: bool;
override HAS_COLORS: bool;
override TEXTURED: bool;
override UNLIT: bool;
override TRIANGLES: bool;
override MASKED: bool;
override BLENDED: bool;

// An attribute that the geometry lacks reads as zero.
struct Vertex {
  @location(0) position: vec3f,
  @location(1) normal: vec3f,
  @location(2) color: vec4f,
  @location(3) uv: vec2f,
  @location(4) uv1: vec2f,
  @location(5) slot: u32,
}

struct Surface {
  @builtin(position) clip: vec4f,
  @location(0) fromEye: vec3f,
  @location(1) normal: vec3f,
  // At the centroid: on a thin antialiased triangle, the pixel's centre may lie far outside it.
  @location(2) @interpolate(perspective, centroid) color: vec4f,
  @location(3) uvs: vec4f,
}

@vertex
fn place(vertex: Vertex) -> Surface {
  let placed = placementOf(vertex.slot);
  var surface: Surface;
  surface.fromEye = vertexFromEye(placed, vertex.position);
  surface.clip = camera.clipFromEye * vec4f(surface.fromEye, 1);
  if HAS_NORMALS { surface.normal = direction(normalBasis(placed.basis) * vertex.normal); }
  surface.color = colorOf(vertex.slot) * select(vec4f(1), vertex.color, HAS_COLORS);
  surface.uvs = vec4f(vertex.uv, vertex.uv1);
  return surface;
}

fn uvOf(surface: Surface, uvSet: f32) -> vec2f {
  return select(surface.uvs.xy, surface.uvs.zw, uvSet != 0);
}

fn normalOf(surface: Surface, front: bool) -> vec3f {
  if HAS_NORMALS { return direction(select(-surface.normal, surface.normal, front)); }
  return direction(cross(direction(dpdy(surface.fromEye)), direction(dpdx(surface.fromEye))));
}

// Gives linear colour times alpha.
@fragment
fn paint(surface: Surface, @builtin(front_facing) front: bool) -> @location(0) vec4f {
  var base = material.baseColor * surface.color;
  var emissive = material.emissive;
  if TEXTURED {
    base *= textureSample(baseColorTexture, baseColorSampler, uvOf(surface, material.baseColorUvSet));
    if !UNLIT { emissive *= textureSample(emissiveTexture, emissiveSampler, uvOf(surface, material.emissiveUvSet)).rgb; }
  }

  var color = base.rgb;
  if !UNLIT {
    // As glTF has it, lines and points without normals take no light.
    if TRIANGLES || HAS_NORMALS {
      color = shade(color, material.roughness, normalOf(surface, front || !TRIANGLES), towardsEye(surface.fromEye));
    }
    color += emissive;
  }

  if MASKED && base.a < material.alphaCutoff { discard; }
  let alpha = select(1, saturate(base.a), BLENDED);
  return vec4f(color * alpha, alpha);
}
