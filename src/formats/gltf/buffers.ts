import { quote } from '../../base/errors.ts';
import { ReadFailure } from '../source/read-failure.ts';
import type { Siblings } from '../source/siblings.ts';
import type { Document } from './document.ts';
import type { JsonObject } from './json.ts';

/** A range that lies within its buffer's declared length. */
export interface BufferView {
  readonly json: JsonObject;
  readonly buffer: number;
  readonly offset: number;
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
  private fetched: Promise<unknown> | undefined;

  constructor(document: Document, binary: Uint8Array | null, siblings: Siblings) {
    this.document = document;
    this.binary = binary;
    this.siblings = siblings;
  }

  /** Checks the `bufferView` of `owner`, and notes that its buffer is needed. */
  plan(owner: JsonObject): BufferView {
    const { bufferViews, buffers } = this.document;
    const index = owner.index('bufferView', bufferViews);
    const known = this.views.get(index);
    if (known) return known;

    const json = bufferViews.at(index);
    const buffer = json.index('buffer', buffers);
    const offset = json.whole('byteOffset', 0);
    const length = json.whole('byteLength');
    const available = buffers.at(buffer).whole('byteLength');
    if (offset + length > available) {
      throw json.error('', `ends at byte ${offset + length}, but ${buffers.pointer(buffer)} has ${available}`);
    }
    this.document.extensionsOf(json);
    const view = { json, buffer, offset, length, stride: json.whole('byteStride', 0) };
    this.views.set(index, view);
    return view;
  }

  /** Reads the buffers of the planned views, once. */
  fetch(): Promise<unknown> {
    this.fetched ??= Promise.all(
      Array.from(new Set(Array.from(this.views.values(), (view) => view.buffer)), async (index) => {
        this.contents[index] = await this.read(index);
      }),
    );
    return this.fetched;
  }

  /** Call it after `fetch`. */
  bytes({ buffer, offset, length }: BufferView): Uint8Array {
    return this.contents[buffer].subarray(offset, offset + length);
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
