import { checkFunction, checkObject } from '../../base/arguments.ts';
import { HelioError } from '../../base/errors.ts';
import type { NodeHandle, PrefabHandle } from '../../base/handles.ts';
import { type AnyStore, remap } from '../../graph/components/store.ts';
import { destroySubtree } from '../../graph/destroy-node.ts';
import { usesOfFragment } from '../../graph/fragments/build.ts';
import { captureFragment } from '../../graph/fragments/capture.ts';
import { type InstantiateOptions, placeCopy } from '../../graph/fragments/copy.ts';
import { type Fragment, indicesOf, visitFragment } from '../../graph/fragments/fragment.ts';
import type { Graph } from '../../graph/graph.ts';
import { perGraph } from '../../graph/per-graph.ts';
import { mapNodes } from '../../graph/references.ts';
import { Resource } from '../../graph/resources/resource.ts';
import type { ResourceTable } from '../../graph/resources/resource-table.ts';
import { Resources } from '../../graph/resources/resources.ts';
import { atomically } from '../../graph/transactions.ts';
import { graphOf } from '../graph-of.ts';
import type { Scene } from '../scene.ts';
import { type Instance, type InstanceStore, instanceStore, type Override } from './instance.ts';
import { InstanceMerge, type MergeLog, type PrefabChange } from './merge.ts';
import { makePrefab, matchNodes, nameFor, type Prefab, type PrefabOptions } from './prefab.ts';

/**
 * `scene.instantiate` makes instances. `set` passes a change on to them, and to the prefabs that nest
 * this one; setting a prefab from one of its own instances makes that instance's overrides the prefab's.
 */
export interface PrefabTable extends ResourceTable<PrefabHandle, PrefabOptions, Prefab> {
  /** The prefab of which the node is an instance's root, or null. */
  of(node: NodeHandle): PrefabHandle | null;
  /** The roots of the prefab's instances, but for those inside an instance of another. */
  instances(prefab: PrefabHandle): Int32Array;
  /** All in which the instance at `root` differs from its prefab. */
  getOverrides(root: NodeHandle): Override[];
  /** Takes back those overrides of an instance that `filter` picks; by default all. Nodes that were added stay. */
  revert(root: NodeHandle, filter?: (override: Override) => boolean): void;
  /** Makes an instance an ordinary subtree. */
  unlink(root: NodeHandle): void;
}

type Changes = Map<PrefabHandle, PrefabChange>;

const changeOf = (old: Prefab, { content, ids }: Prefab, match: Int32Array): PrefabChange => ({
  before: old.content,
  after: content,
  match,
  ids,
});

const keepAll = (): boolean => true;

export class Prefabs extends Resources<PrefabOptions, Prefab> implements PrefabTable {
  private readonly graph: Graph;
  private readonly links: InstanceStore;

  constructor(graph: Graph) {
    super(graph.library, {
      name: 'prefab',
      make(options) {
        const row = graph.handles.row(checkObject('prefab', options).from, 'from');
        const fragment = captureFragment(graph, row);
        const ids = Array.from(fragment.nodes, (node) => graph.ids.get(node));
        return makePrefab(nameFor(options, graph.names.get(row)), fragment, ids);
      },
      // Only to find them: a prefab is not made from options that hold handles.
      mapReferences(prefab, to) {
        visitFragment(prefab.content, to);
        return prefab;
      },
    });
    this.graph = graph;
    this.links = instanceStore(graph);
    graph.plugs.prefabs = this;
  }

  /** Makes an instance, and returns its nodes. */
  place(handle: PrefabHandle, options: InstantiateOptions): Int32Array {
    const nodes = placeCopy(this.graph, this.withLinks(this.get(handle).content, []), options);
    // The root's creation is recorded, and covers this.
    this.graph.journal.unrecorded(() =>
      this.links.adopt(nodes[0], { prefab: handle, nodes: Array.from(nodes), pins: [] }),
    );
    return nodes;
  }

  override set(handle: PrefabHandle, options: PrefabOptions): void {
    const { graph, links } = this;
    const old = this.resource(handle).value;
    const from = checkObject('prefab', options).from;
    graph.handles.row(from, 'from');
    atomically(graph, () => {
      const applies = old !== null && links.peek(from)?.prefab === handle;
      const { prefab, match } = applies ? this.takeFromInstance(old, options) : this.takeFromSubtree(old, options);
      this.change(handle, prefab, match, { spared: applies ? from : 0 });
    });
  }

