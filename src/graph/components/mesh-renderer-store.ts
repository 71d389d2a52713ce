import type { MeshHandle, NodeHandle } from '../../base/handles.ts';
import { Column } from '../../memory/column.ts';
import type { Drawable } from '../drawable.ts';
import type { Graph } from '../graph.ts';
import type { ComponentStore } from './component-store.ts';
import { type MeshRenderer, type MeshRendererOptions, makeMeshRenderer } from './mesh-renderer.ts';
import { updatedOptions } from './store.ts';

/** Most nodes have a mesh, so this store is a column: the id of each row's drawable. */
export class MeshRendererStore implements ComponentStore<MeshRendererOptions, MeshRenderer> {
  count = 0;
  readonly ids: Column<Int32Array>;
  private readonly graph: Graph;

  constructor(graph: Graph) {
    this.graph = graph;
    this.ids = graph.rows.attach(new Column(graph.machine.heap, Int32Array));
  }

  has(node: NodeHandle): boolean {
    const row = this.graph.handles.find(node);
    return row !== 0 && this.ids.array[row] !== 0;
  }

  get(node: NodeHandle): MeshRenderer | null {
    return this.drawableAt(this.graph.handles.row(node))?.renderer ?? null;
  }

  set(node: NodeHandle, options: MeshRendererOptions): void {
    const row = this.graph.handles.row(node);
    this.replace(row, makeMeshRenderer(options));
  }

  update(node: NodeHandle, changes: Partial<MeshRendererOptions>): void {
    this.set(node, updatedOptions<MeshRendererOptions>(this.graph, 'mesh', node, this.get(node), changes));
  }

  /** Changes the mesh alone, and keeps the other settings. */
  setMesh(node: NodeHandle, mesh: MeshHandle | null): void {
    if (mesh === null) this.destroy(node);
    else this.set(node, { ...this.get(node), mesh });
  }

  destroy(node: NodeHandle): void {
    this.replace(this.graph.handles.row(node), null);
  }

  nodes(): Int32Array {
    const ids = this.ids.array;
    return this.graph.handles.handleOfRow.array.filter((_, row) => ids[row] !== 0);
  }

  drawableAt(row: number): Drawable | null {
    return this.graph.drawables.byId[this.ids.array[row]];
  }

  replace(row: number, renderer: MeshRenderer | null): void {
    const { graph } = this;
    const drawable = renderer && graph.drawables.acquire(renderer);
    const old = this.drawableAt(row);
    if (old !== drawable) graph.willChange(row, (rowNow) => this.replace(rowNow, old?.renderer ?? null), old?.uses);
    this.assign(row, drawable);
    graph.plugs.bulks?.meshChanged(row);
    graph.plugs.deformers?.meshChanged(row);
  }

  /** Hands the row a drawable that was acquired for it, and releases the one it had. */
  assign(row: number, drawable: Drawable | null): void {
    const old = this.drawableAt(row);
    if (old) {
      this.graph.drawables.release(old);
      this.count--;
    }
    if (drawable) this.count++;
    this.ids.array[row] = drawable ? drawable.id : 0;
    if (old !== drawable) this.graph.restyle(row);
  }

  /** Marks the nodes of the drawables that changed shape. It is one pass over a column, however many those are. */
  restyleReshaped(): void {
    const { drawables, rows } = this.graph;
    const marked = new Uint8Array(drawables.byId.length);
    for (const { id } of drawables.reshaped) marked[id] = 1;
    const ids = this.ids.array;
    for (let row = 1; row < rows.limit; row++) if (marked[ids[row]] !== 0) this.graph.restyle(row);
  }
}
