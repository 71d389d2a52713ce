// What a view and a renderer know of a node that repeats its mesh for each row of a table: an instance set or a data
// layer. These are types alone; the code is in scene/bulk, and comes only with the imports that make such nodes.
import type { Affine } from '../base/affine.ts';
import type { IntList } from '../base/int-list.ts';
import type { Color } from '../base/vectors.ts';
import type { Bulk } from '../graph/plugs.ts';
import type { Lod } from '../graph/resources/mesh.ts';
import type { Planes } from '../spatial/planes.ts';
import type { ExplainStage, Stop } from './explain/explanation.ts';
import type { Subject } from './explain/scene-stages.ts';
import type { Eye } from './render-feed.ts';

/**
 * A `tag` stands for `time` and `class` in rows that the scene packs.
 *   31         8 7      0
 *  | time step  | class  |
 */
export type RowField = 'position' | 'quaternion' | 'scale' | 'color' | 'value' | 'tag' | 'time' | 'class';

export interface RowLayout {
  readonly count: number;
  /** In 32-bit words, as the fields' offsets are. */
  readonly stride: number;
  readonly fields: Readonly<Partial<Record<RowField, number>>>;
}

/** Rows in the order of their tiles. It never changes; other columns make another table. */
export interface RowTable extends RowLayout {
  /** A tile has `1 << tileShift` places. */
  readonly tileShift: number;
  /** The row at each place. */
  readonly order: Int32Array;
  /** Writes the rows of `count` places. */
  pack(first: number, count: number, out: Int32Array): void;
}

/** What the tiles span. It never changes. */
export interface TileBoxes {
  /** Fills `out` with `Tile` of cull-tiles.wgsl, for the tiles from `first` on. */
  pack(first: number, out: Float32Array): void;
}

/** All that can change with no upload of the rows. */
export interface RowStyle {
  /** Of a copy of the mesh, where the rows have no scale of their own. */
  readonly scale: number;
  /** The width of points and lines. */
  readonly pixels: number;
  /** Whether a position is two points, between which the mesh's X axis runs. */
  readonly isLine: boolean;
  /** What passes the filter: from and to, as steps for a `tag`, and a bit for each class. */
  readonly time: readonly number[];
  readonly classes: Int32Array;
  readonly colorBy: 'value' | 'class' | 'none';
  readonly palette: readonly Readonly<Color>[];
  readonly range: readonly number[];
}

/** What one pass looks at. */
export interface Outlook {
  readonly volume: Planes;
  /** The error in pixels that a level of detail may have. */
  readonly tolerance: number;
}

/** All that the picture of a label depends on. */
export interface LabelLook {
  readonly texts: readonly string[];
  readonly font: string;
  readonly size: number;
  readonly outline: boolean;
}

export interface LabelFeed {
  readonly look: LabelLook;
  /** Lists the place in the table, the left and the top of each label that there is room for. None is narrower than high. */
  choose(world: Affine, eye: Eye, height: number, widthOf: (row: number) => number, out: IntList): void;
}

export interface BulkFeed extends Bulk {
  /** Whether the rows are in a buffer of the user's. There is then no table and no tree, and a tile is a run of that buffer. */
  readonly isOnGpu: boolean;
  readonly table: RowTable | null;
  readonly tree: TileBoxes | null;
  /** A tile has `1 << tileShift` rows. */
  readonly tileShift: number;
  readonly layout: RowLayout;
  readonly lods: readonly Lod[];
  /** How far the mesh reaches from its own origin. */
  readonly reach: number;
  readonly style: RowStyle;
  /** Null unless the rows are labels. */
  readonly labels: LabelFeed | null;
  /** Lists, ascending, the tiles that a pass draws with one level of the mesh. `world` is the node's matrix. */
  chooseTiles(world: Affine, outlook: Outlook, eye: Eye, level: number, out: IntList): void;
  /** The map from the space of the rows' positions to world space. */
  fromOrigin(world: Affine): Affine;
  /** Has the views of the scene draw it again. */
  touch(): void;
  /** Corrects what a stage found of the node as if it had its mesh once. */
  explain(stage: ExplainStage, subject: Subject, found: string | Stop): string | Stop;
  /** Calls `listener` when the node loses its rows. Returns the function that ends the calls. */
  onDispose(listener: () => void): () => void;
}
