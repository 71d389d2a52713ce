import { quote } from '../../base/errors.ts';
import { type Meshopt, startMeshopt } from '../../codecs/meshopt.ts';
import { ReadFailure } from '../source/read-failure.ts';
import type { Siblings } from '../source/siblings.ts';
import type { Budget } from './budget.ts';
import type { Document } from './document.ts';
import type { JsonObject } from './json.ts';
import { decodeMeshopt, MESHOPT_EXTENSIONS, type MeshoptStream, planMeshopt } from './meshopt.ts';

/** A range that lies within its buffer's declared length. */
interface Range {
  readonly buffer: number;
  readonly offset: number;
  readonly length: number;
}

export interface BufferView {
  readonly json: JsonObject;
  /** Where its bytes are, compressed if it has `meshopt`. */
  readonly stored: Range;
  readonly meshopt: MeshoptStream | null;
  readonly length: number;
  /** 0 for tightly packed elements. */
  readonly stride: number;
}

/** How a message names a URI. A data URI is too long to be of use. */
export const nameUri = (uri: string): string => (/^\s*data:/i.test(uri) ? 'the embedded data' : quote(uri));

/** The buffer views that a load uses, and the bytes behind them. */
export class Buffers {
  private readonly document: Document;
  private readonly binary: Uint8Array | null;
  private readonly siblings: Siblings;
  private readonly views = new Map<number, BufferView>();
  private readonly contents: Uint8Array[] = [];
  private readonly budget: Budget;
  private readonly decoded = new Map<BufferView, Uint8Array>();
  private decoder: Meshopt | undefined;
  private readonly unfetched: BufferView[] = [];
  private fetched: Promise<unknown> = Promise.resolve();

  constructor(document: Document, binary: Uint8Array | null, siblings: Siblings, budget: Budget) {
    this.budget = budget;
    this.document = document;
    this.binary = binary;
    this.siblings = siblings;
  }

  /** Checks the `bufferView` of `owner`, and notes that its buffer is needed. */
  plan(owner: JsonObject): BufferView {
    const { bufferViews } = this.document;
    const index = owner.index('bufferView', bufferViews);
    const known = this.views.get(index);
    if (known) return known;

    const json = bufferViews.at(index);
    const extensions = this.document.extensionsOf(json);
    const compression = MESHOPT_EXTENSIONS.find((name) => extensions.has(name));
    const length = json.whole('byteLength');
    const meshopt = compression ? planMeshopt(extensions.object(compression), length) : null;
    const view = {
      json,
      stored: this.range(meshopt?.json ?? json),
      meshopt,
      length,
      stride: json.whole('byteStride', 0),
    };
    this.views.set(index, view);
    this.unfetched.push(view);
    return view;
  }

  /** Reads the buffers of the views that are planned so far, each once. */
  fetch(): Promise<unknown> {
    if (this.unfetched.length > 0) this.fetched = Promise.all([this.fetched, this.fetchAll(this.unfetched.splice(0))]);
    return this.fetched;
  }

  /** Call it after `fetch`. */
  bytes(view: BufferView): Uint8Array {
    const { meshopt, stored } = view;
    const bytes = this.contents[stored.buffer].subarray(stored.offset, stored.offset + stored.length);
    if (!meshopt) return bytes;
    let decoded = this.decoded.get(view);
    if (!decoded) {
      this.budget.unpack(meshopt.count * meshopt.stride, meshopt.json);
      decoded = decodeMeshopt(this.decoder as Meshopt, meshopt, bytes).subarray(0, view.length);
      this.decoded.set(view, decoded);
    }
    return decoded;
  }

  private range(json: JsonObject): Range {
    const { buffers } = this.document;
    const buffer = json.index('buffer', buffers);
    const offset = json.whole('byteOffset', 0);
    const length = json.whole('byteLength');
    const available = buffers.at(buffer).whole('byteLength');
    if (offset + length > available) {
      throw json.error('', `ends at byte ${offset + length}, but ${buffers.pointer(buffer)} has ${available}`);
    }
    return { buffer, offset, length };
  }

  private async fetchAll(views: readonly BufferView[]): Promise<void> {
    const reads = Array.from(new Set(views.map(({ stored }) => stored.buffer)), async (index) => {
      this.contents[index] ??= await this.read(index);
    });
    [this.decoder] = await Promise.all([
      views.some(({ meshopt }) => meshopt) ? startMeshopt() : this.decoder,
      ...reads,
    ]);
  }

  private async read(index: number): Promise<Uint8Array> {
    const json = this.document.buffers.at(index);
    const uri = json.string('uri', '');
    let bytes = index === 0 ? this.binary : null;
    try {
      if (uri !== '') bytes = await this.siblings.read(uri);
    } catch (error) {
      if (!(error instanceof ReadFailure)) throw error;
      throw json.error('uri', `${nameUri(uri)} ${error.message}`, error.code, error.cause);
    }
    if (!bytes) throw json.error('uri', 'is missing, and the buffer is not the binary chunk of a GLB file');
    const declared = json.whole('byteLength');
    if (bytes.length < declared) {
      const holder = uri === '' ? 'the binary chunk' : nameUri(uri);
      throw json.error('byteLength', `is ${declared}, but ${holder} has only ${bytes.length} bytes; is it truncated?`);
    }
    return bytes;
  }
}
