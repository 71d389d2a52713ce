// Turns the indirect draws of surfaces, which cull.wgsl wrote, into those of their edges. edges.wgsl has the layouts.

struct SurfaceDraw {
  cornerCount: u32,
  instanceCount: u32,
  rest: array<u32, 5>,
  part: u32,
}

@group(0) @binding(0) var<storage, read> surfaces: array<SurfaceDraw>;
@group(0) @binding(1) var<storage, read> ranges: array<u32>;
@group(0) @binding(2) var<storage, read_write> draws: array<vec4u>;

@compute @workgroup_size(128)
fn countEdges(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= min(arrayLength(&surfaces), arrayLength(&draws)) { return; }
  let surface = surfaces[id.x];
  var edges = surface.cornerCount / 48 * ranges[0];
  if surface.part != 0xffffffff { edges = ranges[2 + surface.part * 3]; }
  draws[id.x] = vec4u(edges * 6, surface.instanceCount, 0, 0);
}
