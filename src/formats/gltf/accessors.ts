import type { Budget } from './budget.ts';
import type { Buffers, BufferView } from './buffers.ts';
import { COMPONENTS, type Component, UNSIGNED } from './components.ts';
import type { Document } from './document.ts';
import { DracoStreams } from './draco.ts';
import type { JsonObject } from './json.ts';

// MAT2 and MAT3 pad their columns. Nothing in core glTF refers to them.
const WIDTHS = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT4: 16 } as const;
export type AccessorType = keyof typeof WIDTHS;

/** An array of its own costs a microsecond and more, and a CAD file has several for each of its many small parts. */
const SLAB_BYTES = 2 ** 18;

/** Elements that lie within a buffer view. */
interface Run {
  readonly view: BufferView;
  readonly offset: number;
  readonly stride: number;
  readonly count: number;
  readonly width: number;
  readonly component: Component;
}

export interface Accessor {
  readonly index: number;
  readonly json: JsonObject;
  /** Draco may change it, until its streams are decoded. */
  count: number;
  /** Numbers per element. */
  readonly width: number;
  readonly component: Component;
  readonly normalized: boolean;
  /** Null for all zeros. */
  readonly dense: Run | null;
  readonly sparse: { readonly indices: Run; readonly values: Run } | null;
  /** The numbers that Draco decoded, in place of `dense`. */
  unpacked?: ArrayLike<number>;
}

/** Checks accessors against their buffer views, and later decodes them to tightly packed arrays. */
export class Accessors {
  readonly draco: DracoStreams;
  private readonly document: Document;
  private readonly buffers: Buffers;
  private readonly budget: Budget;
  private readonly planned = new Map<number, Accessor>();
  private slab = new ArrayBuffer(0);
  private slabUsed = 0;

  constructor(document: Document, buffers: Buffers, budget: Budget) {
    this.document = document;
    this.buffers = buffers;
    this.budget = budget;
    this.draco = new DracoStreams(document, buffers, budget);
  }

  /** The accessor whose index the member `key` of `owner` holds. */
  plan(owner: JsonObject, key: string, types: readonly AccessorType[]): Accessor {
    const index = owner.index(key, this.document.accessors);
    const json = this.document.accessors.at(index);
    const type = json.string('type') as AccessorType;
    if (!types.includes(type)) throw json.mismatch('type', `${types.join(' or ')} for ${owner.pointer(key)}`, type);
    const compressed = this.draco.claim(owner, key, (own) => this.describe(own, json, WIDTHS[type], false));
    if (compressed) return compressed;
    const accessor = this.planned.get(index) ?? this.describe(index, json, WIDTHS[type], json.has('bufferView'));
    this.planned.set(index, accessor);
    return accessor;
  }

  planIndices(owner: JsonObject, key: string): Accessor {
    const accessor = this.plan(owner, key, ['SCALAR']);
    accessor.json.choice('componentType', UNSIGNED);
    return accessor;
  }

  /** Finite numbers, with normalised integers mapped to 0..1 or −1..1. It may be a view of the file's bytes. */
  floats(accessor: Accessor, normalized: boolean): Float32Array {
    const { component, width, json } = accessor;
    const values = this.decode(accessor, Float32Array);
    if (component.unit === 0) {
      for (let i = 0; i < values.length; i++) {
        if (Number.isFinite(values[i])) continue;
        throw json.error('', `element ${Math.floor(i / width)} holds ${values[i]}; every number must be finite`);
      }
    } else if (normalized) {
      for (let i = 0; i < values.length; i++) values[i] = Math.max(values[i] / component.unit, -1);
    }
    return values;
  }

  /** It may be a view of the file's bytes. */
  integers(accessor: Accessor): Uint32Array {
    return this.decode(accessor, Uint32Array);
  }

