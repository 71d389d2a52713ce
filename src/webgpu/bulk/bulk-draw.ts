import { IntList } from '../../base/int-list.ts';
import { CORNERS } from '../../graph/resources/geometry.ts';
import { WORLD } from '../../kernels/layout.ts';
import type { BulkFeed, Outlook } from '../../view/bulk-feed.ts';
import type { Bin, Eye } from '../../view/render-feed.ts';
import { Bindings } from '../device/bindings.ts';
import { BufferUsage } from '../device/flags.ts';
import type { DrawBinder } from '../draws/draw-binder.ts';
import { QUAD_CORNERS } from '../draws/draw-state.ts';
import type { GpuBin, SceneDraws } from '../paths/scene-draws.ts';
import { MirroredBuffer } from '../tables/mirrored-buffer.ts';
import { LabelList } from './label-list.ts';
import type { RowPage } from './row-buffers.ts';
import { Header, rowHeader } from './row-header.ts';
import { packSight, TileCull } from './tile-cull.ts';

/** The CPU walks this many tiles in about the time that it takes to set up the GPU's cull of them. */
const FEW_TILES = 512;

/** What a row of the picking pass stands for. */
export type RowNamer = (id: number) => { slot: number; row: number } | null;

/** The part of a draw that reads one page of rows. */
interface PageDraw {
  /** Holds the tiles that the CPU has chosen, or has the GPU choose them. */
  readonly tiles: MirroredBuffer | TileCull;
  rows: GPUBuffer | null;
  instances: number;
  readonly bindings: Bindings;
}

/** One primitive of one level of a node with rows, in one pass: a draw of the tiles in sight, for each page. */
export class BulkDraw {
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
  /** The arguments of the indirect draw that picks among a counted number of a user's rows. */
  private indirect: MirroredBuffer | null = null;

  constructor(scene: SceneDraws) {
    this.scene = scene;
  }

  get bulk(): BulkFeed {
    return this.bin.bulk as BulkFeed;
  }

  /** The rows that it draws, those that the filter then drops among them. The GPU's counts are a frame or two old. */
  get instances(): number {
    let sum = 0;
    for (const { tiles, instances } of this.pages) sum += tiles instanceof TileCull ? tiles.instances : instances;
    return sum;
  }

  /** The culls that the GPU runs for it. */
  get culls(): TileCull[] {
    return this.pages.map(({ tiles }) => tiles).filter((tiles) => tiles instanceof TileCull);
  }

  set(bin: Bin, placed: GpuBin, slot: number): void {
    this.bin = bin;
    this.placed = placed;
    this.slot = slot;
  }

  /** Chooses the tiles, or sets the GPU up to. Unless it `paints`, its rows are picked by the ids from `firstId` on. */
  aim(outlook: Outlook, eye: Eye, firstId: number, paints: boolean): void {
    const { scene, bin, bulk, slot, tiles } = this;
    const { table, labels, tileShift } = bulk;
    const { gpu } = scene.supplies;
    const buffers = scene.rowBuffers.of(bulk);
    const given = bulk.isOnGpu ? scene.givenRows.get(bulk) : undefined;
    const world = scene.instances.source.worlds.slice(slot * WORLD, (slot + 1) * WORLD);
    // A pick reaches few tiles, and must know which they are.
    const isForGpu = paints && !labels && (!table || table.count >> tileShift > FEW_TILES);
    const counter = given?.counter ?? null;
    const draw = Int32Array.of(this.cornerCount, 0, this.indexFormat ? this.placed.geometry.firstIndex : 0);
    tiles.length = 0;
    this.firstId = firstId;
    if (!labels && !isForGpu) bulk.chooseTiles(world, outlook, eye, bin.level, tiles);
    const pages = bulk.isOnGpu && bin.level > 0 ? [] : buffers.sync(given?.buffer);
    this.fitPages(pages.length, isForGpu);

    const list = rowHeader(bulk, slot, eye, isForGpu || table !== null);
    const headerWords = list.length;
    let id = firstId;
    for (const [i, { buffer, count }] of pages.entries()) {
      const page = this.pages[i];
      list.length = headerWords;
      list.array[Header.COUNT] = count;
      list.array[Header.FIRST_ID] = id;
      page.rows = buffer;
      if (page.tiles instanceof TileCull) {
        const subject = { rows: buffer, count, tiles: buffers.boxesOf(pages[i]), counter };
        page.tiles.aim(subject, tileShift, list, packSight(bulk, bin.level, world, outlook, eye), draw);
        page.instances = count;
        continue;
      }
      if (table && labels) {
        const typesetter = buffers.typesetterFor(labels.look);
        this.labelList ??= new LabelList(gpu);
        this.labelList.write({ labels, table, typesetter }, { world, eye, paints }, list, tiles);
        page.instances = tiles.length;
      } else {
        page.instances = table ? this.listTiles(pages[i], tileShift, list) : count;
      }
      page.tiles.set(list.array, list.length);
      id += page.instances;
    }
    this.counter = isForGpu ? null : counter;
    if (!this.counter) return;
    this.indirect ??= new MirroredBuffer(gpu, 'counted rows', BufferUsage.INDIRECT);
    this.indirect.set(draw, draw.length);
  }

  /** Once a frame, outside a render pass. */
  cull(encoder: GPUCommandEncoder): void {
    if (this.counter && this.indirect) encoder.copyBufferToBuffer(this.counter, 0, this.indirect.buffer, 4, 4);
    for (const { tiles, instances } of this.pages)
      if (tiles instanceof TileCull && instances > 0) tiles.encode(encoder);
  }

  /** Returns how many draw calls it made. */
  draw(pass: GPURenderPassEncoder, binder: DrawBinder): number {
    const { cornerCount, indexFormat } = this;
    const { lane, geometry } = this.placed;
    let calls = 0;
    for (const page of this.pages) {
      if (page.instances === 0 || !binder.bindRows(lane, this.groupOf(page), indexFormat)) continue;
      const indirect = page.tiles instanceof TileCull ? page.tiles.draw : this.counter && this.indirect?.buffer;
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
    this.fitPages(0, false);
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

  private fitPages(count: number, isForGpu: boolean): void {
    const { pages } = this;
    const { supplies } = this.scene;
    const kept = pages[0]?.tiles instanceof TileCull === isForGpu ? count : 0;
    for (const { tiles } of pages.splice(kept)) tiles.dispose();
    while (pages.length < count) {
      const tiles = isForGpu
        ? new TileCull(supplies.gpu, supplies.rows)
        : new MirroredBuffer(supplies.gpu, 'tiles of rows', BufferUsage.STORAGE);
      pages.push({
        tiles,
        rows: null,
        instances: 0,
        bindings: new Bindings(supplies.gpu, 'rows', supplies.rows.layout),
      });
    }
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
    const atlas = this.labelList?.atlas?.view ?? supplies.rows.blank;
    return page.bindings.of([...instances.buffers, ...vertices, page.tiles.buffer, page.rows, atlas]);
  }
}
