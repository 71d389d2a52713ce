import { HelioError } from '../base/errors.ts';
import { MAX_HEAP_BYTES } from '../base/limits.ts';
import { Listeners } from '../base/listeners.ts';

/** A stretch of a heap. The heap may move it whenever any of its blocks changes size. */
export interface Block {
  address: number;
  bytes: number;
  /** Called after the block moved or the heap's buffer was replaced. */
  rebind(buffer: ArrayBuffer): void;
}

/** The kernels keep their constant tables below this address. */
const RESERVED_BYTES = 1024;
const CACHE_LINE = 64;
const GAP_SHARE = 1 / 16;
export const WASM_PAGE = 65536;

const padded = (bytes: number): number => Math.ceil(bytes / CACHE_LINE) * CACHE_LINE;

/**
 * One buffer that holds all the columns of a scene, so that a kernel reaches them by address. It
 * is a plain `ArrayBuffer` or a WebAssembly memory. Blocks slide to close the gaps between them,
 * so the buffer is hardly larger than its content. Fresh bytes are zero.
 */
export class Heap {
  u8 = new Uint8Array(0);
  /** @keepName For the benchmark. */
  i32 = new Int32Array(0);
  f32 = new Float32Array(0);
  f64 = new Float64Array(0);
  /** Called after the blocks were rebound. */
  readonly moves = new Listeners();
  /** Null while the buffer is a plain one. */
  memory: WebAssembly.Memory | null = null;
  /** The bytes up to the top that are no gap. */
  filled = RESERVED_BYTES;
  /** The blocks that are not empty, by address. */
  private blocks: Block[] = [];
  /** No byte from here on was ever written. Clearing those would only make the system commit them. */
  private untouched = RESERVED_BYTES;

  get byteLength(): number {
    return this.u8.length;
  }

  /** Gives each block its new size, keeping its content; all of them, or none if memory is short. */
  resize(sizes: ReadonlyMap<Block, number>): void {
    if (this.append(sizes)) return;
    const sizeOf = (block: Block): number => sizes.get(block) ?? block.bytes;
    const staying = this.blocks.filter((block) => !sizes.has(block));
    const packs = this.shouldPack(sizes, staying);
    const order = [...new Set([...(packs ? this.blocks : staying), ...sizes.keys()])].filter(sizeOf);

    let top = packs ? RESERVED_BYTES : this.top();
    const targets = order.map((block) => {
      if (!packs && !sizes.has(block)) return block.address;
      top += padded(sizeOf(block));
      return top - padded(sizeOf(block));
    });
    this.reserve(top);

    // Blocks keep their order, so those that sink go first, lowest first, then those that rise, highest first.
    const slide = (i: number): void => {
      const { address, bytes } = order[i];
      this.u8.copyWithin(targets[i], address, address + Math.min(bytes, sizeOf(order[i])));
    };
    for (let i = 0; i < order.length; i++) if (targets[i] < order[i].address) slide(i);
    for (let i = order.length - 1; i >= 0; i--) if (targets[i] > order[i].address) slide(i);
    order.forEach((block, i) => {
      this.clear(targets[i] + block.bytes, targets[i] + padded(sizeOf(block)));
      block.address = targets[i];
    });
    this.untouched = Math.max(this.untouched, top);

    for (const [block, bytes] of sizes) {
      block.bytes = bytes;
      if (bytes === 0) detach(block);
    }
    this.blocks = order;
    this.filled = order.reduce((sum, block) => sum + padded(block.bytes), RESERVED_BYTES);
    this.rebind();
  }

  /**
   * Moves the blocks, with no gaps and some at new sizes, to what `allocate` gives for that many bytes, and grows
   * that from now on. If it throws, nothing has changed.
   */
  move(sizes: ReadonlyMap<Block, number>, allocate: (bytes: number) => WebAssembly.Memory | ArrayBuffer): void {
    const sizeOf = (block: Block): number => sizes.get(block) ?? block.bytes;
    const order = [...new Set([...this.blocks, ...sizes.keys()])];
    const place = allocate(order.reduce((sum, block) => sum + padded(sizeOf(block)), RESERVED_BYTES));
    const old = this.u8;
    this.memory = 'buffer' in place ? place : null;
    this.use('buffer' in place ? place.buffer : place);
    let top = RESERVED_BYTES;
    for (const block of order) {
      const bytes = sizeOf(block);
      this.u8.set(old.subarray(block.address, block.address + Math.min(block.bytes, bytes)), top);
      block.address = top;
      block.bytes = bytes;
      top += padded(bytes);
    }
    this.blocks = order;
    this.untouched = this.filled = top;
    this.rebind();
  }

