// Morphs and skins a vertex. blocks.ts draws a geometry's `table`, and kernels/animation/layout.ts a pose.

@group(0) @binding(7) var<storage, read> poses: array<vec4u>;

fn poseVertex(
  pose: u32,
  table: u32,
  part: Part,
  vertex: u32,
  own: ptr<function, VertexValues>,
  placement: ptr<function, Placement>,
) {
  let header = poses[pose];
  let matrices = pose + 2;
  let targetCount = page[table + 1];
  for (var i = 0u; i < select(0, poses[pose + 1].x, targetCount > 0); i++) {
    let two = poses[matrices + header.w * 3 + i / 2];
    let entry = select(two.xy, two.zw, (i & 1) == 1);
    // They ascend, and another primitive of the mesh may have more.
    if entry.x >= targetCount { break; }
    var at = table + page[table + 2 + entry.x * 2];
    let shift = attributesAt(&at, page[table + 3 + entry.x * 2], part.vertexCount, vertex);
    let weight = bitcast<f32>(entry.y);
    (*own).position += shift.position * weight;
    (*own).normal += shift.normal * weight;
    (*own).color += shift.color * weight;
    (*own).uvs += shift.uvs * weight;
  }
  (*own).color = max((*own).color, vec4f(0));

  let width = page[table];
  if width == 0 || header.w == 0 { return; }
  let joints = table + 2 + targetCount * 2;
  let weights = joints + part.vertexCount * width / 2;
  var rows = mat3x4f();
  for (var i = vertex * width; i < (vertex + 1) * width; i++) {
    let weight = bitcast<f32>(page[weights + i]);
    if weight == 0 { continue; }
    let at = matrices + ((page[joints + i / 2] >> ((i & 1) * 16)) & 0xffff) * 3;
    rows += mat3x4f(bitcast<vec4f>(poses[at]), bitcast<vec4f>(poses[at + 1]), bitcast<vec4f>(poses[at + 2])) * weight;
  }
  let columns = transpose(rows);
  let anchorFromEye = fromEyeOf(bitcast<vec3f>(header.xyz), columns[3]);
  *placement = Placement(mat3x3f(columns[0], columns[1], columns[2]), anchorFromEye);
}
