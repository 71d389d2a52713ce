import { checkArray, checkFunction, checkName, checkObject } from '../../base/arguments.ts';
import type { NodeHandle } from '../../base/handles.ts';
import { checkJsonObject, type JsonObject } from '../../base/json.ts';
import type { ComponentStore } from '../../graph/components/component-store.ts';
import { SparseStore } from '../../graph/components/sparse-store.ts';
import { TreeOrder } from '../../graph/components/tree-order.ts';
import type { Graph } from '../../graph/graph.ts';
import { perGraph } from '../../graph/per-graph.ts';
import { isDisabled } from '../../graph/visibility.ts';
import { graphOf } from '../graph-of.ts';
import type { Scene } from '../scene.ts';

/** One script on one node. The same object comes to each of its hooks. */
export interface ScriptContext<State = Record<string, unknown>> {
  /** The scene that the node is in. */
  readonly scene: Scene;
  /** The node that carries the script. */
  readonly node: NodeHandle;
  /** The `data` of the node's component. */
  readonly data: JsonObject;
  /** The script's own, from `start` to `destroy`. It is empty at first, and is neither copied nor saved. */
  readonly state: State;
}

/** The hooks of a script. Any of them may create, move or destroy nodes, its own too. */
export interface Script<State = Record<string, unknown>> {
  /** Once, just before the first `update`. */
  start?(context: ScriptContext<State>): void;
  /** In each `scene.update(dt)` while the node is enabled. */
  update?(context: ScriptContext<State>, dt: number): void;
  /**
   * Once, if the script was started: just before `destroyNode` or `dispose` takes its node. If the script
   * is lost in another way, such as an undo, the hook runs in the next update, and the node may be gone.
   */
  destroy?(context: ScriptContext<State>): void;
}

/** Scripts go by name, so that a scene can be saved. One that is not defined waits until it is. */
export interface ScriptsOptions {
  /** The scripts to run on the node, in order. */
  run: string | readonly string[];
  /** Their settings. For references to nodes or resources, give the node a component of your own. */
  data?: JsonObject;
}

/** A node's scripts, with every default filled in. */
export interface Scripts {
  /** The names of the scripts, in order, each once. */
  readonly run: readonly string[];
  /** Their settings. */
  readonly data: JsonObject;
}

/** The store of a scene's scripts. */
export interface ScriptStore extends ComponentStore<ScriptsOptions, Scripts> {
  /** Gives a name its hooks. Defining it again swaps the hooks, and keeps the state of the scripts that run. */
  define<State extends object = Record<string, unknown>>(name: string, script: Script<State>): void;
}

/** A script that was started. */
interface Run {
  readonly name: string;
  readonly context: { -readonly [K in keyof ScriptContext]: ScriptContext[K] };
}

function makeScripts(options: ScriptsOptions): Scripts {
  const { run, data = {} } = checkObject('scripts', options);
  const names = checkArray('run', typeof run === 'string' ? [run] : run).map((name) => checkName('a script', name));
  return { run: Object.freeze([...new Set(names)]), data: checkJsonObject('data', data) };
}

class ScriptRunner extends SparseStore<ScriptsOptions, Scripts> implements ScriptStore {
  /** Set by `scriptsOf`, which is the only way to `define`, and so before any hook runs. */
  scene!: Scene;
  private readonly defined = new Map<string, Script>();
  private readonly runs = new Map<NodeHandle, Map<string, Run>>();
  /** Runs that have ended, and whose `destroy` hook is due. */
  private readonly ended = new Set<Run>();
  private readonly order: TreeOrder;

  constructor(graph: Graph) {
    super(graph, { name: 'helio.scripts', make: makeScripts, changed: (node, value) => this.follow(node, value) });
    this.order = new TreeOrder(graph, this);
    graph.plugs.scripts = this;
  }

  define<State extends object>(name: string, script: Script<State>): void {
    checkName('name', name);
    for (const hook of ['start', 'update', 'destroy'] as const) {
      if (checkObject('script', script)[hook] !== undefined) checkFunction(hook, script[hook]);
    }
    this.defined.set(name, script as Script<object>);
  }

  /** A node that gets its first script during the stage waits for the next. */
  run(dt: number): void {
    this.destroyEnded();
    if (this.count === 0) return;
    for (const node of this.order.nodes()) {
      for (const name of this.values.get(node)?.run ?? []) this.runOne(node, name, dt);
    }
  }

  /** Runs the `destroy` hooks of a subtree, children first. For 0, those of the whole scene. */
  stopSubtree(root: NodeHandle): void {
    if (this.runs.size === 0 && this.ended.size === 0) return;
    const { graph } = this;
    const top = root === 0 ? 0 : graph.handles.rowOfLive(root);
    const nodes: NodeHandle[] = [];
    for (let row = top || graph.hierarchy.firstChild(0); row !== 0; row = graph.hierarchy.next(row, top)) {
      const node = graph.handles.handleOfRow.array[row];
      if (this.runs.has(node)) nodes.push(node);
    }
    const { rearrangements } = graph;
    for (const node of nodes.reverse()) {
      for (const run of this.runs.get(node)?.values() ?? []) {
        // An earlier hook may have moved the node out of harm's way.
        const mayHaveLeft = root !== 0 && graph.rearrangements !== rearrangements;
        if (mayHaveLeft && !graph.hierarchy.contains(graph.handles.find(root), graph.handles.find(node))) break;
        this.forget(run);
        this.defined.get(run.name)?.destroy?.(run.context);
      }
    }
    if (root === 0) this.destroyEnded();
  }

  override clear(): void {
    super.clear();
    this.runs.clear();
    this.ended.clear();
  }

  private runOne(node: NodeHandle, name: string, dt: number): void {
    const script = this.defined.get(name);
    if (!script || !this.isDue(node)) return;
    const run = this.runs.get(node)?.get(name) ?? this.start(node, name, script);
    if (run) script.update?.(run.context, dt);
  }

  private isDue(node: NodeHandle): boolean {
    return this.values.has(node) && !isDisabled(this.graph, this.graph.handles.rowOfLive(node));
  }

  /** Returns the run if it is still due after its `start` hook. */
  private start(node: NodeHandle, name: string, script: Script): Run | null {
    const { run: names, data } = this.values.get(node) as Scripts;
    if (!names.includes(name)) return null;
    const run = { name, context: { scene: this.scene, node, data, state: {} } };
    this.runs.set(node, (this.runs.get(node) ?? new Map<string, Run>()).set(name, run));
    script.start?.(run.context);
    return this.isDue(node) && this.runs.get(node)?.get(name) === run ? run : null;
  }

  private follow(node: NodeHandle, value: Scripts | null): void {
    for (const run of this.runs.get(node)?.values() ?? []) {
      if (value?.run.includes(run.name)) {
        run.context.data = value.data;
      } else {
        this.forget(run);
        this.ended.add(run);
      }
    }
  }

  private forget({ name, context: { node } }: Run): void {
    if (this.runs.get(node)?.delete(name) && this.runs.get(node)?.size === 0) this.runs.delete(node);
  }

  private destroyEnded(): void {
    if (this.ended.size === 0) return;
    for (const run of this.ended) {
      this.ended.delete(run);
      this.defined.get(run.name)?.destroy?.(run.context);
    }
  }
}

export const scriptStore = /* @__PURE__ */ perGraph((graph) => new ScriptRunner(graph));

/** The scene's scripts: which nodes run which, and the hooks that each name stands for. */
export function scriptsOf(scene: Scene): ScriptStore {
  const store = scriptStore(graphOf(scene));
  store.scene = scene;
  return store;
}
