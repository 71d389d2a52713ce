// Places a vertex of a node, in an instanced or a merged draw. bulk/rows.wgsl stands in for this file where the node
// has rows.

fn placeVertex(input: VertexInput) -> Placed {
  if SECTION_CAP { return placeCapVertex(input.vertex); }
  var slot: u32;
  var vertex = input.vertex;
  var part: Part;
  if input.draw.y == MERGED {
    let at = input.draw.x + vertex / CLUSTER_CORNERS * 2;
    let entry = list[at];
    slot = entry & 0xffffff;
    part = parts[list[at + 1]];
    vertex = vertexOfCorner(part, (entry >> 24) * CLUSTER_CORNERS + vertex % CLUSTER_CORNERS);
  } else {
    slot = list[input.draw.x + input.instance];
    part = parts[input.draw.y];
  }
  var placement = placementOf(slot);
  if BILLBOARD { placement = turnedToEye(placement, part.localOrigin); }
  var at = part.firstVertexWord;
  var own = vertexAt(&at, part, vertex);
  if DEFORMED && tails[slot].pose != 0 { poseVertex(tails[slot].pose - 1, at, part, vertex, &own, &placement); }
  return placedOf(slot, part, placement, own);
}

// What a pixel's base colour is multiplied by.
fn coverageOf(uvs: vec4f) -> vec4f {
  return vec4f(1);
}
