import { checkInteger } from '../../base/arguments.ts';
import { HelioError } from '../../base/errors.ts';
import type { NodeHandle } from '../../base/handles.ts';
import { graphOf, stagesOf } from '../graph-of.ts';
import type { Scene } from '../scene.ts';
import { place, startingAt } from './posed-geometries.ts';

/** Where the vertices of one primitive of a node's mesh are in the world, with its skin and morph weights: x, y, z for each. */
export function getWorldVertices(scene: Scene, node: NodeHandle, primitive = 0): Float64Array {
  const graph = graphOf(scene);
  graph.handles.row(node);
  stagesOf(scene).flush(false);
  const row = graph.handles.rowOfLive(node);
  const drawable = graph.meshRenderers.drawableAt(row);
  if (!drawable) throw new HelioError('INVALID_ARGUMENT', `${graph.label(row)} has no mesh`);
  const { primitives } = scene.meshes.get(drawable.renderer.mesh);
  const geometry = scene.geometries.get(
    primitives[checkInteger('primitive', primitive, 0, primitives.length - 1)].geometry,
  );
  const posed = drawable.deformer?.posed(geometry);
  if (posed) return posed.positions.slice();
  const points = new Float64Array(geometry.positions);
  place(points, startingAt(graph.worlds.affine(row), geometry.origin), { joints: null, weights: null });
  return points;
}
