import { IntList } from '../../base/int-list.ts';
import { CORNERS } from '../../graph/resources/geometry.ts';
import { WORLD } from '../../kernels/layout.ts';
import type { BulkFeed, Outlook } from '../../view/bulk-feed.ts';
import type { Bin, Eye } from '../../view/render-feed.ts';
import { BufferUsage } from '../device/flags.ts';
import type { DrawBinder } from '../draws/draw-binder.ts';
import type { GpuBin, SceneDraws } from '../draws/scene-draws.ts';
import { MirroredBuffer } from '../view/mirrored-buffer.ts';
import { LabelList } from './label-list.ts';
import type { RowPage } from './row-buffers.ts';
import { Header, rowHeader } from './row-header.ts';

const QUAD_CORNERS = 6;

/** What a row of the picking pass stands for. */
export type RowNamer = (id: number) => { slot: number; row: number } | null;

/** The part of a draw that reads one page of rows. */
interface PageDraw {
  readonly list: MirroredBuffer;
  rows: GPUBuffer | null;
  instances: number;
  bound: readonly object[];
  group: GPUBindGroup | null;
}

/** One primitive of one level of a node with rows, in one pass: a draw of the tiles in sight, for each page. */
export class BulkDraw {
  /** The rows that it draws, those that the filter then drops among them. */
  instances = 0;
  private readonly scene: SceneDraws;
  private readonly pages: PageDraw[] = [];
  /** Those that were chosen. A label is a tile of its own. */
  private readonly tiles = new IntList();
  private labelList: LabelList | null = null;
  private bin!: Bin;
  private placed!: GpuBin;
  private slot = 0;
  private firstId = 0;
  private counter: GPUBuffer | null = null;
  /** The arguments of an indirect draw, for a count that only the GPU knows. */
  private indirect: MirroredBuffer | null = null;

  constructor(scene: SceneDraws) {
    this.scene = scene;
  }

  get bulk(): BulkFeed {
    return this.bin.bulk as BulkFeed;
  }

  set(bin: Bin, placed: GpuBin, slot: number): void {
    this.bin = bin;
    this.placed = placed;
    this.slot = slot;
  }

  /** Chooses the tiles, and uploads their list. Its rows are picked by the ids from `firstId` on. */
  aim(outlook: Outlook, eye: Eye, firstId: number, paints: boolean): void {
    const { scene, bin, bulk, slot, tiles } = this;
    const { table, labels } = bulk;
    const { gpu } = scene.supplies;
    const buffers = scene.rowBuffers.of(bulk);
    const given = bulk.isOnGpu ? scene.givenRows.get(bulk) : undefined;
    const world = scene.instances.source.worlds.slice(slot * WORLD, (slot + 1) * WORLD);
    this.instances = tiles.length = 0;
    this.firstId = firstId;
    if (!labels) bulk.chooseTiles(world, outlook, eye, bin.level, tiles);
    const pages = bulk.isOnGpu && bin.level > 0 ? [] : buffers.sync(given?.buffer);
    for (const { list } of this.pages.splice(pages.length)) list.dispose();

    const list = rowHeader(bulk, slot, eye);
    const headerWords = list.length;
    for (const [i, page] of pages.entries()) {
      const create = () => new MirroredBuffer(gpu, 'tiles of rows', BufferUsage.STORAGE);
      this.pages[i] ??= { list: create(), rows: null, instances: 0, bound: [], group: null };
      const draw = this.pages[i];
      list.length = headerWords;
      list.array[Header.COUNT] = page.count;
      list.array[Header.FIRST_ID] = firstId + this.instances;
      draw.rows = page.buffer;
      if (table && labels) {
        const typesetter = buffers.typesetterFor(labels.look);
        this.labelList ??= new LabelList(gpu);
        this.labelList.write({ labels, table, typesetter }, { world, eye, paints }, list, tiles);
        draw.instances = tiles.length;
      } else {
        draw.instances = table ? this.listTiles(page, table.tileShift, list) : page.count;
      }
      draw.list.set(list.array, list.length);
      this.instances += draw.instances;
    }
    this.counter = given?.counter ?? null;
    if (!this.counter) return;
    this.indirect ??= new MirroredBuffer(gpu, 'counted rows', BufferUsage.INDIRECT);
    this.indirect.set(Int32Array.of(this.cornerCount, 0, this.indexFormat ? this.placed.geometry.firstIndex : 0), 3);
  }

