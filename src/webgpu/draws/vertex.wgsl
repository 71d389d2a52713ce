// Places a vertex of an instance. Every pass that draws starts from this file, composed after its `camera`.
// Points "from the eye" have the world's axes and the camera's position as their origin.
//
// Vertices are read from storage, so that one pipeline serves both kinds of draw:
//   instanced  one geometry; `list` holds a slot for each instance.
//   merged     any geometries of one page; `list` holds two words for each cluster of 48 corners:
//                31      24 23     0    31      0
//               |  cluster |  slot  |  |  part   |

const MERGED = 0xffffffffu;
const CLUSTER_CORNERS = 48u;

// A geometry as the instances of one anchor see it. gpu-geometries.ts writes it.
struct Part {
  // Two points of the mesh's space, relative to the anchor that an instance's position stands for.
  geometryOrigin: vec3f,
  vertexCount: u32,
  localOrigin: vec3f,
  cornerCount: u32,
  // Words of the page. blocks.ts draws what lies there.
  firstVertexWord: u32,
  firstIndexWord: u32,
  attributes: u32,
  //  15           8 7           0
  // | corners each | index bytes |
  elements: u32,
}

struct Tail {
  row: vec4f,
  cell: vec3f,
  // One more than the row of `poses` where the instance's starts; 0 for none.
  pose: u32,
}

// instance-uploader.ts draws the layout of the first four.
@group(0) @binding(0) var<storage, read> heads: array<array<vec4f, 2>>;
@group(0) @binding(1) var<storage, read> tails: array<Tail>;
@group(0) @binding(2) var<storage, read> tints: array<vec4f>;
@group(0) @binding(3) var<storage, read> highlights: array<vec4f>;
@group(0) @binding(4) var<storage, read> parts: array<Part>;
@group(0) @binding(5) var<storage, read> page: array<u32>;
@group(0) @binding(6) var<storage, read> list: array<u32>;

override MIRRORED: bool;
override BILLBOARD: bool;
override DEFORMED: bool;

struct VertexInput {
  @builtin(vertex_index) vertex: u32,
  @builtin(instance_index) instance: u32,
  // Where the draw starts in `list`, and its part or MERGED. An indirect draw cannot tell the first through
  // `firstInstance` without an optional feature.
  @location(0) draw: vec2u,
}

struct Placed {
  fromEye: vec3f,
  // In world space; zero if the geometry has none.
  normal: vec3f,
  // In the mesh's space.
  local: vec3f,
  // The vertex's colour times the node's.
  color: vec4f,
  // −2 less the colour that replaces the base colour, if `isStandIn` says so.
  standIn: vec3f,
  uvs: vec4f,
  highlight: vec4f,
  slot: u32,
  basis: mat3x3f,
}

struct VertexValues {
  position: vec3f,
  normal: vec3f,
  color: vec4f,
  uvs: vec4f,
}

struct Placement {
  basis: mat3x3f,
  anchorFromEye: vec3f,
}

// The inverse transpose, up to a positive factor. As cofactors, it also exists at a scale of zero.
fn normalBasis(basis: mat3x3f) -> mat3x3f {
  let extent = max(max(abs(basis[0]), abs(basis[1])), abs(basis[2]));
  let b = basis * (1 / max(max(extent.x, extent.y), max(extent.z, 1e-30)));
  return mat3x3f(cross(b[1], b[2]), cross(b[2], b[0]), cross(b[0], b[1])) * select(1.0, -1.0, MIRRORED);
}

// Turns in the node's own space, so that the billboard stays inside the node's bounds at any scale.
fn turnedToEye(placed: Placement, localOrigin: vec3f) -> Placement {
  let pivot = placed.anchorFromEye + placed.basis * localOrigin;
  let localEye = towardsEye(pivot) * normalBasis(placed.basis);
  let z = direction(vec3f(localEye.x, 0, localEye.z));
  if all(z == vec3f(0)) { return placed; }
  let basis = placed.basis * mat3x3f(vec3f(z.z, 0, -z.x), vec3f(0, 1, 0), z);
  return Placement(basis, pivot - basis * localOrigin);
}

