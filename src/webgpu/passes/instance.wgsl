// Places a vertex of an instance. Every pass that draws the queue starts from this file.
// Points "from the eye" have the world's axes and the camera's position as their origin.

struct Camera {
  clipFromEye: mat4x4f,
  cell: vec3f,
  offset: vec3f,
  back: vec3f,
  orthographic: f32,
}

// Two points of the mesh's space, relative to the anchor that an instance's position stands for.
struct Anchoring {
  geometryOrigin: vec3f,
  localOrigin: vec3f,
}

// instance-uploader.ts draws the layout.
@group(0) @binding(0) var<storage, read> heads: array<array<vec4f, 2>>;
@group(0) @binding(1) var<storage, read> tails: array<array<vec4f, 2>>;
@group(0) @binding(2) var<storage, read> tints: array<vec4f>;
@group(1) @binding(0) var<uniform> camera: Camera;
@group(1) @binding(1) var<uniform> anchoring: Anchoring;

override MIRRORED: bool;
override BILLBOARD: bool;

struct Placement {
  basis: mat3x3f,
  anchorFromEye: vec3f,
}

// The direction of `v`, with no overflow or underflow at any length. Zero stays zero.
fn direction(v: vec3f) -> vec3f {
  let largest = max(max(abs(v.x), abs(v.y)), abs(v.z));
  return select(vec3f(0), normalize(v / largest), largest > 0);
}

fn towardsEye(fromEye: vec3f) -> vec3f {
  return select(direction(-fromEye), camera.back, camera.orthographic != 0);
}

// The inverse transpose, up to a positive factor. As cofactors, it also exists at a scale of zero.
fn normalBasis(basis: mat3x3f) -> mat3x3f {
  let extent = max(max(abs(basis[0]), abs(basis[1])), abs(basis[2]));
  let b = basis * (1 / max(max(extent.x, extent.y), max(extent.z, 1e-30)));
  return mat3x3f(cross(b[1], b[2]), cross(b[2], b[0]), cross(b[0], b[1])) * select(1.0, -1.0, MIRRORED);
}

// Turns in the node's own space, so that the billboard stays inside the node's bounds at any scale.
fn turnedToEye(placed: Placement) -> Placement {
  let pivot = placed.anchorFromEye + placed.basis * anchoring.localOrigin;
  let localEye = towardsEye(pivot) * normalBasis(placed.basis);
  let z = direction(vec3f(localEye.x, 0, localEye.z));
  if all(z == vec3f(0)) { return placed; }
  let basis = placed.basis * mat3x3f(vec3f(z.z, 0, -z.x), vec3f(0, 1, 0), z);
  return Placement(basis, pivot - basis * anchoring.localOrigin);
}

fn placementOf(slot: u32) -> Placement {
  let head = heads[slot];
  let tail = tails[slot];
  let basis = transpose(mat3x3f(head[0].xyz, head[1].xyz, tail[0].xyz));
  // Cells are whole, so `round` changes nothing. It stops a compiler from regrouping the sum, which
  // WGSL allows, and which would add a small offset to a large cell.
  let cells = round(tail[1].xyz - camera.cell);
  let placed = Placement(basis, cells + (vec3f(head[0].w, head[1].w, tail[0].w) - camera.offset));
  if BILLBOARD { return turnedToEye(placed); }
  return placed;
}

fn vertexFromEye(placed: Placement, position: vec3f) -> vec3f {
  return placed.anchorFromEye + placed.basis * (position + anchoring.geometryOrigin);
}

// A scene with no colours has a single tint, of zero.
fn colorOf(slot: u32) -> vec4f {
  return tints[min(slot, arrayLength(&tints) - 1)] + 1;
}