  /** Gives the prefab a new version, and passes that on to all instances but `spared`. Call it atomically. */
  change(
    handle: PrefabHandle,
    prefab: Prefab,
    match: Int32Array,
    { spared, log }: { spared?: NodeHandle; log?: MergeLog },
  ): void {
    const old = this.resource(handle).value;
    const nesting = nestingOrder(this.resource(handle));
    const uses = new Set(usesOfFragment(this.graph, prefab.content));
    const inner = nesting.find((resource) => uses.has(resource));
    if (inner) throw new HelioError('CYCLE', `${nesting[0].label} cannot hold ${inner.label}: it would hold itself`);
    this.replace(handle, prefab);
    if (old === null) return;

    const changes: Changes = new Map([[handle, changeOf(old, prefab, match)]]);
    for (const outer of nesting.slice(1)) this.followNested(outer.handle, changes);
    this.mergeAll(
      Array.from(this.links.nodes()).filter((root) => root !== spared),
      changes,
      log,
    );
  }

  /** Makes an instance one of another prefab, as if that were a new version of its own. Call it atomically. */
  relink(root: NodeHandle, handle: PrefabHandle, log: MergeLog): void {
    const own = this.of(root) as PrefabHandle;
    const [old, prefab] = [this.get(own), this.get(handle)];
    this.mergeAll([root], new Map([[own, changeOf(old, prefab, matchNodes(old, prefab))]]), log);
    this.links.adopt(root, { ...(this.links.peek(root) as Instance), prefab: handle });
  }

  override update(handle: PrefabHandle, changes: Partial<PrefabOptions>): void {
    const old = this.get(handle);
    const name = nameFor(changes as PrefabOptions, old.name);
    if (changes.from === undefined) this.replace(handle, Object.freeze({ ...old, name }));
    else this.set(handle, { name, from: changes.from });
  }

  /** An undo takes back the merges that it knows of, so it is refused once there is an instance that it does not. */
  override replace(handle: PrefabHandle, value: Prefab | null, failure: string | null = null): void {
    const resource = this.resource(handle);
    const reshapes = resource.value?.content !== value?.content;
    super.replace(handle, value, failure);
    if (!reshapes || !this.graph.journal.recording) return;
    const followers = () => [...this.instances(handle), ...holdersOf(resource).map((outer) => outer.handle)];
    const known = new Set(followers());
    this.graph.journal.record({
      undo: () => {
        if (!this.has(handle) || followers().every((each) => known.has(each))) return;
        throw new HelioError('CONFLICT', `${resource.label} has a new instance`);
      },
    });
  }

  /** An instance would lose what it is compared with. */
  override fail(handle: PrefabHandle, reason: string): void {
    const { value, label } = this.resource(handle);
    if (value !== null) throw new HelioError('INVALID_ARGUMENT', `${label} is ready, and so cannot fail`);
    super.fail(handle, reason);
  }

  of(node: NodeHandle): PrefabHandle | null {
    return this.links.get(node)?.prefab ?? null;
  }

  instances(prefab: PrefabHandle): Int32Array {
    this.resource(prefab);
    return this.links.nodes().filter((root) => this.links.peek(root)?.prefab === prefab);
  }

  getOverrides(root: NodeHandle): Override[] {
    const overrides: Override[] = [];
    // With every override kept, merging no change writes nothing.
    this.mergeNoChange(root, (override) => overrides.push(override) > 0);
    return overrides;
  }

  revert(root: NodeHandle, filter: (override: Override) => boolean = keepAll): void {
    checkFunction('filter', filter);
    // Asked before the merge, so that the filter may do what it likes.
    const reverted = new Set(
      this.getOverrides(root)
        .filter((override) => filter(override))
        .map((each) => JSON.stringify(each)),
    );
    if (reverted.size === 0) return;
    atomically(this.graph, () => {
      this.links.adopt(
        root,
        this.mergeNoChange(root, (override) => !reverted.has(JSON.stringify(override))),
      );
    });
  }

  unlink(root: NodeHandle): void {
    this.links.destroy(root);
  }

  private mergeNoChange(root: NodeHandle, keeps: (override: Override) => boolean): Instance {
    const { graph } = this;
    const prefab = this.of(root);
    if (prefab === null) {
      throw new HelioError(
        'INVALID_ARGUMENT',
        `${graph.label(graph.handles.row(root))} is not the root of an instance`,
      );
    }
    const value = this.get(prefab);
    const change = changeOf(
      value,
      value,
      value.content.nodes.map((_, i) => i),
    );
    return new InstanceMerge(graph, this.links, root, change, keeps).run();
  }

  /** What an animation has moved is no override. */
  private mergeAll(all: readonly NodeHandle[], changes: Changes, log?: MergeLog): void {
    const { graph, links } = this;
    const changeFor = (root: NodeHandle) => changes.get(links.peek(root)?.prefab ?? 0);
    const roots = new Set(all.filter(changeFor));
    const resume = graph.plugs.animations?.rest(roots);
    for (const root of roots) {
      const change = changeFor(root);
      if (change) links.adopt(root, new InstanceMerge(graph, links, root, change, keepAll, log).run());
    }
    resume?.();
  }

  private takeFromSubtree(old: Prefab | null, options: PrefabOptions): { prefab: Prefab; match: Int32Array } {
    const prefab = this.kind.make({ ...options, name: options.name ?? old?.name });
    return { prefab, match: old ? matchNodes(old, prefab) : new Int32Array(0) };
  }

