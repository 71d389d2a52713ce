// KHR_draco_mesh_compression. A compressed primitive's accessors only describe what its stream decodes to, and writers
// let primitives with different streams share them. So each stream gets accessors of its own.
import { HelioError } from '../../base/errors.ts';
import { type Draco, type DracoType, startDraco, withDracoMesh } from '../../codecs/draco.ts';
import type { Accessor } from './accessors.ts';
import type { Budget } from './budget.ts';
import type { Buffers, BufferView } from './buffers.ts';
import { type Component, UINT32 } from './components.ts';
import type { Document } from './document.ts';
import type { Fields, JsonObject } from './json.ts';

const DRACO = 'KHR_draco_mesh_compression';

const TYPES: Readonly<Record<string, DracoType>> = {
  Int8Array: 'DT_INT8',
  Uint8Array: 'DT_UINT8',
  Int16Array: 'DT_INT16',
  Uint16Array: 'DT_UINT16',
  Uint32Array: 'DT_UINT32',
  Float32Array: 'DT_FLOAT32',
};

/** While it works, the decoder takes about this many times the size of what it gives. */
const WORKING_RATIO = 4;

export interface DracoStream {
  readonly json: JsonObject;
  readonly view: BufferView;
  readonly indices: Accessor;
  readonly attributes: Map<string, { readonly id: number; readonly accessor: Accessor }>;
}

export class DracoStreams {
  private readonly document: Document;
  private readonly buffers: Buffers;
  private readonly budget: Budget;
  private readonly streams = new Map<BufferView, DracoStream>();
  /** By the `attributes` of a primitive. */
  private readonly users = new Map<Fields, { readonly stream: DracoStream; readonly ids: JsonObject }>();
  private nextIndex: number;
  private decoder: Draco | undefined;
  /** What the decoder last asked its memory to grow to, if that was too much. */
  private deniedBytes = 0;

  constructor(document: Document, buffers: Buffers, budget: Budget) {
    this.document = document;
    this.buffers = buffers;
    this.budget = budget;
    this.nextIndex = document.accessors.length;
  }

  get list(): DracoStream[] {
    return [...this.streams.values()];
  }

  /** Call it before the primitive's attributes are planned. Gives the corners of its triangles if it is compressed. */
  plan(primitive: JsonObject): Accessor | null {
    const extensions = primitive.object('extensions');
    if (!extensions.has(DRACO)) return null;
    const attributes = primitive.object('attributes');
    // A plain copy needs no decoder.
    const hasCopy = attributes.follow('POSITION', this.document.accessors).has('bufferView');
    if (hasCopy && !this.document.requires(DRACO)) return null;

    const json = extensions.object(DRACO);
    const view = this.buffers.plan(json);
    const blank = { count: 0, width: 1, component: UINT32, normalized: false, dense: null, sparse: null };
    const stream = this.streams.get(view) ?? {
      json,
      view,
      indices: { ...blank, index: this.nextIndex++, json },
      attributes: new Map(),
    };
    this.streams.set(view, stream);
    const ids = json.object('attributes');
    if (!hasCopy) ids.whole('POSITION');
    this.users.set(attributes.fields, { stream, ids });
    return stream.indices;
  }

  /** The accessor for the member `key` of `owner`, if a stream holds its numbers. */
  claim(owner: JsonObject, key: string, describe: (index: number) => Accessor): Accessor | undefined {
    const user = this.users.get(owner.fields);
    if (!user?.ids.has(key)) return undefined;
    const id = user.ids.whole(key);
    const name = `${id} ${owner.fields[key]}`;
    const attribute = user.stream.attributes.get(name) ?? { id, accessor: describe(this.nextIndex++) };
    user.stream.attributes.set(name, attribute);
    return attribute.accessor;
  }

  async fetch(): Promise<void> {
    if (this.streams.size === 0) return;
    // Draco makes room for the counts in a stream's header before it tells them.
    this.decoder = await startDraco((bytes) => {
      this.deniedBytes = bytes / WORKING_RATIO > this.budget.roomToUnpack ? bytes : 0;
      return this.deniedBytes === 0;
    });
  }

  /** Fills the stream's accessors. Their counts are the stream's, as some writers give those from before compression. */
  decode({ json, view, indices, attributes }: DracoStream): void {
    const fill = (accessor: Accessor, count: number, read: (component: Component) => Uint8Array) => {
      const { component, width } = accessor;
      this.budget.unpack(count * width * component.array.BYTES_PER_ELEMENT, json);
      accessor.count = count;
      accessor.unpacked = new component.array(read(component).buffer, 0, count * width);
    };
    try {
      withDracoMesh(this.decoder as Draco, this.buffers.bytes(view), (mesh) => {
        fill(indices, mesh.indexCount, mesh.indices);
        for (const { id, accessor } of attributes.values()) {
          fill(accessor, mesh.vertexCount, ({ array }) =>
            mesh.attribute(id, TYPES[array.name], accessor.width, array.BYTES_PER_ELEMENT),
          );
        }
      });
    } catch (error) {
      if (error instanceof HelioError) throw error;
      this.budget.unpack(this.deniedBytes / WORKING_RATIO, json);
      throw json.error('', `the compressed mesh cannot be decoded: ${(error as Error).message}`, 'INVALID_FILE', error);
    }
  }
}
