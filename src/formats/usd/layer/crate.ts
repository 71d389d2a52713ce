// The structure of the binary encoding, `.usdc`, which USD calls a crate: tables of tokens, fields, paths and specs.
import type { Budget } from '../budget.ts';
import { Cursor, damaged, MOST_PACKED } from './crate-cursor.ts';
import { type CrateTables, CrateValues } from './crate-values.ts';
import { Fields, isNumbers, isStrings, LayerFault, MAX_PRIM_DEPTH, PrimSpec, tooDeep } from './layer.ts';
import { childPath, isPrimName } from './paths.ts';

/** Version 0.4, of 2017, brought the compressed tables. */
const [OLDEST_VERSION, NEWEST_VERSION] = [4, 14];
const SPEC = { attribute: 1, prim: 6, root: 7, relationship: 8, variant: 10 };
const END_OF_FIELDS = -1;
/** An entry of a table takes about as much memory, once it is read, as this many numbers. */
const ENTRY_COST = 8;

/** One step of a path: a prim's name, a property's, or a selection such as `{color=red}`. */
interface Step {
  readonly parent: Step | null;
  readonly name: string;
  readonly isProperty: boolean;
  readonly depth: number;
  /** Without selections. */
  readonly path: string;
  spec?: PrimSpec;
  fields?: Fields;
}

/** Reads how many entries follow in a table, each of which costs this much. */
type CountReader = (table: Cursor, cost?: number) => number;

export function readCrateLayer(bytes: Uint8Array, name: string, budget: Budget): PrimSpec {
  const header = new Cursor(bytes, 8);
  const [major, version, patch] = header.bytes(8);
  if (major !== 0 || version < OLDEST_VERSION || version > NEWEST_VERSION) {
    const known = `0.${OLDEST_VERSION} to 0.${NEWEST_VERSION}`;
    throw new LayerFault(
      `is in version ${major}.${version}.${patch} of the binary format; ${known} are read`,
      'UNSUPPORTED',
    );
  }
  const contents = new Cursor(bytes, header.i64());
  const readEntry = () => [textOf(contents.bytes(16)).split('\0')[0], contents.i64(), contents.i64()] as const;
  const starts = new Map(contents.vector(readEntry).map(([name, start]) => [name, start]));
  const section = (name: string): Cursor => {
    const start = starts.get(name);
    if (start === undefined) throw damaged(`it has no table of ${name.toLowerCase()}`);
    return new Cursor(bytes, start);
  };

  const countIn = (table: Cursor, cost = ENTRY_COST): number => {
    const count = table.i64();
    if (!(count >= 0 && count <= table.left * MOST_PACKED)) throw damaged('a table is longer than the file');
    budget.spend('decoded', count * cost);
    return count;
  };

  const tokens = readTokens(section('TOKENS'), countIn);
  const stringTable = section('STRINGS');
  const strings = stringTable.vector(() => stringTable.u32());
  const token = (index: number) => itemOf(tokens, index);
  const { steps, byIndex } = readPaths(section('PATHS'), countIn, token);
  const string = (index: number) => token(itemOf(strings, index));
  // The empty path has an index, and no place in the tree.
  const path = (index: number) => byIndex.get(index)?.path ?? '';
  const tables: CrateTables = { name, bytes, version, budget, token, string, path };
  const fieldsAt = readFields(section('FIELDS'), section('FIELDSETS'), countIn, tables);

  const specs = section('SPECS');
  const count = countIn(specs, 1);
  const [pathIndices, fieldSets, types] = [0, 1, 2].map(() => specs.integers(count));
  types.forEach((type, i) => {
    const step = byIndex.get(pathIndices[i]);
    if (!step) throw damaged('a spec has no path');
    if (type === SPEC.attribute || type === SPEC.relationship) step.fields = fieldsAt(fieldSets[i]);
    if (type === SPEC.prim || type === SPEC.root || type === SPEC.variant)
      step.spec = new PrimSpec(fieldsAt(fieldSets[i]));
  });
  steps.forEach(attach);
  for (const { spec } of steps) if (spec) orderChildren(spec, budget);
  const root = steps[0]?.spec ?? new PrimSpec();
  joinSublayers(root.fields);
  return root;
}

const textOf = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);

function itemOf<T>(list: ArrayLike<T>, index: number): T {
  if (!(index >= 0 && index < list.length)) throw damaged('an index is out of range');
  return list[index];
}