  /** Once a frame, outside a render pass. */
  count(encoder: GPUCommandEncoder): void {
    if (this.counter && this.indirect) encoder.copyBufferToBuffer(this.counter, 0, this.indirect.buffer, 4, 4);
  }

  /** Returns how many draw calls it made. */
  draw(pass: GPURenderPassEncoder, binder: DrawBinder): number {
    const { cornerCount, indexFormat } = this;
    const { lane, geometry } = this.placed;
    const indirect = this.counter && this.indirect?.buffer;
    let calls = 0;
    for (const page of this.pages) {
      if (page.instances === 0 || !binder.bindRows(lane, this.groupOf(page), indexFormat)) continue;
      if (indirect) pass[indexFormat ? 'drawIndexedIndirect' : 'drawIndirect'](indirect, 0);
      else if (indexFormat) pass.drawIndexed(cornerCount, page.instances, geometry.firstIndex);
      else pass.draw(cornerCount, page.instances);
      calls++;
    }
    return calls;
  }

  /** It stays right whatever becomes of the scene and of this draw. */
  namer(): RowNamer {
    const { slot, firstId, instances } = this;
    const { table, labels } = this.bulk;
    const tiles = this.tiles.array.slice(0, this.tiles.length);
    return (id) => {
      const nth = id - firstId;
      if (nth < 0 || nth >= instances) return null;
      if (!table) return { slot, row: nth };
      const shift = labels ? 0 : table.tileShift;
      return { slot, row: table.order[(tiles[nth >> shift] << shift) + (nth % 2 ** shift)] };
    };
  }

  dispose(): void {
    for (const { list } of this.pages) list.dispose();
    this.indirect?.dispose();
    this.labelList?.dispose();
  }

  private get cornerCount(): number {
    const { topology } = this.bin.geometry;
    const { cornerCount } = this.placed.geometry;
    return topology === 'triangles' ? cornerCount : (cornerCount / CORNERS[topology]) * QUAD_CORNERS;
  }

  private get indexFormat(): GPUIndexFormat | null {
    return this.bin.geometry.topology === 'triangles' ? this.placed.geometry.indexFormat : null;
  }

  /** Adds the chosen tiles of a page to the list, and returns how many rows they have. Only the last may be short. */
  private listTiles({ first, count }: RowPage, shift: number, list: IntList): number {
    const { array, length } = this.tiles;
    let rows = 0;
    for (let i = 0; i < length; i++) {
      const start = (array[i] << shift) - first;
      if (start < 0 || start >= count) continue;
      list.push(start >> shift);
      rows += Math.min(1 << shift, count - start);
    }
    return rows;
  }

  private groupOf(page: PageDraw): GPUBindGroup {
    const { instances, geometries, supplies } = this.scene;
    const vertices = [geometries.parts.buffer, this.placed.lane.page.buffer];
    const buffers = [...instances.buffers, ...vertices, page.list.buffer, page.rows as GPUBuffer];
    const atlas = this.labelList?.atlas?.view ?? supplies.rows.blank;
    const bound = [...buffers, atlas];
    if (page.group && bound.every((each, i) => each === page.bound[i])) return page.group;
    const limit = supplies.gpu.device.limits.maxStorageBufferBindingSize;
    const bindings = buffers.map((buffer) => ({ buffer, size: Math.min(buffer.size - (buffer.size % 4), limit) }));
    page.bound = bound;
    page.group = supplies.gpu.createBindGroup('rows', supplies.rows.layout, [...bindings, atlas]);
    return page.group;
  }
}
