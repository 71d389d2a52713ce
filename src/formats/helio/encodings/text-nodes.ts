// A table of nodes as a line each, and back. A line has only what differs from a new node.
import {
  checkBoolean,
  checkColor,
  checkName,
  checkNumbers,
  checkObject,
  checkString,
} from '../../../base/arguments.ts';
import { quote } from '../../../base/errors.ts';
import { IdPacker, joinId, splitId } from '../../../graph/packed-ids.ts';
import { SHEAR } from '../../../kernels/layout.ts';
import { DISABLED_BIT, HIDDEN_BIT, type NodeTable, type Value, type Values } from '../document.ts';
import { at, invalidFile } from '../faults.ts';
import { fromBase64, toBase64 } from './base64.ts';
import type { Line } from './lines.ts';
import { fromJson, type Reading, type Spelling, toJson } from './tagged-json.ts';

const VECTORS = [
  { key: 'position', column: 'positions', blank: [0, 0, 0] },
  { key: 'quaternion', column: 'quaternions', blank: [0, 0, 0, 1] },
  { key: 'scale', column: 'scales', blank: [1, 1, 1] },
  { key: 'color', column: 'colors', blank: [1, 1, 1, 1] },
  { key: 'highlight', column: 'highlights', blank: [0, 0, 0, 0] },
] as const;

export const NODE_KEYS = [
  ...['node', 'prefab', 'parent', 'name', 'shear', 'visible', 'enabled', 'renderer', 'components'],
  ...VECTORS.map(({ key }) => key),
];

const isColor = (column: string): boolean => column === 'colors' || column === 'highlights';

const idAt = ({ stems, stem, serial }: NodeTable, index: number): string =>
  joinId(stems[stem?.[index] ?? 0], serial[index]);

export const spellingIn = (table: NodeTable): Spelling => ({ array: toBase64, node: (index) => idAt(table, index) });

const spellDouble = (value: number): string => (Object.is(value, -0) ? '-0' : String(value));

/** With the fewest digits that give the same 32-bit float. */
function spellFloat(value: number): string {
  // A colour that was too bright for a float.
  if (value === Infinity) return '1e39';
  for (let digits = 1; digits < 9 && value !== 0; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return String(short);
  }
  return spellDouble(value);
}

function spellItem(values: ArrayLike<number>, index: number, width: number, spell = spellDouble): string {
  let text = spell(values[index * width]);
  for (let i = 1; i < width; i++) text += `,${spell(values[index * width + i])}`;
  return `[${text}]`;
}

/** Yields each line without its closing brace. */
export function* spellNodes(table: NodeTable, prefab?: string): Generator<string> {
  const { parent, names, switches, renderer, shears = [] } = table;
  const spelling = spellingIn(table);
  const spell = (value: Value): string => JSON.stringify(toJson(value, spelling));
  const renderers = table.renderers.map(spell);
  const shearOf = new Map(Array.from(table.sheared ?? [], (node, i) => [node, i]));
  const components = new Map<number, string[]>();
  for (const { kind, nodes, values } of table.components) {
    values.forEach((value, i) => {
      const field = `${JSON.stringify(kind)}:${spell(value)}`;
      if (!components.get(nodes[i])?.push(field)) components.set(nodes[i], [field]);
    });
  }
  for (let i = 0; i < parent.length; i++) {
    let line = `{"node":${spell(idAt(table, i))}`;
    if (prefab !== undefined) line += `,"prefab":${spell(prefab)}`;
    if (parent[i] >= 0) line += `,"parent":${spell(idAt(table, parent[i]))}`;
    if (names?.[i]) line += `,"name":${spell(names[i])}`;
    for (const { key, column, blank } of VECTORS) {
      const values = table[column];
      if (!values || blank.every((value, k) => Object.is(value, values[i * blank.length + k]))) continue;
      line += `,"${key}":${spellItem(values, i, blank.length, isColor(column) ? spellFloat : spellDouble)}`;
    }
    if (shearOf.has(i)) line += `,"shear":${spellItem(shears, shearOf.get(i) as number, SHEAR)}`;
    if (switches && switches[i] & HIDDEN_BIT) line += ',"visible":false';
    if (switches && switches[i] & DISABLED_BIT) line += ',"enabled":false';
    if (renderer[i] >= 0) line += `,"renderer":${renderers[renderer[i]]}`;
    if (components.has(i)) line += `,"components":{${components.get(i)?.join()}}`;
    yield line;
  }
}

