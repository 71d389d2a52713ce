import { writeMatrix } from '../base/affine.ts';
import { checkInteger, checkObject, checkOut, isList } from '../base/arguments.ts';
import { HelioError, invalid } from '../base/errors.ts';
import { grown } from '../base/grown.ts';
import type { NodeHandle } from '../base/handles.ts';
import { IntList } from '../base/int-list.ts';
import { MAX_NODES } from '../base/limits.ts';
import type { NumberArray } from '../base/vectors.ts';
import { atomically } from '../graph/transactions.ts';
import { INDEX_MASK } from '../kernels/layout.ts';
import { type ChangeTracker, trackChanges } from '../scene/edit/change-tracker.ts';
import { checkScene } from '../scene/graph-of.ts';
import type { Scene } from '../scene/scene.ts';
import { type VectorColumn, VectorCopier } from './vector-copier.ts';

/** An ECS's arrays, indexed by entity. Each is looked up anew in each call, so it may be swapped for a longer one. */
export interface EntityColumns {
  /** x, y, z, relative to the parent. */
  position?: VectorColumn;
  /** x, y, z, w, relative to the parent. */
  quaternion?: VectorColumn;
  /** x, y, z. */
  scale?: VectorColumn;
  /** Anything but a mirrored entity, such as −1, makes a root. A child may come before its parent. */
  parent?: ArrayLike<number> | ((entity: number) => number | null | undefined);
  /** Handles of the scene's meshes; 0 or −1 for none. */
  mesh?: ArrayLike<number>;
  /** Stands in for the mesh's materials; 0 or −1 for none. */
  material?: ArrayLike<number>;
  /** 0 or false hides the entity with its descendants. */
  visible?: ArrayLike<number | boolean>;
  /** Where `writeWorlds` puts each entity's 16 column-major numbers. */
  world?: NumberArray;
}

/** What one call did to the scene. */
export interface MirrorStats {
  /** For entities that had none. */
  nodesCreated: number;
  /** Of entities that are gone. */
  nodesDestroyed: number;
  /** Entities whose parent, mesh, material or visibility was copied, new ones too. */
  nodesRelinked: number;
  /** Positions, quaternions and scales. */
  vectorsCopied: number;
}

// What was last copied for an entity: | parent's node | mesh | material | visible |
const LINKS = 4;

const handleIn = (column: ArrayLike<number> | undefined, entity: number): number =>
  column !== undefined && column[entity] > 0 ? column[entity] : 0;

/**
 * Keeps a node for each entity of any ECS that has arrays. A value is copied only when it has changed
 * in the ECS, so what stands still stays in the static index, and costs no upload.
 */
export function createEntityMirror(scene: Scene, columns: EntityColumns): EntityMirror {
  return new EntityMirror(scene, columns);
}

/** The nodes that stand for the entities of an ECS. `createEntityMirror` makes one. */
export class EntityMirror {
  private readonly scene: Scene;
  private readonly columns: EntityColumns;
  /** By entity. */
  private nodes: Int32Array = new Int32Array(0);
  private links: Int32Array = new Int32Array(0);
  /** The last call that listed each entity. */
  private listed: Int32Array = new Int32Array(0);
  private calls = 0;
  /** No entity from here on has a node. */
  private limit = 0;
  /** By a handle's index. */
  private entities: Int32Array = new Int32Array(0);
  private readonly copiers = (['position', 'quaternion', 'scale'] as const).map((name) => new VectorCopier(name));
  private tracker: ChangeTracker | null = null;
  private disposed = false;

  /** @internal */
  constructor(scene: Scene, columns: EntityColumns) {
    this.scene = checkScene(scene);
    this.columns = checkObject('columns', columns);
  }

  /** Null for an entity that is not mirrored. */
  nodeOf(entity: number): NodeHandle | null {
    return this.scene.has(this.nodes[entity]) ? this.nodes[entity] : null;
  }

  /** Null for a node that is no entity's. */
  entityOf(node: NodeHandle): number | null {
    const entity = this.entities[node & INDEX_MASK];
    return this.scene.has(node) && this.nodes[entity] === node ? entity : null;
  }

