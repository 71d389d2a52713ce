// What a worker does: fetch a file, tell its kind by its content, and turn it into plain data.

import { type Affine, IDENTITY, multiplyAffines } from '../../base/affine.ts';
import { checkBoolean } from '../../base/arguments.ts';
import { HelioError, quote } from '../../base/errors.ts';
import { Budget } from '../../formats/gltf/budget.ts';
import { readContainer } from '../../formats/gltf/container.ts';
import { loadGltf } from '../../formats/gltf/load.ts';
import { Report } from '../../formats/report.ts';
import { Progress } from '../../formats/source/progress.ts';
import { ReadFailure } from '../../formats/source/read-failure.ts';
import { type SiblingOptions, Siblings } from '../../formats/source/siblings.ts';
import { schemeOf } from '../../formats/source/uri.ts';
import type { StreamLayerOptions } from '../options.ts';
import { readSubtree, type Subtree, type SubtreeShape } from '../tileset/subtree.ts';
import { type Model, modelOf } from './content.ts';
import { magicOf } from './file-parts.ts';
import { readInstanced } from './instanced.ts';
import { isLegacy, splitLegacy } from './legacy.ts';
import { modernise } from './older-gltf.ts';
import { readPoints } from './points.ts';
import { resolveUri } from './uris.ts';
import { weigh } from './weight.ts';

export type Access = SiblingOptions;

/** The files that `resolve` supplies have URLs below this one, so that they refer to each other as any others do. */
export const SUPPLIED = 'file:///';

/** Parsed JSON takes about this many times its text. */
export const PARSED_PER_TEXT = 4;

export interface Job {
  /** An absolute URL, or the bytes. */
  readonly file: string | Uint8Array;
  readonly name: string;
  /** The file whose folder confines all reads; null for the file itself. */
  readonly base: string | null;
  readonly access: Access;
  /** Turns a glTF's axes into the tile's; null for none. */
  readonly up: Affine | null;
  /** Given if the file is a subtree of an implicit tileset. */
  readonly subtree?: SubtreeShape;
}

export type Decoded =
  | { kind: 'content'; parts: Model[]; bytes: number; warnings: string[] }
  | { kind: 'tileset'; text: Uint8Array }
  | { kind: 'subtree'; subtree: Subtree };

export const readAccess = ({ allowOutsideFolder = false, allowNetwork = false }: StreamLayerOptions): Access => ({
  allowOutsideFolder: checkBoolean('allowOutsideFolder', allowOutsideFolder),
  allowNetwork: checkBoolean('allowNetwork', allowNetwork),
});

export function decode(job: Job, signal: AbortSignal): Promise<Decoded> {
  const progress = new Progress({ signal });
  return progress.watch(() => new Decoder(job, progress).run());
}

const translation = ([x, y, z]: readonly number[]): Affine => [1, 0, 0, x, 0, 1, 0, y, 0, 0, 1, z];

class Decoder {
  private readonly job: Job;
  private readonly url: string | null;
  private readonly report: Report;
  private readonly siblings: Siblings;
  private readonly signal: AbortSignal;
  private readonly warnings: string[] = [];
  /** For all the models of a composite together. */
  private readonly budget = new Budget(() => Math.max(this.size, this.siblings.byteCount));
  private size = 0;

  constructor(job: Job, progress: Progress) {
    this.job = job;
    this.url = typeof job.file === 'string' ? job.file : null;
    this.report = new Report(quote(job.name).slice(1, -1));
    const base = job.base ?? this.url;
    this.siblings = new Siblings(base === null ? null : new URL(base), job.access, progress);
    this.signal = progress.signal;
  }

  async run(): Promise<Decoded> {
    const { job, report, url } = this;
    const bytes = typeof job.file === 'string' ? await this.read(job.file, job.name) : job.file;
    this.size = bytes.length;
    if (job.subtree) {
      const subtree = await readSubtree(bytes, job.subtree, report, (uri) => this.read(resolveUri(uri, url), uri));
      return { kind: 'subtree', subtree };
    }
    if (!isLegacy(bytes) && magicOf(bytes) !== 'glTF' && 'root' in readContainer(bytes, report).json) {
      return { kind: 'tileset', text: bytes };
    }
    const models = isLegacy(bytes) ? await this.readLegacy(bytes) : [await this.readGltf(bytes, url)];
    const parts = models.map((model) => ({ ...model, isPrivate: true }));
    return { kind: 'content', parts, bytes: weigh(parts), warnings: [...report.warnings(), ...this.warnings] };
  }

  private async read(url: string, written: string): Promise<Uint8Array> {
    try {
      const isSupplied = this.job.access.resolve && url.startsWith(SUPPLIED);
      return await this.siblings.read(isSupplied ? `.${new URL(url).pathname}` : url);
    } catch (error) {
      if (!(error instanceof ReadFailure)) throw error;
      throw new HelioError(error.code, `${quote(written)} ${error.message}`, { cause: error.cause });
    }
  }

  private async readLegacy(bytes: Uint8Array): Promise<Model[]> {
    const parts: Model[] = [];
    for (const { magic, table, body, isUri } of splitLegacy(bytes, this.report)) {
      let model: Model;
      if (magic === 'pnts') {
        model = readPoints(table);
      } else if (isUri) {
        const uri = new TextDecoder().decode(body).replaceAll('\0', '').trim();
        const url = resolveUri(uri, this.url);
        const file = await this.read(url, uri);
        // It is read once, however many tiles name it, but parsed for each.
        this.budget.spend(file.length * PARSED_PER_TEXT, table.json);
        model = await this.readGltf(file, url);
      } else {
        model = await this.readGltf(body, this.url);
      }
      if (magic === 'i3dm') model = readInstanced(table, model, this.budget);
      parts.push({ ...model, transform: multiplyAffines(translation(table.centre), model.transform) });
    }
    return parts;
  }

  private async readGltf(file: Uint8Array, url: string | null): Promise<Model> {
    const { bytes, centre } = modernise(file, this.report);
    let failure: unknown;
    const resolve = async (path: string): Promise<Uint8Array> => {
      try {
        return await this.read(resolveUri(schemeOf(path) ? path : encodeURI(path), url), path);
      } catch (error) {
        failure ??= error;
        throw error;
      }
    };
    // `read` applies the rules, for the folder of the tileset and not that of this file.
    const open = { resolve, allowOutsideFolder: true, allowNetwork: true };
    const asset = await loadGltf(bytes, {
      ...open,
      name: this.job.name,
      signal: this.signal,
      budget: this.budget,
    }).catch((error) => {
      throw failure ?? error;
    });
    // The loader goes on without an image that it cannot fetch, but then nothing would ask for it again.
    if (failure) throw failure;
    this.warnings.push(...asset.warnings);
    return { ...modelOf(asset), transform: multiplyAffines(translation(centre), this.job.up ?? IDENTITY) };
  }
}
