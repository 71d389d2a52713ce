import { HelioError } from '../../base/errors.ts';
import type { NodeHandle } from '../../base/handles.ts';
import { sameData } from '../../base/json.ts';
import { createNode } from '../../graph/create-node.ts';
import { destroySubtree, recordCreation } from '../../graph/destroy-node.ts';
import { captureFragment } from '../../graph/fragments/capture.ts';
import { type Fragment, indicesOf } from '../../graph/fragments/fragment.ts';
import type { Graph } from '../../graph/graph.ts';
import { mapNodes, type References } from '../../graph/references.ts';
import { setParent } from '../../graph/reparent.ts';
import type { Instance, InstanceStore, Override, Pin } from './instance.ts';
import { makeGroup, type NodeState, stateOf, writeGroup } from './node-state.ts';

/** How a prefab changed. `match` has, for each node of `after`, its index in `before`, or −1. */
export interface PrefabChange {
  readonly before: Fragment;
  readonly after: Fragment;
  readonly match: Int32Array;
  /** Of the nodes of `after`. */
  readonly ids: readonly string[];
}

/** What merges did to the nodes of their instances. `id` is that of an added node in the prefab, and a removed one's own. */
export interface MergeLog {
  readonly added: { node: NodeHandle; id: string }[];
  readonly removed: { node: NodeHandle; id: string; name: string }[];
  readonly orphaned: NodeHandle[];
}

/** Where an instance stands, and what it is called, are its own from the start. */
const OWN_TO_ROOT = ['name', 'position', 'quaternion'];

const UNCHANGED = /* @__PURE__ */ mapNodes((node) => node);

const keyOf = (pin: Pin): string => JSON.stringify(pin);

/**
 * A three-way merge of a prefab's change into one instance: what the instance has as the prefab had
 * it follows the prefab, and the rest is an override, which stays if `keeps` says so.
 */
export class InstanceMerge {
  private readonly graph: Graph;
  private readonly instances: InstanceStore;
  private readonly root: NodeHandle;
  private readonly change: PrefabChange;
  private readonly keeps: (override: Override) => boolean;
  private readonly log: MergeLog | undefined;
  private readonly instance: Instance;
  private readonly oldPins: Set<string>;
  /** The instance's node for each of the old version's and the new one's; null for none. */
  private readonly oldNodes: (NodeHandle | null)[];
  private readonly nodes: (NodeHandle | null)[] = [];
  private readonly pins: Pin[] = [];
  /** Nodes that the merge made. They override nothing. */
  private readonly fresh = new Set<NodeHandle>();
  private readonly orphans = new Set<NodeHandle>();
  /** For each parent that lost a child, whether it stays lost. */
  private readonly losses = new Map<NodeHandle, boolean>();

  constructor(
    graph: Graph,
    instances: InstanceStore,
    root: NodeHandle,
    change: PrefabChange,
    keeps: (override: Override) => boolean,
    log?: MergeLog,
  ) {
    this.log = log;
    this.graph = graph;
    this.instances = instances;
    this.root = root;
    this.change = change;
    this.keeps = keeps;
    this.instance = instances.peek(root) as Instance;
    this.oldPins = new Set(this.instance.pins.map(keyOf));
    const within = new Set<NodeHandle | null>();
    const top = graph.handles.rowOfLive(root);
    for (let row = graph.hierarchy.firstChild(top); row !== 0; row = graph.hierarchy.next(row, top)) {
      within.add(graph.nodeAt(row));
    }
    // Each node is taken once, whatever a file says.
    const take = (node: NodeHandle | null) => (within.delete(node) ? node : null);
    this.oldNodes = Array.from(change.before.nodes, (_, i) => (i === 0 ? root : take(this.instance.nodes[i])));
  }

  /** Returns what the instance's component should now be. */
  run(): Instance {
    const { graph, change } = this;
    const reordered = this.findReordered();
    this.addNodes();
    const current = captureFragment(graph, graph.handles.rowOfLive(this.root));
    const places = indicesOf(current);
    const toOld = mapNodes((node) => this.oldNodes[node - 1]);
    const toNew = mapNodes((node) => this.nodes[node - 1]);
    // A reference to a destroyed node reads as none, as it does in a prefab and in a saved scene.
    let dangles = false;
    const toLive = mapNodes((node) => {
      if (graph.handles.find(node) !== 0) return node;
      dangles = true;
      return null;
    });
    const read = (fragment: Fragment, i: number, to: References) => stateOf(fragment, i, this.instances, to);
    this.nodes.forEach((node, i) => {
      if (node === null) return;
      dangles = false;
      const ours = read(current, places.get(node) as number, toLive);
      const base = this.fresh.has(node) ? ours : read(change.before, change.match[i], toOld);
      const held = dangles ? read(current, places.get(node) as number, UNCHANGED) : null;
      this.mergeState(i, base, read(change.after, i, toNew), ours, held);
      if (i > 0 && !this.fresh.has(node)) this.mergeParent(i, node);
    });
    const staying = new Set(this.nodes);
    const leaving = this.oldNodes.filter((node, i): node is NodeHandle => {
      if (node === null || staying.has(node)) return false;
      return !this.keepsAttached(
        node,
        read(change.before, i, toOld),
        read(current, places.get(node) as number, toLive),
      );
    });
    this.removeNodes(new Set(leaving));
    this.orderChildren(reordered);
    return { prefab: this.instance.prefab, nodes: this.nodes, pins: this.pins };
  }

