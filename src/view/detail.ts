import { largestScale } from '../base/affine.ts';
import type { NodeHandle } from '../base/handles.ts';
import type { Bounds } from '../base/vectors.ts';
import type { Drawable } from '../graph/drawable.ts';
import { INDEX_BITS, INDEX_MASK, WORLD } from '../kernels/layout.ts';
import type { Viewpoint } from './viewpoint.ts';

/** How large one node looks. It is filled in place, as it is asked for thousands of nodes a frame. */
export class Apparent {
  /** Pixels that one unit of the node's local space covers, at its point nearest to the camera. */
  pixelsPerUnit = 0.5;
  /** Of the node's bounding sphere, in pixels. */
  diameter = 0.5;

  measure(eye: Viewpoint, worlds: Float64Array, row: number, drawable: Drawable): this {
    const { min, max } = drawable.bounds as Bounds;
    const at = row * WORLD;
    let squared = 0;
    for (let axis = 0; axis < 3; axis++) {
      const from = at + axis * 4;
      const sum =
        worlds[from] * (min[0] + max[0]) + worlds[from + 1] * (min[1] + max[1]) + worlds[from + 2] * (min[2] + max[2]);
      const offset = sum / 2 + worlds[from + 3] - eye.position[axis];
      squared += offset * offset;
    }
    const scale = largestScale(worlds, at);
    const x = max[0] - min[0];
    const y = max[1] - min[1];
    const z = max[2] - min[2];
    const size = Math.sqrt(x * x + y * y + z * z);
    this.pixelsPerUnit = eye.pixelsPerUnit(Math.sqrt(squared) - (size * scale) / 2) * scale;
    this.diameter = this.pixelsPerUnit * size;
    return this;
  }
}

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
  peek(node: NodeHandle, levels: readonly { readonly error: number }[], pixelsPerUnit: number): number {
    const last = this.last(node);
    let level = 0;
    for (; level < levels.length; level++) {
      const allowed = level < last ? this.tolerance * (1 + this.hysteresis) : this.tolerance;
      if (levels[level].error * pixelsPerUnit > allowed) break;
    }
    return level;
  }

  choose(node: NodeHandle, levels: readonly { readonly error: number }[], pixelsPerUnit: number): number {
    const level = this.peek(node, levels, pixelsPerUnit);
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
