import { HelioError, quote } from '../base/errors.ts';
import type { NodeHandle } from '../base/handles.ts';
import { checkJsonObject, type JsonObject } from '../base/json.ts';
import { Listeners } from '../base/listeners.ts';
import type { Machine } from '../kernels/machine.ts';
import type { BitColumn } from '../memory/bit-column.ts';
import type { ChangeSets } from './change-sets.ts';
import { Colors } from './colors.ts';
import { type Camera, type CameraOptions, makeCamera } from './components/camera.ts';
import type { ChunkStore } from './components/chunk-store.ts';
import { GPU_INSTANCE, type GpuInstance, makeGpuInstance } from './components/gpu-instance.ts';
import { type Light, type LightOptions, makeLight } from './components/light.ts';
import { MeshRendererStore } from './components/mesh-renderer-store.ts';
import { makeProbe, type Probe, type ProbeOptions } from './components/probe.ts';
import { SparseStore } from './components/sparse-store.ts';
import type { AnyStore } from './components/store.ts';
import { DrawableTable } from './drawable-table.ts';
import { Hierarchy } from './hierarchy.ts';
import { Journal } from './journal.ts';
import { Names } from './names.ts';
import { NodeHandles } from './node-handles.ts';
import { pathOf } from './paths.ts';
import { PersistentIds } from './persistent-ids.ts';
import { Plugs } from './plugs.ts';
import { PoseWriter } from './pose-writer.ts';
import { Poses } from './poses.ts';
import { Library } from './resources/library.ts';
import type { Resource } from './resources/resource.ts';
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
  /** @keepName The benchmark times the kernels through it. */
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
  /** Every store but that of the mesh renderers, by its kind's name. Each enters itself. */
  readonly stores = new Map<string, AnyStore>();
  readonly meshRenderers: MeshRendererStore;
  readonly cameras: SparseStore<CameraOptions, Camera>;
  readonly lights: SparseStore<LightOptions, Light>;
  /** Null until `helio-scene/chunks` or a file asks for it. */
  chunks: ChunkStore | null = null;
  readonly probes: SparseStore<ProbeOptions, Probe>;
  readonly metadata: SparseStore<JsonObject, JsonObject>;
  readonly gpuInstances: SparseStore<GpuInstance, GpuInstance>;
  /** Multiplies the base colour. */
  readonly colors: Colors;
  /** Is mixed over the shaded colour, by its alpha. */
  readonly highlights: Colors;

  // Resources
  readonly library: Library;

  readonly journal = new Journal();

  // Caches, which the rest can rebuild
  readonly worlds: WorldMatrices;
  readonly drawables: DrawableTable;
  readonly subtreeBounds = new SubtreeBounds(this);
  changeSets: ChangeSets | null = null;
  /** Rows whose mesh, colour, visibility or chunk changed since the last update. */
  readonly restyled: BitColumn;
  /** Lights that were set or destroyed since the last update; null while they have no index. */
  changedLights: Set<NodeHandle> | null = null;

  /** Rises with every edit that a view can see, but a write to a transform; `worlds.writes` counts those until an update raises this. */
  version = 0;
  /** Rises whenever a node gets another parent, or another place among its siblings. */
  rearrangements = 0;
  observer: RowObserver | null = null;
  readonly plugs = new Plugs();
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
    this.restyled = rows.attachBits();
    this.library = new Library(this);
    this.drawables = new DrawableTable(heap, this.library);
    this.drawables.changes.add(() => this.version++);
    this.colors = new Colors(this, 1);
    this.highlights = new Colors(this, 0);
    this.meshRenderers = new MeshRendererStore(this);
    const changed = (): void => void this.version++;
    this.cameras = new SparseStore(this, { name: 'helio.camera', make: makeCamera, changed });
    this.lights = new SparseStore(this, {
      name: 'helio.light',
      make: makeLight,
      changed: (node) => {
        this.changedLights?.add(node);
        changed();
      },
    });
    this.probes = new SparseStore(this, { name: 'helio.probe', make: makeProbe, changed });
    const makeMetadata = (options: JsonObject): JsonObject => checkJsonObject('metadata', options);
    this.metadata = new SparseStore(this, { name: 'helio.metadata', make: makeMetadata });
    this.gpuInstances = new SparseStore(this, { name: GPU_INSTANCE, make: makeGpuInstance });
    rows.reserve(1);
    this.handles.reserve(1);
  }

  restyle(row: number): void {
    this.restyled.add(row);
    this.version++;
  }

  /** Records how to undo an edit of one node, inside a transaction. The step holds `uses`. */
  record(row: number, undo: (row: number) => void, uses?: readonly Resource[]): void {
    this.journal.recorder?.willEdit(row, undo, uses);
  }

  /** Comes before an edit of one node: records it if it must be, and tells the change logs. */
  willChange(row: number, undo: (row: number) => void, uses?: readonly Resource[]): void {
    this.record(row, undo, uses);
    this.plugs.changes?.changed(row);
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
    for (const store of this.stores.values()) store.clear();
    this.names.clear();
    this.ids.clear();
    this.library.clear();
    this.drawables.clear();
    this.machine.dispose();
  }
}
