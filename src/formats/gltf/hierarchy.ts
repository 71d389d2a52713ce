import { quote } from '../../base/errors.ts';
import { MAX_NODES } from '../../base/limits.ts';
import type { Document } from './document.ts';
import { type Fields, isFields, isIndex, type JsonList, type JsonObject } from './json.ts';

/** One scene's nodes in depth-first order. */
export interface Hierarchy {
  /** Null if the file has none. */
  readonly scene: JsonObject | null;
  /** Each node's index in the file. */
  readonly sourceIndex: Int32Array;
  /** A place in this order, or −1. */
  readonly parent: Int32Array;
}

const NO_CHILDREN: readonly number[] = [];

/** Checks that all of the file's nodes form trees, and orders those of the chosen scene. */
export function readHierarchy(document: Document, choice: number | string | undefined): Hierarchy {
  const { nodes } = document;
  // A copy in a scene has a root of its own.
  if (nodes.length >= MAX_NODES) {
    throw nodes.error('', `a file may hold up to ${MAX_NODES - 1} nodes, not ${nodes.length}`, 'LIMIT_EXCEEDED');
  }
  const parents = linkParents(nodes);
  checkNoCycle(nodes, parents);
  const scene = chooseScene(document, choice);
  const roots = scene ? listedRoots(scene.list('nodes'), nodes, parents) : allRoots(parents);
  if (roots.length === 0 && nodes.length + document.meshes.length > 0) {
    (scene ?? document.root).warn('nodes', 'the scene has no nodes, so nothing of the file is drawn');
  }

  const sourceIndex = new Int32Array(nodes.length);
  const parent = new Int32Array(nodes.length);
  const placeOf = new Int32Array(nodes.length);
  const pending = new Int32Array(nodes.length);
  let waiting = 0;
  let count = 0;
  for (let i = roots.length - 1; i >= 0; i--) pending[waiting++] = roots[i];
  while (waiting > 0) {
    const node = pending[--waiting];
    placeOf[node] = count;
    sourceIndex[count] = node;
    parent[count++] = parents[node] < 0 ? -1 : placeOf[parents[node]];
    const children = ((nodes.items[node] as Fields).children ?? NO_CHILDREN) as readonly number[];
    for (let i = children.length - 1; i >= 0; i--) pending[waiting++] = children[i];
  }
  return { scene, sourceIndex: sourceIndex.slice(0, count), parent: parent.slice(0, count) };
}

function linkParents(nodes: JsonList): Int32Array {
  const parents = new Int32Array(nodes.length).fill(-1);
  for (let node = 0; node < nodes.length; node++) {
    const fields = nodes.items[node];
    if (!isFields(fields)) throw nodes.mismatch(node, 'an object', fields);
    if (fields.children == null) continue;
    const children = nodes.at(node).list('children');
    for (let i = 0; i < children.length; i++) {
      const child = children.items[i];
      if (!isIndex(child, nodes.length)) throw children.dangling(i, nodes, child);
      if (parents[child] >= 0) {
        const message = `node ${child} is already a child of node ${parents[child]}`;
        throw children.error(i, `${message}; nodes must form trees, with no cycle and no shared child`);
      }
      parents[child] = node;
    }
  }
  return parents;
}

/** Climbs from each node until it meets a top or an earlier climb, so every node is passed once. */
function checkNoCycle(nodes: JsonList, parents: Int32Array): void {
  const climbs = new Int32Array(parents.length).fill(-1);
  for (let start = 0; start < parents.length; start++) {
    let node = start;
    for (; node >= 0 && climbs[node] < 0; node = parents[node]) climbs[node] = start;
    if (node >= 0 && climbs[node] === start) {
      throw nodes.at(parents[node]).error('children', `node ${node} is its own ancestor; nodes must form no cycle`);
    }
  }
}

/** Null if the file has no scene. */
function chooseScene({ root, scenes }: Document, choice: number | string | undefined): JsonObject | null {
  if (choice === undefined) {
    // Some writers name scene 0 even when they write no scenes.
    if (scenes.length === 0 && (root.fields.scene ?? 0) === 0) return null;
    return root.has('scene') ? root.follow('scene', scenes) : scenes.at(0);
  }
  const index =
    typeof choice === 'number' ? choice : scenes.objects().findIndex(({ fields }) => fields.name === choice);
  if (isIndex(index, scenes.length)) return scenes.at(index);
  const wanted = typeof choice === 'number' ? choice : `named ${quote(choice)}`;
  throw scenes.error('', `none of the file's ${scenes.length} scenes is ${wanted}`, 'INVALID_ARGUMENT');
}

function listedRoots(listed: JsonList, nodes: JsonList, parents: Int32Array): readonly number[] {
  const seen = new Uint8Array(nodes.length);
  listed.items.forEach((node, i) => {
    if (!isIndex(node, nodes.length)) throw listed.dangling(i, nodes, node);
    if (parents[node] >= 0) throw listed.error(i, `node ${node} is a child of node ${parents[node]}, so it is no root`);
    if (seen[node]++) throw listed.error(i, `node ${node} is listed twice`);
  });
  return listed.items as readonly number[];
}

function allRoots(parents: Int32Array): number[] {
  const roots: number[] = [];
  for (let node = 0; node < parents.length; node++) if (parents[node] < 0) roots.push(node);
  return roots;
}
