import { HelioError, invalid } from '../../base/errors.ts';
import type { BulkFeed, LabelLook, RowTable } from '../../view/bulk-feed.ts';
import type { Stop } from '../../view/explain/explanation.ts';
import { BufferUsage } from '../device/flags.ts';
import type { GpuContext } from '../device/gpu-context.ts';
import { Typesetter } from './typesetter.ts';

/** What every device allows one binding. */
const PAGE_BYTES = 2 ** 27;
/** Rows go up in pieces of this many, so that no second copy of a large table is ever held. */
const PIECE_ROWS = 2 ** 16;

const NO_BUFFER: Stop = {
  reason: 'resource-pending',
  message: 'its rows are in a GPU buffer, and renderer.setRows has not given this device one',
};

/** The rows of one buffer. */
export interface RowPage {
  readonly buffer: GPUBuffer;
  /** The place of its first row, which starts a tile. */
  readonly first: number;
  readonly count: number;
}

/** The rows of one instance set or data layer on the GPU: a copy of its table, or a buffer of the user's. */
export class RowBuffers {
  /** Its first word is how many of the user's rows to draw. */
  counter: GPUBuffer | null = null;
  private given: GPUBuffer | null = null;
  private typesetter: Typesetter | null = null;
  private table: RowTable | null = null;
  private pages: RowPage[] = [];
  private readonly gpu: GpuContext;
  private readonly bulk: BulkFeed;

  constructor(gpu: GpuContext, bulk: BulkFeed) {
    this.gpu = gpu;
    this.bulk = bulk;
  }

  /** Why the rows cannot be drawn, if they cannot. */
  get fault(): Stop | null {
    return this.bulk.isOnGpu && !this.given ? NO_BUFFER : null;
  }

  give(buffer: GPUBuffer | null, counter: GPUBuffer | null): void {
    const { bulk } = this;
    if (buffer !== null) {
      const bytes = bulk.layout.count * bulk.layout.stride * 4;
      const limit = this.gpu.device.limits.maxStorageBufferBindingSize;
      if (!(buffer?.usage & BufferUsage.STORAGE)) throw invalid('buffer', 'a GPUBuffer with the usage STORAGE', buffer);
      if (buffer.size < bytes) throw invalid('the size of the buffer', `the ${bytes} bytes of its rows`, buffer.size);
      if (bytes > limit) throw new HelioError('LIMIT_EXCEEDED', `the rows take ${bytes} bytes, and a binding ${limit}`);
    }
    if (counter !== null && !(counter.usage & BufferUsage.COPY_SRC && counter.size >= 4)) {
      throw invalid('counter', 'a GPUBuffer of 4 bytes or more, with the usage COPY_SRC', counter);
    }
    this.given = buffer;
    this.counter = counter;
    bulk.touch();
  }

  /** Uploads the table, if it is not the one that the GPU has. */
  sync(): readonly RowPage[] {
    const { gpu, given } = this;
    const { table, layout } = this.bulk;
    if (table !== this.table) this.upload(table);
    if (table) return this.pages;
    if (!given) return [];
    // The node may have been given more rows since it got the buffer.
    const room = Math.min(given.size, gpu.device.limits.maxStorageBufferBindingSize) / (layout.stride * 4);
    return [{ buffer: given, first: 0, count: Math.min(layout.count, Math.floor(room)) }];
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
    this.pages = pages;
    this.table = table;
  }
}
