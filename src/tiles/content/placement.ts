import { affineFromMatrix, writeMatrix } from '../../base/affine.ts';
import { checkColor } from '../../base/arguments.ts';
import { decompose } from '../../base/decompose.ts';
import type { NodeHandle } from '../../base/handles.ts';
import { remap } from '../../graph/components/store.ts';
import { addRow, reserveNodes } from '../../graph/create-node.ts';
import type { Graph } from '../../graph/graph.ts';
import { assertVec3, unitQuaternion } from '../../graph/poses.ts';
import type { References, ResourceKindName } from '../../graph/references.ts';
import { mapMaterial } from '../../graph/resources/material.ts';
import { makeMesh, mapMesh } from '../../graph/resources/mesh.ts';
import { Hold } from '../../graph/resources/resource.ts';
import type { Resources } from '../../graph/resources/resources.ts';
import { ANIMATION_STORES } from '../../scene/animation/stores.ts';
import { CHUNK_STORES, chunksOf } from '../../scene/chunks/chunks.ts';
import type { Scene } from '../../scene/scene.ts';
import type { Loaded } from '../schedule/tile.ts';
import { discard } from './arrays.ts';
import type { CellInstances, Model } from './content.ts';

// Each step takes about a fifth of a millisecond, with the index's share.
const NODES_A_STEP = 256;
const RECORDS_A_STEP = 32;
const VERTICES_A_STEP = 2 ** 14;

/** Yields between steps; true if the next must wait. Rows move between frames, so only handles are kept across a yield. */
type Steps = Generator<true | undefined, void>;

/** One cell's chunk, which its content enters and leaves a step at a time while it is detached. */
export class Placement {
  readonly root: NodeHandle;
  /** Whether the last step found nothing to do but wait for a renderer. */
  waits = false;
  private readonly scene: Scene;
  private readonly graph: Graph;
  /** They keep the content's resources, which go with their last user. */
  private readonly holds: Hold[] = [];
  private coming: { loaded: Loaded; steps: Steps } | null = null;

  constructor(scene: Scene, parent: NodeHandle, name: string) {
    this.scene = scene;
    this.graph = scene.stages.graph;
    this.root = scene.createNode({ parent, name });
    chunksOf(scene).set(this.root, { attached: false });
  }

  begin(loaded: Loaded): void {
    this.coming = { loaded, steps: this.addParts(loaded) };
  }

  /** Takes one step, and after the last returns what has entered. */
  enter(): Loaded | null {
    const { coming } = this;
    const step = coming?.steps.next();
    this.waits = step?.value === true;
    if (!coming || !step?.done) return null;
    this.finish();
    return coming.loaded;
  }

  /** Takes one step, and returns whether all is gone. */
  leave(): boolean {
    const { scene, holds, root } = this;
    const { hierarchy, handles } = this.graph;
    this.finish();
    for (let i = 0; i < NODES_A_STEP; i++) {
      let row = handles.find(root);
      if (row === 0) break;
      while (hierarchy.firstChild(row) !== 0) row = hierarchy.firstChild(row);
      scene.destroyNode(handles.handleOfRow.array[row]);
    }
    if (scene.has(root)) return false;
    for (const hold of holds.splice(-RECORDS_A_STEP).reverse()) hold.release();
    return holds.length === 0;
  }

  /** Takes out all that has entered. The root stays. */
  clear(): void {
    const { scene, root } = this;
    this.finish();
    if (scene.has(root)) for (const child of scene.getChildren(root)) scene.destroyNode(child);
    for (const hold of this.holds.splice(0).reverse()) hold.release();
  }

  leaveAtOnce(): void {
    this.clear();
    if (this.scene.has(this.root)) this.scene.destroyNode(this.root);
  }

  private finish(): void {
    if (this.coming) discard(this.coming.loaded.parts);
    this.coming = null;
  }

  private *addParts({ parts }: Loaded): Steps {
    for (const part of parts) yield* 'positions' in part ? this.addInstances(part) : this.addModel(part);
  }

  private *addInstances(instances: CellInstances): Steps {
    const count = instances.positions.length / 3;
    for (let from = 0; from < count; from += NODES_A_STEP) {
      addInstanceRows(this.graph, this.root, instances, from, Math.min(count, from + NODES_A_STEP));
      yield;
    }
  }

