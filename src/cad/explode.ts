import { invertBasis, mapVector, widenByMapped } from '../base/affine.ts';
import { checkInteger, checkNumber, checkNumbers, checkObject, checkString } from '../base/arguments.ts';
import { emptyBoxes, widenBox } from '../base/boxes.ts';
import type { NodeHandle } from '../base/handles.ts';
import { sameData } from '../base/json.ts';
import { checkDirection } from '../base/rotation.ts';
import { dot, scaled, type Vec3 } from '../base/vectors.ts';
import type { Graph } from '../graph/graph.ts';
import { perGraph } from '../graph/per-graph.ts';
import { WORLD } from '../kernels/layout.ts';
import { graphOf, stagesOf } from '../scene/graph-of.ts';
import type { Scene } from '../scene/scene.ts';
import { checkIds, idsOf, nodesOf, Shelf } from './shelf.ts';

/** For `explode`. */
export interface ExplodeOptions {
  /** How many levels of assemblies come apart. One that holds a single thing is no level. Default: all. */
  levels?: number;
  /** A direction of the world that parts keep to, such as up for the storeys of a building. Default: none. */
  along?: ArrayLike<number> | null;
}

/** The arguments of the `explode` that holds now. */
export interface Explosion {
  /** Null for the whole scene. */
  root: NodeHandle | null;
  /** How far the parts have moved, in their own distances from the centre. */
  amount: number;
  /** How many levels of assemblies came apart; `Infinity` for all. */
  levels: number;
  /** The direction that parts keep to, or null. */
  along: Vec3 | null;
}

/** What is kept with the scene. A node lies at `rest + step · amount`, in its parent's space. */
interface Plan {
  readonly root: string | null;
  readonly amount: number;
  /** Null for all. */
  readonly levels: number | null;
  readonly along: Vec3 | null;
  readonly ids: readonly string[];
  readonly rest: Float64Array;
  readonly steps: Float64Array;
}

const CURRENT = 'current';
/** More is a mistake, such as a distance given for a share. */
const MOST_AMOUNT = 1000;

const plansIn = /* @__PURE__ */ perGraph((graph) => new Shelf<Plan>(graph, 'explosion', checkPlan));

/**
 * Moves each child of an assembly away from the assembly's centre, by `amount` times its own centre's distance, and so
 * on down. 0 puts every part back, to the bit. `root` is null for the whole scene. A scene has one explosion at a time.
 */
export function explode(scene: Scene, root: NodeHandle | null, amount: number, options: ExplodeOptions = {}): void {
  const graph = graphOf(scene);
  const wanted = { root: root === null ? null : scene.getId(root), ...checkExplodeOptions(options) };
  checkAmount(amount);
  const plans = plansIn(graph);
  let plan = plans.read(CURRENT);
  if (
    plan &&
    (amount === 0 || !sameData([plan.root, plan.levels, plan.along], [wanted.root, wanted.levels, wanted.along]))
  ) {
    shift(graph, plan, plan.amount, 0);
    plans.destroy(CURRENT);
    plan = null;
  }
  if (amount === 0 || amount === plan?.amount) return;
  plan ??= { ...wanted, amount: 0, ...makeSteps(scene, root, wanted.levels ?? Infinity, wanted.along) };
  shift(graph, plan, plan.amount, amount);
  plans.write(CURRENT, { ...plan, amount });
}

/** How the scene is exploded, or null if it is not, or if the exploded assembly is gone. */
export function getExplosion(scene: Scene): Explosion | null {
  const plan = plansIn(graphOf(scene)).read(CURRENT);
  const root = plan?.root == null ? null : scene.findById(plan.root);
  if (!plan || (plan.root !== null && root === null)) return null;
  return { root, amount: plan.amount, levels: plan.levels ?? Infinity, along: plan.along && [...plan.along] };
}

export function checkExplodeOptions(options: ExplodeOptions | Pick<Plan, 'levels' | 'along'>) {
  const { levels = null, along = null } = checkObject('options', options);
  return {
    levels: levels === null || levels === Infinity ? null : checkInteger('levels', levels, 1),
    along: along === null ? null : checkDirection('along', along),
  };
}

export const checkAmount = (amount: number): number => checkNumber('amount', amount, 0, MOST_AMOUNT);