/** Reads the lines of the scene's nodes, or of one prefab's. */
export class NodeLines implements Reading {
  readonly array = fromBase64;
  private readonly lines: Line[] = [];
  private readonly indices = new Map<string, number>();

  add(line: Line): void {
    const id = checkName('"node"', line.fields.node as string);
    const first = this.indices.get(id);
    if (first !== undefined) throw invalidFile(`the id ${quote(id)} is taken by line ${this.lines[first].number}`);
    this.indices.set(id, this.lines.push(line) - 1);
  }

  node(id: unknown): number {
    const index = this.indices.get(checkString("a node's id", id as string));
    if (index === undefined) throw invalidFile(`no node has the id ${quote(id as string)}`);
    return index;
  }

  /** Once all the lines are added. */
  toTable(): NodeTable {
    const { lines } = this;
    const ids = new IdPacker(lines.length);
    const parent = new Int32Array(lines.length);
    const renderer = new Int32Array(lines.length).fill(-1);
    const switches = new Uint8Array(lines.length);
    const names: string[] = [];
    const sheared: number[] = [];
    const shears: number[] = [];
    const renderers: Values[] = [];
    const rendererPlaces = new Map<string, number>();
    const components = new Map<string, { kind: string; nodes: number[]; values: Values[] }>();
    this.forEach((fields, i) => {
      const { name = '', visible = true, enabled = true } = fields;
      ids.set(i, ...splitId(fields.node as string));
      parent[i] = fields.parent == null ? -1 : this.node(fields.parent);
      names.push(checkString('"name"', name as string));
      if (!checkBoolean('"visible"', visible as boolean)) switches[i] |= HIDDEN_BIT;
      if (!checkBoolean('"enabled"', enabled as boolean)) switches[i] |= DISABLED_BIT;
      if (fields.shear !== undefined) {
        sheared.push(i);
        shears.push(...checkNumbers('"shear"', asList(fields.shear), SHEAR));
      }
      if (fields.renderer !== undefined) {
        const value = fromJson(fields.renderer, this) as Values;
        const key = JSON.stringify(fields.renderer);
        renderer[i] = rendererPlaces.get(key) ?? renderers.push(value) - 1;
        rendererPlaces.set(key, renderer[i]);
      }
      if (fields.components === undefined) return;
      for (const [kind, json] of Object.entries(checkObject('"components"', fields.components as object))) {
        const list = components.get(kind) ?? { kind, nodes: [], values: [] };
        components.set(kind, list);
        list.nodes.push(i);
        list.values.push(fromJson(json, this) as Values);
      }
    });
    const vectors = Object.fromEntries(VECTORS.map((vector) => [vector.column, this.readColumn(vector)]));
    const { stems, stem, serial } = ids;
    const table = { parent, stems, stem, serial, names, sheared, shears, switches, renderer, renderers };
    return { ...table, ...vectors, components: [...components.values()] } as object as NodeTable;
  }

  private readColumn({ key, column, blank }: (typeof VECTORS)[number]): Float64Array | undefined {
    if (isColor(column) && this.lines.every(({ fields }) => fields[key] === undefined)) return undefined;
    const values = new Float64Array(this.lines.length * blank.length);
    const name = `"${key}"`;
    this.forEach((fields, i) => {
      const given = fields[key] === undefined ? blank : asList(fields[key]);
      values.set(isColor(column) ? checkColor(name, given) : checkNumbers(name, given, blank.length), i * blank.length);
    });
    return values;
  }

  private forEach(read: (fields: Values, index: number) => void): void {
    const { lines } = this;
    let i = 0;
    at(
      () => `line ${lines[i].number}`,
      () => {
        for (; i < lines.length; i++) read(lines[i].fields, i);
      },
    );
  }
}

/** For a check that refuses all else. */
const asList = (value: Value): ArrayLike<number> => value as ArrayLike<number>;
