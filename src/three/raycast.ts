import { type Intersection, Matrix4, type Mesh, type Object3D, type Plane, Ray, type Raycaster, Vector3 } from 'three';
import type { NodeHandle } from '../base/handles.ts';
import type { Drawable } from '../graph/drawable.ts';
import { perGraph } from '../graph/per-graph.ts';
import { CORNERS, type Geometry } from '../graph/resources/geometry.ts';
import type { Scene } from '../scene/scene.ts';
import { castRay, type RayHit, RayProbe } from '../spatial/queries/ray.ts';
import { exactBox, search } from '../spatial/queries/search.ts';
import { makeSingle } from './draw/singles.ts';
import { drawsRows, materialsFor } from './draw/surfaces.ts';
import { followSections } from './sections.ts';
import { type Shape, sourceMaterials, sourceShapes } from './sources.ts';

/** What a `Raycaster` reports of a node. `object` is the one that the node was adopted from, or else the scene's. */
export interface NodeIntersection extends Intersection {
  /** The node that was hit. */
  node: NodeHandle;
}

interface Target extends Object3D {
  readonly scene: Scene;
  objectOf(node: NodeHandle): Object3D | null;
}

/** Gives a function that tells whether the scene has any. */
const linesAndPointsOf = /* @__PURE__ */ perGraph(({ drawables }) => {
  let known: boolean | null = null;
  drawables.changes.add(() => {
    known = null;
  });
  return (): boolean => {
    known ??= drawables.byId.some((drawable) => drawable?.hasLinesOrPoints);
    return known;
  };
});

/**
 * The scene's index finds the nodes near the ray. three.js's own `raycast` then tests those that were adopted, so that
 * their hits have all that they had before; the others are tested by the scene.
 */
export function raycastNodes(target: Target, raycaster: Raycaster, hits: Intersection[]): void {
  const { scene, matrixWorld } = target;
  const { stages } = scene;
  const sceneFromWorld = new Matrix4().copy(matrixWorld).invert();
  const { origin, direction } = new Ray().copy(raycaster.ray).applyMatrix4(sceneFromWorld);
  if (!(direction.lengthSq() > 0) || !Number.isFinite(origin.lengthSq())) return;
  // Scene units to one of the world's, along the ray.
  const stretch = origin.distanceTo(raycaster.ray.at(1, new Vector3()).applyMatrix4(sceneFromWorld));
  const ray = { origin: origin.toArray(), direction: direction.toArray(), far: raycaster.far * stretch };
  const { Line, Points } = raycaster.params;
  const reach = sceneFromWorld.getMaxScaleOnAxis();
  // Those thresholds are a whole unit by default, which in a small model takes in every node.
  const tolerance = linesAndPointsOf(stages.graph)() ? Math.max(Line.threshold, Points.threshold) * reach : 0;
  const options = { layers: raycaster.layers.mask, tolerance };
  const thin = new RayProbe(ray, {});

  const cuts: Plane[] = [];
  followSections(stages.graph, matrixWorld, cuts);
  const isKept = ({ point }: Intersection) => cuts.every((plane) => plane.distanceToPoint(point) >= 0);

  const adopted = new Map<NodeHandle, Drawable>();
  const others = new Set<NodeHandle>();
  search(stages, new RayProbe(ray, options), options, (node, row, drawable) => {
    const isNear = drawable.hasLinesOrPoints || tolerance === 0;
    if (!isNear && thin.distanceToBox(Float64Array.from(exactBox(stages.graph, row, drawable))) === Infinity) return;
    if (drawable.renderer.pickable && isAdopted(drawable)) adopted.set(node, drawable);
    else others.add(node);
  });
  for (const [node, { parts }] of adopted) {
    const object = target.objectOf(node);
    const world = new Matrix4().fromArray(scene.getWorldMatrix(node)).premultiply(matrixWorld);
    // So that `hit.face.normal.transformDirection(hit.object.matrixWorld)` is right, as before.
    object?.matrixWorld.copy(world);
    for (const part of parts) {
      const shape = sourceShapes.get(part.geometry.value as Geometry) as Shape;
      const material = sourceMaterials.get(part.material?.value as never) as never;
      const standIn = makeSingle(shape, materialsFor(shape, material));
      standIn.matrixWorld = world;
      for (const hit of hitsOn(standIn, raycaster)) {
        if (isKept(hit)) hits.push(Object.assign(hit, { object: object ?? target, node }));
      }
    }
  }
  if (others.size === 0 || !(ray.far >= raycaster.near * stretch)) return;
  const filter = (node: NodeHandle) => others.has(node);
  for (const hit of castRay(stages, { ...ray, near: raycaster.near * stretch }, { ...options, filter }, 'all')) {
    const found = describe(hit, target, raycaster, hit.distance / stretch);
    if (found) hits.push(found);
  }
}

function isAdopted({ parts, bulk, deformer }: Drawable): boolean {
  const isSourced = ({ geometry, material }: Drawable['parts'][number]) =>
    geometry.value && sourceShapes.has(geometry.value) && material?.value && sourceMaterials.has(material.value);
  return !bulk && !deformer && parts.every(isSourced);
}

/** `Mesh.raycast` reads the material of every group. */
function hitsOn(object: Mesh, raycaster: Raycaster): Intersection[] {
  const hits: Intersection[] = [];
  const { material, geometry } = object;
  if (!Array.isArray(material)) {
    object.raycast(raycaster, hits);
    return hits;
  }
  const groups = geometry.groups.filter(({ materialIndex = 0 }) => material[materialIndex]);
  object.geometry = Object.create(geometry, { groups: { value: groups } });
  object.raycast(raycaster, hits);
  return hits;
}

/** Normals are in the scene's space, which is the local space of the scene's object. */
function describe(hit: RayHit, target: Target, { ray, params }: Raycaster, distance: number): NodeIntersection | null {
  const { node, triangle, primitive, instance } = hit;
  const { graph } = target.scene.stages;
  const drawable = graph.meshRenderers.drawableAt(graph.handles.rowOfLive(node)) as Drawable;
  // Caps and data layers are not drawn.
  if (triangle < 0 || (drawable.bulk && !drawsRows(drawable))) return null;
  const { topology, indices } = drawable.parts[primitive].geometry.value as Geometry;
  const point = new Vector3(...hit.point).applyMatrix4(target.matrixWorld);
  const common = { node, object: target.objectOf(node) ?? target, distance, point, instanceId: instance };
  if (topology !== 'triangles') {
    const distanceToRay = ray.distanceToPoint(point);
    const { threshold } = topology === 'lines' ? params.Line : params.Points;
    return distanceToRay <= threshold ? { ...common, distanceToRay, index: triangle * CORNERS[topology] } : null;
  }
  const [a, b, c] = [0, 1, 2].map((corner) => indices?.[triangle * 3 + corner] ?? triangle * 3 + corner);
  const normal = new Vector3(...hit.normal);
  return {
    ...common,
    normal,
    faceIndex: triangle,
    face: { a, b, c, normal: normal.clone(), materialIndex: primitive },
  };
}
