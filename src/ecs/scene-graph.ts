import { affineFromMatrix, writeMatrix } from '../base/affine.ts';
import { checkInteger, checkObject, isList } from '../base/arguments.ts';
import { decompose } from '../base/decompose.ts';
import { HelioError, invalid } from '../base/errors.ts';
import { MAX_NODES } from '../base/limits.ts';
import { Hierarchy } from '../graph/hierarchy.ts';
import { assertVec3, Poses, unitQuaternion } from '../graph/poses.ts';
import { Rows } from '../graph/rows.ts';
import { WorldMatrices } from '../graph/world-matrices.ts';
import { BATCH, LINKS, PARENT, WORLD } from '../kernels/layout.ts';
import { Machine } from '../kernels/machine.ts';
import type { SceneOptions } from '../scene/scene.ts';
import { topologicalOrder } from './topological-order.ts';

/** A node's transform relative to its parent. A field that is left out does nothing. */
export interface LocalTransform {
  /** x, y, z. */
  translation?: ArrayLike<number>;
  /** A quaternion, or a column-major matrix of 16 numbers. */
  rotation?: ArrayLike<number>;
  /** One number scales all three axes. */
  scale?: ArrayLike<number> | number;
}

/** One item per node in each. They are referred to, not copied, so an edit shows in the next call. */
export interface SceneGraphComponents {
  /** −1 for a root. A child may come before its parent. */
  parent: ArrayLike<number>;
  /** Each node's transform, relative to its parent. */
  local: ArrayLike<LocalTransform>;
  /** −1 for a group. */
  meshId: ArrayLike<number>;
  /** A number of your own, which `flatten` passes on. */
  materialId: ArrayLike<number>;
  /** 0 hides that node alone, not its children. */
  visible: ArrayLike<number>;
}

/** One thing to draw. */
export interface SceneGraphInstance {
  /** The node's index. */
  node: number;
  /** As the node has it. */
  meshId: number;
  /** As the node has it. */
  materialId: number;
  /** The world matrix, column-major. */
  world: Float64Array;
}

const FIELDS = ['parent', 'local', 'meshId', 'materialId', 'visible'] as const;
const ZERO = [0, 0, 0];
const NO_TURN = [0, 0, 0, 1];
const UNIT = [1, 1, 1];

/** Reads the flat arrays of an entity-component system as a tree, on the same kernels as `Scene`. */
export class SceneGraph {
  private components: SceneGraphComponents;
  /** The arrays of a graph that was made with `new`. */
  private own: { [Field in keyof SceneGraphComponents]: SceneGraphComponents[Field][number][] } | null;
  private readonly capacity: number;
  // Node `i` is in row `i + 1`.
  private readonly rows: Rows;
  private readonly poses: Poses;
  private readonly hierarchy: Hierarchy;
  private readonly worlds: WorldMatrices;

  /** An empty graph that `add` can give up to `capacity` nodes. */
  constructor(capacity: number, options: SceneOptions = {}) {
    if (checkInteger('capacity', capacity, 0) > MAX_NODES) {
      throw new HelioError('LIMIT_EXCEEDED', `a graph holds up to ${MAX_NODES} nodes, not ${capacity}`);
    }
    const machine = new Machine(checkObject('options', options).kernels);
    this.capacity = capacity;
    this.own = { parent: [], local: [], meshId: [], materialId: [], visible: [] };
    this.components = this.own;
    this.rows = new Rows(machine);
    this.poses = new Poses(machine.heap, this.rows);
    this.hierarchy = new Hierarchy(machine.heap, this.rows);
    this.worlds = new WorldMatrices(machine, this.rows, this.hierarchy, this.poses);
  }

  /** A graph over arrays of yours, which are referred to and not copied. */
  static fromComponents(components: SceneGraphComponents, options?: SceneOptions): SceneGraph {
    const { parent, local, meshId, materialId, visible } = checkObject('components', components);
    const graph = new SceneGraph(checkLengths(components), options);
    graph.components = { parent, local, meshId, materialId, visible };
    graph.own = null;
    graph.topologicalOrder();
    return graph;
  }

