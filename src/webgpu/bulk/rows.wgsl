// Places a vertex of one row of an instance set or a data layer, in the stead of place.wgsl and deform.wgsl. Points
// and lines are drawn as two triangles each, of a width in pixels.

@group(0) @binding(8) var labelAtlas: texture_2d<f32>;

fn paletteColor(index: u32) -> vec4f {
  let at = ROWS_PALETTE + index * 4;
  return vec4f(listVec2(at), listVec2(at + 2));
}

fn colorOfRow(start: u32) -> vec4f {
  var color = vec4f(1);
  if hasField(FIELD_COLOR) {
    let bytes = unpack4x8unorm(rowWords[start + list[FIELD_COLOR]]);
    let curved = pow((bytes.rgb + 0.055) / 1.055, vec3f(2.4));
    color = vec4f(select(curved, bytes.rgb / 12.92, bytes.rgb <= vec3f(0.04045)), bytes.a);
  }
  let size = list[ROWS_PALETTE_SIZE];
  if list[ROWS_COLOR_BY] == BY_CLASS { color *= paletteColor(classOfRow(start) % size); }
  if list[ROWS_COLOR_BY] == BY_VALUE {
    // The value at the palette's start, and one over the way to its end.
    let range = listVec2(ROWS_RANGE);
    let along = saturate((rowFloat(start + list[FIELD_VALUE]) - range.x) * range.y) * f32(size - 1);
    color *= mix(paletteColor(u32(along)), paletteColor(min(u32(along) + 1, size - 1)), fract(along));
  }
  return color;
}

// As placement.ts of scene/bulk has it.
fn placementOfRow(node: Placement, start: u32) -> Placement {
  let position = rowVec3(start + list[FIELD_POSITION]);
  var scale = vec3f(listFloat(ROWS_SCALE));
  if hasField(FIELD_SCALE) { scale = rowVec3(start + list[FIELD_SCALE]); }
  var basis = mat3x3f(scale.x, 0, 0, 0, scale.y, 0, 0, 0, scale.z);
  if hasField(FIELD_QUATERNION) {
    let at = start + list[FIELD_QUATERNION];
    let q = vec4f(rowVec3(at), rowFloat(at + 3));
    for (var axis = 0; axis < 3; axis++) {
      basis[axis] += 2 * cross(q.xyz, cross(q.xyz, basis[axis]) + q.w * basis[axis]);
    }
  }
  if list[ROWS_SHAPE] == LINE_ROWS { basis[0] = rowVec3(start + list[FIELD_POSITION] + 3) - position; }
  return Placement(node.basis * basis, node.anchorFromEye + node.basis * position);
}

// What a length in the picture is multiplied by at a point.
fn spreadAt(fromEye: vec3f) -> f32 {
  return select(-dot(fromEye, camera.back), 1, camera.orthographic != 0);
}

// From the camera's axis, with y up.
fn pixelsOf(fromEye: vec3f) -> vec2f {
  return vec2f(dot(fromEye, camera.right), dot(fromEye, camera.up)) / (listVec2(ROWS_PIXEL) * spreadAt(fromEye));
}

fn shiftedByPixels(fromEye: vec3f, pixels: vec2f) -> vec3f {
  let shift = pixels * listVec2(ROWS_PIXEL) * spreadAt(fromEye);
  return fromEye + camera.right * shift.x + camera.up * shift.y;
}

// A corner of the quad around a segment, which for a point has no length. Its `uvs` are the place along and across
// the segment and the segment's length, in radii, all times the fourth, so that they blend evenly over the picture.
fn widened(start: Placed, end: Placed, vertex: u32) -> Placed {
  var a = start.fromEye;
  var b = end.fromEye;
  let beyond = vec2f(spreadAt(a), spreadAt(b)) - select(listFloat(ROWS_NEAR), 0, camera.orthographic != 0);
  if all(beyond < vec2f(0)) { return Placed(); }
  if beyond.x < 0 { a = mix(a, b, beyond.x / (beyond.x - beyond.y)); }
  if beyond.y < 0 { b = mix(b, a, beyond.y / (beyond.y - beyond.x)); }
  let way = pixelsOf(b) - pixelsOf(a);
  let along = select(vec2f(1, 0), normalize(way), length(way) > 1e-3);
  let corner = quadCorner(vertex);
  let side = corner * 2 - 1;
  let radius = listFloat(ROWS_RADIUS);
  var placed = start;
  if corner.x == 1 { placed = end; }
  let point = select(a, b, corner.x == 1);
  placed.fromEye = shiftedByPixels(point, (along * side.x + vec2f(-along.y, along.x) * side.y) * radius);
  let reach = length(way) / radius;
  // A disc this small could miss the centre of every pixel, so it stays a square.
  let isRound = f32(radius > 0.71);
  placed.uvs = vec4f(vec3f(side.x + corner.x * reach, side.y, reach) * isRound, 1) * spreadAt(point);
  return placed;
}