  private describe(index: number, json: JsonObject, width: number, inView: boolean): Accessor {
    const component = json.choice('componentType', COMPONENTS);
    const count = json.whole('count');
    const dense = inView ? this.run(json, count, width, component) : null;
    let sparse: Accessor['sparse'] = null;
    if (json.has('sparse')) {
      const changes = json.object('sparse');
      const changed = changes.whole('count');
      if (changed > count) throw changes.mismatch('count', `no more than the accessor's ${count}`, changed);
      const indices = changes.object('indices');
      sparse = {
        indices: this.run(indices, changed, 1, indices.choice('componentType', UNSIGNED)),
        values: this.run(changes.object('values'), changed, width, component),
      };
    }
    return { index, json, count, width, component, normalized: json.boolean('normalized', false), dense, sparse };
  }

  private run(json: JsonObject, count: number, width: number, component: Component): Run {
    const view = this.buffers.plan(json);
    const offset = json.whole('byteOffset', 0);
    const size = width * component.array.BYTES_PER_ELEMENT;
    const stride = view.stride || size;
    if (stride < size) {
      throw view.json.mismatch('byteStride', `at least the ${size} bytes of an element of ${json.pointer()}`, stride);
    }
    const end = count === 0 ? offset : offset + (count - 1) * stride + size;
    if (end > view.length) {
      throw json.error('', `its ${count} elements end at byte ${end}, but ${view.json.pointer()} has ${view.length}`);
    }
    return { view, offset, stride, count, width, component };
  }

  private decode<T extends Float32Array | Uint32Array>(
    accessor: Accessor,
    Output: new (buffer: ArrayBuffer, byteOffset: number, length: number) => T,
  ): T {
    const { count, width, dense, sparse, json } = accessor;
    this.budget.spend(count * width * 4, json);
    const base = accessor.unpacked ?? (dense && this.packed(dense));
    if (base instanceof Output && !sparse) return base;
    const at = this.take(count * width * 4);
    const output = new Output(this.slab, at, count * width);
    if (base) output.set(base);
    if (!sparse) return output;

    const indices = this.packed(sparse.indices);
    const values = this.packed(sparse.values);
    for (let i = 0; i < indices.length; i++) {
      if (indices[i] >= count) {
        throw json.object('sparse').error('indices', `index ${i} is ${indices[i]}, past the ${count} elements`);
      }
      for (let part = 0; part < width; part++) output[indices[i] * width + part] = values[i * width + part];
    }
    return output;
  }

  /** The run's numbers with no gaps, in place if they are laid out so. Every platform with WebGPU is little-endian. */
  private packed({ view, offset, stride, count, width, component }: Run): ArrayLike<number> {
    const bytes = this.buffers.bytes(view);
    const start = bytes.byteOffset + offset;
    const alignment = component.array.BYTES_PER_ELEMENT;
    const size = width * alignment;
    if (stride === size && start % alignment === 0) return new component.array(bytes.buffer, start, count * width);

    const at = this.take(count * size);
    const { slab } = this;
    if (stride === size) {
      new Uint8Array(slab, at).set(bytes.subarray(offset, offset + count * size));
    } else if (size % 4 === 0 && stride % 4 === 0 && start % 4 === 0) {
      const words = new Int32Array(bytes.buffer, start, (bytes.length - offset) >>> 2);
      pack(words, stride / 4, size / 4, new Int32Array(slab, at, (count * size) / 4));
    } else {
      pack(bytes.subarray(offset), stride, size, new Uint8Array(slab, at, count * size));
    }
    return new component.array(slab, at, count * width);
  }

  /** Finds room for this many zeros in `slab`, which it may replace, and returns where. */
  private take(bytes: number): number {
    const size = Math.ceil(bytes / 4) * 4;
    if (this.slabUsed + size > this.slab.byteLength) {
      this.slab = new ArrayBuffer(Math.max(size, SLAB_BYTES));
      this.slabUsed = 0;
    }
    this.slabUsed += size;
    return this.slabUsed - size;
  }
}

function pack<T extends Uint8Array | Int32Array>(source: T, stride: number, size: number, target: T): void {
  for (let from = 0, to = 0; to < target.length; from += stride, to += size) {
    for (let i = 0; i < size; i++) target[to + i] = source[from + i];
  }
}
