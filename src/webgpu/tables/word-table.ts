import { grown } from '../../base/grown.ts';
import { IntList } from '../../base/int-list.ts';
import type { GpuContext } from '../device/gpu-context.ts';
import { type ComputeShader, ComputeStep } from './compute-step.ts';
import { GrowingBuffer } from './growing-buffer.ts';

const MIN_WORDS = 64;
const HEADER_WORDS = 2;

const float = new Float32Array(1);
const floatBits = new Int32Array(float.buffer);

/** A table that is edited on the CPU and read on the GPU. An upload costs at most two words for each that changed. */
export class WordTable {
  private words = new Int32Array(MIN_WORDS);
  private length = 0;
  private readonly changed = new IntList();
  private firstChanged = Infinity;
  private lastChanged = -1;
  private readonly gpu: GpuContext;
  private readonly table: GrowingBuffer;
  private readonly edits: GrowingBuffer;
  private readonly scatter: ComputeStep;

  constructor(gpu: GpuContext, label: string, scatter: ComputeShader) {
    this.gpu = gpu;
    this.table = new GrowingBuffer(gpu, label, MIN_WORDS * 4);
    this.edits = new GrowingBuffer(gpu, `edits to ${label}`, MIN_WORDS * 4);
    this.scatter = new ComputeStep(scatter);
  }

  /** `flush` may replace it. */
  get buffer(): GPUBuffer {
    return this.table.buffer;
  }

  set(index: number, word: number): void {
    if (index >= this.length) this.reserve(index + 1);
    if (this.words[index] === (word | 0)) return;
    this.words[index] = word;
    this.changed.push(index);
    if (index < this.firstChanged) this.firstChanged = index;
    if (index > this.lastChanged) this.lastChanged = index;
  }

  setFloat(index: number, value: number): void {
    float[0] = value;
    this.set(index, floatBits[0]);
  }

  /** Makes the table this long at least, with zeros. */
  reserve(length: number): void {
    this.length = Math.max(this.length, length);
    if (length > this.words.length) this.words = grown(this.words, Math.max(length, this.words.length * 2));
  }

  flush(): void {
    const { gpu, changed, table, firstChanged } = this;
    if (this.length * 4 > table.bytes) this.grow();
    if (changed.length === 0) return;
    const span = this.lastChanged + 1 - firstChanged;
    if (span <= HEADER_WORDS + changed.length * 2)
      gpu.write(table.buffer, firstChanged * 4, this.words, firstChanged, span);
    else this.scatterChanged();
    changed.trim();
    this.firstChanged = Infinity;
    this.lastChanged = -1;
  }

  dispose(): void {
    this.table.dispose();
    this.edits.dispose();
  }

  private grow(): void {
    const bytes = this.length * 4;
    this.gpu.checkBinding(`the ${this.buffer.label}`, bytes);
    this.table.reserve(bytes);
  }

  private scatterChanged(): void {
    const { changed, edits, words } = this;
    const pairs = new Int32Array(HEADER_WORDS + changed.length * 2);
    pairs[0] = changed.length;
    for (let i = 0; i < changed.length; i++) {
      pairs[HEADER_WORDS + i * 2] = changed.array[i];
      pairs[HEADER_WORDS + i * 2 + 1] = words[changed.array[i]];
    }
    edits.reserve(pairs.byteLength);
    this.gpu.write(edits.buffer, 0, pairs);
    this.scatter.run([edits.buffer, this.buffer], changed.length);
  }
}
