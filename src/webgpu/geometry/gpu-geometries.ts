import { HelioError, quote } from '../../base/errors.ts';
import type { GeometryHandle } from '../../base/handles.ts';
import { Listeners } from '../../base/listeners.ts';
import type { Vec3 } from '../../base/vectors.ts';
import { CORNERS, type Geometry } from '../../graph/resources/geometry.ts';
import type { GpuContext } from '../device/gpu-context.ts';
import type { ComputeShader } from '../tables/compute-step.ts';
import { WordTable } from '../tables/word-table.ts';
import { attributesOf, type Block, blocksOf, wordsOf } from './blocks.ts';
import { GeometryPage } from './geometry-page.ts';

/** `Part` of vertex.wgsl. */
const PART_WORDS = 12;

/** What every device allows one binding. Larger pages would save few draws, and take longer to copy as they grow. */
const PAGE_BYTES = 2 ** 27;

/** Whether one can be written over the other, with no change to its parts. */
function areLaidOutAlike(a: Geometry, b: Geometry): boolean {
  const others = blocksOf(b);
  return (
    a.topology === b.topology &&
    a.origin.every((value, axis) => value === b.origin[axis]) &&
    blocksOf(a).every((block, i) => block?.length === others[i]?.length)
  );
}

/** Where a geometry lies on the GPU. */
export interface GpuGeometry {
  /** It changes when the resource is edited in place. */
  value: Geometry;
  /** The resource that it is drawn as; null if several have this very value. */
  owner: GeometryHandle | null;
  readonly page: GeometryPage;
  readonly firstWord: number;
  readonly vertexWords: number;
  readonly words: number;
  readonly indexFormat: GPUIndexFormat | null;
  /** In the page, seen as indices of `indexFormat`. */
  readonly firstIndex: number;
  /** Indices, or vertices where there are none. */
  readonly cornerCount: number;
  readonly triangleCount: number;
  readonly parts: { readonly id: number; readonly anchor: Readonly<Vec3> }[];
  /** One for the scene until it lets go of the value, and one for each `hold`. At 0 the room is given back. */
  holds: number;
  released: boolean;
}

/** The geometries of a scene that have been drawn, in pages. */
export class GpuGeometries {
  /** Rises whenever one is freed. */
  revision = 0;
  readonly parts: WordTable;
  /** One more than the highest index in `parts`. */
  partLimit = 0;
  /** Told of one that gains a part, is edited, or is freed. */
  readonly changes = new Listeners<[GpuGeometry]>();
  private readonly gpu: GpuContext;
  private readonly pages = new Set<GeometryPage>();
  private readonly resident = new Map<object, GpuGeometry>();
  /** Those that were edited since the last `flush`, each with the value that its page still holds. */
  private readonly edited = new Map<GpuGeometry, Geometry>();
  private readonly freeParts: number[] = [];

  constructor(gpu: GpuContext, scatter: ComputeShader) {
    this.gpu = gpu;
    this.parts = new WordTable(gpu, 'geometry parts', scatter);
  }

  /** It can be drawn after the next `flush`. */
  get(value: Geometry, handle: GeometryHandle): GpuGeometry {
    const geometry = this.resident.get(value) ?? this.add(value, handle);
    if (geometry.owner !== handle) geometry.owner = null;
    return geometry;
  }

  /** The index in `parts` of the geometry as instances with this anchor see it. */
  partOf(geometry: GpuGeometry, anchor: Readonly<Vec3>): number {
    const known = geometry.parts.find((part) => part.anchor.every((value, axis) => value === anchor[axis]));
    if (known) return known.id;
    const { parts } = this;
    const { value, firstWord, vertexWords } = geometry;
    const id = this.freeParts.pop() ?? this.partLimit++;
    const at = id * PART_WORDS;
    for (let axis = 0; axis < 3; axis++) {
      parts.setFloat(at + axis, value.origin[axis] - anchor[axis]);
      parts.setFloat(at + 4 + axis, 0 - anchor[axis]);
    }
    parts.set(at + 3, value.vertexCount);
    parts.set(at + 7, geometry.cornerCount);
    parts.set(at + 8, firstWord);
    parts.set(at + 9, firstWord + vertexWords);
    parts.set(at + 10, attributesOf(value));
    parts.set(at + 11, (CORNERS[value.topology] << 8) | (value.indices?.BYTES_PER_ELEMENT ?? 0));
    geometry.parts.push({ id, anchor });
    this.changes.call(geometry);
    return id;
  }

