// Places a vertex of a cap, or of its outline. cap-draws.ts draws the layout of `list`.

const OUTLINE_SHADE = 0.08;

fn listVec3(at: u32) -> vec3f {
  return bitcast<vec3f>(vec3u(list[at], list[at + 1], list[at + 2]));
}

fn placeCapVertex(vertex: u32) -> Placed {
  let cap = list[vertex * 4 + 3];
  let originFromEye = fromEyeOf(listVec3(cap), listVec3(cap + 4));
  let normal = listVec3(cap + 8);
  // A line has no back to be culled by.
  if !TRIANGLES && dot(normal, towardsEye(originFromEye)) <= 0 { return Placed(); }
  let color = vec4f(listVec3(cap + 12), bitcast<f32>(list[cap + 15]));
  let unturned = Placement(mat3x3f(1, 0, 0, 0, 1, 0, 0, 0, 1), originFromEye);
  var placed = placedOf(list[cap + 3], Part(), unturned, VertexValues(listVec3(vertex * 4), normal, color, vec4f(0)));
  placed.normal = normal;
  placed.slot = list[cap + 7];
  if list[cap + 11] != 0 {
    placed.color = color;
    placed.standIn = vec3f(0);
  }
  if !TRIANGLES {
    placed.color = vec4f(placed.color.rgb * OUTLINE_SHADE, placed.color.a);
    placed.highlight = vec4f(placed.highlight.rgb * OUTLINE_SHADE, placed.highlight.a);
    if isStandIn(placed.standIn) { placed.standIn = (placed.standIn + 2) * OUTLINE_SHADE - 2; }
  }
  return placed;
}
