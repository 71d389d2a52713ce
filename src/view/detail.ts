import type { NodeHandle } from '../base/handles.ts';
import type { Bounds } from '../base/vectors.ts';
import type { Drawable } from '../graph/drawable.ts';
import { INDEX_BITS, INDEX_MASK, WORLD } from '../kernels/layout.ts';
import type { Viewpoint } from './viewpoint.ts';

/**
 * How large one node looks. It is asked for thousands of nodes a frame, so it is filled in place, and no double goes
 * into or out of a call: one that is not inlined would box it.
 */
export class Apparent {
  /** Pixels that one unit of the node's local space covers, at its point nearest to the camera. */
  pixelsPerUnit = 0.5;
  /** Of the node's bounding sphere, in pixels. */
  diameter = 0.5;

  measure(eye: Viewpoint, worlds: Float64Array, row: number, drawable: Drawable): this {
    const { min, max } = drawable.bounds as Bounds;
    const at = row * WORLD;
    let squared = 0;
    let scaleSquared = 0;
    for (let axis = 0; axis < 3; axis++) {
      const from = at + axis * 4;
      const sum =
        worlds[from] * (min[0] + max[0]) + worlds[from + 1] * (min[1] + max[1]) + worlds[from + 2] * (min[2] + max[2]);
      const offset = sum / 2 + worlds[from + 3] - eye.position[axis];
      squared += offset * offset;
      const a = worlds[at + axis];
      const b = worlds[at + axis + 4];
      const c = worlds[at + axis + 8];
      scaleSquared = Math.max(scaleSquared, a * a + b * b + c * c);
    }
    const scale = Math.sqrt(scaleSquared);
    const x = max[0] - min[0];
    const y = max[1] - min[1];
    const z = max[2] - min[2];
    const size = Math.sqrt(x * x + y * y + z * z);
    const distance = eye.orthographic ? 1 : Math.max(Math.sqrt(squared) - (size * scale) / 2, eye.near);
    this.pixelsPerUnit = (eye.height / (eye.maxY - eye.minY) / distance) * scale;
    this.diameter = this.pixelsPerUnit * size;
    return this;
  }
}

type Levels = readonly { readonly error: number }[];
type Magnified = Pick<Apparent, 'pixelsPerUnit'>;

//   15    14 13         5 4       0
//  |        | generation |  level  |
const LEVEL_MASK = 31;

/**
 * Chooses among levels of rising error, and remembers each node's for one pass. A coarser level is
 * taken as soon as it is within the tolerance, and left only when it is over by the hysteresis.
 */
export class LevelChooser {
  /** In pixels. */
  tolerance = 1;
  hysteresis = 0;
  /** By the index of the node's handle. Level 0 is never stored, so a scene with no LOD has no array. */
  private chosen = new Uint16Array(0);

  /** The node's level when it was last chosen. */
  last(node: NodeHandle): number {
    const index = node & INDEX_MASK;
    const state = index < this.chosen.length ? this.chosen[index] : 0;
    return state >> 5 === node >>> INDEX_BITS ? state & LEVEL_MASK : 0;
  }

  /** The level that `choose` would give. `levels` are those from 1 on. */
  peek(node: NodeHandle, levels: Levels, { pixelsPerUnit }: Magnified): number {
    const last = this.last(node);
    let level = 0;
    for (; level < levels.length; level++) {
      const allowed = level < last ? this.tolerance * (1 + this.hysteresis) : this.tolerance;
      if (levels[level].error * pixelsPerUnit > allowed) break;
    }
    return level;
  }

  choose(node: NodeHandle, levels: Levels, apparent: Magnified): number {
    const level = this.peek(node, levels, apparent);
    const index = node & INDEX_MASK;
    if (index >= this.chosen.length) {
      if (level === 0) return 0;
      const chosen = new Uint16Array(Math.ceil(index * 1.25) + 64);
      chosen.set(this.chosen);
      this.chosen = chosen;
    }
    this.chosen[index] = ((node >>> INDEX_BITS) << 5) | level;
    return level;
  }
}
