import { HelioError } from '../../base/errors.ts';
import type { NodeHandle } from '../../base/handles.ts';
import type { Color } from '../../base/vectors.ts';
import type { Graph } from '../../graph/graph.ts';
import { perGraph } from '../../graph/per-graph.ts';
import type { SubtreeHighlights } from '../../graph/plugs.ts';
import { Column } from '../../memory/column.ts';

/** A row has one bit for each set. */
export const MAX_HIGHLIGHT_SETS = 32;

/** It never changes; another one takes its place. */
export interface HighlightSet {
  readonly name: string;
  readonly color: Readonly<Color>;
  /** The roots of its subtrees. A destroyed one stays, as an undo may bring it back. */
  readonly nodes: ReadonlySet<NodeHandle>;
  readonly bit: number;
}

/** Named sets of subtrees, each with a colour that is drawn in place of its nodes' own highlights. */
class Highlights implements SubtreeHighlights {
  /** Where they overlap, the later one shows. */
  sets: readonly HighlightSet[] = [];
  private readonly graph: Graph;
  private readonly members: Column<Int32Array>;

  constructor(graph: Graph) {
    this.graph = graph;
    this.members = new Column(graph.machine.heap, Int32Array);
  }

  colorAt(row: number): Readonly<Color> | null {
    const { sets } = this;
    const bits = this.members.array[row];
    for (let i = sets.length - 1; bits !== 0 && i >= 0; i--) if (bits & sets[i].bit) return sets[i].color;
    return null;
  }

  /** Replaces the set of that name, in its place among the others. */
  set(name: string, nodes: ReadonlySet<NodeHandle>, color: Color): void {
    const { sets } = this;
    const old = sets.find((set) => set.name === name);
    if (nodes.size === 0) {
      this.replaceAll(sets.filter((set) => set !== old));
      return;
    }
    const free = ~sets.reduce((taken, { bit }) => taken | bit, 0);
    const set = { name, color, nodes, bit: old?.bit ?? free & -free };
    if (set.bit === 0) throw tooManySets();
    this.replaceAll(old ? sets.map((each) => (each === old ? set : each)) : [...sets, set]);
  }

  /** It costs the subtrees of the sets that come or go. */
  replaceAll(sets: readonly HighlightSet[]): void {
    const { graph, sets: old } = this;
    const changed = [...old.filter((set) => !sets.includes(set)), ...sets.filter((set) => !old.includes(set))];
    if (changed.length === 0) return;
    if (!graph.plugs.highlights) graph.rows.attach(this.members);
    graph.plugs.highlights = this;
    graph.journal.record({ undo: () => this.replaceAll(old) });
    // Leaving the old sets first has each of their rows sent again, even if a new one has its bit with another colour.
    this.sets = sets.filter((set) => old.includes(set));
    this.follow(changed.filter((set) => old.includes(set)));
    this.sets = sets;
    this.follow(changed.filter((set) => !old.includes(set)));
    graph.highlights.revision++;
  }

  linked(top: number): void {
    const { sets } = this;
    const { hierarchy, handles, changeSets } = this.graph;
    const members = this.members.array;
    for (let row = top; row !== 0; ) {
      let bits = members[hierarchy.parent(row)];
      for (let i = 0; i < sets.length; i++) if (sets[i].nodes.has(handles.handleOfRow.array[row])) bits |= sets[i].bit;
      if (bits === members[row]) {
        row = hierarchy.skip(row, top);
        continue;
      }
      members[row] = bits;
      changeSets?.publishRow(row);
      row = hierarchy.next(row, top);
    }
  }

  private follow(sets: readonly HighlightSet[]): void {
    const { handles } = this.graph;
    for (const { nodes } of sets) {
      for (const row of Int32Array.from(nodes, (node) => handles.find(node)).sort()) this.linked(row);
    }
  }
}

export const tooManySets = (): HelioError =>
  new HelioError('LIMIT_EXCEEDED', `a scene has up to ${MAX_HIGHLIGHT_SETS} named highlights at a time`);

export const highlightsIn = /* @__PURE__ */ perGraph((graph) => new Highlights(graph));