fn placementOf(slot: u32) -> Placement {
  let head = heads[slot];
  let tail = tails[slot];
  let basis = transpose(mat3x3f(head[0].xyz, head[1].xyz, tail.row.xyz));
  return Placement(basis, fromEyeOf(tail.cell, vec3f(head[0].w, head[1].w, tail.row.w)));
}

// The corners that fill up a part's last cluster add no pixel: they repeat its last line or point, or make
// triangles of no area.
fn vertexOfCorner(part: Part, padded: u32) -> u32 {
  let last = part.cornerCount - 1;
  let corner = min(padded, last - select(0, ~padded & 1, part.elements >> 8 == 2));
  let indexBytes = part.elements & 0xff;
  if indexBytes == 0 { return corner; }
  let word = page[part.firstIndexWord + corner * indexBytes / 4];
  return select(word, (word >> ((corner & 1) * 16)) & 0xffff, indexBytes == 2);
}

// Of a quad's six corners, from (0, 0) to (1, 1).
fn quadCorner(vertex: u32) -> vec2f {
  return vec2f((vec2u(0x16, 0x34) >> vec2u(vertex % 6)) & vec2u(1));
}

fn pageVec2(at: u32) -> vec2f {
  return bitcast<vec2f>(vec2u(page[at], page[at + 1]));
}

fn pageVec3(at: u32) -> vec3f {
  return bitcast<vec3f>(vec3u(page[at], page[at + 1], page[at + 2]));
}

// Reads the attributes that `mask` names from the blocks at `at`, and moves that past them. The others are zero.
fn attributesAt(at: ptr<function, u32>, mask: u32, vertexCount: u32, vertex: u32) -> VertexValues {
  var found: VertexValues;
  if !DEFORMED || (mask & 1) != 0 {
    found.position = pageVec3(*at + vertex * 3);
    *at += vertexCount * 3;
  }
  if (mask & 2) != 0 {
    found.normal = pageVec3(*at + vertex * 3);
    *at += vertexCount * 3;
  }
  if (mask & 4) != 0 {
    found.color = vec4f(pageVec2(*at + vertex * 4), pageVec2(*at + vertex * 4 + 2));
    *at += vertexCount * 4;
  }
  if (mask & 8) != 0 {
    found.uvs = vec4f(pageVec2(*at + vertex * 2), 0, 0);
    *at += vertexCount * 2;
  }
  if (mask & 16) != 0 {
    found.uvs = vec4f(found.uvs.xy, pageVec2(*at + vertex * 2));
    *at += vertexCount * 2;
  }
  return found;
}

// A vertex as its geometry has it. `at` is left past the attributes.
fn vertexAt(at: ptr<function, u32>, part: Part, vertex: u32) -> VertexValues {
  var own = attributesAt(at, part.attributes, part.vertexCount, vertex);
  own.color = select(vec4f(1), own.color, (part.attributes & 4) != 0);
  return own;
}

fn isStandIn(tint: vec3f) -> bool {
  return tint.r < -1.5;
}

fn placedOf(slot: u32, part: Part, placement: Placement, own: VertexValues) -> Placed {
  var placed: Placed;
  placed.slot = slot;
  placed.basis = placement.basis;
  // A scene with no colours or highlights has a single one, of zero.
  let tint = tints[min(slot, arrayLength(&tints) - 1)];
  placed.standIn = tint.rgb;
  placed.color = vec4f(select(tint.rgb + 1, vec3f(1), isStandIn(tint.rgb)), tint.a + 1) * own.color;
  placed.highlight = highlights[min(slot, arrayLength(&highlights) - 1)];
  let fromAnchor = own.position + part.geometryOrigin;
  placed.local = fromAnchor - part.localOrigin;
  placed.fromEye = placement.anchorFromEye + placement.basis * fromAnchor;
  if (part.attributes & 2) != 0 { placed.normal = direction(normalBasis(placement.basis) * own.normal); }
  placed.uvs = own.uvs;
  return placed;
}
