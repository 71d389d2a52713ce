import { HelioError } from '../../base/errors.ts';
import type { NodeHandle } from '../../base/handles.ts';
import { SparseStore } from '../../graph/components/sparse-store.ts';
import type { Graph } from '../../graph/graph.ts';
import { perGraph } from '../../graph/per-graph.ts';
import { isDisabled } from '../../graph/visibility.ts';
import {
  type Constraint,
  type ConstraintOptions,
  fieldsSetBy,
  makeConstraint,
  mapConstraint,
  targetsOf,
} from './constraint.ts';
import { type Rules, rulesOf, Solver } from './solver.ts';

/** Keeps the message about a long cycle short. */
const MOST_NAMED = 6;

/** A node depends on its parent, and on the targets of its constraint. Each runs after all that it depends on. */
class Constraints extends SparseStore<ConstraintOptions, Constraint> {
  private readonly rules = new Map<NodeHandle, Rules>();
  /** How many rules name each node. */
  private readonly followers = new Map<NodeHandle, number>();
  /** Null while it is to be worked out. */
  private order: NodeHandle[] | null = null;
  private rearrangements = 0;
  private readonly solver: Solver;

  constructor(graph: Graph) {
    super(graph, {
      name: 'helio.constraint',
      make: makeConstraint,
      mapReferences: mapConstraint,
      changed: (node, constraint, old) => this.follow(node, constraint, old),
    });
    this.solver = new Solver(graph);
    graph.plugs.constraints = this;
  }

  override set(node: NodeHandle, options: ConstraintOptions): void {
    const { graph } = this;
    const row = graph.handles.row(node);
    const constraint = makeConstraint(options);
    const path = this.findPath(this.rowsOf(constraint), row);
    if (path) throw this.cycle(`cannot constrain ${graph.label(row)}`, [row, ...path]);
    super.set(node, constraint);
  }

  checkMove(row: number, parent: number): void {
    const path = this.count > 0 && parent !== 0 && this.findPath([parent], row);
    if (path)
      throw this.cycle(`cannot move ${this.graph.label(row)} under ${this.graph.label(parent)}`, [row, ...path]);
  }

  drivenFields(node: NodeHandle): string[] {
    const constraint = this.peek(node);
    return constraint ? fieldsSetBy(constraint, (target) => this.graph.handles.find(target) !== 0) : [];
  }

  run(): void {
    const { graph } = this;
    if (this.count === 0) return;
    if (this.order === null || this.rearrangements !== graph.rearrangements) this.order = this.sort();
    this.rearrangements = graph.rearrangements;
    for (let i = 0; i < this.order.length; i++) {
      const node = this.order[i];
      if (!isDisabled(graph, graph.handles.rowOfLive(node))) this.solver.solve(node, this.rules.get(node) as Rules);
    }
  }

  private follow(node: NodeHandle, constraint: Constraint | null, old: Constraint | null): void {
    const { followers } = this;
    const [before, after] = [targetsOf(old), targetsOf(constraint)];
    if (constraint) this.rules.set(node, rulesOf(constraint));
    else this.rules.delete(node);
    if (constraint && old && String(before) === String(after)) return;
    this.order = null;
    for (const target of after) followers.set(target, (followers.get(target) ?? 0) + 1);
    for (const target of before) {
      const left = (followers.get(target) as number) - 1;
      if (left > 0) followers.set(target, left);
      else followers.delete(target);
    }
  }

  private rowsOf(constraint: Constraint | null): number[] {
    return targetsOf(constraint)
      .map((node) => this.graph.handles.find(node))
      .filter((row) => row !== 0);
  }

  private dependenciesOf(row: number): number[] {
    const { hierarchy, handles } = this.graph;
    const constraint = this.peek(handles.handleOfRow.array[row]);
    const rows = constraint ? this.rowsOf(constraint) : [];
    if (hierarchy.parent(row) !== 0) rows.push(hierarchy.parent(row));
    return rows;
  }

  /** The rows from one of `starts` to `goal`, each depending on the next; null if none of them depends on it. */
  private findPath(starts: readonly number[], goal: number): number[] | null {
    const { hierarchy, handles } = this.graph;
    // With this, a chain of constraints is built in linear time from either end.
    const isFollowed = hierarchy.firstChild(goal) !== 0 || this.followers.has(handles.handleOfRow.array[goal]);
    const cameFrom = new Map(starts.map((row) => [row, 0]));
    for (const row of cameFrom.keys()) {
      if (cameFrom.has(goal) || !isFollowed) break;
      for (const next of this.dependenciesOf(row)) if (!cameFrom.has(next)) cameFrom.set(next, row);
    }
    if (!cameFrom.has(goal)) return null;
    const path: number[] = [];
    for (let row = goal; row !== 0; row = cameFrom.get(row) as number) path.push(row);
    return path.reverse();
  }

  /** Depth first. An edited file, or an undo that brings a target back, can make a cycle that no check has seen. */
  private sort(): NodeHandle[] {
    const { handles } = this.graph;
    const order: NodeHandle[] = [];
    const isDone = new Map<number, boolean>();
    const path: { row: number; waitsFor: number[] }[] = [];
    const enter = (row: number): void => {
      if (isDone.get(row) === false) {
        const rows = path.map((step) => step.row);
        throw this.cycle('the constraints cannot run', [...rows.slice(rows.indexOf(row)), row]);
      }
      if (isDone.has(row)) return;
      isDone.set(row, false);
      path.push({ row, waitsFor: this.dependenciesOf(row) });
    };
    for (const start of this.values.keys()) {
      for (enter(handles.rowOfLive(start)); path.length > 0; ) {
        const { row, waitsFor } = path[path.length - 1];
        if (waitsFor.length > 0) {
          enter(waitsFor.pop() as number);
          continue;
        }
        path.pop();
        isDone.set(row, true);
        if (this.has(handles.handleOfRow.array[row])) order.push(handles.handleOfRow.array[row]);
      }
    }
    return order;
  }

  private cycle(what: string, rows: readonly number[]): HelioError {
    const labels = rows.slice(0, MOST_NAMED).map((row) => this.graph.label(row));
    if (rows.length > MOST_NAMED) labels.push(`… → ${labels[0]}`);
    return new HelioError('CYCLE', `${what}: a node would depend on itself, by ${labels.join(' → ')}`);
  }
}

export const constraintStore = /* @__PURE__ */ perGraph((graph) => new Constraints(graph));