  /** The number of nodes. */
  get count(): number {
    return this.components.parent.length;
  }

  /** Adds a visible node under an earlier one, or under none for −1, and returns its index. */
  add(parent: number, local: LocalTransform, meshId = -1, materialId = -1): number {
    const { own, count } = this;
    if (!own || count >= this.capacity) {
      throw new HelioError('LIMIT_EXCEEDED', `the graph is full: its capacity is ${this.capacity} nodes`);
    }
    checkInteger('parent', parent, -1, count - 1);
    checkInteger('meshId', meshId, -1);
    checkInteger('materialId', materialId, -1);
    this.makeRows(count + 1);
    this.readLocal(count, local);
    own.local.push(local);
    own.meshId.push(meshId);
    own.materialId.push(materialId);
    own.visible.push(1);
    return own.parent.push(parent) - 1;
  }

  /** The indices by depth, then by index. */
  topologicalOrder(): number[] {
    return Array.from(this.order());
  }

  /** One column-major matrix per node, by index. */
  worldMatrices(): Float64Array[] {
    const all = this.compute(this.order());
    return Array.from({ length: this.count }, (_, node) => all.subarray(node * 16, node * 16 + 16));
  }

  /** Each visible node that has a mesh, in topological order. */
  flatten(): SceneGraphInstance[] {
    const { meshId, materialId, visible } = this.components;
    const order = this.order();
    const all = this.compute(order);
    const instances: SceneGraphInstance[] = [];
    for (const node of order) {
      if (!visible[node] || !(meshId[node] >= 0)) continue;
      const world = all.subarray(node * 16, node * 16 + 16);
      instances.push({ node, meshId: meshId[node], materialId: materialId[node], world });
    }
    return instances;
  }

  private order(): Int32Array {
    return topologicalOrder(this.components.parent, checkLengths(this.components));
  }

  private makeRows(count: number): void {
    const { rows } = this;
    rows.reserve(Math.max(count - rows.count, 0));
    while (rows.count < count) rows.takeAfter(0);
  }

  private compute(order: Int32Array): Float64Array {
    const { rows, worlds } = this;
    const { parent, local } = this.components;
    this.makeRows(order.length);
    for (let node = 0; node < order.length; node++) {
      this.readLocal(node, local[node]);
      this.hierarchy.links.array[(node + 1) * LINKS + PARENT] = parent[node] + 1;
    }
    worlds.reserve();
    for (let from = 0; from < order.length; from += BATCH) {
      const count = Math.min(BATCH, order.length - from);
      for (let i = 0; i < count; i++) rows.batch.array[i] = order[from + i] + 1;
      worlds.compute(rows.batch, count);
    }
    const all = new Float64Array(order.length * 16);
    for (let node = 0; node < order.length; node++)
      writeMatrix(worlds.values.array, (node + 1) * WORLD, all, node * 16);
    return all;
  }

  private readLocal(node: number, local: LocalTransform): void {
    try {
      const { translation = ZERO, rotation = NO_TURN, scale: given = UNIT } = checkObject('it', local);
      const scale = typeof given === 'number' ? [given, given, given] : given;
      assertVec3('translation', translation);
      assertVec3('scale', scale);
      if (rotation?.length === 16) {
        const m = affineFromMatrix('rotation', rotation);
        this.poses.set(node + 1, decompose(m.map((v, i) => (i % 4 < 3 ? v * scale[i % 4] : v + translation[i >> 2]))));
      } else {
        const quaternion = unitQuaternion('rotation', rotation);
        this.poses.set(node + 1, { position: translation, quaternion, scale, shear: null });
      }
    } catch (error) {
      // The index goes into the message only here, so that a good node costs no string.
      throw error instanceof HelioError ? new HelioError(error.code, `local[${node}]: ${error.detail}`) : error;
    }
  }
}

/** Returns the number of nodes. */
function checkLengths(components: SceneGraphComponents): number {
  for (const field of FIELDS) {
    const values: unknown = components[field];
    if (!isList(values) || values.length !== components.parent.length) {
      throw invalid(field, 'a list with one item for each entry of parent', values);
    }
  }
  return components.parent.length;
}
