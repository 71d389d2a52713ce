// Draws a quad along each feature edge, for the same lists and heads as the surfaces. It is composed after
// camera.wgsl, vertex.wgsl and deform.wgsl, and has two buffers of its own where they have the tints and highlights.
//   instanced  each instance has all of its part's edges.
//   merged     each cluster has `perCluster` quads, and its even share of its part's edges.

// edge-table.ts writes these.
struct EdgeRange {
  first: u32,
  count: u32,
  radius: f32,
}

struct EdgeRanges {
  perCluster: u32,
  ofPart: array<EdgeRange>,
}

struct EdgeLook {
  color: vec3f,
  width: f32,
  pictureSize: vec2f,
}

@group(0) @binding(2) var<storage, read> edges: array<vec2u>;
@group(0) @binding(3) var<storage, read> ranges: EdgeRanges;
@group(2) @binding(0) var<uniform> edgeLook: EdgeLook;

// How far an edge is lifted towards the eye, in its widths. A face that slopes by up to 3 in 1 then hides none of it,
// and what lies further than that behind a face stays hidden.
const LIFT = 1.5;
// Covers the rounding of the depth where a pixel is smaller than that.
const DEPTH_LIFT = 1.000001;
// Edges thin out as a part shrinks from the second of these to the first, in widths, or it would become a blot.
const FADE = vec2f(6, 24);

struct EdgeCorner {
  @builtin(position) clip: vec4f,
  @location(0) fromEye: vec3f,
}

struct EdgeEnd {
  fromEye: vec3f,
  scale: f32,
}

fn edgeEnd(slot: u32, part: Part, vertex: u32) -> EdgeEnd {
  var placement = placementOf(slot);
  var at = part.firstVertexWord;
  var own = vertexAt(&at, part, vertex);
  if DEFORMED && tails[slot].pose != 0 { poseVertex(tails[slot].pose - 1, at, part, vertex, &own, &placement); }
  let basis = placement.basis;
  let scale = max(max(length(basis[0]), length(basis[1])), length(basis[2]));
  return EdgeEnd(placement.anchorFromEye + basis * (own.position + part.geometryOrigin), scale);
}

fn clipOf(fromEye: vec3f) -> vec4f {
  return camera.clipFromEye * vec4f(fromEye, 1);
}

@vertex
fn placeEdge(input: VertexInput) -> EdgeCorner {
  var slot: u32;
  var partIndex = input.draw.y;
  var edge = input.vertex / 6;
  if partIndex == MERGED {
    let at = input.draw.x + edge / ranges.perCluster * 2;
    slot = list[at] & 0xffffff;
    partIndex = list[at + 1];
    let clusters = (parts[partIndex].cornerCount + CLUSTER_CORNERS - 1) / CLUSTER_CORNERS;
    edge = edge % ranges.perCluster * clusters + (list[at] >> 24);
  } else {
    slot = list[input.draw.x + input.instance];
  }
  let range = ranges.ofPart[partIndex];
  if edge >= range.count { return EdgeCorner(); }

  let ends = edges[range.first + edge];
  let start = edgeEnd(slot, parts[partIndex], ends.x);
  var a = start.fromEye;
  var b = edgeEnd(slot, parts[partIndex], ends.y).fromEye;
  let beyondNear = vec2f(clipOf(a).w - clipOf(a).z, clipOf(b).w - clipOf(b).z);
  if all(beyondNear < vec2f(0)) { return EdgeCorner(); }
  if beyondNear.x < 0 { a = mix(a, b, beyondNear.x / (beyondNear.x - beyondNear.y)); }
  if beyondNear.y < 0 { b = mix(b, a, beyondNear.y / (beyondNear.y - beyondNear.x)); }

  let corner = quadCorner(input.vertex);
  let point = select(a, b, corner.x == 1);
  let clip = clipOf(point);
  let pixel = clip.w * (camera.window.y - camera.window.w) / edgeLook.pictureSize.y;
  let partSize = 2 * range.radius * start.scale / (pixel * edgeLook.width);
  let width = edgeLook.width * saturate((partSize - FADE.x) / (FADE.y - FADE.x));
  let way = (clipOf(b).xy / clipOf(b).w - clipOf(a).xy / clipOf(a).w) * edgeLook.pictureSize;
  let along = select(vec2f(1, 0), normalize(way), length(way) > 1e-3);
  let side = corner * 2 - 1;
  let shift = (along * side.x + vec2f(-along.y, along.x) * side.y) * width / edgeLook.pictureSize;
  let lifted = clipOf(point + towardsEye(point) * min(LIFT * width * pixel, length(point) / 2));
  let depth = min(lifted.z / lifted.w * DEPTH_LIFT, 1);
  return EdgeCorner(vec4f(clip.xy + shift * clip.w, depth * clip.w, clip.w), point);
}

@fragment
fn paintEdge(pixel: EdgeCorner) -> @location(0) vec4f {
  if isCutAway(pixel.fromEye) { discard; }
  return vec4f(edgeLook.color, 1);
}
