import { checkObject } from '../base/arguments.ts';
import type { NodeHandle } from '../base/handles.ts';
import type { Graph } from '../graph/graph.ts';
import { perGraph } from '../graph/per-graph.ts';
import { graphOf } from '../scene/graph-of.ts';
import { distinctNodes } from '../scene/parts/subtrees.ts';
import type { Scene } from '../scene/scene.ts';
import { checkIds, idsOf, type NamedStore, nodesOf, Shelf } from './shelf.ts';

/** Named lists of nodes. A node that is destroyed is left out, until an undo or a re-import brings its id back. */
export interface SelectionSets extends NamedStore {
  /** A copy of the set's live nodes, in the order in which they joined; null if there is no such set. */
  get(name: string): Int32Array | null;
  /** Makes the set, in place of any of that name. It may be empty. */
  set(name: string, nodes: NodeHandle | ArrayLike<NodeHandle>): void;
  /** Adds nodes to the set, and makes it if there is none. */
  add(name: string, nodes: NodeHandle | ArrayLike<NodeHandle>): void;
  /** Takes nodes out of the set. */
  remove(name: string, nodes: NodeHandle | ArrayLike<NodeHandle>): void;
}

interface Members {
  readonly ids: readonly string[];
}

class Sets extends Shelf<Members> implements SelectionSets {
  constructor(graph: Graph) {
    super(graph, 'selectionSet', (members) => ({ ids: checkIds('ids', checkObject('its value', members).ids) }));
  }

  get(name: string): Int32Array | null {
    const members = this.read(name);
    return members && nodesOf(this.graph, members.ids).filter((node) => node !== 0);
  }

  set(name: string, nodes: NodeHandle | ArrayLike<NodeHandle>): void {
    this.write(name, { ids: idsOf(this.graph, Int32Array.from(distinctNodes(this.graph, nodes))) });
  }

  add(name: string, nodes: NodeHandle | ArrayLike<NodeHandle>): void {
    const joining = distinctNodes(this.graph, nodes);
    const old = this.read(name)?.ids;
    if (old) for (const node of nodesOf(this.graph, old)) joining.delete(node);
    if (old && joining.size === 0) return;
    this.write(name, { ids: (old ?? []).concat(idsOf(this.graph, Int32Array.from(joining))) });
  }

  remove(name: string, nodes: NodeHandle | ArrayLike<NodeHandle>): void {
    const leaving = distinctNodes(this.graph, nodes);
    const old = this.read(name)?.ids ?? [];
    const members = nodesOf(this.graph, old);
    const ids = old.filter((_, i) => !leaving.has(members[i]));
    if (ids.length < old.length) this.write(name, { ids });
  }
}

const setsIn = /* @__PURE__ */ perGraph((graph) => new Sets(graph));

/** The scene's selection sets. */
export const selectionSetsOf = (scene: Scene): SelectionSets => setsIn(graphOf(scene));
