// Reads the rows of an instance set or a data layer, for the shaders that draw them and that cull them.

// `list` starts with these words, which row-header.ts writes. The palette follows, and then the tiles to draw,
// or for each label four words, of which the last three are pairs of 16 bits, x low and y high:
//  | place | corner in the picture | size | corner in the atlas |
const ROWS_SLOT = 0u;
const ROWS_COUNT = 1u;
const ROWS_FIRST_ID = 2u;
// 0 if every row is drawn.
const ROWS_TILES_AT = 3u;
const ROWS_TILE_SHIFT = 4u;
const ROWS_STRIDE = 5u;
const ROWS_SHAPE = 6u;
const ROWS_COLOR_BY = 7u;
const ROWS_PALETTE_SIZE = 8u;
// The offset of each field in a row, or ABSENT.
const FIELD_POSITION = 9u;
const FIELD_QUATERNION = 10u;
const FIELD_SCALE = 11u;
const FIELD_COLOR = 12u;
const FIELD_VALUE = 13u;
const FIELD_TAG = 14u;
const FIELD_TIME = 15u;
const FIELD_CLASS = 16u;
const ROWS_CLASSES = 17u;
// Floats.
const ROWS_SCALE = 25u;
const ROWS_RADIUS = 26u;
const ROWS_NEAR = 27u;
const ROWS_PIXEL = 28u;
const ROWS_TIME = 30u;
const ROWS_RANGE = 32u;
// The picture's top left corner, as `pixelsOf` would give it.
const ROWS_CORNER = 34u;
const ROWS_PALETTE = 36u;

const ABSENT = 0xffffffffu;
const LINE_ROWS = 1u;
const LABEL_ROWS = 2u;
const BY_VALUE = 1u;
const BY_CLASS = 2u;

@group(0) @binding(7) var<storage, read> rowWords: array<u32>;

fn listFloat(at: u32) -> f32 {
  return bitcast<f32>(list[at]);
}

fn listVec2(at: u32) -> vec2f {
  return vec2f(listFloat(at), listFloat(at + 1));
}

fn hasField(field: u32) -> bool {
  return list[field] != ABSENT;
}

fn rowFloat(at: u32) -> f32 {
  return bitcast<f32>(rowWords[at]);
}

fn rowVec3(at: u32) -> vec3f {
  return vec3f(rowFloat(at), rowFloat(at + 1), rowFloat(at + 2));
}

// `start` is the row's first word, here and below.
fn classOfRow(start: u32) -> u32 {
  let field = min(list[FIELD_TAG], list[FIELD_CLASS]);
  if field == ABSENT { return 0; }
  return rowWords[start + field] & 0xff;
}

fn passesFilter(start: u32) -> bool {
  let span = listVec2(ROWS_TIME);
  var time = span.x;
  if hasField(FIELD_TAG) { time = f32(rowWords[start + list[FIELD_TAG]] >> 8); }
  if hasField(FIELD_TIME) { time = rowFloat(start + list[FIELD_TIME]); }
  let kind = classOfRow(start);
  return time >= span.x && time <= span.y && ((list[ROWS_CLASSES + (kind >> 5)] >> (kind & 31)) & 1) != 0;
}
