import { checkFunction, checkObject } from '../../base/arguments.ts';
import { HelioError, invalid, quote } from '../../base/errors.ts';
import type { NodeHandle } from '../../base/handles.ts';
import { IntList } from '../../base/int-list.ts';
import type { ComponentStore } from '../../graph/components/component-store.ts';
import { Store } from '../../graph/components/store.ts';
import type { Graph } from '../../graph/graph.ts';
import type { References } from '../../graph/references.ts';
import { FieldColumn } from './field-column.ts';
import {
  type ComponentColumns,
  type ComponentOptions,
  type ComponentValue,
  checkField,
  checkFieldType,
  type Fields,
  isReference,
  mapField,
} from './fields.ts';

/** The store of a kind of component that `defineComponent` made. */
export interface CustomStore<F extends Fields> extends ComponentStore<ComponentOptions<F>, ComponentValue<F>> {
  /**
   * Calls `visit` once, with each field as a dense column: item `i` belongs to `nodes[i]`. Writes to the
   * typed arrays are edits like any other. `visit` may edit the scene; the lists stay as they were until it returns.
   */
  each(visit: (columns: ComponentColumns<F>, nodes: Int32Array) => void): void;
}

type Values = Readonly<Record<string, unknown>>;

/** Adds and removals that wait for the end of a walk, and the slots that were set during it. */
interface Walk {
  readonly gaps: number[];
  readonly added: Map<NodeHandle, Values>;
  readonly written: Set<number>;
}

const own = (values: Values, name: string): unknown => (Object.hasOwn(values, name) ? values[name] : undefined);

/** Components as columns with no gaps, in no set order. */
export class DenseStore extends Store<Values, Values> {
  /** Those that a file declared too, even if the program does not know them. */
  readonly columns = new Map<string, FieldColumn>();
  /** The fields that the program has declared; null while it has declared none. */
  private declared: Set<string> | null = null;
  private readonly slots = new Map<NodeHandle, number>();
  private readonly owners = new IntList();
  private walk: Walk | null = null;

  constructor(graph: Graph, name: string) {
    super(graph, { name, make: (options) => this.make(options) });
  }

  get count(): number {
    return this.slots.size + (this.walk?.added.size ?? 0);
  }

  /** Adds the fields that are new, and sets defaults. A field never changes its type. */
  declare(fields: Fields, defaults: Values, byProgram: boolean): void {
    if (this.walk) throw new HelioError('CONFLICT', `${quote(this.kind.name)} cannot be defined inside its own each`);
    const columns = Object.entries(checkObject('fields', fields)).map(([name, type]) => this.columnFor(name, type));
    for (const name of Object.keys(checkObject('defaults', defaults))) {
      if (!Object.hasOwn(fields, name)) throw this.unknownField(name);
    }
    const fallbacks = columns.map(({ name, type, fallback }) => {
      const given = own(defaults, name);
      if (given != null && isReference(type)) throw invalid(`the default of ${quote(name)}`, 'null', given);
      return given === undefined ? fallback : checkField(`the default of ${quote(name)}`, type, given);
    });
    columns.forEach((column, i) => {
      column.fallback = fallbacks[i];
      if (this.columns.has(column.name)) return;
      for (let slot = 0; slot < this.owners.length; slot++) column.set(slot, column.fallback);
      this.columns.set(column.name, column);
      if (isReference(column.type)) this.kind.mapReferences = (value, to) => this.mapReferences(value, to);
    });
    if (byProgram) this.declared = new Set([...(this.declared ?? []), ...Object.keys(fields)]);
  }

  has(node: NodeHandle): boolean {
    return this.slots.has(node) || (this.walk?.added.has(node) ?? false);
  }

  nodes(): Int32Array {
    if (!this.walk) return this.owners.array.slice(0, this.owners.length);
    return Int32Array.from([...this.slots.keys(), ...this.walk.added.keys()]);
  }

  peek(node: NodeHandle): Values | null {
    const slot = this.slots.get(node);
    if (slot === undefined) return this.walk?.added.get(node) ?? null;
    return Object.freeze(this.perField((column) => column.get(slot)));
  }

  /** Keeps the fields that only a file knows of: a newer program wrote them, and will want them back. */
  override set(node: NodeHandle, options: Values): void {
    const { declared } = this;
    const old = declared && declared.size < this.columns.size ? this.get(node) : null;
    const unknown = old && Object.entries(old).filter(([name]) => !declared?.has(name));
    super.set(node, unknown ? { ...Object.fromEntries(unknown), ...checkObject('options', options) } : options);
  }

  each(visit: (columns: ComponentColumns<Fields>, nodes: Int32Array) => void): void {
    checkFunction('visit', visit);
    const { graph, owners } = this;
    graph.assertLive();
    const isOutermost = this.walk === null;
    const walk = this.walk ?? { gaps: [], added: new Map(), written: new Set() };
    const report = graph.journal.recording || graph.plugs.changes ? this.watchWrites(walk) : null;
    this.walk = walk;
    try {
      const columns = this.perField((column) => column.view(owners.length));
      visit(columns as ComponentColumns<Fields>, owners.array.subarray(0, owners.length));
    } finally {
      if (!graph.disposed) report?.();
      if (isOutermost && !graph.disposed) this.endWalk(walk);
    }
  }

