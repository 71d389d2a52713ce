// Points "from the eye" have the world's axes and the camera's position as their origin.

// camera-uniform.ts writes it.
struct Camera {
  clipFromEye: mat4x4f,
  cell: vec3f,
  offset: vec3f,
  back: vec3f,
  orthographic: f32,
  right: vec3f,
  up: vec3f,
  // The picture's left, top, right and bottom in view space: at depth 1, or at every depth if orthographic.
  window: vec4f,
  cutCount: f32,
  // The planes of the sections, from the eye. What is in front of them all is kept.
  cuts: array<vec4f, 24>,
}

@group(1) @binding(0) var<uniform> camera: Camera;

const PI = 3.14159265;

// The direction of `v`, with no overflow or underflow at any length. Zero stays zero.
fn direction(v: vec3f) -> vec3f {
  let largest = max(max(abs(v.x), abs(v.y)), abs(v.z));
  return select(vec3f(0), normalize(v / largest), largest > 0);
}

fn towardsEye(fromEye: vec3f) -> vec3f {
  return select(direction(-fromEye), camera.back, camera.orthographic != 0);
}

// Cells are whole, so `round` changes nothing. It stops a compiler from regrouping the sum, which WGSL allows, and
// which would add a small offset to a large cell.
fn fromEyeOf(cell: vec3f, offset: vec3f) -> vec3f {
  return round(cell - camera.cell) + (offset - camera.offset);
}

// Keeps a face that lies in a section's plane whole, however its pixels round.
fn cutSlack(fromEye: vec3f) -> f32 {
  return dot(vec4f(abs(fromEye), 1), vec4f(1e-6));
}

fn isCutAway(fromEye: vec3f) -> bool {
  var least = 0.0;
  for (var i = 0; i < i32(camera.cutCount); i++) { least = min(least, dot(camera.cuts[i], vec4f(fromEye, 1))); }
  return least < -cutSlack(fromEye);
}

// A bit for each of a pixel's four samples that is not cut away. A depth below a plane, times the pixel's `w`,
// changes evenly across the picture.
fn keptSamples(fromEye: vec3f, w: f32) -> u32 {
  // WebGPU's standard pattern, from the pixel's centre.
  const ACROSS = vec4f(-0.125, 0.375, -0.375, 0.125);
  const DOWN = vec4f(-0.375, -0.125, 0.125, 0.375);
  let point = vec4f(fromEye, 1) * w;
  let across = dpdx(point);
  let down = dpdy(point);
  var least = vec4f(0);
  for (var i = 0; i < i32(camera.cutCount); i++) {
    let plane = camera.cuts[i];
    least = min(least, dot(plane, point) + dot(plane, across) * ACROSS + dot(plane, down) * DOWN);
  }
  return dot(vec4u(least >= vec4f(-cutSlack(fromEye) * w)), vec4u(1, 2, 4, 8));
}
