import { checkChoice } from '../base/arguments.ts';
import { HelioError } from '../base/errors.ts';
import { Heap, WASM_PAGE } from '../memory/heap.ts';
import type { Kernels } from './kernels.ts';
import { SIMD_BINARY } from './simd-binary.generated.ts';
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

let compiled: WebAssembly.Module | Error | undefined;
let liveMemories = 0;
let collected: FinalizationRegistry<null> | undefined;

/** Compiles at most once: under a content security policy, each try is reported as a violation. */
function simdModule(): WebAssembly.Module {
  try {
    compiled ??= new WebAssembly.Module(Uint8Array.from(atob(SIMD_BINARY), (byte) => byte.charCodeAt(0)));
  } catch (error) {
    compiled = new Error(String(error), { cause: error });
  }
  if (compiled instanceof Error) throw compiled;
  return compiled;
}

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

  private startSimd(): Error | null {
    try {
      const module = simdModule();
      const memory = new WebAssembly.Memory({ initial: Math.ceil(this.heap.byteLength / WASM_PAGE) || 1 });
      this.kernels = new WebAssembly.Instance(module, { env: { memory } }).exports as unknown as Kernels;
      this.heap.adopt(memory);
    } catch (error) {
      return error as Error;
    }
    this.path = 'simd';
    liveMemories++;
    collected ??= new FinalizationRegistry(() => liveMemories--);
    collected.register(this, null, this);
    return null;
  }
}