  /** Whether a part of node `i` is overridden and stays so. */
  private overrides(i: number, component: string | null, field: string | null, differs: boolean): boolean {
    const node = this.nodes[i] as NodeHandle;
    const pinned = this.oldPins.size > 0 && this.oldPins.has(keyOf([this.change.match[i], component, field]));
    if (!(differs || pinned) || this.fresh.has(node) || !this.keeps({ node, component, field })) return false;
    this.pins.push([i, component, field]);
    return true;
  }

  private addNodes(): void {
    const { graph, nodes } = this;
    const { after, match } = this.change;
    for (let i = 0; i < after.count; i++) {
      const kept = match[i] < 0 ? null : this.oldNodes[match[i]];
      const parent = i === 0 ? null : nodes[after.parent[i]];
      if (kept !== null || parent === null || (match[i] >= 0 && this.keepsLoss(parent))) {
        nodes.push(kept);
        continue;
      }
      const node = recordCreation(graph, createNode(graph, { parent }));
      this.fresh.add(node);
      this.log?.added.push({ node, id: this.change.ids[i] });
      nodes.push(node);
    }
  }

  /** Asks once for each parent. The gap in `nodes` is its own record, so it takes no pin. */
  private keepsLoss(parent: NodeHandle): boolean {
    const isRestored = this.fresh.has(parent) && this.change.before === this.change.after;
    const keeps =
      this.losses.get(parent) ?? (!isRestored && this.keeps({ node: parent, component: null, field: 'children' }));
    this.losses.set(parent, keeps);
    return keeps;
  }

  /** `held` is `ours` with its stale handles, if it has any. */
  private mergeState(i: number, base: NodeState, theirs: NodeState, ours: NodeState, held: NodeState | null): void {
    const { graph } = this;
    const node = this.nodes[i] as NodeHandle;
    const driven = this.drivenFields(node);
    // The node's own fields go last, as its pose depends on the constraint that it is left with.
    for (const group of new Set([...ours.keys(), ...theirs.keys(), ...base.keys()])) {
      const [was, next, own] = [base.get(group), theirs.get(group), ours.get(group)];
      if (group === null || this.overrides(i, group, null, !was !== !own)) continue;
      const merged = was && own ? this.mergeFields(i, group, was, next, own, []) : next;
      if (sameData(merged, own)) continue;
      const stale = held?.get(group);
      writeGroup(graph, node, group, merged && own && stale ? this.withStale(group, merged, own, stale) : merged, own);
    }
    const [was, next, own] = [base, theirs, ours].map((state) => state.get(null) as object);
    writeGroup(graph, node, null, this.mergeFields(i, null, was, next, own, driven), own);
  }

  private drivenFields(node: NodeHandle): readonly string[] {
    return this.graph.plugs.constraints?.drivenFields(node) ?? [];
  }

  /** A field that the merge leaves as it was keeps its stale handles, which an undo may make live again. */
  private withStale(group: string, merged: object, own: object, held: object): object {
    const [before, stale] = [new Map(Object.entries(own)), new Map(Object.entries(held))];
    const fields = Object.entries(merged).map(([field, value]) => [
      field,
      sameData(value, before.get(field)) ? stale.get(field) : value,
    ]);
    return makeGroup(this.graph, group, Object.fromEntries(fields));
  }

