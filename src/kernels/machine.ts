import { checkChoice } from '../base/arguments.ts';
import { HelioError } from '../base/errors.ts';
import { MAX_HEAP_BYTES } from '../base/limits.ts';
import { type Block, Heap, WASM_PAGE } from '../memory/heap.ts';
import { SIMD_BINARY } from './binary.generated.ts';
import type { Kernels } from './kernels.ts';
import { moduleOf } from './modules.ts';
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

let isFirstMemory = true;
let liveMemories = 0;
let collected: FinalizationRegistry<null> | undefined;
/** Not a closure within a machine, which would keep that one alive for good. */
const forgetMemory = (): number => liveMemories--;

/**
 * Growing a memory that is not shared detaches its buffer, and from then on V8 checks every use of any typed array in
 * the program: a loop of setters takes half as long again. So the first memory is shared, though no thread needs it.
 * Only the first, as Node does not count a shared memory when it decides to collect; and not in a browser, which may
 * commit the whole maximum, and where mapping a GPU buffer detaches one anyway.
 */
const prefersShared = (): boolean => isFirstMemory && !('crossOriginIsolated' in globalThis);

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
  /** @keepName For the benchmark. */
  readonly heap = new Heap();
  /** @keepName For the benchmark. */
  kernels = twins(this.heap);
  path: KernelPath = 'twin';
  /** Whether workers need the memory. Whoever changes it must move the heap. */
  isThreaded = false;
  isShared = false;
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

  dispose(): void {
    if (collected?.unregister(this)) liveMemories--;
    this.waitsToGrow = false;
    this.kernels = twins(this.heap);
    this.heap.release();
  }

  /** A new memory, with the kernels on it. */
  linkMemory(bytes: number, shared: boolean): WebAssembly.Memory {
    const initial = Math.ceil(bytes / WASM_PAGE);
    const memory = new WebAssembly.Memory(
      shared ? { initial, shared, maximum: MAX_HEAP_BYTES / WASM_PAGE } : { initial },
    );
    this.kernels = link(moduleOf(SIMD_BINARY, shared), memory) as Kernels;
    this.isShared = shared;
    isFirstMemory = false;
    return memory;
  }

  private startSimd(shared = prefersShared()): Error | null {
    try {
      this.heap.move(new Map(), (bytes) => this.linkMemory(bytes, shared));
    } catch (error) {
      // No room to reserve the maximum, or no shared memories here.
      const refusesMemory = error instanceof RangeError || error instanceof TypeError;
      return shared && refusesMemory ? this.startSimd(false) : (error as Error);
    }
    this.path = 'simd';
    liveMemories++;
    collected ??= new FinalizationRegistry(forgetMemory);
    collected.register(this, null, this);
    return null;
  }
}

/** Further kernels for the same heap, which the core does not carry. Like the others, they may turn to SIMD later. */
export function extendKernels<T>(machine: Machine, binary: string, twin: T): { readonly kernels: T } {
  const extension = { kernels: twin };
  let linked: WebAssembly.Memory | null = null;
  const follow = (): void => {
    const { memory } = machine.heap;
    if (memory !== linked) extension.kernels = memory ? (link(compileFor(machine, binary), memory) as T) : twin;
    linked = memory;
  };
  machine.heap.moves.add(follow);
  follow();
  return extension;
}

/** Resizes blocks by moving all to a new buffer, which is the only way for a WebAssembly memory to shrink. */
export function moveHeap(machine: Machine, sizes: ReadonlyMap<Block, number>): void {
  try {
    machine.heap.move(sizes, (bytes) =>
      machine.heap.memory ? machine.linkMemory(bytes, machine.isThreaded) : new ArrayBuffer(bytes),
    );
  } catch (cause) {
    const why = (cause as Error).message;
    throw new HelioError('LIMIT_EXCEEDED', `there is no memory to move the scene to: ${why}`, { cause });
  }
}

export function compileFor(machine: Machine, binary: string): WebAssembly.Module {
  return moduleOf(binary, machine.isShared);
}