function readTokens(table: Cursor, countIn: CountReader): string[] {
  const count = countIn(table);
  const tokens = textOf(table.inflate(countIn(table, 1))).split('\0', count + 1);
  if (tokens.length <= count) throw damaged('tokens are missing');
  return tokens.slice(0, count);
}

/** Returns the function that gives the fields that start at a place in the table of sets. */
function readFields(
  table: Cursor,
  setTable: Cursor,
  countIn: CountReader,
  tables: CrateTables,
): (start: number) => Fields {
  const values = new CrateValues(tables);
  const names = table.integers(countIn(table));
  const valueBytes = table.inflate(names.length * 8);
  const sets = setTable.integers(countIn(setTable));
  const known = new Map<number, Fields>();
  return (start) => {
    if (known.has(start)) return known.get(start) as Fields;
    // Sets that overlapped could make the work quadratic.
    if (start > 0 && sets[start - 1] !== END_OF_FIELDS) throw damaged('a spec starts amid a set of fields');
    const fields = new Fields();
    for (let at = start; itemOf(sets, at) !== END_OF_FIELDS; at++) {
      fields.set(tables.token(itemOf(names, sets[at])), () => values.readAt(valueBytes, sets[at] * 8));
    }
    known.set(start, fields);
    return fields;
  };
}

/** The tree of paths, depth first. A step's jump is −1 if a child follows, 0 if a sibling, −2 if neither; else both do. */
function readPaths(
  table: Cursor,
  countIn: CountReader,
  token: (index: number) => string,
): { steps: Step[]; byIndex: Map<number, Step> } {
  table.i64();
  const count = countIn(table);
  const [indices, names, jumps] = [0, 1, 2].map(() => table.integers(count));
  const steps: Step[] = [];
  const byIndex = new Map<number, Step>();
  const awaitingSiblings: (Step | null)[] = [];
  let parent: Step | null = null;
  for (let i = 0; i < count; i++) {
    if (i > 0 && !parent) throw damaged('its paths form no tree');
    const step: Step = parent ? stepBelow(parent, token(Math.abs(names[i])), names[i] < 0) : rootStep();
    steps.push(step);
    byIndex.set(indices[i], step);
    if (jumps[i] > 0) awaitingSiblings.push(parent);
    if (jumps[i] > 0 || jumps[i] === -1) parent = step;
    else if (jumps[i] !== 0) parent = awaitingSiblings.pop() ?? null;
  }
  return { steps, byIndex };
}

const rootStep = (): Step => ({ parent: null, name: '', isProperty: false, depth: 0, path: '/' });

function stepBelow(parent: Step, name: string, isProperty: boolean): Step {
  const depth = parent.depth + (isProperty ? 0 : 1);
  if (depth > MAX_PRIM_DEPTH) throw tooDeep();
  const own = isProperty ? `${parent.path}.${name}` : childPath(parent.path, name);
  return { parent, name, isProperty, depth, path: name.startsWith('{') ? parent.path : own };
}

function attach({ parent, name, spec, fields }: Step): void {
  const owner = parent?.spec;
  if (owner && fields) owner.properties.set(name, fields);
  if (!owner || !spec) return;
  const [, set, variant] = /^\{([^=]*)=(.*)\}$/.exec(name) ?? [];
  if (set !== undefined) owner.variantSets.set(set, (owner.variantSets.get(set) ?? new Map()).set(variant, spec));
  else if (isPrimName(name)) owner.children.set(name, spec);
  else throw damaged("a prim's name cannot be one");
}

/** The table of paths has an order of its own. */
function orderChildren({ fields, children }: PrimSpec, budget: Budget): void {
  const names = children.size > 1 ? fields.get('primChildren') : null;
  if (!isStrings(names)) return;
  budget.spend('steps', names.length);
  for (const name of names) {
    const child = children.get(name);
    if (child && children.delete(name)) children.set(name, child);
  }
}

/** Gives the field the form that it has in a text layer. */
function joinSublayers(fields: Fields): void {
  const [assets, times] = [fields.get('subLayers'), fields.get('subLayerOffsets')];
  const [numbers, names] = [isNumbers(times) ? times : [], isStrings(assets) ? assets : []];
  const links = names.map((asset, i) => ({
    asset,
    prim: '',
    offset: numbers[i * 2] ?? 0,
    scale: numbers[i * 2 + 1] ?? 1,
  }));
  fields.set('subLayers', links);
}
