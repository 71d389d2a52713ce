import type { Bounds } from '../base/vectors.ts';
import { type Counts, countContent, readWorld, tightBounds } from './measure.ts';
import { type OpenedFile, type OpenOptions, openFile } from './open-file.ts';
import { printLines } from './terminal.ts';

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
  warnings: readonly string[];
}

/** Deeper nodes show their depth as a number, so that the lines of a long chain do not keep growing. */
const MAX_INDENT = 24;
/** For the same reason, below a path this long a node shows its bare name in place of its step of the path. */
const MAX_PATH_LENGTH = 512;

export async function runInspect(file: string, options: InspectOptions): Promise<void> {
  const opened = await openFile(file, options);
  const summary: Summary = {
    ...countContent(opened),
    bounds: tightBounds(opened),
    ...opened.totals,
    warnings: opened.warnings,
  };
  if (options.json) return printLines(options.tree ? jsonWithTree(opened, summary) : [JSON.stringify(summary)]);
  await printLines(table(summary));
  if (options.tree) await printLines(outline(opened));
}

/** One node a line. */
function* jsonWithTree(opened: OpenedFile, summary: Summary): Generator<string> {
  const { scene, nodes, sourceIndex } = opened;
  const count = sourceIndex.findLastIndex((index) => index >= 0) + 1;
  const world = new Float64Array(16);
  // A refusal must come before any output.
  for (let node = 0; node < count; node++) readWorld(opened, node, world);

  yield `${JSON.stringify(summary).slice(0, -1)},"tree":[`;
  for (let node = 0; node < count; node++) {
    if (sourceIndex[node] < 0) continue;
    const path = scene.getPath(nodes[node]);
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
    bounds: bounds ? `${point(bounds.min)} to ${point(bounds.max)}` : 'none',
    size: bounds ? `${point(bounds.max.map((high, axis) => high - bounds.min[axis]))} m` : 'none',
  };
  return Object.entries(rows).map(([label, value]) => label.padEnd(12) + value.toLocaleString('en-US'));
}

function* outline({ scene, nodes, parent: parents, sourceIndex }: OpenedFile): Generator<string> {
  const depths = new Int32Array(nodes.length);
  const pathLengths = new Float64Array(nodes.length);
  yield '';
  for (let node = 0; node < nodes.length; node++) {
    if (sourceIndex[node] < 0) continue;
    const parent = parents[node];
    const depth = parent < 0 ? 0 : depths[parent] + 1;
    const start = parent < 0 ? 0 : pathLengths[parent] + 1;
    const step = start > MAX_PATH_LENGTH ? scene.getName(nodes[node]) : scene.getPath(nodes[node]).slice(start);
    depths[node] = depth;
    pathLengths[node] = start + step.length;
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
    yield `${indent}${step}  (${notes.join(', ')})`;
  }
}