  /** The fields of `driven` hold what a constraint set, which is no override. */
  private mergeFields(
    i: number,
    group: string | null,
    base: object,
    theirs: object | undefined,
    ours: object,
    driven: readonly string[],
  ): object | undefined {
    const [was, next, own] = [base, theirs ?? {}, ours].map((fields) => new Map(Object.entries(fields)));
    const kept = [...new Set([...own.keys(), ...was.keys()])].filter((field) => {
      if (i === 0 && group === null && OWN_TO_ROOT.includes(field)) return true;
      if (!driven.includes(field)) return this.overrides(i, group, field, !sameData(was.get(field), own.get(field)));
      if (this.overrides(i, group, field, false)) return true;
      // The constraint's value stands until the prefab has a new one, or the constraint lets go.
      return (
        sameData(was.get(field), next.get(field)) && this.drivenFields(this.nodes[i] as NodeHandle).includes(field)
      );
    });
    if (kept.length === 0) return theirs;
    // The prefab lost a component that the instance has worked on.
    if (!theirs) return ours;
    for (const field of kept) {
      if (own.has(field)) next.set(field, own.get(field));
      else next.delete(field);
    }
    try {
      return makeGroup(this.graph, group, Object.fromEntries(next));
    } catch (error) {
      // The two do not go together, as a new near plane does not with an overridden far one in front of it.
      if (error instanceof HelioError) return ours;
      throw error;
    }
  }

  private mergeParent(i: number, node: NodeHandle): void {
    const { graph } = this;
    const { before, after, match } = this.change;
    const parent = this.parentOf(node);
    if (this.overrides(i, null, 'parent', parent !== this.oldNodes[before.parent[match[i]]])) return;
    const target = this.nodes[after.parent[i]];
    if (target === null || target === parent) return;
    const makesCycle = graph.hierarchy.contains(graph.handles.rowOfLive(node), graph.handles.rowOfLive(target));
    if (!makesCycle) setParent(graph, node, target, {});
  }

  /** A node that the prefab lost stays if the instance gave it components, and then has those alone. */
  private keepsAttached(node: NodeHandle, base: NodeState, ours: NodeState): boolean {
    if ([...ours.keys()].every((group) => base.has(group))) return false;
    for (const [group, value] of ours)
      if (group !== null && base.has(group)) writeGroup(this.graph, node, group, undefined, value);
    this.orphans.add(node);
    return true;
  }

  /** What the instance hung on a node that goes is handed to the nearest ancestor that stays, where it is in the world. */
  private removeNodes(leaving: ReadonlySet<NodeHandle>): void {
    const { graph, log } = this;
    const members = new Set(this.nodes);
    for (const node of leaving) {
      log?.removed.push({ node, id: graph.ids.get(node), name: graph.names.get(graph.handles.rowOfLive(node)) });
      const orphans = graph.childrenOf(graph.handles.rowOfLive(node)).filter((child) => !leaving.has(child));
      let heir = node;
      while (orphans.length > 0 && leaving.has(heir)) heir = this.parentOf(heir) as NodeHandle;
      for (const orphan of orphans) {
        if (!members.has(orphan)) this.orphans.add(orphan);
        try {
          setParent(graph, orphan, heir, { keepWorld: true });
        } catch {
          // Under a scale of zero, no place can be kept.
          setParent(graph, orphan, heir, {});
        }
      }
    }
    for (const orphan of this.orphans) log?.orphaned.push(orphan);
    for (const node of leaving)
      if (graph.handles.find(node) !== 0) destroySubtree(graph, graph.handles.rowOfLive(node));
  }

  /** The nodes whose children from the prefab are no longer in the prefab's order. */
  private findReordered(): Set<NodeHandle> {
    const { graph, oldNodes } = this;
    const oldIndices = new Map(oldNodes.map((node, i) => [node, i]));
    const parents = oldNodes.filter((node, index): node is NodeHandle => {
      const children = node === null ? [] : graph.childrenOf(graph.handles.rowOfLive(node));
      const order = children
        .map((child) => oldIndices.get(child) ?? 0)
        .filter((i) => this.change.before.parent[i] === index);
      return order.some((i, place) => i < order[place - 1]);
    });
    return new Set(parents);
  }

  private orderChildren(reordered: Set<NodeHandle>): void {
    const { graph, nodes } = this;
    const wanted = nodes.map(() => new Set<NodeHandle>());
    nodes.forEach((node, i) => {
      const parent = this.change.after.parent[i];
      if (i > 0 && node !== null && this.parentOf(node) === nodes[parent]) wanted[parent].add(node);
    });
    nodes.forEach((parent, i) => {
      if (parent === null || this.overrides(i, null, 'order', reordered.has(parent)) || wanted[i].size < 2) return;
      const children = graph.childrenOf(graph.handles.rowOfLive(parent));
      if (
        sameData(
          children.filter((child) => wanted[i].has(child)),
          [...wanted[i]],
        )
      )
        return;
      const before = children.find((child) => !wanted[i].has(child)) ?? null;
      for (const child of wanted[i]) setParent(graph, child, parent, { before });
    });
  }

  private parentOf(node: NodeHandle): NodeHandle | null {
    const { graph } = this;
    return graph.nodeAt(graph.hierarchy.parent(graph.handles.rowOfLive(node)));
  }
}
