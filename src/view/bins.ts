import { type Drawable, NO_OFFSET, type Part, unreadyResource } from '../graph/drawable.ts';
import type { Graph } from '../graph/graph.ts';
import type { Geometry } from '../graph/resources/geometry.ts';
import { isTransmissive, type Material } from '../graph/resources/material.ts';
import { MIRRORED } from '../kernels/layout.ts';
import type { BulkFeed } from './bulk-feed.ts';
import type { Bin } from './render-feed.ts';

const PASS_OF = { opaque: 'opaque', mask: 'masked', blend: 'blended' } as const;
const PASS_RANK = { opaque: 0, mask: 1, blend: 2 } as const;
const TOPOLOGY_RANK = { triangles: 0, lines: 1, points: 2 } as const;

/** A bin, with what a queue needs while it is being built. */
export interface QueueBin extends Bin {
  /**
   * Ascending order changes the costliest state least often.
   *   31  30 29    28    27      26           25         24      20        0
   *  | pass | topology | unlit | double-sided | mirrored |      | material |
   */
  readonly stateKey: number;
  /** The build that last met the bin; the two fields below belong to it. */
  build: number;
  count: number;
  cursor: number;
}

const NONE: readonly QueueBin[] = [];

/** The bins of a scene, shared by its views and kept from frame to frame. Drawables that draw the same thing meet in one. */
export class Bins {
  /** Counts the builds of all queues. */
  builds = 0;
  private readonly byKey: (readonly QueueBin[] | null)[] = [NONE, NONE];
  /** A bin goes when its material or geometry value does. */
  private readonly byValues = new WeakMap<Material, WeakMap<Geometry, QueueBin[]>>();
  private readonly graph: Graph;

  constructor(graph: Graph) {
    this.graph = graph;
    graph.drawables.changes.add((id) => {
      if (id * 2 < this.byKey.length) this.byKey[id * 2] = this.byKey[id * 2 + 1] = null;
    });
  }

  /** One bin for each primitive that is ready, for an index entry's key. */
  of(key: number): readonly QueueBin[] {
    return (key < this.byKey.length ? this.byKey[key] : null) ?? this.resolve(key);
  }

  private resolve(key: number): readonly QueueBin[] {
    const drawable = this.graph.drawables.get(key >> 1);
    const bulk = drawable.bulk as BulkFeed | null;
    const binsOf = ({ parts, billboard, anchor }: Drawable, level = 0) =>
      parts
        .filter((part) => part.geometry.value?.bounds && !unreadyResource(part))
        .map((part) => this.find(billboard, bulk ? NO_OFFSET : anchor, part, (key & MIRRORED) !== 0, bulk, level));
    const bins = bulk ? [drawable, ...drawable.levels].flatMap(binsOf) : binsOf(drawable);
    while (this.byKey.length <= (key | 1)) this.byKey.push(null);
    this.byKey[key] = bins;
    return bins;
  }

  private find(
    billboard: boolean,
    anchor: Bin['anchor'],
    part: Part,
    mirrors: boolean,
    bulk: Bin['bulk'],
    level: number,
  ): QueueBin {
    const geometry = part.geometry.value as Geometry;
    const geometryHandle = part.geometry.handle;
    const material = part.material?.value ?? this.graph.library.defaultMaterial;
    const materialHandle = part.material?.handle ?? null;
    // Lines and points have no winding.
    const mirrored = mirrors && geometry.topology === 'triangles';

    const byGeometry = this.byValues.get(material) ?? new WeakMap<Geometry, QueueBin[]>();
    const variants = byGeometry.get(geometry) ?? [];
    const known = variants.find(
      (bin) =>
        bin.geometryHandle === geometryHandle &&
        bin.materialHandle === materialHandle &&
        bin.mirrored === mirrored &&
        bin.billboard === billboard &&
        bin.anchor.every((value, axis) => value === anchor[axis]),
    );
    // Rows are their node's own, so their bins are never shared.
    if (known && !bulk) return known;

    const alphaMode = isTransmissive(material) ? 'blend' : material.alphaMode;
    const stateKey =
      (PASS_RANK[alphaMode] << 30) |
      (TOPOLOGY_RANK[geometry.topology] << 28) |
      (+material.unlit << 27) |
      (+material.doubleSided << 26) |
      (+mirrored << 25) |
      ((materialHandle ?? 0) & 0x1fffff);
    const bin: QueueBin = {
      pass: PASS_OF[alphaMode],
      geometryHandle,
      geometry,
      materialHandle,
      material,
      mirrored,
      billboard,
      anchor,
      bulk,
      level,
      stateKey,
      build: 0,
      count: 0,
      cursor: 0,
    };
    if (!bulk) this.byValues.set(material, byGeometry.set(geometry, [...variants, bin]));
    return bin;
  }
}
