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

// Cells are whole, so `round` only stops a compiler from adding a small offset to a large cell.
fn fromEyeOf(cell: vec3f, offset: vec3f) -> vec3f {
  return round(cell - camera.cell) + (offset - camera.offset);
}
