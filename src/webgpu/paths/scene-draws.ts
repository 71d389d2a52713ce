import { quote } from '../../base/errors.ts';
import type { Material } from '../../graph/resources/material.ts';
import type { BulkFeed } from '../../view/bulk-feed.ts';
import type { Bin, InstanceSource, RenderFeed } from '../../view/render-feed.ts';
import type { GivenRows } from '../bulk/given-rows.ts';
import type { RowBuffers } from '../bulk/row-buffers.ts';
import { Catalog } from '../culling/catalog.ts';
import type { DrawState } from '../draws/draw-state.ts';
import { rowCode } from '../draws/row-code.ts';
import { attributesOf } from '../geometry/blocks.ts';
import type { GeometryPage } from '../geometry/geometry-page.ts';
import { GpuGeometries, type GpuGeometry } from '../geometry/gpu-geometries.ts';
import { GpuInstances } from '../instances/gpu-instances.ts';
import { Replicas } from '../replicas.ts';
import type { DrawSupplies } from './draw-supplies.ts';

/** A state and a page: what the geometries of one merged draw have in common. Equal lanes are the same object. */
export interface Lane {
  readonly state: DrawState;
  readonly page: GeometryPage;
}

/** A bin whose geometry is on the GPU. */
export interface GpuBin {
  readonly lane: Lane;
  readonly geometry: GpuGeometry;
  readonly part: number;
}

interface KnownState {
  readonly state: DrawState;
  readonly lanes: WeakMap<GeometryPage, Lane>;
}

/** The instances and geometries of one scene on the GPU. Nothing lives only here, so all of it can be built again. */
export class SceneDraws {
  readonly supplies: DrawSupplies;
  readonly instances: GpuInstances;
  readonly geometries: GpuGeometries;
  readonly rowBuffers: Replicas<BulkFeed, RowBuffers>;
  readonly givenRows = new WeakMap<BulkFeed, GivenRows>();
  private readonly bins = new WeakMap<Bin, GpuBin>();
  private readonly states = new WeakMap<Material, KnownState[]>();
  /** By list, and then by page. They all go when a buffer that they share does. */
  private groups = new WeakMap<GPUBuffer, WeakMap<GPUBuffer, GPUBindGroup>>();
  private boundInstances: readonly GPUBuffer[] | null = null;
  private boundParts: GPUBuffer | null = null;
  private boundPoses: GPUBuffer | null = null;
  private catalog: Catalog | null = null;
  private catalogUsers = 0;
  private readonly stopListening: () => void;

  constructor(supplies: DrawSupplies, source: InstanceSource) {
    this.supplies = supplies;
    this.instances = new GpuInstances(supplies.gpu, supplies.instanceUploader, supplies.scatterWords, source);
    this.geometries = new GpuGeometries(supplies.gpu, supplies.scatterWords);
    this.rowBuffers = new Replicas((bulk) => new rowCode.loaded.RowBuffers(supplies.gpu, bulk));
    this.stopListening = source.onRelease((...release) => this.geometries.release(...release));
  }

  /** It can be drawn after the next `geometries.flush`. */
  binOf(bin: Bin): GpuBin {
    const known = this.bins.get(bin);
    if (known && known.geometry.holds > 0 && known.geometry.value === bin.geometry) return known;
    const geometry = this.geometries.get(bin.geometry, bin.geometryHandle);
    const { state, lanes } = this.knownStateOf(bin);
    const lane = lanes.get(geometry.page) ?? { state, page: geometry.page };
    lanes.set(geometry.page, lane);
    const placed = { lane, geometry, part: this.geometries.partOf(geometry, bin.anchor) };
    this.bins.set(bin, placed);
    return placed;
  }

  stateOf(bin: Bin): DrawState {
    return this.knownStateOf(bin).state;
  }

  /** Bind group 0, for draws of one page that read one list. */
  groupOf(list: GPUBuffer, { buffer: page }: GeometryPage): GPUBindGroup {
    const { buffers } = this.instances;
    const parts = this.geometries.parts.buffer;
    const poses = this.instances.poses.buffer;
    if (buffers !== this.boundInstances || parts !== this.boundParts || poses !== this.boundPoses) {
      this.groups = new WeakMap();
      this.boundInstances = buffers;
      this.boundParts = parts;
      this.boundPoses = poses;
    }
    const known = this.groups.get(list)?.get(page);
    if (known) return known;
    const { gpu, layout } = this.supplies;
    const group = gpu.createBindGroup('vertices', layout, [...buffers, parts, page, list, poses]);
    this.groups.set(list, (this.groups.get(list) ?? new WeakMap()).set(page, group));
    return group;
  }

  /** Null takes the buffer back. */
  giveRows(bulk: BulkFeed, given: GivenRows | null): void {
    if (given) this.givenRows.set(bulk, given);
    else this.givenRows.delete(bulk);
    bulk.touch();
  }

  /** The scene has a catalog only while one of its views is on the GPU-driven path. */
  acquireCatalog(view: RenderFeed): Catalog {
    this.catalog ??= new Catalog(this, view);
    this.catalogUsers++;
    return this.catalog;
  }

  releaseCatalog(): void {
    if (--this.catalogUsers > 0) return;
    this.catalog?.dispose();
    this.catalog = null;
  }

  /** Its views' draws must be disposed of too, before or after. */
  dispose(): void {
    this.stopListening();
    this.instances.dispose();
    this.geometries.dispose();
    this.rowBuffers.dispose();
  }

  private knownStateOf(bin: Bin): KnownState {
    const attributes = attributesOf(bin.geometry);
    const { pass, material, materialHandle, mirrored, billboard } = bin;
    const { topology } = bin.geometry;
    const hasRows = bin.bulk !== null;
    const variants = this.states.get(material) ?? [];
    const known = variants.find(
      ({ state }) =>
        state.attributes === attributes &&
        state.mirrored === mirrored &&
        state.billboard === billboard &&
        state.hasRows === hasRows &&
        state.topology === topology &&
        state.materialHandle === materialHandle,
    );
    if (known) return known;
    const name = material.name ? quote(material.name) : (materialHandle ?? 'default');
    const label = `${pass} ${topology}, material ${name}${mirrored ? ', mirrored' : ''}${billboard ? ', billboard' : ''}`;
    const state = { pass, material, materialHandle, topology, mirrored, billboard, hasRows, attributes, label };
    const added = { state, lanes: new WeakMap() };
    this.states.set(material, [...variants, added]);
    return added;
  }
}
