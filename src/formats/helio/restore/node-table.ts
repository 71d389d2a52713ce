import { checkName, checkObject, checkString } from '../../../base/arguments.ts';
import { HelioError, invalid, quote } from '../../../base/errors.ts';
import { MAX_NODES } from '../../../base/limits.ts';
import { checkQuaternion } from '../../../base/rotation.ts';
import { MESH_RENDERER } from '../../../graph/components/mesh-renderer.ts';
import { type AnyStore, BUILT_IN } from '../../../graph/components/store.ts';
import type { Fragment } from '../../../graph/fragments/fragment.ts';
import type { Graph } from '../../../graph/graph.ts';
import { joinId, type PackedIds } from '../../../graph/packed-ids.ts';
import { DISABLED, INVISIBLE, SHEAR } from '../../../kernels/layout.ts';
import { isUnit } from '../../../kernels/twins/bulk.ts';
import { type ComponentList, DISABLED_BIT, HIDDEN_BIT, type NodeTable } from '../document.ts';
import { at, invalidFile } from '../faults.ts';
import { checkList, lengthOf, readColors, readDoubles, readIndices, readIntegers } from './columns.ts';
import { readIds } from './node-ids.ts';
import { depthFirst, inOrder, type NodeOrder } from './node-order.ts';
import { addOptionalStore } from './optional-kinds.ts';
import { addUnknownStore } from './unknown-kinds.ts';
import type { ValueReader } from './value-reader.ts';

/** For rounding. */
const UNIT_SLACK = 1e-6;

/**
 * Checks a table of nodes, and makes a fragment of it. The fragment knows its nodes as 1, 2, 3…
 * which is how a prefab does, and what a new scene calls them.
 */
export class TableReader {
  /** In the fragment's order. */
  readonly ids: PackedIds;
  private readonly table: NodeTable;
  private readonly count: number;
  private readonly parent: Int32Array;
  private readonly order: NodeOrder;

  constructor(table: NodeTable) {
    const count = lengthOf('parent', checkObject('nodes', table).parent);
    if (count > MAX_NODES)
      throw new HelioError('LIMIT_EXCEEDED', `a scene holds up to ${MAX_NODES} nodes, not ${count}`);
    const { stems, stem, serial } = readIds(table, count);
    const parent = readIntegers('parent', table.parent, count, -1, count - 1);
    const order = depthFirst(parent, (i) => {
      throw invalidFile(`node ${quote(joinId(stems[stem[i]], serial[i]))} is its own ancestor`);
    });
    this.table = table;
    this.count = count;
    this.order = order;
    this.ids = { stems, stem: inOrder(stem, order), serial: inOrder(serial, order) };
    this.parent = order.ranks ? inOrder(parent, order).map((index) => (index < 0 ? -1 : this.rankOf(index))) : parent;
  }

  /** For a node's index in the table. */
  handleOf(index: number): number {
    if (index >= this.count) throw invalidFile(`a value refers to node ${index}, and there are only ${this.count}`);
    return this.rankOf(index) + 1;
  }

  /** For a node's index in the fragment. */
  idOf(rank: number): string {
    return joinId(this.ids.stems[this.ids.stem[rank]], this.ids.serial[rank]);
  }

  toFragment(graph: Graph, values: ValueReader): Fragment {
    const { table, count, parent, order } = this;
    const renderer = readIntegers(
      'renderer',
      table.renderer,
      count,
      -1,
      checkList('renderers', table.renderers).length - 1,
    );
    const renderers = table.renderers.map((value, place) =>
      at(
        () => (renderer.includes(place) ? this.label(this.rankOf(renderer.indexOf(place))) : `renderers[${place}]`),
        () => values.read(MESH_RENDERER, value, this),
      ),
    );
    const colorsOf = (name: 'colors' | 'highlights') =>
      table[name] === undefined ? null : inOrder(readColors(name, table[name], count), order);
    return {
      count,
      nodes: countFromOne(new Int32Array(count)),
      parent,
      names: this.readNames(),
      positions: inOrder(readDoubles('positions', table.positions, count * 3), order),
      quaternions: this.readQuaternions(),
      scales: inOrder(readDoubles('scales', table.scales, count * 3), order),
      shears: this.readShears(),
      switches: this.readSwitches(),
      renderer: inOrder(renderer, order),
      renderers,
      colors: colorsOf('colors'),
      highlights: colorsOf('highlights'),
      components: this.readComponents(graph, values),
    };
  }

