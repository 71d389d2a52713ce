import type { NodeHandle, Scene } from 'helio-scene';
import { getLinks, type NodeLinks } from 'helio-scene/debug';
import { lineage, walk } from '../editing/walk.ts';

/** A tree opens as many whole levels as fit in this many rows, which is about a laptop's screen. */
const FIRST_ROWS = 28;

// The fields of a row in `places`.
const DEPTH = 0;
const PARENT = 1;
const ORDINAL = 2;
const CHILDREN = 3;
const FIELDS = 4;

/** The rows of a scene's tree: its roots, and the children of each open node. Nothing is kept for the other nodes. */
export class Outline {
  count = 0;
  private nodes = new Int32Array(0);
  private places = new Int32Array(0);
  private rootCount = 0;
  private readonly scene: Scene;
  private readonly links: NodeLinks;
  private readonly open = new Set<NodeHandle>();
  /** Until the user opens or closes something, a scene that is still filling goes on opening its top levels. */
  private isUntouched = true;
  private revision = -1;

  constructor(scene: Scene) {
    this.scene = scene;
    this.links = getLinks(scene);
  }

  /** Whether a node was moved since the rows were listed. */
  get isRearranged(): boolean {
    return this.revision !== this.links.revision;
  }

  nodeAt(row: number): NodeHandle {
    return this.nodes[row];
  }

  /** −1 if the node has no row. */
  rowOf(node: NodeHandle): number {
    return this.nodes.subarray(0, this.count).indexOf(node);
  }

  depthOf(row: number): number {
    return this.places[row * FIELDS + DEPTH];
  }

  /** −1 for a root. */
  parentOf(row: number): number {
    return this.places[row * FIELDS + PARENT];
  }

  /** Its place among its siblings, from 1. */
  ordinalOf(row: number): number {
    return this.places[row * FIELDS + ORDINAL];
  }

  /** With itself. */
  siblingsOf(row: number): number {
    const parent = this.parentOf(row);
    return parent < 0 ? this.rootCount : this.places[parent * FIELDS + CHILDREN];
  }

  /** Null for a node with no children. */
  isOpen(node: NodeHandle): boolean | null {
    return this.links.firstChild(node) === null ? null : this.open.has(node);
  }

  /** With `deep`, all its descendants too. For null, the whole scene. */
  setOpen(node: NodeHandle | null, open: boolean, deep = false): void {
    this.isUntouched = false;
    if (node === null && !open) this.open.clear();
    else {
      for (const each of deep || node === null ? walk(this.scene, node) : [node]) {
        if (!open) this.open.delete(each);
        else if (this.links.firstChild(each) !== null) this.open.add(each);
      }
    }
  }

  /** Opens the node's ancestors. Returns whether any was closed. */
  openTo(node: NodeHandle): boolean {
    const { size } = this.open;
    for (const ancestor of lineage(this.scene, this.scene.getParent(node))) this.open.add(ancestor);
    return this.open.size > size;
  }

  /** Lists the rows anew, in a time that is linear in their number. */
  list(): void {
    const { firstChild, nextSibling, revision } = this.links;
    if (this.isUntouched) this.openTopLevels();
    this.revision = revision;
    let count = 0;
    let parent = -1;
    let depth = 0;
    let ordinal = 0;
    for (let node = firstChild(null); node !== null || parent >= 0; ) {
      if (node === null) {
        this.places[parent * FIELDS + CHILDREN] = ordinal;
        node = nextSibling(this.nodes[parent]);
        ordinal = this.ordinalOf(parent);
        parent = this.parentOf(parent);
        depth--;
        continue;
      }
      if (count === this.nodes.length) this.grow();
      const row = count++;
      this.nodes[row] = node;
      this.places[row * FIELDS + DEPTH] = depth;
      this.places[row * FIELDS + PARENT] = parent;
      this.places[row * FIELDS + ORDINAL] = ++ordinal;
      const child = firstChild(node);
      if (child !== null && this.open.has(node)) {
        node = child;
        parent = row;
        ordinal = 0;
        depth++;
      } else node = nextSibling(node);
    }
    this.count = count;
    this.rootCount = ordinal;
    // An undo brings a node back with its handle, so those that are gone are forgotten only once they are many.
    if (this.open.size > 2 * this.scene.nodeCount + 1000) {
      for (const node of this.open) if (!this.scene.has(node)) this.open.delete(node);
    }
  }

  /** A lone branch opens however many children it has: it is the root of a file, and they are the file's top nodes. */
  private openTopLevels(): void {
    let level = this.firstChildrenOf(null);
    for (let rows = level.length; rows <= FIRST_ROWS; rows += level.length) {
      const branches = level.filter((node) => this.links.firstChild(node) !== null);
      level = branches.flatMap((node) => this.firstChildrenOf(node));
      if (branches.length === 0 || (branches.length > 1 && rows + level.length > FIRST_ROWS)) return;
      for (const node of branches) this.open.add(node);
    }
  }

  private firstChildrenOf(node: NodeHandle | null): NodeHandle[] {
    const children: NodeHandle[] = [];
    let child = this.links.firstChild(node);
    for (; child !== null && children.length <= FIRST_ROWS; child = this.links.nextSibling(child)) children.push(child);
    return children;
  }

  private grow(): void {
    const { nodes, places } = this;
    this.nodes = new Int32Array(Math.max(nodes.length * 2, 256));
    this.places = new Int32Array(this.nodes.length * FIELDS);
    this.nodes.set(nodes);
    this.places.set(places);
  }
}
