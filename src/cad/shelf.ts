// Named values that belong to a scene and to no node. Each is a resource, so it is undone, tracked and saved like any
// other. It is plain data that names nodes by their ids: the reader of saved scenes keeps it without knowing its kind.
import { checkArray, checkName, checkString } from '../base/arguments.ts';
import { HelioError, quote } from '../base/errors.ts';
import type { NodeHandle } from '../base/handles.ts';
import type { Graph } from '../graph/graph.ts';
import type { ResourceKindName } from '../graph/references.ts';
import { Resources } from '../graph/resources/resources.ts';

/** Things that are kept by name, saved with the scene, and undone with its transactions. */
export interface NamedStore {
  /** A copy of all the names, oldest first. */
  names(): string[];
  /** Whether there is one of that name. */
  has(name: string): boolean;
  /** Refused if there is none of that name, or if the new name is taken. */
  rename(name: string, to: string): void;
  /** Does nothing if there is none of that name. */
  destroy(name: string): void;
}

interface Entry<Value> {
  readonly name: string;
  readonly value: Value;
}

export class Shelf<Value extends object> implements NamedStore {
  protected readonly graph: Graph;
  private readonly table: Resources<Entry<Value>, Entry<Value>>;
  private readonly check: (value: Value) => Value;
  /** What came from a file is checked when it is first read. */
  private readonly checked = new WeakMap<Value, Value>();

  constructor(graph: Graph, kind: string, check: (value: Value) => Value) {
    const name = kind as ResourceKindName;
    const table = graph.library.tables.get(name) ?? new Resources(graph.library, { name, make: (entry) => entry });
    this.graph = graph;
    this.table = table as Resources<Entry<Value>, Entry<Value>>;
    this.check = check;
  }

  names(): string[] {
    return this.entries().map(([, { name }]) => name);
  }

  has(name: string): boolean {
    return this.find(name) !== undefined;
  }

  rename(name: string, to: string): void {
    const [handle, entry] = this.find(name) ?? [];
    const what = `${this.table.kind.name} ${quote(name)}`;
    if (handle === undefined || !entry) throw new HelioError('INVALID_ARGUMENT', `there is no ${what} to rename`);
    if (checkName('to', to) === name) return;
    if (this.has(to)) throw new HelioError('INVALID_ARGUMENT', `cannot rename ${what}: ${quote(to)} is taken`);
    this.table.set(handle, { name: to, value: entry.value });
  }

  destroy(name: string): void {
    const found = this.find(name);
    if (found) this.table.destroy(found[0]);
  }

  read(name: string): Value | null {
    const found = this.find(name);
    if (!found) return null;
    const { value } = found[1];
    try {
      if (!this.checked.has(value)) this.checked.set(value, this.check(value));
    } catch (cause) {
      if (!(cause instanceof HelioError)) throw cause;
      throw new HelioError('INVALID_FILE', `the saved ${this.table.kind.name} ${quote(name)}: ${cause.detail}`, {
        cause,
      });
    }
    return this.checked.get(value) as Value;
  }

  /** The value must be checked, and never change. */
  write(name: string, value: Value): void {
    const found = this.find(name);
    this.checked.set(value, value);
    if (found) this.table.set(found[0], { name, value });
    else this.table.create({ name, value });
  }

  private find(name: string): [number, Entry<Value>] | undefined {
    checkName('name', name);
    return this.entries().find(([, entry]) => entry.name === name);
  }

  private entries(): [number, Entry<Value>][] {
    this.graph.assertLive();
    return this.table.handles().flatMap((handle) => {
      const entry = this.table.resource(handle).value;
      return typeof entry?.name === 'string' && entry.name !== '' ? [[handle, entry]] : [];
    });
  }
}

export const checkIds = (name: string, ids: readonly string[]): string[] =>
  checkArray(name, ids).map((id) => checkString(`each of ${name}`, id));

const lastFound = new WeakMap<readonly string[], Int32Array>();

export function idsOf(graph: Graph, nodes: Int32Array): readonly string[] {
  const ids = Array.from(nodes, (node) => graph.ids.get(node));
  lastFound.set(ids, nodes);
  return ids;
}

/** The node that has each id now, or 0. The list is kept for the next call, so it must not be written. */
export function nodesOf(graph: Graph, ids: readonly string[]): Int32Array {
  const nodes = lastFound.get(ids) ?? new Int32Array(ids.length);
  lastFound.set(ids, nodes);
  for (let i = 0; i < ids.length; i++) {
    if (graph.handles.find(nodes[i]) === 0) nodes[i] = graph.ids.find(ids[i]) ?? (0 as NodeHandle);
  }
  return nodes;
}