  private *addModel(model: Model): Steps {
    const { scene, graph } = this;
    const count = model.parent.length;
    /** The model's root, and then its nodes. */
    const nodes = new Int32Array(count + 1);
    const handles: Partial<Record<ResourceKindName, number[]>> = {};
    const to: References = {
      node: (index) => nodes[index + 1],
      resource: (index, kind) => (handles[kind] as number[])[index],
    };
    const { holds } = this;
    function* adopt<Value extends object>(
      table: Pick<Resources<object, Value>, 'adopt' | 'resource'> & { kind: { name: ResourceKindName } },
      values: readonly Value[],
      remap = (value: Value): Value => value,
    ): Steps {
      const made: number[] = [];
      handles[table.kind.name] = made;
      for (const value of values) {
        const handle = table.adopt(Object.freeze(remap(value)), {}, true);
        made.push(handle);
        if (holds.push(new Hold([table.resource(handle)], false)) % RECORDS_A_STEP === 0) yield;
      }
    }
    const { library } = graph;
    yield* adopt(library.geometries, model.geometries);
    yield* adopt(library.textures, model.textures);
    yield* adopt(library.materials, model.materials, (material) => mapMaterial(material, to));
    yield* adopt(library.meshes, model.meshes, (mesh) => makeMesh(mapMesh(mesh, to)));
    yield* adopt(library.skeletons, model.skeletons);
    yield* adopt(library.clips, model.clips);

    yield* preload(graph, handles.geometry as number[], handles.material as number[]);

    const matrix = new Float64Array(16);
    writeMatrix(model.transform, 0, matrix, 0);
    nodes[0] = scene.createNode({ parent: this.root });
    scene.setLocalMatrix(nodes[0], matrix);
    for (let from = 0; from < count; from += NODES_A_STEP) {
      if (from > 0) yield;
      addModelRows(graph, model, handles.mesh as number[], nodes, from, Math.min(count, from + NODES_A_STEP));
    }
    let records = 0;
    for (const index of model.hidden) {
      scene.setVisible(nodes[index + 1], false);
      if (++records % RECORDS_A_STEP === 0) yield;
    }
    for (const [kind, values] of model.components) {
      const store = graph.stores.get(kind) ?? (ANIMATION_STORES[kind] ?? CHUNK_STORES[kind])(graph);
      for (const [index, value] of values) {
        graph.handles.row(nodes[index + 1]);
        store.adopt(nodes[index + 1], remap(store, value, to));
        if (++records % RECORDS_A_STEP === 0) yield;
      }
    }
  }
}

/** Has the scene's renderers upload the content now, so that its first draw neither stalls nor lacks a texture. */
function* preload({ plugs: { preloaders }, library }: Graph, geometries: number[], materials: number[]): Steps {
  let vertices = 0;
  for (const handle of preloaders.size > 0 ? geometries : []) {
    const geometry = library.geometries.find(handle)?.value;
    if (!geometry) continue;
    for (const preloader of preloaders) preloader.geometry(geometry, handle);
    vertices += geometry.vertexCount + VERTICES_A_STEP / RECORDS_A_STEP;
    if (vertices < VERTICES_A_STEP) continue;
    vertices = 0;
    yield;
  }
  // The first round starts all the decoding.
  for (let waiting = materials; waiting.length > 0 && preloaders.size > 0; ) {
    const still: number[] = [];
    for (const handle of waiting) {
      const material = library.materials.find(handle)?.value;
      if (material && [...preloaders].map((each) => each.material(material)).includes(false)) still.push(handle);
      yield;
    }
    waiting = still;
    if (waiting.length > 0) yield true;
  }
}

function addModelRows(graph: Graph, model: Model, meshes: number[], nodes: Int32Array, from: number, to: number): void {
  const { poses, drawables, handles } = graph;
  const { parent, mesh, names, matrices, colors } = model;
  reserveNodes(graph, to - from);
  if (colors) graph.colors.reserve();
  for (let i = from; i < to; i++) {
    const matrix = matrices.get(i);
    const pose = matrix && decompose(affineFromMatrix('matrix', matrix));
    if (pose?.shear) poses.reserveShears();
    const above = handles.row(nodes[parent[i] + 1]);
    const row = addRow(graph, above, names.get(i), mesh[i] < 0 ? null : drawables.acquirePlain(meshes[mesh[i]], null));
    nodes[i + 1] = handles.handleOfRow.array[row];
    poses.setPosition(row, model.poses, i * 10);
    poses.setQuaternion(row, model.poses, i * 10 + 3);
    poses.setScale(row, model.poses, i * 10 + 7);
    if (pose) poses.set(row, pose);
    if (colors) graph.colors.write(row, colors, i * 4);
  }
}

function addInstanceRows(graph: Graph, root: NodeHandle, instances: CellInstances, from: number, to: number): void {
  const { mesh, material = null, positions, quaternions, scales, colors } = instances;
  const { poses, drawables } = graph;
  const parent = graph.handles.row(root);
  const [position, quaternion, scale, color] = [
    [0, 0, 0],
    [0, 0, 0, 1],
    [1, 1, 1],
    [1, 1, 1, 1],
  ].map((values) => Float64Array.from(values));
  reserveNodes(graph, to - from);
  if (colors) graph.colors.reserve();
  for (let i = from; i < to; i++) {
    assertVec3('each of positions', copyItem(positions, i, position));
    if (scales) assertVec3('each of scales', copyItem(scales, i, scale));
    const turn = quaternions ? unitQuaternion('each of quaternions', copyItem(quaternions, i, quaternion)) : quaternion;
    if (colors) checkColor('each of colors', copyItem(colors, i, color));
    const row = addRow(graph, parent, undefined, drawables.acquirePlain(mesh, material));
    poses.setPosition(row, position, 0);
    poses.setQuaternion(row, turn, 0);
    poses.setScale(row, scale, 0);
    if (colors) graph.colors.write(row, color, 0);
  }
}

function copyItem(values: ArrayLike<number>, index: number, out: Float64Array): Float64Array {
  for (let i = 0; i < out.length; i++) out[i] = values[index * out.length + i];
  return out;
}