  /** Empties every block and lets go of the buffer. */
  release(): void {
    this.blocks.forEach(detach);
    this.blocks = [];
    this.memory = null;
    this.untouched = this.filled = RESERVED_BYTES;
    this.use(new ArrayBuffer(0));
    this.rebind();
  }

  /** Puts blocks that are all new at the top, at a cost that does not follow the others. Returns whether it could. */
  private append(sizes: ReadonlyMap<Block, number>): boolean {
    let top = this.top();
    const entries = [...sizes];
    if (entries.some(([block, bytes]) => block.bytes > 0 || bytes === 0)) return false;
    if (top - this.filled > this.filled * GAP_SHARE) return false;
    const { buffer } = this.u8;
    const added = entries.reduce((sum, [, bytes]) => sum + padded(bytes), 0);
    this.reserve(top + added);
    this.clear(top, top + added);
    for (const [block, bytes] of entries) {
      block.address = top;
      block.bytes = bytes;
      this.blocks.push(block);
      top += padded(bytes);
    }
    this.filled += added;
    this.untouched = Math.max(this.untouched, top);
    this.rebind(this.u8.buffer === buffer ? sizes.keys() : this.blocks);
    return true;
  }

  /** `to` is a multiple of 4. A shared memory is filled one item at a time, so words are quicker than bytes. */
  private clear(from: number, to: number): void {
    const word = Math.ceil(from / 4);
    this.u8.fill(0, from, Math.min(word * 4, to));
    this.i32.fill(0, word, Math.min(to, this.untouched) / 4);
  }

  private top(): number {
    const last = this.blocks.at(-1);
    return last ? last.address + padded(last.bytes) : RESERVED_BYTES;
  }

  /** Small blocks move to the top and leave gaps, rather than push large ones, until the gaps add up to a sixteenth. */
  private shouldPack(sizes: ReadonlyMap<Block, number>, staying: readonly Block[]): boolean {
    const last = this.blocks.at(-1);
    const kept = staying.reduce((sum, block) => sum + padded(block.bytes), RESERVED_BYTES);
    const gaps = this.top() - kept;
    return gaps > kept * GAP_SHARE || (last !== undefined && sizes.has(last) && gaps === padded(last.bytes));
  }

  private reserve(bytes: number): void {
    if (bytes <= this.byteLength) return;
    try {
      if (bytes > MAX_HEAP_BYTES) throw new RangeError(`the limit is ${MAX_HEAP_BYTES} bytes`);
      if (this.memory) {
        this.memory.grow(Math.ceil((bytes - this.byteLength) / WASM_PAGE));
        this.use(this.memory.buffer);
      } else {
        // A plain buffer cannot grow in place, so it takes a step ahead.
        const buffer = new ArrayBuffer(padded(Math.min(bytes * 1.125, MAX_HEAP_BYTES)));
        new Uint8Array(buffer).set(this.u8);
        this.use(buffer);
      }
    } catch (cause) {
      throw new HelioError('LIMIT_EXCEEDED', `the scene needs ${bytes} bytes: ${(cause as Error).message}`, { cause });
    }
  }

  private use(buffer: ArrayBuffer): void {
    this.u8 = new Uint8Array(buffer);
    this.i32 = new Int32Array(buffer);
    this.f32 = new Float32Array(buffer);
    this.f64 = new Float64Array(buffer);
  }

  private rebind(blocks: Iterable<Block> = this.blocks): void {
    for (const block of blocks) block.rebind(this.u8.buffer);
    this.moves.call();
  }
}

function detach(block: Block): void {
  block.address = 0;
  block.bytes = 0;
  block.rebind(new ArrayBuffer(0));
}
