import { type Matrix4, Plane } from 'three';
import type { Graph } from '../graph/graph.ts';
import { cutsOf } from '../spatial/cuts.ts';

/** Makes `out` the planes of the scene's sections, in three.js's world. Both keep what is in front of a plane. */
export function followSections(graph: Graph, worldFromScene: Matrix4, out: Plane[]): void {
  const planes = cutsOf(graph)?.planes;
  const count = planes?.count ?? 0;
  if (out.length > count) out.length = count;
  for (let i = 0; planes && i < count; i++) {
    out[i] ??= new Plane();
    out[i].normal.fromArray(planes.values, i * 4);
    out[i].constant = planes.values[i * 4 + 3];
    out[i].applyMatrix4(worldFromScene);
  }
}
