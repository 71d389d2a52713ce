// The lines of the text form: a header, declarations, resources, nodes, and an end. Between the first
// and the last they may come in any order, so a merge may put them anywhere.
import { checkName } from '../../../base/arguments.ts';
import { quote } from '../../../base/errors.ts';
import type { Declaration, ResourceEntry, SceneDocument, Values } from '../document.ts';
import { at, invalidFile } from '../faults.ts';
import type { VersionedFile } from '../versions.ts';
import { type Line, LineWriter, readLines, startOfText } from './lines.ts';
import { fromJson, toJson } from './tagged-json.ts';
import { NODE_KEYS, NodeLines, spellingIn, spellNodes } from './text-nodes.ts';

const FORMAT = 'helio-scene';
const HEADER = /^\s*\{\s*"format"\s*:\s*"helio-scene"/;

/** The keys that each type of line may have, its own first. No other is allowed: it could be a damaged `crc`. */
const KEYS = {
  node: NODE_KEYS,
  resource: ['resource', 'id', 'uri', 'counted', 'failure', 'value'],
  component: ['component', 'fields', 'defaults'],
  end: ['end'],
};
const LINE_TYPES = /* @__PURE__ */ Object.keys(KEYS) as (keyof typeof KEYS)[];

export const isText = (bytes: Uint8Array): boolean =>
  HEADER.test(String.fromCharCode(...bytes.subarray(startOfText(bytes), 64)));

export function encodeText(
  { declarations, resources, nodes }: SceneDocument,
  version: number,
): Uint8Array<ArrayBuffer> {
  const writer = new LineWriter();
  const spelling = spellingIn(nodes);
  const write = (fields: Values): void => writer.write(JSON.stringify(toJson(fields, spelling)).slice(0, -1));
  write({ format: FORMAT, version });
  for (const { name, ...rest } of declarations) write({ component: name, ...rest });
  for (const { kind, nodes: prefabNodes, ...rest } of resources) {
    write({ resource: kind, ...rest });
    if (prefabNodes) for (const line of spellNodes(prefabNodes, rest.id)) writer.write(line);
  }
  for (const line of spellNodes(nodes)) writer.write(line);
  write({ end: true });
  return writer.finish();
}

export function openText(file: Uint8Array, acceptEdits: boolean): VersionedFile {
  const lines = readLines(file, acceptEdits);
  const header = lines.next().value as Line;
  return { version: header.fields.version as number, decode: () => decode(header, lines) };
}

function decode(header: Line, lines: Iterable<Line>): SceneDocument {
  onLine(header, ({ fields }) => checkKeys(fields, ['format', 'version']));
  const scene = new NodeLines();
  const prefabs = new Map<string, NodeLines>();
  const others: Record<'resource' | 'component' | 'end', Line[]> = { resource: [], component: [], end: [] };
  const prefabOf = (id: string): NodeLines =>
    prefabs.get(id) ?? (prefabs.set(id, new NodeLines()).get(id) as NodeLines);
  const sort = (line: Line): void => {
    const { fields } = line;
    const type = LINE_TYPES.find((key) => fields[key] !== undefined);
    if (others.end.length > 0) throw invalidFile('the line comes after the end');
    if (!type) throw invalidFile('a line must have the key "node", "resource", "component" or "end"');
    checkKeys(fields, KEYS[type]);
    if (type !== 'node') others[type].push(line);
    else if (fields.prefab === undefined) scene.add(line);
    else prefabOf(checkName('"prefab"', fields.prefab as string)).add(line);
  };
  for (const line of lines) onLine(line, sort);
  if (others.end.length === 0) throw invalidFile('the file is cut short: it lacks the line {"end":true}');

  const valuesOf = (line: Line) => onLine(line, ({ fields }) => fromJson(fields, scene) as Values);
  const declarations = others.component.map(valuesOf).map(({ component, ...rest }) => ({ name: component, ...rest }));
  const resources = others.resource.map(valuesOf).map(({ resource: kind, ...rest }) => {
    const nodes = kind === 'prefab' ? prefabs.get(rest.id as string) : undefined;
    if (nodes) prefabs.delete(rest.id as string);
    return { kind, ...rest, nodes: nodes?.toTable() };
  });
  for (const id of prefabs.keys()) throw invalidFile(`nodes belong to the prefab ${quote(id)}, which the file lacks`);
  return {
    declarations: declarations as Declaration[],
    resources: resources as ResourceEntry[],
    nodes: scene.toTable(),
  };
}

function onLine<T>(line: Line, read: (line: Line) => T): T {
  return at(
    () => `line ${line.number}`,
    () => read(line),
  );
}

function checkKeys(fields: Values, keys: readonly string[]): void {
  for (const key in fields) {
    if (!keys.includes(key)) throw invalidFile(`a "${keys[0]}" line cannot have the key ${quote(key)}`);
  }
}