  /** Makes the scene match these entities, and destroys the nodes of all others. The ECS need not track changes. */
  sync(entities: ArrayLike<number>): MirrorStats {
    this.list('entities', entities);
    const { nodes, listed, calls } = this;
    const removed: number[] = [];
    for (let entity = 0; entity < this.limit; entity++)
      if (nodes[entity] !== 0 && listed[entity] !== calls) removed.push(entity);
    return this.apply(entities, removed);
  }

  /** For an ECS that knows what changed: it costs only these entities. One that is in both lists gets a new node. */
  syncChanged(changed: ArrayLike<number>, removed: ArrayLike<number> = []): MirrorStats {
    this.list('removed', removed);
    this.list('changed', changed);
    return this.apply(changed, Array.from(removed));
  }

  /** Writes the world matrices that changed since the last call, whatever moved them, and returns their entities. */
  writeWorlds(): Int32Array {
    this.assertLive();
    const { scene, columns } = this;
    if (columns.world === undefined) throw invalid('columns.world', 'an array to write into', undefined);
    while (this.limit > 0 && this.nodeOf(this.limit - 1) === null) this.limit--;
    const out = checkOut(columns.world, this.limit * 16);
    const changes = this.tracker?.poll();
    this.tracker ??= trackChanges(scene);
    const { handles, worlds } = scene.stages.graph;
    const written = new IntList();
    for (const nodes of changes ? [changes.created, changes.moved] : [this.nodes]) {
      for (let i = 0; i < nodes.length; i++) {
        const entity = this.entityOf(nodes[i]);
        if (entity === null) continue;
        const at = worlds.resolve(handles.rowOfLive(nodes[i]));
        writeMatrix(worlds.values.array, at, out, entity * 16);
        written.push(entity);
      }
    }
    return written.array.subarray(0, written.length);
  }

  /** The nodes stay; `sync([])` destroys them. */
  dispose(): void {
    if (!this.scene.stages.graph.disposed) this.tracker?.dispose();
    this.disposed = true;
    this.nodes = this.links = this.listed = this.entities = new Int32Array(0);
  }

  private assertLive(): void {
    this.scene.stages.graph.assertLive();
    if (this.disposed) throw new HelioError('DISPOSED', 'the mirror was disposed of');
  }

  /** Checks the entities, makes room for them, and marks them as listed. */
  private list(name: string, entities: ArrayLike<number>): void {
    this.assertLive();
    if (!isList(entities)) throw invalid(name, 'a list of entities', entities);
    this.calls = (this.calls + 1) | 0;
    for (let i = 0; i < entities.length; i++) {
      const entity = entities[i];
      if (entity >>> 0 !== entity || entity >= this.limit)
        this.admit(checkInteger(`${name}[${i}]`, entity, 0, MAX_NODES - 1));
      this.listed[entity] = this.calls;
    }
  }

  private admit(entity: number): void {
    this.limit = entity + 1;
    if (entity < this.nodes.length) return;
    const capacity = Math.max(this.limit, this.nodes.length * 2);
    this.nodes = grown(this.nodes, capacity);
    this.listed = grown(this.listed, capacity);
    this.links = grown(this.links, capacity * LINKS);
  }

  /** Whole or not at all: what can fail comes first, and is taken back if it does. */
  private apply(entities: ArrayLike<number>, removed: readonly number[]): MirrorStats {
    const { scene, nodes, copiers } = this;
    const doomed = new Map(removed.map((entity) => [entity, nodes[entity]]));
    const fresh = new Set<number>();
    let relinked: number[] = [];
    for (const entity of removed) nodes[entity] = 0;
    try {
      for (let i = 0; i < entities.length; i++) if (!scene.has(nodes[entities[i]])) fresh.add(entities[i]);
      for (const copier of copiers) {
        for (const entity of fresh) copier.forget(entity, nodes.length);
        copier.findChanges(entities, this.columns[copier.name]);
      }
      relinked = this.findRelinked(entities, fresh);
      if (relinked.length > 0) atomically(scene.stages.graph, () => this.relink(relinked, fresh));
    } catch (error) {
      for (const [entity, node] of doomed) nodes[entity] = node;
      throw error;
    }
    for (const entity of relinked) this.links.set(this.linksOf(entity), entity * LINKS);
    copiers[0].commit(nodes, (changed, values) => scene.setPositions(changed, values));
    copiers[1].commit(nodes, (changed, values) => scene.setQuaternions(changed, values));
    copiers[2].commit(nodes, (changed, values) => scene.setScales(changed, values));
    const destroyed = this.destroy([...doomed.values()].filter((node) => scene.has(node)));
    const vectorsCopied = copiers.reduce((sum, { changed }) => sum + changed.length, 0);
    return { nodesCreated: fresh.size, nodesDestroyed: destroyed, nodesRelinked: relinked.length, vectorsCopied };
  }

