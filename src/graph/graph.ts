import { HelioError, quote } from '../base/errors.ts';
import type { NodeHandle } from '../base/handles.ts';
import { Listeners } from '../base/listeners.ts';
import type { Machine } from '../kernels/machine.ts';
import type { BitColumn } from '../memory/bit-column.ts';
import { ChangeSets } from './change-sets.ts';
import { Colors } from './colors.ts';
import { type Camera, type CameraOptions, makeCamera } from './components/camera.ts';
import { ChunkStore } from './components/chunk-store.ts';
import { SparseStore } from './components/component-store.ts';
import { type Light, type LightOptions, makeLight } from './components/light.ts';
import { MeshRendererStore } from './components/mesh-renderer-store.ts';
import { DrawableTable } from './drawable-table.ts';
import { Hierarchy } from './hierarchy.ts';
import { Names } from './names.ts';
import { NodeHandles } from './node-handles.ts';
import { pathOf } from './paths.ts';
import { PersistentIds } from './persistent-ids.ts';
import { PoseWriter } from './pose-writer.ts';
import { Poses } from './poses.ts';
import { Library } from './resources/library.ts';
import { RowOrder } from './row-order.ts';
import { Rows } from './rows.ts';
import { SubtreeBounds } from './subtree-bounds.ts';
import { WorldMatrices } from './world-matrices.ts';

/** What a later stage keeps by row, and must give up at once when the row's node is destroyed. */
export interface RowObserver {
  rowDestroyed(row: number): void;
}

/** The parts of one scene's graph. Edits that touch several of them are functions that take it. */
export class Graph {
  readonly machine: Machine;
  readonly rows: Rows;
  readonly order: RowOrder;

  // Identity
  readonly handles: NodeHandles;
  readonly ids: PersistentIds;
  readonly names: Names;

  // Transform hierarchy
  readonly hierarchy: Hierarchy;
  readonly poses: Poses;
  readonly writer: PoseWriter;

  // Components
  readonly meshRenderers: MeshRendererStore;
  readonly cameras: SparseStore<CameraOptions, Camera>;
  readonly lights: SparseStore<LightOptions, Light>;
  readonly chunks: ChunkStore;
  readonly colors: Colors;

  // Resources
  readonly library: Library;

  // Caches, which the rest can rebuild
  readonly worlds: WorldMatrices;
  readonly drawables: DrawableTable;
  readonly subtreeBounds = new SubtreeBounds(this);
  readonly changeSets: ChangeSets;
  /** Rows whose mesh, colour, visibility or chunk changed since the last update. */
  readonly restyled: BitColumn;
  /** Lights that were set or destroyed since the last update. */
  readonly changedLights = new Set<NodeHandle>();

  /** Rises with every edit but a write to a transform; `worlds.writes` counts those until an update raises this. */
  version = 0;
  observer: RowObserver | null = null;
  disposed = false;
  readonly disposal = new Listeners();

  constructor(machine: Machine) {
    const { heap } = machine;
    const rows = new Rows(machine);
    this.machine = machine;
    this.rows = rows;
    // The widest columns go first: the lowest never moves when the heap grows.
    this.poses = new Poses(heap, rows);
    this.hierarchy = new Hierarchy(heap, rows);
    this.handles = new NodeHandles(heap, rows);
    this.order = new RowOrder(rows, this.handles, this.hierarchy);
    this.ids = new PersistentIds(this.handles);
    this.names = new Names(this.handles, this.hierarchy);
    this.worlds = new WorldMatrices(machine, rows, this.hierarchy, this.poses);
    this.writer = new PoseWriter(this);
    this.changeSets = new ChangeSets(machine, rows);
    this.restyled = rows.attachBits();
    this.library = new Library(() => this.assertLive());
    this.drawables = new DrawableTable(heap, this.library);
    this.drawables.changes.add(() => this.version++);
    this.colors = new Colors(heap, rows);
    this.meshRenderers = new MeshRendererStore(this);
    this.cameras = new SparseStore(this, { name: 'camera', make: makeCamera });
    this.lights = new SparseStore(this, {
      name: 'light',
      make: makeLight,
      changed: (node) => this.changedLights.add(node),
    });
    this.chunks = new ChunkStore(this);
    rows.reserve(1);
    this.handles.reserve(1);
  }

  restyle(row: number): void {
    this.restyled.add(row);
    this.version++;
  }

  nodeAt(row: number): NodeHandle | null {
    return row === 0 ? null : this.handles.handleOfRow.array[row];
  }

  childrenOf(row: number): NodeHandle[] {
    const { hierarchy, handles } = this;
    const children: NodeHandle[] = [];
    for (let child = hierarchy.firstChild(row); child !== 0; child = hierarchy.nextSibling(child)) {
      children.push(handles.handleOfRow.array[child]);
    }
    return children;
  }

  /** The row's path, for a message. */
  label(row: number): string {
    return quote(pathOf(this.hierarchy, this.names, row));
  }

  assertLive(): void {
    if (this.disposed) throw new HelioError('DISPOSED', 'the scene was disposed of');
  }

  dispose(): void {
    if (this.disposed) return;
    this.disposal.call();
    this.disposed = true;
    this.version++;
    this.rows.count = this.meshRenderers.count = 0;
    for (const { values } of [this.cameras, this.lights, this.chunks]) values.clear();
    for (const part of [this.names, this.ids, this.library, this.drawables]) part.clear();
    this.machine.dispose();
  }
}