  private rankOf(index: number): number {
    return this.order.ranks ? this.order.ranks[index] : index;
  }

  private label(rank: number): string {
    return `node ${quote(this.idOf(rank))}`;
  }

  private readNames(): readonly string[] | null {
    const { names } = this.table;
    if (names === undefined) return null;
    if (checkList('names', names).length !== this.count) throw invalidFile('there must be as many names as nodes');
    for (const name of names) checkString('a name', name);
    if (names.every((name) => name === '')) return null;
    return this.order.indices ? Array.from(this.order.indices, (index) => names[index]) : names;
  }

  /** One that was written by hand is brought to length 1. */
  private readQuaternions(): Float64Array {
    const q = inOrder(readDoubles('quaternions', this.table.quaternions, this.count * 4), this.order);
    for (let i = nextNotUnit(q, 0); i < q.length; i = nextNotUnit(q, i + 4)) {
      at(this.label(i / 4), () => q.set(checkQuaternion('quaternion', q.subarray(i, i + 4)), i));
    }
    return q;
  }

  private readShears(): Map<number, number[]> {
    const sheared = readIndices('sheared', this.table.sheared ?? [], this.count);
    const shears = readDoubles('shears', this.table.shears ?? [], sheared.length * SHEAR);
    const wrong = shears.findIndex((part) => Math.abs(part) > 1 + UNIT_SLACK);
    if (wrong >= 0) throw invalid(`shears[${wrong}]`, 'from −1 to 1, as a part of a unit axis', shears[wrong]);
    return this.byRank(sheared, (i) => Array.from(shears.subarray(i * SHEAR, (i + 1) * SHEAR)));
  }

  private readSwitches(): Uint8Array {
    const { table, count } = this;
    const switches = new Uint8Array(count);
    if (table.switches === undefined) return switches;
    const bits = inOrder(readIntegers('switches', table.switches, count, 0, HIDDEN_BIT | DISABLED_BIT), this.order);
    for (let i = 0; i < count; i++)
      switches[i] = (bits[i] & HIDDEN_BIT ? INVISIBLE : 0) | (bits[i] & DISABLED_BIT ? DISABLED : 0);
    return switches;
  }

  private readComponents(graph: Graph, values: ValueReader): Fragment['components'] {
    const lists = new Map<AnyStore, Map<number, object>>();
    for (const list of checkList('components', this.table.components)) {
      const store = storeFor(graph, checkName('a kind of component', checkObject('a list of components', list).kind));
      if (lists.has(store)) throw invalidFile(`the components of the kind ${quote(list.kind)} are listed twice`);
      lists.set(store, this.readList(store, list, values));
    }
    return lists;
  }

  private readList({ kind }: AnyStore, list: ComponentList, values: ValueReader): Map<number, object> {
    const nodes = readIndices(`the nodes of ${quote(kind.name)}`, list.nodes, this.count);
    if (checkList('values', list.values).length !== nodes.length) {
      throw invalidFile(`${quote(kind.name)} must have as many values as nodes`);
    }
    return this.byRank(nodes, (i) =>
      at(
        () => `${this.label(this.rankOf(nodes[i]))}: ${quote(kind.name)}`,
        () => values.read(kind, list.values[i], this),
      ),
    );
  }

  /** What `read` gives for each place in `indices`, by ascending rank. */
  private byRank<T>(indices: Int32Array, read: (place: number) => T): Map<number, T> {
    const entries = Array.from(indices, (index, place): [number, T] => [this.rankOf(index), read(place)]);
    return new Map(this.order.ranks ? entries.sort(([a], [b]) => a - b) : entries);
  }
}

function countFromOne(nodes: Int32Array): Int32Array {
  for (let i = 0; i < nodes.length; i++) nodes[i] = i + 1;
  return nodes;
}

function nextNotUnit(q: Float64Array, from: number): number {
  let i = from;
  while (i < q.length && isUnit(q[i], q[i + 1], q[i + 2], q[i + 3])) i += 4;
  return i;
}

function storeFor(graph: Graph, name: string): AnyStore {
  const store = graph.stores.get(name);
  if (store) return store;
  if (name.startsWith(BUILT_IN)) return addOptionalStore(graph, name) ?? addUnknownStore(graph, name);
  throw invalidFile(`the kind of component ${quote(name)} is not declared`);
}
