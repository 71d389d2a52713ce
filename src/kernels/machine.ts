import { checkChoice } from '../base/arguments.ts';
import { HelioError } from '../base/errors.ts';
import { type Block, Heap, WASM_PAGE } from '../memory/heap.ts';
import { SIMD_BINARY } from './binary.generated.ts';
import type { Kernels } from './kernels.ts';
import { bytesFromText } from './simd-text.ts';
import { boundsTwins } from './twins/bounds.ts';
import { bulkTwins } from './twins/bulk.ts';
import { cullTwins } from './twins/cull.ts';
import { dirtyTwins } from './twins/dirty.ts';
import { matrixTwins } from './twins/matrices.ts';
import { pageTwins } from './twins/pages.ts';
import { queueTwins } from './twins/queue.ts';

/** `'simd'` is WebAssembly; `'twin'` is plain JavaScript. Both give the same results. */
export type KernelPath = 'simd' | 'twin';

// Each WebAssembly memory reserves gigabytes of address space, and a browser grants about a hundred.
// So only this many are handed out at creation. Later scenes start on the twins, and get one when they grow large.
const EAGER_MEMORIES = 16;
/** Below this many nodes, a full update on the twins takes about a tenth of a millisecond. */
const LARGE_NODE_COUNT = 2048;

let compiled: Map<string, WebAssembly.Module | Error> | undefined;
let liveMemories = 0;
let collected: FinalizationRegistry<null> | undefined;
/** Not a closure within a machine, which would keep that one alive for good. */
const forgetMemory = (): number => liveMemories--;

/** Compiles at most once: under a content security policy, each try is reported as a violation. */
function simdModule(binary: string): WebAssembly.Module {
  compiled ??= new Map();
  let module = compiled.get(binary);
  try {
    module ??= new WebAssembly.Module(bytesFromText(binary));
  } catch (error) {
    module = new Error(String(error), { cause: error });
  }
  compiled.set(binary, module);
  if (module instanceof Error) throw module;
  return module;
}

/** What makes a machine's memories shared between threads. */
export interface Sharing {
  readonly limits: { readonly shared: true; readonly maximum: number };
  /** The binary with its import of the memory changed to match. */
  adapt(binary: string): string;
}

const link = (module: WebAssembly.Module, memory: WebAssembly.Memory): unknown =>
  new WebAssembly.Instance(module, { env: { memory } }).exports;

function twins(heap: Heap): Kernels {
  return {
    ...bulkTwins(heap),
    ...dirtyTwins(heap),
    ...matrixTwins(heap),
    ...boundsTwins(heap),
    ...pageTwins(heap),
    ...cullTwins(heap),
    ...queueTwins(heap),
  };
}

/** A heap, and the kernels that run on it. */
export class Machine {
  readonly heap = new Heap();
  kernels = twins(this.heap);
  path: KernelPath = 'twin';
  /** Whoever changes it must move the heap. */
  sharing: Sharing | null = null;
  private waitsToGrow = false;

  constructor(choice: KernelPath | 'auto' = 'auto') {
    checkChoice('kernels', choice, ['auto', 'simd', 'twin']);
    if (choice === 'twin') return;
    if (choice === 'auto' && liveMemories >= EAGER_MEMORIES) {
      this.waitsToGrow = true;
      return;
    }
    const failure = this.startSimd();
    if (failure && choice === 'simd') {
      throw new HelioError('UNSUPPORTED', `WebAssembly SIMD cannot run here: ${failure.message}`, { cause: failure });
    }
  }

  /** Tells how many nodes the heap is about to hold. */
  expect(nodeCount: number): void {
    if (!this.waitsToGrow || nodeCount < LARGE_NODE_COUNT) return;
    this.waitsToGrow = false;
    this.startSimd();
  }

  /** Further kernels for the same heap, which the core does not carry. Like the others, they may turn to SIMD later. */
  extend<T>(binary: string, twin: T): { readonly kernels: T } {
    const extension = { kernels: twin };
    let linked: WebAssembly.Memory | null = null;
    const follow = (): void => {
      const { memory } = this.heap;
      if (memory !== linked) extension.kernels = memory ? (link(this.compile(binary), memory) as T) : twin;
      linked = memory;
    };
    this.heap.moves.add(follow);
    follow();
    return extension;
  }

  /** Resizes blocks by moving all to a new buffer, which is the only way for a WebAssembly memory to shrink. */
  moveHeap(sizes: ReadonlyMap<Block, number>): void {
    try {
      this.heap.move(sizes, (bytes) => (this.heap.memory ? this.linkMemory(bytes) : new ArrayBuffer(bytes)));
    } catch (cause) {
      const why = (cause as Error).message;
      throw new HelioError('LIMIT_EXCEEDED', `there is no memory to move the scene to: ${why}`, { cause });
    }
  }

  dispose(): void {
    if (collected?.unregister(this)) liveMemories--;
    this.waitsToGrow = false;
    this.kernels = twins(this.heap);
    this.heap.release();
  }

  compile(binary: string): WebAssembly.Module {
    return simdModule(this.sharing?.adapt(binary) ?? binary);
  }

  /** A new memory, with the kernels on it. */
  private linkMemory(bytes: number): WebAssembly.Memory {
    const module = this.compile(SIMD_BINARY);
    const memory = new WebAssembly.Memory({ initial: Math.ceil(bytes / WASM_PAGE), ...this.sharing?.limits });
    this.kernels = link(module, memory) as Kernels;
    return memory;
  }

  private startSimd(): Error | null {
    try {
      this.heap.move(new Map(), (bytes) => this.linkMemory(bytes));
    } catch (error) {
      return error as Error;
    }
    this.path = 'simd';
    liveMemories++;
    collected ??= new FinalizationRegistry(forgetMemory);
    collected.register(this, null, this);
    return null;
  }
}