fn pairOf(word: u32) -> vec2f {
  return vec2f(vec2i(i32(word << 16), i32(word)) >> vec2u(16));
}

// A corner of a label, on whole pixels and at the depth of its row. Its `uvs` are a texel of the atlas, 0 and −1.
fn lettered(anchor: Placed, entry: u32, vertex: u32) -> Placed {
  let within = quadCorner(vertex) * pairOf(list[entry + 2]);
  let pixels = listVec2(ROWS_CORNER) + (pairOf(list[entry + 1]) + within) * vec2f(1, -1);
  var placed = anchor;
  placed.fromEye = shiftedByPixels(anchor.fromEye, pixels - pixelsOf(anchor.fromEye));
  placed.uvs = vec4f(pairOf(list[entry + 3]) + within, 0, -1);
  return placed;
}

fn vertexOfRow(part: Part, placement: Placement, vertex: u32) -> Placed {
  var at = part.firstVertexWord;
  return placedOf(list[ROWS_SLOT], part, placement, vertexAt(&at, part, vertex));
}

// A row that does not show has all its corners in one place.
fn placeVertex(input: VertexInput) -> Placed {
  var row = input.instance;
  let shift = list[ROWS_TILE_SHIFT];
  let tiles = list[ROWS_TILES_AT];
  if list[ROWS_SHAPE] == LABEL_ROWS {
    row = list[tiles + row * 4];
  } else if tiles != 0 {
    row = (list[tiles + (row >> shift)] << shift) | (row & ((1u << shift) - 1));
  }
  let start = row * list[ROWS_STRIDE];
  if row >= list[ROWS_COUNT] || !passesFilter(start) { return Placed(); }

  let part = parts[input.draw.y];
  var placement = placementOfRow(placementOf(list[ROWS_SLOT]), start);
  if SECTIONED_BY_ROW && isCutAway(vertexOfRow(part, placement, vertexOfCorner(part, input.vertex / 6)).fromEye) { return Placed(); }
  if BILLBOARD { placement = turnedToEye(placement, part.localOrigin); }
  var placed: Placed;
  if TRIANGLES {
    placed = vertexOfRow(part, placement, input.vertex);
  } else if list[ROWS_SHAPE] == LABEL_ROWS {
    placed = lettered(vertexOfRow(part, placement, 0), tiles + input.instance * 4, input.vertex);
  } else {
    let corners = part.elements >> 8;
    let first = input.vertex / 6 * corners;
    let end = vertexOfRow(part, placement, vertexOfCorner(part, first + corners - 1));
    placed = widened(vertexOfRow(part, placement, vertexOfCorner(part, first)), end, input.vertex);
  }
  placed.color *= colorOfRow(start);
  placed.slot = list[ROWS_FIRST_ID] + input.instance;
  return placed;
}

// Letters labels, and rounds points and the ends of lines. A line's sides are left to its triangles, which are antialiased.
fn coverageOf(uvs: vec4f) -> vec4f {
  if !TRIANGLES {
    if uvs.w < 0 { return textureLoad(labelAtlas, min(vec2u(uvs.xy), textureDimensions(labelAtlas) - 1), 0); }
    let at = uvs.xyz / uvs.w;
    let past = at.x - clamp(at.x, 0, at.z);
    if (past != 0 || at.z == 0) && past * past + at.y * at.y > 1 { discard; }
  }
  return vec4f(1);
}
