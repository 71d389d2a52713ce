import { type Affine, boundsFromBox, largestScale, multiplyAffines } from '../../base/affine.ts';
import type { NodeHandle } from '../../base/handles.ts';
import type { IntList } from '../../base/int-list.ts';
import { Listeners } from '../../base/listeners.ts';
import { addScaled, type Bounds, type Vec3 } from '../../base/vectors.ts';
import type { Drawable } from '../../graph/drawable.ts';
import type { Graph } from '../../graph/graph.ts';
import type { Lod } from '../../graph/resources/mesh.ts';
import type { BulkFeed, LabelFeed, Outlook, RowLayout, RowStyle } from '../../view/bulk-feed.ts';
import type { ExplainStage, Stop } from '../../view/explain/explanation.ts';
import type { Subject } from '../../view/explain/scene-stages.ts';
import type { Eye } from '../../view/render-feed.ts';
import { explainRows } from './explain-rows.ts';
import { Sieve } from './filter.ts';
import { PackedRows } from './packed-rows.ts';
import { mapBox, multiplyInto, placeRow } from './placement.ts';
import { orderRows } from './row-order.ts';
import type { AnyRows } from './rows.ts';
import { inSightOf, levelOf } from './sight.ts';
import { TileTree } from './tile-tree.ts';

/** A mesh costs far more to draw than a box to test, so its tiles are small: 64 rows. A point's have 256. */
const MESH_TILE_SHIFT = 6;
const DATA_TILE_SHIFT = 8;
/** Rows that move keep their tiles until those have grown by this factor. */
const MOST_SPREAD = 2;

const PLACING = ['type', 'positions', 'quaternions', 'scales', 'times', 'classes', 'gpuRows'] as const;

/** The rows of one node, with the tiles that cull, query and draw them. */
export class NodeBulk implements BulkFeed {
  readonly node: NodeHandle;
  rows!: AnyRows;
  sieve!: Sieve;
  /** The node's own; null while it has no mesh. */
  drawable: Drawable | null = null;
  /** Null while the mesh has nothing to draw, and for rows in a user's buffer. */
  tree: TileTree | null = null;
  lods: readonly Lod[] = [];
  reach = 0;
  labels: LabelFeed | null = null;
  readonly disposal = new Listeners();
  private packed: PackedRows | null = null;
  private treeIsStale = true;
  private sortedSpread = 0;
  private readonly meshBox = new Float64Array(6);
  private readonly graph: Graph;

  constructor(graph: Graph, node: NodeHandle) {
    this.graph = graph;
    this.node = node;
  }

  get origin(): Readonly<Vec3> {
    return this.rows.origin;
  }

  get isOnGpu(): boolean {
    return this.rows.gpuRows !== null;
  }

  get table(): PackedRows | null {
    this.packed ??= this.tree && new PackedRows(this.rows, this.tree.order, this.tree.shift);
    return this.packed;
  }

  get tileShift(): number {
    return this.rows.type ? DATA_TILE_SHIFT : MESH_TILE_SHIFT;
  }

  get layout(): RowLayout {
    return this.rows.gpuRows ?? (this.table as PackedRows);
  }

  /** The width of its points and lines. */
  get pixels(): number {
    const { type, size = 1 } = this.rows;
    return type === 'points' || type === 'lines' ? size : 1;
  }

  get style(): RowStyle {
    const { rows, sieve } = this;
    return {
      scale: rows.type === 'voxels' ? (rows.size as number) : 1,
      pixels: this.pixels,
      isLine: rows.type === 'lines',
      time: rows.gpuRows ? (rows.filter.time ?? [-Infinity, Infinity]) : [sieve.first, sieve.last],
      classes: sieve.classes,
      colorBy: rows.colorBy === 'class' && !rows.classes && !rows.gpuRows ? 'none' : rows.colorBy,
      palette: rows.palette,
      range: rows.range ?? this.table?.range ?? [0, 1],
    };
  }

