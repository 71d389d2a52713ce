// The structure of the text encoding, `.usda`.
import { quote } from '../../../base/errors.ts';
import { Fields, ListOp, type ListVerb, MAX_PRIM_DEPTH, PrimSpec, tooDeep, Unread, type Value } from './layer.ts';
import { absolutePath, childPath, isPrimName } from './paths.ts';
import { Scanner } from './scanner.ts';
import { readItems, readLink, readTimeSamples, readTypeName, readValue } from './text-values.ts';

/** What an open brace began: the body of a prim or a variant, or with `variants`, a variant set. */
interface Scope {
  readonly spec: PrimSpec;
  readonly path: string;
  readonly variants?: Map<string, PrimSpec>;
}

const FIELD_NAMES = new Map(
  Object.entries({ inherits: 'inheritPaths', variants: 'variantSelection', variantSets: 'variantSetNames' }),
);
/** The fields that layers edit as lists, and how to read an item of each. */
const LISTS = new Map<string, (scanner: Scanner, prim: string) => unknown>([
  ['references', readLink],
  ['payload', readLink],
  ['inheritPaths', readPath],
  ['specializes', readPath],
  ['variantSetNames', (scanner) => scanner.string()],
  ['apiSchemas', (scanner) => scanner.string()],
  ['inactiveIds', (scanner) => String(scanner.number())],
]);

export function readTextLayer(text: string): PrimSpec {
  const scanner = new Scanner(text);
  const root: Scope = { spec: new PrimSpec(), path: '/' };
  readMetadata(scanner, root.spec.fields, '/');
  const scopes = [root];
  while (scopes.length > 1 || scanner.peek() !== '') {
    const scope = scopes[scopes.length - 1];
    if (scope !== root && scanner.take('}')) scopes.pop();
    else if (!scanner.take(';')) {
      const inner = scope.variants ? openVariant(scanner, scope, scope.variants) : readStatement(scanner, scope);
      if (inner && scopes.push(inner) > MAX_PRIM_DEPTH + 1) {
        throw scanner.fault(tooDeep().message, 'LIMIT_EXCEEDED');
      }
    }
  }
  return root.spec;
}

function readStatement(scanner: Scanner, scope: Scope): Scope | null {
  const specifier = scanner.takeWord('def', 'over', 'class');
  if (specifier) return openPrim(scanner, scope, specifier);
  const verb = takeVerb(scanner);
  const reordered = verb === 'reorder' && scanner.takeWord('nameChildren', 'rootPrims', 'properties');
  if (reordered) {
    scanner.expect('=');
    const names = readItems(scanner, () => scanner.string());
    if (reordered !== 'properties') scope.spec.fields.set('primOrder', names);
    return null;
  }
  if (scope.path === '/') throw scanner.unexpected('def, over or class');
  if (scanner.peekWord() === '') throw scanner.unexpected('a prim, a property or "}"');
  if (!scanner.takeWord('variantSet')) {
    readProperty(scanner, scope, verb);
    return null;
  }
  const name = scanner.string();
  const variants = scope.spec.variantSets.get(name) ?? new Map<string, PrimSpec>();
  scope.spec.variantSets.set(name, variants);
  scanner.expect('=');
  scanner.expect('{');
  return { ...scope, variants };
}

function openPrim(scanner: Scanner, parent: Scope, specifier: string): Scope {
  const spec = new PrimSpec();
  spec.fields.set('specifier', specifier);
  if (!scanner.atString()) {
    let type = scanner.word();
    while (scanner.take('.')) type += `.${scanner.word()}`;
    spec.fields.set('typeName', type);
  }
  const name = scanner.string();
  if (!isPrimName(name)) throw scanner.fault(`${quote(name)} cannot be a prim's name`);
  const path = childPath(parent.path, name);
  if (parent.spec.children.has(name)) throw scanner.fault(`there are two prims ${quote(path)}`);
  parent.spec.children.set(name, spec);
  readMetadata(scanner, spec.fields, path);
  scanner.expect('{');
  return { spec, path };
}

function openVariant(scanner: Scanner, { path }: Scope, variants: Map<string, PrimSpec>): Scope {
  const spec = new PrimSpec();
  variants.set(scanner.string(), spec);
  readMetadata(scanner, spec.fields, path);
  scanner.expect('{');
  return { spec, path };
}

function readProperty(scanner: Scanner, { spec, path }: Scope, verb: ListVerb): void {
  scanner.takeWord('custom');
  scanner.takeWord('uniform', 'varying', 'config');
  const type = readTypeName(scanner);
  const name = scanner.word();
  const part = scanner.take('.') ? scanner.word() : 'default';
  const fields = spec.properties.get(name) ?? new Fields();
  spec.properties.set(name, fields);
  if (type !== 'rel') fields.set('typeName', type);
  if (scanner.take('=')) {
    const readPaths = () => readItems(scanner, () => readPath(scanner, path));
    if (type === 'rel') editList(fields, 'targetPaths', verb, readPaths());
    else if (part === 'connect') editList(fields, 'connectionPaths', verb, readPaths());
    else if (part === 'timeSamples') fields.set(part, readTimeSamples(scanner, type));
    else if (part === 'default') fields.set(part, readValue(scanner, type));
    else {
      scanner.skipBrackets();
      fields.set(part, new Unread(`a ${part}`));
    }
  }
  readMetadata(scanner, fields, path);
}

function readMetadata(scanner: Scanner, fields: Fields, path: string): void {
  if (scanner.peek() !== '(') return;
  scanner.list('(', ')', () => {
    if (scanner.atString()) {
      fields.set('comment', scanner.string());
      return;
    }
    const verb = takeVerb(scanner);
    const key = scanner.word();
    const name = FIELD_NAMES.get(key) ?? key;
    const readItem = LISTS.get(name);
    const items = <T>(read: (scanner: Scanner, prim: string) => T): T[] =>
      readItems(scanner, () => read(scanner, path));
    scanner.expect('=');
    if (readItem) editList(fields, name, verb, items(readItem));
    else if (name === 'subLayers') fields.set(name, items(readLink));
    else if (/^relocates$|Substitutions$/.test(name)) {
      scanner.skipBrackets();
      fields.set(name, new Unread(name));
    } else fields.set(name, readValue(scanner, ''));
  });
}

function readPath(scanner: Scanner, prim: string): string {
  return absolutePath(scanner.path(), prim);
}

const takeVerb = (scanner: Scanner): ListVerb =>
  scanner.takeWord('add', 'prepend', 'append', 'delete', 'reorder') ?? 'explicit';

function editList<T>(fields: Fields, name: string, verb: ListVerb, items: T[]): void {
  const old = fields.get(name);
  // A list is either explicit or edits, whichever came last.
  const goesOn = old instanceof ListOp && verb !== 'explicit' && !old.items.explicit;
  const list = goesOn ? (old as object as ListOp<T>) : new ListOp<T>();
  list.items[verb] = items;
  fields.set(name, list as object as Value);
}
