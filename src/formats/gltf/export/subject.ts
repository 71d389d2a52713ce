import type { Affine } from '../../../base/affine.ts';
import { checkChoice } from '../../../base/arguments.ts';
import type { NodeHandle } from '../../../base/handles.ts';
import type { Drawable } from '../../../graph/drawable.ts';
import { captureFragment } from '../../../graph/fragments/capture.ts';
import { type Fragment, indicesOf } from '../../../graph/fragments/fragment.ts';
import type { Graph } from '../../../graph/graph.ts';
import type { Animation } from '../../../scene/animation/animation.ts';

const NONE: ReadonlyMap<number, never> = new Map<number, never>();

/** The nodes that are exported. They go by index, in depth-first order. */
export class Subject {
  readonly graph: Graph;
  readonly fragment: Fragment;
  /** The world transform of the root's parent; null for a whole scene, or a root with none. */
  readonly above: Affine | null;
  readonly inWorld: boolean;
  /** The indices of the nodes that an animation may change. */
  readonly animated = new Set<number>();
  private indices: Map<number, number> | undefined;

  constructor(graph: Graph, root: NodeHandle | null, space: 'world' | 'local') {
    graph.assertLive();
    const top = root === null ? 0 : graph.handles.row(root, 'root');
    const parent = top && graph.hierarchy.parent(top);
    this.inWorld = checkChoice('space', space, ['world', 'local']) === 'world';
    this.graph = graph;
    this.fragment = captureFragment(graph, top);
    this.above = parent === 0 ? null : Array.from(graph.worlds.affine(parent));
    for (const [index, { targets }] of this.componentsOf<Animation>('helio.animation')) {
      if (targets.length === 0) this.animated.add(index);
      for (const target of targets) this.animated.add(this.indexOf(target));
    }
  }

  /** −1 for a node that is not exported. */
  indexOf(node: NodeHandle | null): number {
    this.indices ??= indicesOf(this.fragment);
    return this.indices.get(node ?? 0) ?? -1;
  }

  /** By index. Kinds go by name, so that an export brings none of their code along. */
  componentsOf<Value>(kind: string): ReadonlyMap<number, Value> {
    const store = this.graph.stores.get(kind);
    return ((store && this.fragment.components.get(store)) ?? NONE) as ReadonlyMap<number, Value>;
  }

  drawableOf(index: number): Drawable | null {
    return this.graph.meshRenderers.drawableAt(this.rowOf(index));
  }

  /** Null for white. */
  colorOf(index: number): number[] | null {
    const color = this.fragment.colors?.subarray(index * 4, index * 4 + 4);
    return color?.some((channel) => channel !== 1) ? [...color] : null;
  }

  /** Gives the node's path, for a warning. */
  placeOf(index: number): () => string {
    return () => this.graph.label(this.rowOf(index));
  }

  private rowOf(index: number): number {
    return this.graph.handles.rowOfLive(this.fragment.nodes[index]);
  }
}
