// What queries, views and renderers know of sections. All but one line are types; the code is in scene/sections, and
// comes only with the imports that make sections.
import type { NodeHandle } from '../base/handles.ts';
import type { Color, Vec3 } from '../base/vectors.ts';
import type { Drawable, Part } from '../graph/drawable.ts';
import type { Graph } from '../graph/graph.ts';
import type { Planes } from './planes.ts';
import type { Element, ElementSearch } from './queries/elements.ts';

/** A plane, or one side of a box. */
export interface CutFace {
  readonly section: NodeHandle;
  /** Towards what is cut away. */
  readonly normal: Readonly<Vec3>;
  readonly cap: boolean;
  readonly capColor: Readonly<Color> | null;
  readonly outline: boolean;
}

/** Where one face passes through one primitive of a node, or of one of its rows. It never changes. */
export interface Cap {
  readonly node: NodeHandle;
  readonly instance: number | null;
  readonly primitive: number;
  readonly part: Part;
  readonly face: CutFace;
  /** That of the section; or else of the material, the vertices and the row, but not yet of the node. */
  readonly color: Readonly<Color>;
  readonly isBlended: boolean;
  /** Where caps overlap, the one of the highest rank is seen and hit. */
  readonly rank: number;
  /** A point of world space that the others are relative to. */
  readonly origin: Readonly<Vec3>;
  /** Nine numbers each, anticlockwise about the face's normal. Some have no area, and only close cracks. */
  readonly triangles: readonly number[];
  /** Six numbers each: where the face meets the surface, closed or not. */
  readonly edges: readonly number[];
}

/** The sections that are switched on, where they are now. It never changes; another takes its place. */
export interface Cuts {
  /** In world space. What is inside them all is kept. */
  readonly planes: Planes;
  /** One for each plane. */
  readonly faces: readonly CutFace[];
  /** Whether anything of a box may be left; or, for `wholly`, whether all is. */
  keeps(box: ArrayLike<number>, wholly?: boolean): boolean;
  /** Shrinks a box to one around what is left of it. */
  trim(box: number[]): void;
  /** `search.some` over what is left of the node's elements, and over the triangles of its caps. */
  some(search: ElementSearch, row: number, drawable: Drawable, visit: (element: Element) => boolean): boolean;
}

/** Null while no section cuts. */
export const cutsOf = ({ plugs }: Graph): Cuts | null => (plugs.sections?.cuts() ?? null) as Cuts | null;
