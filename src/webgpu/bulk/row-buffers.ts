import type { BulkFeed, LabelLook, RowTable, TileBoxes } from '../../view/bulk-feed.ts';
import { BufferUsage } from '../device/flags.ts';
import type { GpuContext } from '../device/gpu-context.ts';
import { Typesetter } from './typesetter.ts';

/** What every device allows one binding. */
const PAGE_BYTES = 2 ** 27;
/** Rows go up in pieces of this many, so that no second copy of a large table is ever held. */
const PIECE_ROWS = 2 ** 16;

/** Of `Tile` in cull-tiles.wgsl. */
const TILE_WORDS = 10;

/** The rows of one buffer. */
export interface RowPage {
  readonly buffer: GPUBuffer;
  /** The place of its first row, which starts a tile. */
  readonly first: number;
  readonly count: number;
}

/** The rows of one instance set or data layer on the GPU: a copy of its table, or a buffer of the user's. */
export class RowBuffers {
  private typesetter: Typesetter | null = null;
  private table: RowTable | null = null;
  private pages: RowPage[] = [];
  private readonly boxes = new Map<RowPage, { tree: TileBoxes; buffer: GPUBuffer }>();
  private readonly gpu: GpuContext;
  private readonly bulk: BulkFeed;

  constructor(gpu: GpuContext, bulk: BulkFeed) {
    this.gpu = gpu;
    this.bulk = bulk;
  }

  /** Uploads the table, if it is not the one that the GPU has. */
  sync(given: GPUBuffer | undefined): readonly RowPage[] {
    const { gpu } = this;
    const { table, layout } = this.bulk;
    if (table !== this.table) this.upload(table);
    if (table) return this.pages;
    if (!given) return [];
    // The node may have been given more rows since it got the buffer.
    const room = Math.min(given.size, gpu.device.limits.maxStorageBufferBindingSize) / (layout.stride * 4);
    return [{ buffer: given, first: 0, count: Math.min(layout.count, Math.floor(room)) }];
  }

  /** The boxes of a page's tiles, which go up when a cull first needs them. Null for a user's rows. */
  boxesOf(page: RowPage): GPUBuffer | null {
    const { gpu, boxes } = this;
    const { tree, tileShift } = this.bulk;
    const known = boxes.get(page);
    if (!tree || known?.tree === tree) return tree && (known?.buffer ?? null);
    const floats = new Float32Array(Math.ceil(page.count / 2 ** tileShift) * TILE_WORDS);
    tree.pack(page.first >> tileShift, floats);
    const buffer = known?.buffer ?? gpu.createBuffer('boxes of tiles', floats.byteLength, BufferUsage.STORAGE);
    gpu.write(buffer, 0, floats);
    boxes.set(page, { tree, buffer });
    return buffer;
  }

  /** The views of a scene share it, with the widths that it has measured. */
  typesetterFor(look: LabelLook): Typesetter {
    if (!this.typesetter?.serves(look)) this.typesetter = new Typesetter(look);
    return this.typesetter;
  }

  dispose(): void {
    this.upload(null);
  }

  /** A buffer is written over if the new rows fit it, and fill half. */
  private upload(table: RowTable | null): void {
    const { gpu, pages: old } = this;
    const pages: RowPage[] = [];
    if (table) {
      const { stride, tileShift } = table;
      const pageRows = (Math.floor(PAGE_BYTES / (stride * 4)) >> tileShift) << tileShift;
      const piece = new Int32Array(Math.min(PIECE_ROWS, table.count) * stride);
      for (let first = 0; first < table.count; first += pageRows) {
        const count = Math.min(pageRows, table.count - first);
        const bytes = count * stride * 4;
        const kept = old[pages.length]?.buffer;
        const fits = kept && kept.size >= bytes && kept.size <= bytes * 2;
        const buffer = fits ? kept : gpu.createBuffer('rows', bytes, BufferUsage.STORAGE);
        for (let done = 0; done < count; done += PIECE_ROWS) {
          const rows = Math.min(PIECE_ROWS, count - done);
          table.pack(first + done, rows, piece);
          gpu.write(buffer, done * stride * 4, piece, 0, rows * stride);
        }
        pages.push({ buffer, first, count });
      }
    }
    for (const [i, { buffer }] of old.entries()) if (buffer !== pages[i]?.buffer) gpu.free(buffer);
    for (const { buffer } of this.boxes.values()) gpu.free(buffer);
    this.boxes.clear();
    this.pages = pages;
    this.table = table;
  }
}