  all(): Iterable<GpuGeometry> {
    return this.resident.values();
  }

  flush(): void {
    for (const page of this.pages) page.flush();
    for (const [{ page, firstWord, value }, sent] of this.edited)
      page.rewrite(firstWord, blocksOf(sent), blocksOf(value));
    this.edited.clear();
    this.parts.flush();
  }

  /** The scene has let go of a value, which need not be a geometry. A successor that fits takes over its room. */
  release(value: object, successor: object | null, handle: number): void {
    const { resident, edited } = this;
    const geometry = resident.get(value);
    if (!geometry || geometry.released) return;
    const next = successor as Geometry | null;
    if (next && geometry.owner === handle && !resident.has(next) && areLaidOutAlike(geometry.value, next)) {
      if (!edited.has(geometry)) edited.set(geometry, geometry.value);
      resident.delete(value);
      resident.set(next, geometry);
      geometry.value = next;
      this.changes.call(geometry);
    } else {
      geometry.released = true;
      this.drop(geometry);
    }
  }

  /** Keeps the geometry in place until `drop`. */
  hold(geometry: GpuGeometry): void {
    geometry.holds++;
  }

  drop(geometry: GpuGeometry): void {
    if (--geometry.holds > 0) return;
    const { page } = geometry;
    this.resident.delete(geometry.value);
    this.edited.delete(geometry);
    for (const { id } of geometry.parts) this.freeParts.push(id);
    page.remove(geometry.firstWord, geometry.words);
    if (page.isEmpty && this.pages.delete(page)) page.dispose();
    this.revision++;
    this.changes.call(geometry);
  }

  dispose(): void {
    for (const page of this.pages) page.dispose();
    this.pages.clear();
    this.edited.clear();
    this.parts.dispose();
  }

  private add(value: Geometry, owner: GeometryHandle): GpuGeometry {
    const { indices } = value;
    const blocks = blocksOf(value).filter((block) => block !== null);
    const words = blocks.reduce((sum, block) => sum + wordsOf(block), 0);
    const vertexWords = words - (indices ? wordsOf(indices) : 0);
    this.checkSize(value, vertexWords * 4, words * 4);
    const { page, firstWord } = this.place(blocks, words);
    const cornerCount = indices?.length ?? value.vertexCount;
    const geometry: GpuGeometry = {
      value,
      owner,
      page,
      firstWord,
      vertexWords,
      words,
      indexFormat: indices && (indices.BYTES_PER_ELEMENT === 2 ? 'uint16' : 'uint32'),
      firstIndex: indices ? ((firstWord + vertexWords) * 4) / indices.BYTES_PER_ELEMENT : 0,
      cornerCount,
      triangleCount: value.topology === 'triangles' ? cornerCount / 3 : 0,
      parts: [],
      holds: 1,
      released: false,
    };
    this.resident.set(value, geometry);
    return geometry;
  }

  /** A geometry that is larger than a page gets one of its own size. */
  private place(blocks: readonly Block[], words: number) {
    for (const page of this.pages) {
      const firstWord = page.add(blocks, words);
      if (firstWord >= 0) return { page, firstWord };
    }
    const page = new GeometryPage(this.gpu, Math.max(words, PAGE_BYTES / 4));
    this.pages.add(page);
    return { page, firstWord: page.add(blocks, words) };
  }

  /** A shader reads only the vertices of a large geometry, so its indices may lie past the end of the binding. */
  private checkSize({ name }: Geometry, vertexBytes: number, bytes: number): void {
    const { limits } = this.gpu.device;
    const refuse = (what: string, size: number, limit: 'maxBufferSize' | 'maxStorageBufferBindingSize') => {
      const remedy = `split it, or give createRenderer a device with a higher ${limit}`;
      return new HelioError('LIMIT_EXCEEDED', `${what} ${size} bytes, over this device's ${limits[limit]}; ${remedy}`);
    };
    if (bytes > limits.maxBufferSize) throw refuse(`geometry ${quote(name)} takes`, bytes, 'maxBufferSize');
    if (vertexBytes > limits.maxStorageBufferBindingSize) {
      throw refuse(`the vertices of geometry ${quote(name)} take`, vertexBytes, 'maxStorageBufferBindingSize');
    }
  }
}
