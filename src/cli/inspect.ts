import { HelioError } from '../base/errors.ts';
import type { Bounds } from '../base/vectors.ts';
import { segmentOf } from '../graph/paths.ts';
import { graphOf } from '../scene/graph-of.ts';
import { type Counts, countContent, readWorld, tightBounds } from './measure.ts';
import { type OpenedFile, type OpenOptions, openFile } from './open-file.ts';
import { printLines } from './terminal.ts';
import { someOf } from './word-lists.ts';

export interface InspectOptions extends OpenOptions {
  json?: boolean;
  tree?: boolean;
}

interface Summary extends Counts {
  bounds: Bounds | null;
  meshes: number;
  geometries: number;
  materials: number;
  textures: number;
  variants: readonly string[];
  warnings: readonly string[];
}

/** Deeper nodes show their depth as a number, so that the lines of a long chain do not keep growing. */
const MAX_INDENT = 24;
/** Each entry of the JSON tree holds a whole path, so the paths of a chain grow with the square of its length. */
const MAX_TREE_PATH_CHARACTERS = 2 ** 30;

export async function runInspect(file: string, options: InspectOptions): Promise<void> {
  const opened = await openFile(file, options);
  const summary: Summary = {
    ...countContent(opened),
    bounds: tightBounds(opened),
    ...opened.totals,
    variants: opened.variants,
    warnings: opened.warnings,
  };
  if (options.json) return printLines(options.tree ? jsonWithTree(opened, summary) : [JSON.stringify(summary)]);
  await printLines(table(summary));
  if (options.tree) await printLines(outline(opened));
}

/** The last part of a node's path. */
function stepOf({ scene, nodes }: OpenedFile, index: number): string {
  const { names, handles } = graphOf(scene);
  return segmentOf(names, handles.rowOfLive(nodes[index]));
}

/** One node a line. */
function* jsonWithTree(opened: OpenedFile, summary: Summary): Generator<string> {
  const { scene, nodes, parent, sourceIndex } = opened;
  const count = sourceIndex.findLastIndex((index) => index >= 0) + 1;
  const world = new Float64Array(16);
  const pathLengths = new Float64Array(count);
  let characters = 0;
  // A refusal must come before any output.
  for (let node = 0; node < count; node++) {
    readWorld(opened, node, world);
    pathLengths[node] = (parent[node] < 0 ? 0 : pathLengths[parent[node]] + 1) + stepOf(opened, node).length;
    if (sourceIndex[node] >= 0) characters += pathLengths[node];
  }
  if (characters > MAX_TREE_PATH_CHARACTERS) {
    const [sum, most] = [characters, MAX_TREE_PATH_CHARACTERS].map((each) => each.toLocaleString('en-US'));
    const remedy = 'leave out --json for a tree that shows one step of each';
    throw new HelioError(
      'LIMIT_EXCEEDED',
      `the nodes' paths have ${sum} characters, and the most is ${most}; ${remedy}`,
    );
  }

  yield `${JSON.stringify(summary).slice(0, -1)},"tree":[`;
  // Depth first, so a node's path starts as that of the one before it.
  let path = '';
  for (let node = 0; node < count; node++) {
    path = (parent[node] < 0 ? '' : `${path.slice(0, pathLengths[parent[node]])}/`) + stepOf(opened, node);
    if (sourceIndex[node] < 0) continue;
    const name = scene.getName(nodes[node]);
    const entry = { index: sourceIndex[node], name, path, world: [...readWorld(opened, node, world)] };
    yield JSON.stringify(entry) + (node + 1 < count ? ',' : '');
  }
  yield ']}';
}

function table(summary: Summary): string[] {
  const { bounds } = summary;
  const point = (xyz: number[]) => `(${xyz.map((value) => Number(value.toPrecision(7))).join(', ')})`;
  const rows = {
    nodes: summary.nodes,
    'mesh nodes': summary.meshNodes,
    depth: summary.maxDepth,
    triangles: summary.triangles,
    lines: summary.lines,
    points: summary.points,
    meshes: summary.meshes,
    geometries: summary.geometries,
    materials: summary.materials,
    textures: summary.textures,
    cameras: summary.cameras,
    animations: summary.animations,
    variants: someOf(summary.variants, String),
    bounds: bounds ? `${point(bounds.min)} to ${point(bounds.max)}` : 'none',
    size: bounds ? `${point(bounds.max.map((high, axis) => high - bounds.min[axis]))} m` : 'none',
  };
  return Object.entries(rows).map(([label, value]) => label.padEnd(12) + value.toLocaleString('en-US'));
}

function* outline(opened: OpenedFile): Generator<string> {
  const { scene, nodes, parent: parents, sourceIndex } = opened;
  const depths = new Int32Array(nodes.length);
  yield '';
  for (let node = 0; node < nodes.length; node++) {
    if (sourceIndex[node] < 0) continue;
    const parent = parents[node];
    const depth = parent < 0 ? 0 : depths[parent] + 1;
    depths[node] = depth;
    const indent = '  '.repeat(Math.min(depth, MAX_INDENT)) + (depth > MAX_INDENT ? `(depth ${depth}) ` : '');
    const notes = [`node ${sourceIndex[node]}`];
    const mesh = scene.getMesh(nodes[node]);
    if (mesh !== null) {
      const state = scene.meshes.getState(mesh);
      notes.push(state === 'ready' ? `mesh ${scene.meshes.get(mesh).name}`.trim() : `${state} mesh`);
    }
    let instances = 0;
    while (sourceIndex[node + 1 + instances] < 0) instances++;
    if (instances > 0) notes.push(`${instances} instances`);
    if (scene.cameras.has(nodes[node])) notes.push('camera');
    yield `${indent}${stepOf(opened, node)}  (${notes.join(', ')})`;
  }
}