  /** The instance becomes the prefab, and so has no override left. */
  private takeFromInstance(old: Prefab, options: PrefabOptions): { prefab: Prefab; match: Int32Array } {
    const { graph, links } = this;
    const root = options.from;
    const { prefab: handle, nodes } = links.peek(root) as Instance;
    const captured = captureFragment(graph, graph.handles.rowOfLive(root));
    const places = indicesOf(captured);
    const added = this.linksIn(captured).filter(([i]) => i > 0);
    const toInstance = mapNodes((node) => nodes[node - 1] ?? null);
    const nested = this.linksIn(old.content).flatMap(([i, link]): [number, Instance][] => {
      const place = places.get(nodes[i] ?? 0);
      return place === undefined ? [] : [[place, remap(links, link, toInstance)]];
    });
    const fragment = this.withLinks(placedAs(old.content, captured), [...added, ...nested]);
    for (const [i] of added) links.adopt(captured.nodes[i], null);
    links.adopt(root, { prefab: handle, nodes: Array.from(captured.nodes), pins: [] });
    return this.successor(old, nameFor(options, old.name), fragment, nodes);
  }

  /** Builds the prefab for a moment, to merge the changes into the instances that it nests. */
  private followNested(handle: PrefabHandle, changes: Changes): void {
    const { graph } = this;
    const old = this.get(handle);
    const nested = this.linksIn(old.content).filter(([, link]) => changes.has(link.prefab));
    if (nested.length === 0) return;
    const nodes = placeCopy(graph, old.content, {});
    this.mergeAll(
      nested.map(([i]) => nodes[i]),
      changes,
    );
    const row = graph.handles.rowOfLive(nodes[0]);
    const { prefab, match } = this.successor(old, old.name, captureFragment(graph, row), Array.from(nodes));
    this.replace(handle, prefab);
    destroySubtree(graph, row);
    changes.set(handle, changeOf(old, prefab, match));
  }

  /** The next version of a prefab, from a fragment in which `oldNodes` stand for the old version's. */
  private successor(old: Prefab, name: string, fragment: Fragment, oldNodes: readonly (NodeHandle | null)[]) {
    const oldIndices = new Map(oldNodes.slice(0, old.nodeCount).map((node, i) => [node, i]));
    const match = fragment.nodes.map((node, i) => (i === 0 ? 0 : oldIndices.get(node) || -1));
    const kept = new Set(Array.from(match, (i) => old.ids[i]));
    const ids = Array.from(fragment.nodes, (node, i) => {
      let id = match[i] < 0 ? this.graph.ids.get(node) : old.ids[match[i]];
      // A node of the subtree that the prefab was made from may have been moved into the instance.
      while (match[i] < 0 && kept.has(id)) id += '+';
      return id;
    });
    return { prefab: makePrefab(name, fragment, ids), match };
  }

  private linksIn(fragment: Fragment): [number, Instance][] {
    return [...(fragment.components.get(this.links as object as AnyStore) ?? [])] as [number, Instance][];
  }

  private withLinks(fragment: Fragment, links: [number, Instance][]): Fragment {
    const store = this.links as object as AnyStore;
    const components = new Map(fragment.components);
    if (links.length > 0) components.set(store, new Map(links.sort(([a], [b]) => a - b)));
    else components.delete(store);
    return { ...fragment, components };
  }
}

export const prefabTable = /* @__PURE__ */ perGraph((graph) => new Prefabs(graph));

/** The scene's prefabs: subtrees kept to make instances of. */
export const prefabsOf = (scene: Scene): PrefabTable => prefabTable(graphOf(scene));

/** `fragment` with the name, position and quaternion that the root of `other` has. */
function placedAs(other: Fragment, fragment: Fragment): Fragment {
  const names = Array.from(fragment.nodes, (_, i) => (i === 0 ? other : fragment).names?.[i] ?? '');
  const [positions, quaternions] = [fragment.positions.slice(), fragment.quaternions.slice()];
  positions.set(other.positions.subarray(0, 3));
  quaternions.set(other.quaternions.subarray(0, 4));
  return { ...fragment, names, positions, quaternions };
}

const holdersOf = ({ users }: Resource): Resource[] => [...users].filter((user) => user instanceof Resource);

/** The prefab, then all that hold it at any depth, each after all those that it holds (Kahn 1962). */
function nestingOrder(prefab: Resource): Resource[] {
  const waiting = new Map([[prefab, 0]]);
  for (const inner of waiting.keys()) {
    for (const outer of holdersOf(inner)) waiting.set(outer, (waiting.get(outer) ?? 0) + 1);
  }
  const order = [prefab];
  for (const inner of order) {
    for (const outer of holdersOf(inner)) {
      waiting.set(outer, (waiting.get(outer) as number) - 1);
      if (waiting.get(outer) === 0) order.push(outer);
    }
  }
  return order;
}
