// Reads and writes whatever a track can name, the careful way. Poses have a quick way too, in the kernels.
import { HelioError } from '../../base/errors.ts';
import type { Graph } from '../../graph/graph.ts';
import { type TrackProperty, widthOfProperty } from '../../graph/resources/clip.ts';
import { setVisible, switchesOf } from '../../graph/visibility.ts';
import { INVISIBLE } from '../../kernels/layout.ts';
import type { Lane } from './animation.ts';
import { morphStore } from './deform-stores.ts';

type Fields = Record<string, unknown>;

/** A field of a camera, a light or a material. `slot` is a texture slot that holds it, or `''`. */
interface Field {
  readonly owner: 'camera' | 'light' | 'material';
  readonly slot: string;
  readonly name: string;
  readonly width: number;
  readonly min: number;
  readonly max: number;
}

/** A cubic curve overshoots its keys, and these fields refuse what is beyond 1. */
const SHARES = ['metallic', 'roughness', 'occlusionStrength'];

const fields = /* @__PURE__ */ new Map<TrackProperty, Field | null>();

/** Null for a property of the node itself. */
function fieldOf(property: TrackProperty): Field | null {
  if (!fields.has(property)) fields.set(property, parse(property));
  return fields.get(property) ?? null;
}

function parse(property: TrackProperty): Field | null {
  const [owner, ...path] = property.split('.') as [Field['owner'], ...string[]];
  const name = path.pop();
  if (name === undefined) return null;
  const [slot = ''] = path;
  const min = slot !== '' || owner === 'camera' || name === 'normalScale' ? -Infinity : 0;
  const max = SHARES.includes(name) ? 1 : Infinity;
  return { owner, slot, name, width: widthOfProperty('property', property), min, max };
}

/** `handle` is a node or a material. It may be gone, and then nothing is written. */
export class Properties {
  private readonly graph: Graph;
  /** The fields of one owner are set together, because some are checked against each other. */
  private pending: { owner: Field['owner']; handle: number; options: Fields } | null = null;
  private readonly four = new Float64Array(4);
  private readonly three = this.four.subarray(0, 3);

  constructor(graph: Graph) {
    this.graph = graph;
  }

  read(handle: number, { property, index }: Lane): number[] {
    const { graph } = this;
    const field = fieldOf(property);
    if (field) {
      const value = holderOf(this.ownerOf(field.owner, handle), field)?.[field.name] ?? Number.NaN;
      return Array.isArray(value) ? [...value] : new Array<number>(field.width).fill(value as number);
    }
    const row = graph.handles.find(handle);
    if (property === 'weights') return [morphStore(graph).peek(handle)?.weights[index] ?? 0];
    if (property === 'visible') return [switchesOf(graph, row) & INVISIBLE ? 0 : 1];
    if (property === 'color') return graph.colors.get(row);
    if (row === 0) return property === 'quaternion' ? [0, 0, 0, 1] : new Array<number>(3).fill(+(property === 'scale'));
    const { positions, quaternions, scales } = graph.poses;
    return (property === 'position' ? positions : property === 'scale' ? scales : quaternions).item(row);
  }

  /** Call `flush` after the last. */
  write(handle: number, { property, index }: Lane, values: Float64Array, at: number): void {
    const { graph, three, four } = this;
    // `values` may lie in the heap, which a write can grow.
    for (let i = 0; i < 4; i++) four[i] = at + i < values.length ? values[at + i] : 0;
    const field = fieldOf(property);
    if (field) {
      this.writeField(handle, field, four);
      return;
    }
    const row = graph.handles.find(handle);
    if (row === 0) return;
    if (property === 'weights')
      morphStore(graph).writeWeights(
        { node: handle, slots: [0], indices: [index], length: index + 1 },
        { array: four },
        0,
      );
    else if (property === 'visible') setVisible(graph, row, four[0] >= 0.5);
    else if (property === 'color') {
      for (let i = 0; i < 4; i++) four[i] = Math.max(four[i], 0);
      graph.colors.set(row, four);
    } else if (property === 'quaternion') graph.writer.setQuaternion(handle, four);
    else if (property === 'position') graph.writer.setPosition(handle, three);
    else graph.writer.setScale(handle, three);
  }

  flush(): void {
    if (!this.pending) return;
    const { owner, handle, options } = this.pending;
    const { cameras, lights, library } = this.graph;
    this.pending = null;
    try {
      (owner === 'material' ? library.materials : owner === 'camera' ? cameras : lights).update(handle, options);
    } catch (error) {
      // A curve may pass through values that are no camera or light. The last that was one stays.
      if (!(error instanceof HelioError && error.code === 'INVALID_ARGUMENT')) throw error;
    }
  }

  private ownerOf(owner: Field['owner'], handle: number): Fields | null {
    const { cameras, lights, library } = this.graph;
    if (owner === 'material') return (library.materials.find(handle)?.value as Fields | undefined) ?? null;
    return (owner === 'camera' ? cameras : lights).peek(handle) as Fields | null;
  }

  private writeField(handle: number, field: Field, values: Float64Array): void {
    const { owner, slot, name, width, min, max } = field;
    if (this.pending && (this.pending.owner !== owner || this.pending.handle !== handle)) this.flush();
    const holder = holderOf(this.ownerOf(owner, handle), field);
    const old = holder?.[name] as number | number[] | null | undefined;
    if (old === undefined) return;
    let differs = false;
    for (let i = 0; i < width; i++) {
      const part = width === 1 ? (old ?? Number.NaN) : (old as number[])[i];
      if (!Object.is(part, Math.min(Math.max(values[i], min), max))) differs = true;
    }
    if (!differs) return;
    const parts: number[] = [];
    for (let i = 0; i < width; i++) parts.push(Math.min(Math.max(values[i], min), max));
    const value = width > 1 ? parts : Number.isNaN(parts[0]) && name === 'aspect' ? null : parts[0];
    this.pending ??= { owner, handle, options: {} };
    const { options } = this.pending;
    if (slot === '') options[name] = value;
    else options[slot] = { ...holder, ...(options[slot] as Fields), [name]: value };
  }
}

const holderOf = (owner: Fields | null, { slot }: Field): Fields | null =>
  owner && slot !== '' ? (owner[slot] as Fields | null) : owner;