  override clear(): void {
    super.clear();
    this.slots.clear();
    this.columns.clear();
    this.owners.trim();
    this.walk = null;
  }

  protected put(node: NodeHandle, value: Values | null): void {
    const { walk, slots } = this;
    const slot = slots.get(node);
    if (slot === undefined) {
      if (value === null) walk?.added.delete(node);
      else if (walk) walk.added.set(node, value);
      else this.append(node, value);
    } else if (value !== null) {
      walk?.written.add(slot);
      this.writeSlot(slot, value);
    } else {
      slots.delete(node);
      if (walk) walk.gaps.push(slot);
      else this.closeGap(slot);
    }
  }

  private append(node: NodeHandle, value: Values): void {
    this.slots.set(node, this.owners.length);
    this.writeSlot(this.owners.length, value);
    this.owners.push(node);
  }

  /** A value from the undo history or a prefab may be older than a field. */
  private writeSlot(slot: number, value: Values): void {
    for (const column of this.columns.values()) {
      const given = own(value, column.name);
      column.set(slot, given === undefined ? column.fallback : given);
    }
  }

  private closeGap(gap: number): void {
    const { owners } = this;
    const last = owners.pop();
    for (const column of this.columns.values()) column.moveLast(owners.length, gap);
    if (gap === owners.length) return;
    owners.array[gap] = last;
    this.slots.set(last, gap);
  }

  private endWalk({ gaps, added }: Walk): void {
    this.walk = null;
    // Highest first, so that no gap is filled with another.
    for (const gap of gaps.sort((a, b) => b - a)) this.closeGap(gap);
    for (const [node, value] of added) this.append(node, value);
  }

  /** Copies the columns that can be written, and returns the function that reports what differs from the copies. */
  private watchWrites(walk: Walk): () => void {
    const { graph, owners } = this;
    const copies = Array.from(this.columns.values(), (column) => ({ column, copy: column.copy(owners.length) }));
    const olds = new Map<NodeHandle, Values>();
    // Recorded before the edits that the walk makes, so that it is undone after them.
    const records = graph.journal.recording;
    if (records) graph.journal.record({ undo: () => this.restore(olds) });
    return () => {
      const slots = new Set(walk.written);
      for (const { column, copy } of copies) column.findChanges(copy, slots);
      for (const slot of slots) {
        const node = owners.array[slot];
        if (this.has(node)) graph.plugs.changes?.changed(graph.handles.rowOfLive(node));
        if (!records) continue;
        const fields = copies.flatMap(({ column, copy }) => (copy ? [[column.name, column.get(slot, copy)]] : []));
        olds.set(node, Object.fromEntries(fields));
      }
    };
  }

  private restore(olds: ReadonlyMap<NodeHandle, Values>): void {
    for (const [node, old] of olds) if (this.has(node)) this.adopt(node, { ...this.peek(node), ...old });
  }

  private perField(valueIn: (column: FieldColumn) => unknown): Values {
    return Object.fromEntries(Array.from(this.columns.values(), (column) => [column.name, valueIn(column)]));
  }

  private make(options: Values = {}): Values {
    for (const name of Object.keys(checkObject('options', options))) {
      if (!this.columns.has(name)) throw this.unknownField(name);
    }
    return this.perField(({ name, type, fallback }) => {
      const given = own(options, name);
      return given === undefined ? fallback : checkField(quote(name), type, given);
    });
  }

  private mapReferences(value: Values, to: References): Values {
    return this.perField(({ name, type }) => mapField(type, own(value, name), to));
  }

  private columnFor(name: string, type: Fields[string]): FieldColumn {
    checkFieldType(`the type of ${quote(name)}`, type);
    const column = this.columns.get(name) ?? new FieldColumn(name, type);
    if (column.type === type) return column;
    throw invalid(`the type of ${quote(name)}`, `'${column.type}', as in the scene's ${quote(this.kind.name)}`, type);
  }

  private unknownField(name: string): HelioError {
    return new HelioError('INVALID_ARGUMENT', `${quote(this.kind.name)} has no field ${quote(name)}`);
  }
}

/** The store of that name, made or extended to have these fields. */
export function declareStore(
  graph: Graph,
  name: string,
  fields: Fields,
  defaults: Values,
  byProgram: boolean,
): DenseStore {
  graph.assertLive();
  const known = graph.stores.get(name) as DenseStore | undefined;
  const store = known ?? new DenseStore(graph, name);
  try {
    store.declare(fields, defaults, byProgram);
  } catch (error) {
    if (!known) graph.stores.delete(name);
    throw error;
  }
  return store;
}
