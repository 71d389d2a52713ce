import type { Bounds, Vec3 } from '../base/vectors.ts';
import type { MeshRenderer } from './components/mesh-renderer.ts';
import type { Bulk, Deformer } from './plugs.ts';
import type { Geometry } from './resources/geometry.ts';
import type { Library } from './resources/library.ts';
import type { Material } from './resources/material.ts';
import type { Mesh, Primitive } from './resources/mesh.ts';
import type { Resource } from './resources/resource.ts';

/** A primitive with its resources looked up. */
export interface Part {
  readonly geometry: Resource<Geometry>;
  /** Null for the default material. */
  readonly material: Resource<Material> | null;
}

export const NO_OFFSET: Readonly<Vec3> = [0, 0, 0];

/**
 * What all the nodes with equal mesh renderers share, or one LOD level of that. A node holds only
 * a drawable's id, so a setting that a scene leaves alone costs it nothing per node.
 */
export class Drawable {
  readonly id: number;
  readonly renderer: MeshRenderer;
  /** Nodes that hold it. */
  users = 0;
  parts: readonly Part[] = [];
  /** Around every level, in local space; null while there is nothing to draw. */
  bounds: Bounds | null = null;
  /** The same with no skin or morph weights. */
  restBounds: Bounds | null = null;
  /** The point of local space that a renderer takes to world space in doubles. */
  anchor = NO_OFFSET;
  /** An anchor that the drawable must use, because it shares its node with another. */
  forcedAnchor: Readonly<Vec3> | null = null;
  /** Levels 1 and up. */
  levels: readonly Drawable[] = [];
  error = 0;
  billboard = false;
  /** Only on the drawable of a single node, whose `bounds` it keeps around the pose. */
  deformer: Deformer | null = null;
  /** Only on the drawable of a single node, whose `bounds` are around all its rows. */
  bulk: Bulk | null = null;
  uses: readonly Resource[] = [];
  readonly resourceChanged: () => void;

  constructor(id: number, renderer: MeshRenderer, refresh: (drawable: Drawable) => void) {
    this.id = id;
    this.renderer = renderer;
    this.resourceChanged = () => refresh(this);
  }

  /** Fills in this drawable and its `levels`, of which there must be one for each of the mesh's. */
  resolve(library: Library, mesh: Mesh | null): void {
    const slots = mesh?.primitives ?? [];
    const partOf = ({ geometry, material }: Primitive, i: number): Part => {
      // A level's primitive follows the slot that has its material.
      const slot = slots[i]?.material === material ? i : slots.findIndex((each) => each.material === material);
      const used = slot < 0 ? material : (this.renderer.materials[slot] ?? this.renderer.material ?? material);
      return {
        geometry: library.geometries.resource(geometry),
        material: used === null ? null : library.materials.resource(used),
      };
    };
    const { bulk } = this;
    this.parts = mesh?.primitives.map(partOf) ?? [];
    mesh?.lods.forEach(({ primitives, error, billboard }, i) => {
      const level = this.levels[i];
      level.parts = primitives.map(partOf);
      // Rows choose their levels by the tile, so their node never leaves level 0.
      level.error = bulk ? Infinity : error;
      level.billboard = billboard;
    });

    let anchor = bulk?.origin ?? this.forcedAnchor;
    let bounds: Bounds | null = null;
    for (const level of [this, ...this.levels]) {
      for (const { geometry, material } of level.parts) {
        if (!geometry.value?.bounds) continue;
        anchor ??= geometry.value.origin;
        const box = grown(geometry.value.bounds, material?.value?.shader?.margin ?? 0);
        bounds = union(bounds, level.billboard ? sweptAboutY(box) : box);
      }
    }
    for (const level of [this, ...this.levels]) {
      level.anchor = anchor ?? NO_OFFSET;
      level.bounds = level.restBounds = bounds;
    }
    if (bulk) this.bounds = bulk.fit(bounds, mesh?.lods ?? []);
  }

  /** Whether its bounds, or those of the drawable that it is a level of, follow a pose or rows. */
  get isDeformed(): boolean {
    return this.bounds !== this.restBounds;
  }

  /** Whether it has anything but triangles, which alone vanish when scaled to a line. */
  get hasLinesOrPoints(): boolean {
    return this.parts.some(({ geometry }) => geometry.value !== null && geometry.value.topology !== 'triangles');
  }
}

/** The resource that keeps a part from being drawn, or null if all are ready. */
export function unreadyResource({ geometry, material }: Part): Resource | null {
  if (geometry.value === null) return geometry;
  if (material?.value === null) return material;
  return material?.uses.find((texture) => texture.value === null) ?? null;
}

function union(a: Bounds | null, b: Bounds): Bounds {
  if (!a) return b;
  return {
    min: a.min.map((value, axis) => Math.min(value, b.min[axis])) as Vec3,
    max: a.max.map((value, axis) => Math.max(value, b.max[axis])) as Vec3,
  };
}

function grown(box: Bounds, margin: number): Bounds {
  if (margin === 0) return box;
  return { min: box.min.map((value) => value - margin) as Vec3, max: box.max.map((value) => value + margin) as Vec3 };
}

function sweptAboutY({ min, max }: Bounds): Bounds {
  const radius = Math.hypot(Math.max(-min[0], max[0]), Math.max(-min[2], max[2]));
  return { min: [-radius, min[1], -radius], max: [radius, max[1], radius] };
}