  private parentOf(entity: number): number {
    const { parent } = this.columns;
    return (typeof parent === 'function' ? parent(entity) : parent?.[entity]) ?? -1;
  }

  private linksOf(entity: number): number[] {
    const { mesh, material, visible } = this.columns;
    const parent = this.nodeOf(this.parentOf(entity)) ?? 0;
    return [parent, handleIn(mesh, entity), handleIn(material, entity), !visible || visible[entity] ? 1 : 0];
  }

  /** As comparing with `linksOf`, with no array for each entity. */
  private findRelinked(entities: ArrayLike<number>, fresh: ReadonlySet<number>): number[] {
    const { mesh, material, visible } = this.columns;
    const { links } = this;
    const found = new Set(fresh);
    for (let i = 0; i < entities.length; i++) {
      const entity = entities[i];
      const at = entity * LINKS;
      const parent = this.parentOf(entity);
      const stays =
        links[at] === (parent < 0 ? 0 : (this.nodeOf(parent) ?? 0)) &&
        (links[at] !== 0 || !fresh.has(parent)) &&
        links[at + 1] === handleIn(mesh, entity) &&
        links[at + 2] === handleIn(material, entity) &&
        links[at + 3] === (!visible || visible[entity] ? 1 : 0);
      if (!stays) found.add(entity);
    }
    return [...found];
  }

  private relink(relinked: readonly number[], fresh: ReadonlySet<number>): void {
    const { scene, nodes } = this;
    for (const entity of fresh) this.bind(entity, scene.createNode({ parent: this.nodeOf(this.parentOf(entity)) }));
    const moves: [entity: number, parent: NodeHandle][] = [];
    const place = (entity: number): void => {
      const node = nodes[entity];
      const links = this.linksOf(entity);
      const [parent, mesh, material, visible] = links;
      const old = fresh.has(entity) ? [scene.getParent(node) ?? 0, 0, 0, 1] : this.links.subarray(entity * LINKS);
      // All leave their parents before any takes its new one, so that two can swap places.
      if (parent !== old[0]) scene.setParent(node, null);
      if (parent !== old[0] && parent !== 0) moves.push([entity, parent]);
      if (mesh !== old[1]) scene.setMesh(node, mesh || null);
      if ((material !== old[2] || (material !== 0 && mesh !== old[1])) && scene.meshRenderers.has(node)) {
        scene.meshRenderers.update(node, { material: material || null });
      }
      if (visible !== old[3]) scene.setVisible(node, visible === 1);
    };
    for (const entity of relinked) naming(entity, () => place(entity));
    for (const [entity, parent] of moves) naming(entity, () => scene.setParent(nodes[entity], parent));
  }

  private bind(entity: number, node: NodeHandle): void {
    const index = node & INDEX_MASK;
    if (index >= this.entities.length) this.entities = grown(this.entities, index * 2);
    this.entities[index] = entity;
    this.nodes[entity] = node;
  }

  /** Entities that live on become roots. Other nodes below these go with them. */
  private destroy(doomed: readonly NodeHandle[]): number {
    const { scene } = this;
    for (const node of doomed) {
      for (const child of scene.getChildren(node)) {
        const entity = this.entityOf(child);
        if (entity === null) continue;
        scene.setParent(child, null);
        this.links[entity * LINKS] = 0;
      }
    }
    for (const node of doomed) if (scene.has(node)) scene.destroyNode(node);
    return doomed.length;
  }
}

function naming(entity: number, edit: () => void): void {
  try {
    edit();
  } catch (error) {
    throw error instanceof HelioError ? new HelioError(error.code, `entity ${entity}: ${error.detail}`) : error;
  }
}
