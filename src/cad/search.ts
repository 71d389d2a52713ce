import { checkArray, checkObject, checkString } from '../base/arguments.ts';
import { invalid } from '../base/errors.ts';
import type { NodeHandle } from '../base/handles.ts';
import { type Json, sameData } from '../base/json.ts';
import { graphOf } from '../scene/graph-of.ts';
import { forEachRow, type Subtrees, topsOf } from '../scene/parts/subtrees.ts';
import type { Scene } from '../scene/scene.ts';
import { getProperty, getType } from './properties.ts';

/** A value to equal, a pattern for its text, or a test. A test is asked only of nodes that have the property. */
export type PropertyTest = Json | RegExp | ((value: Json) => boolean);

/** A node must meet all that is given. */
export interface SearchQuery {
  /** What a search box holds: a whole id, or words that each occur in the name or the type, in any case. */
  text?: string;
  /** Text that occurs in the name, in any case, or a pattern. */
  name?: string | RegExp;
  /** One type, or any of several, in any case. */
  type?: string | readonly string[];
  /** By names as `getProperty` takes them. */
  properties?: Readonly<Record<string, PropertyTest>>;
  /** The subtrees to search. Default: the whole scene. */
  under?: Subtrees | null;
}

type Test = (node: NodeHandle, row: number) => boolean;

/** The nodes that match, hidden ones too, in the order of the tree. */
export function searchNodes(scene: Scene, query: SearchQuery): Int32Array {
  const graph = graphOf(scene);
  const { text, name, type, properties = {}, under = null } = checkObject('query', query);
  // The properties come last, as a file's may have to be decoded.
  const tests: Test[] = [];
  if (type !== undefined) {
    const types = typeof type === 'string' ? [type] : checkArray('type', type);
    const wanted = new Set(types.map((each) => checkString('type', each).toLowerCase()));
    tests.push((node) => wanted.has(getType(scene, node)?.toLowerCase() as string));
  }
  if (name !== undefined) {
    const pattern = name instanceof RegExp ? stateless(name) : containing(checkString('name', name));
    tests.push((_, row) => pattern.test(graph.names.get(row)));
  }
  if (text !== undefined) {
    const owner = scene.findById(checkString('text', text).trim());
    const words = text.split(/\s+/).map(containing);
    const hasAll: Test = (node, row) =>
      words.every((word) => word.test(graph.names.get(row)) || word.test(getType(scene, node) ?? ''));
    tests.push((node, row) => node === owner || hasAll(node, row));
  }
  for (const [property, test] of Object.entries(checkObject('properties', properties))) {
    const passes = testOf(property, test);
    tests.push((node) => {
      const value = getProperty(scene, node, property);
      return value !== undefined && passes(value);
    });
  }

  // A test of the user's may edit the scene, so the nodes are listed before any runs.
  const nodes: NodeHandle[] = [];
  forEachRow(graph, topsOf(graph, under), (row) => nodes.push(graph.handles.handleOfRow.array[row]));
  const isLive = (node: NodeHandle) => scene.has(node);
  const matches = (node: NodeHandle) =>
    tests.every((test) => isLive(node) && test(node, graph.handles.rowOfLive(node)));
  return Int32Array.from(nodes.filter(matches).filter(isLive));
}

function testOf(property: string, test: PropertyTest): (value: Json) => boolean {
  if (test === undefined) throw invalid(`properties.${property}`, 'a value, a pattern or a function', test);
  if (typeof test === 'function') return test;
  if (!(test instanceof RegExp)) return (value) => sameData(value, test);
  const pattern = stateless(test);
  return (value) => typeof value !== 'object' && pattern.test(String(value));
}

/** A global or sticky pattern would go on from its last match. */
const stateless = ({ source, flags }: RegExp): RegExp => new RegExp(source, flags.replace(/[gy]/g, ''));

const containing = (text: string): RegExp => new RegExp(text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&'), 'iu');