function checkPlan(plan: Plan): Plan {
  const { root, amount, rest, steps } = checkObject('its value', plan);
  const ids = checkIds('ids', plan.ids);
  return {
    root: root === null ? null : checkString('root', root),
    amount: checkAmount(amount),
    ...checkExplodeOptions(plan),
    ids,
    rest: Float64Array.from(checkNumbers('rest', rest, ids.length * 3)),
    steps: Float64Array.from(checkNumbers('steps', steps, ids.length * 3)),
  };
}

/** One step of the history, which holds no positions: a slider makes hundreds of them. */
function shift(graph: Graph, plan: Plan, from: number, to: number): void {
  const { rest, steps } = plan;
  const all = nodesOf(graph, plan.ids);
  const now = graph.poses.positions.array;
  const nodes = new Int32Array(all.length);
  const positions = new Float64Array(all.length * 3);
  let count = 0;
  for (let i = 0; i < all.length; i++) {
    if (all[i] === 0) continue;
    const row = graph.handles.rowOfLive(all[i]);
    for (let axis = 0; axis < 3; axis++) {
      const [start, step, position] = [rest[i * 3 + axis], steps[i * 3 + axis], now[row * 3 + axis]];
      // A part that was moved meanwhile keeps that move.
      const planned = to === 0 ? start : start + step * to;
      positions[count * 3 + axis] = position === start + step * from ? planned : position + step * (to - from);
    }
    nodes[count++] = all[i];
  }
  graph.journal.unrecorded(() => graph.writer.setPositions(nodes.subarray(0, count), positions.subarray(0, count * 3)));
  graph.journal.record({ undo: () => shift(graph, plan, to, from) });
}

function makeSteps(scene: Scene, root: NodeHandle | null, levels: number, along: Vec3 | null) {
  const graph = graphOf(scene);
  stagesOf(scene).flush(false);
  const { rows, parents, boxes, members } = surveyAssembly(graph, root === null ? 0 : graph.handles.row(root));
  const depths = new Int32Array(rows.length);
  const [nodes, rest, steps]: number[][] = [[], [], []];
  const inverses = new Map<number, number[] | null>();
  for (let i = 1; i < rows.length; i++) {
    const parent = parents[i];
    depths[i] = depths[parent] + (members[parent] > 1 ? 1 : 0);
    if (members[parent] < 2 || members[i] === 0 || depths[i] > levels) continue;
    const offsetOn = (axis: number): number =>
      (boxes[i * 6 + axis] - boxes[parent * 6 + axis] + (boxes[i * 6 + axis + 3] - boxes[parent * 6 + axis + 3])) / 2;
    const offset = [offsetOn(0), offsetOn(1), offsetOn(2)];
    if (!inverses.has(parent)) inverses.set(parent, invertBasis(graph.worlds.affine(rows[parent])));
    const parentFromWorld = inverses.get(parent);
    if (!parentFromWorld) continue;
    const step = mapVector(parentFromWorld, along ? scaled(along, dot(along, offset)) : offset);
    if (!step.every(Number.isFinite)) continue;
    nodes.push(graph.handles.handleOfRow.array[rows[i]]);
    for (let axis = 0; axis < 3; axis++) {
      rest.push(graph.poses.positions.array[rows[i] * 3 + axis]);
      steps.push(step[axis]);
    }
  }
  return { ids: idsOf(graph, Int32Array.from(nodes)), rest: Float64Array.from(rest), steps: Float64Array.from(steps) };
}

/** A subtree, level by level. Each row has its parent's place, its world box, and how many meshes and children fill that. */
function surveyAssembly({ hierarchy, meshRenderers, worlds }: Graph, top: number) {
  const [rows, parents] = [[top], [0]];
  for (let i = 0; i < rows.length; i++) {
    for (let child = hierarchy.firstChild(rows[i]); child !== 0; child = hierarchy.nextSibling(child)) {
      rows.push(child);
      parents.push(i);
    }
  }
  const boxes = emptyBoxes(rows.length);
  const members = new Int32Array(rows.length);
  for (let i = rows.length - 1; i >= 0; i--) {
    const bounds = rows[i] === 0 ? null : meshRenderers.drawableAt(rows[i])?.bounds;
    if (bounds) {
      widenByMapped(worlds.values.array, rows[i] * WORLD, bounds, boxes, i * 6);
      members[i]++;
    }
    if (i === 0 || members[i] === 0) continue;
    members[parents[i]]++;
    widenBox(boxes, parents[i] * 6, boxes, i * 6);
  }
  return { rows, parents, boxes, members };
}
