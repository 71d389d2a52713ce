import type { NodeHandle } from '../base/handles.ts';
import { recordCreation } from './destroy-node.ts';
import { buildFragment, usesOfFragment } from './fragments/build.ts';
import { captureFragment } from './fragments/capture.ts';
import type { Graph } from './graph.ts';
import { checkIdsFree, packIds, unpackIds } from './id-transfer.ts';
import type { Recorder, Step } from './journal.ts';
import { park, unpark } from './node-handles.ts';
import { setParent } from './reparent.ts';
import { Hold, type Resource } from './resources/resource.ts';
import { flip } from './visibility.ts';

/** Where a node is in the tree. */
interface Place {
  readonly parent: NodeHandle | null;
  readonly before: NodeHandle | null;
}

/** Knows the inverse of each edit of the tree. A scene that has no transaction carries none of this. */
export class StepRecorder implements Recorder {
  readonly steps: Step[] = [];
  private readonly graph: Graph;

  constructor(graph: Graph) {
    this.graph = graph;
  }

  willEdit(row: number, undo: (row: number) => void, uses: readonly Resource[] = []): void {
    const { handles } = this.graph;
    const node = handles.handleOfRow.array[row];
    const hold = uses.length > 0 ? new Hold(uses, true) : null;
    this.steps.push({
      undo() {
        if (handles.find(node) !== 0) undo(handles.rowOfLive(node));
      },
      drop: hold ? () => hold.release() : undefined,
    });
  }

  /** A run of like flips is one step, so hiding a million nodes keeps a million numbers and no more. */
  willFlip(row: number, bit: number, on: boolean): void {
    const last = this.steps.at(-1);
    const node = this.graph.handles.handleOfRow.array[row];
    if (last instanceof Flips && last.bit === bit && last.on === on) last.nodes.push(node);
    else this.steps.push(new Flips(this.graph, bit, on, node));
  }

  willMove(row: number): void {
    const { graph } = this;
    const place = placeOf(graph, row);
    this.willEdit(row, (now) => returnTo(graph, graph.handles.handleOfRow.array[now], place));
  }

  /** The step brings the subtree back with the same handles and ids, so whatever refers to it is whole again. */
  willDestroy(root: number): void {
    const { graph } = this;
    const { handles, journal } = graph;
    const place = placeOf(graph, root);
    const fragment = captureFragment(graph, root);
    const packedIds = packIds(graph, fragment.nodes);
    const hold = new Hold(usesOfFragment(graph, fragment), true);
    park(handles, fragment.nodes);
    this.steps.push({
      undo() {
        checkIdsFree(graph, packedIds);
        const parent = place.parent === null ? 0 : handles.row(place.parent, 'its parent, node');
        const nodes = buildFragment(graph, fragment, parent, 'revival');
        unpackIds(graph, nodes, packedIds);
        journal.unrecorded(() => returnTo(graph, nodes[0], place));
        recordCreation(graph, nodes[0]);
      },
      drop() {
        unpark(handles, fragment.nodes);
        hold.release();
      },
    });
  }
}

class Flips implements Step {
  readonly bit: number;
  readonly on: boolean;
  readonly nodes: NodeHandle[];
  private readonly graph: Graph;

  constructor(graph: Graph, bit: number, on: boolean, first: NodeHandle) {
    this.graph = graph;
    this.bit = bit;
    this.on = on;
    this.nodes = [first];
  }

  undo(): void {
    const { graph, nodes } = this;
    for (let i = nodes.length - 1; i >= 0; i--) {
      const row = graph.handles.find(nodes[i]);
      if (row !== 0) flip(graph, row, this.bit, !this.on);
    }
  }
}

function placeOf(graph: Graph, row: number): Place {
  const { hierarchy } = graph;
  return { parent: graph.nodeAt(hierarchy.parent(row)), before: graph.nodeAt(hierarchy.nextSibling(row)) };
}

/** Puts a node where it once was; last, if the sibling that followed it has left. */
function returnTo(graph: Graph, node: NodeHandle, { parent, before }: Place): void {
  const beforeRow = before === null ? 0 : graph.handles.find(before);
  const stayed = beforeRow !== 0 && graph.nodeAt(graph.hierarchy.parent(beforeRow)) === parent;
  setParent(graph, node, parent, { before: stayed ? before : null });
}