  setRows(rows: AnyRows): void {
    const old = this.rows as AnyRows | undefined;
    const isMoved = !old || PLACING.some((name) => old[name] !== rows[name]);
    if (isMoved || old.colors !== rows.colors || old.values !== rows.values) this.packed = null;
    this.treeIsStale ||= isMoved || (rows.type === 'voxels' && old.size !== rows.size);
    if (old?.times !== rows.times || old.type !== rows.type) this.tree = null;
    this.rows = rows;
    this.sieve = new Sieve(rows, rows.filter);
    this.touch();
  }

  touch(): void {
    const { drawable, graph } = this;
    if (!drawable) return;
    graph.drawables.refresh(drawable);
    // Its one user is known, which saves the scan for them.
    graph.drawables.reshaped.delete(drawable);
    graph.restyle(graph.handles.rowOfLive(this.node));
  }

  fit(mesh: Bounds | null, lods: readonly Lod[]): Bounds | null {
    const { count, gpuRows, origin } = this.rows;
    this.lods = lods;
    this.reach = mesh ? Math.hypot(...mesh.max.map((value, axis) => Math.max(value, -mesh.min[axis]))) : 0;
    if (!mesh || count === 0 || gpuRows) {
      this.tree = this.packed = null;
      return mesh && count > 0 ? (gpuRows?.bounds ?? null) : null;
    }
    const box = [...mesh.min, ...mesh.max];
    if (!this.tree || this.treeIsStale || box.some((value, i) => value !== this.meshBox[i])) {
      this.meshBox.set(box);
      this.cutTiles();
    }
    const { min, max } = boundsFromBox((this.tree as TileTree).boxes.subarray(6)) as Bounds;
    return { min: addScaled(min, origin, 1), max: addScaled(max, origin, 1) };
  }

  some(
    world: Affine,
    reaches: (box: Float64Array) => boolean,
    visit: (row: number, map: Affine) => boolean,
    sieve = this.sieve,
  ): boolean {
    const { rows, tree, meshBox } = this;
    if (!tree) return false;
    const fromOrigin = this.fromOrigin(world);
    const [local, map, box] = [new Float64Array(12), new Float64Array(12), new Float64Array(6)];
    return tree.some(fromOrigin, sieve, reaches, (tile) => {
      const end = Math.min((tile + 1) << tree.shift, rows.count);
      for (let place = tile << tree.shift; place < end; place++) {
        const row = tree.order[place];
        if (!sieve.passes(row)) continue;
        multiplyInto(fromOrigin, placeRow(rows, row, local), map);
        if (reaches(mapBox(map, meshBox, 0, box)) && visit(row, map)) return true;
      }
      return false;
    });
  }

  chooseTiles(world: Affine, { volume, tolerance }: Outlook, eye: Eye, level: number, out: IntList): void {
    const { tree, lods } = this;
    const scale = largestScale(world, 0);
    tree?.some(this.fromOrigin(world), this.sieve, inSightOf(volume, eye, this.pixels), (tile, box) => {
      if (levelOf(lods, box, (scale * tree.scales[tile]) / tolerance, eye) === level) out.push(tile);
      return false;
    });
  }

  explain(stage: ExplainStage, subject: Subject, found: string | Stop): string | Stop {
    return explainRows(this, stage, subject, found);
  }

  onDispose(listener: () => void): () => void {
    return this.disposal.add(listener);
  }

  fromOrigin(world: Affine): Float64Array {
    const [x, y, z] = this.rows.origin;
    return Float64Array.from(multiplyAffines(world, [1, 0, 0, x, 0, 1, 0, y, 0, 0, 1, z]));
  }

  /** Rows that have moved a little are not sorted again. */
  private cutTiles(): void {
    const { rows, meshBox, tree: old, tileShift: shift } = this;
    this.treeIsStale = false;
    if (old?.order.length === rows.count) {
      this.tree = new TileTree(rows, old.order, shift, meshBox);
      // Only rows that moved can be sorted any better, and they have dropped the table.
      if (this.packed || this.tree.spread <= this.sortedSpread * MOST_SPREAD) return;
    }
    this.tree = new TileTree(rows, orderRows(rows, 1 << shift), shift, meshBox);
    this.sortedSpread = this.tree.spread;
    this.packed = null;
  }
}
