import type { NodeHandle } from '../../base/handles.ts';
import { IntList } from '../../base/int-list.ts';
import type { Light } from '../../graph/components/light.ts';
import { perGraph } from '../../graph/per-graph.ts';
import { isHidden } from '../../graph/visibility.ts';
import { WORLD } from '../../kernels/layout.ts';
import { FoundList } from '../../spatial/frustum-walk.ts';
import { type LightIndex, lightIndexOf } from '../../spatial/light-index.ts';
import type { Planes } from '../../spatial/planes.ts';
import type { Workshop } from '../workshop.ts';

/** The views of a scene cull one at a time, so one list serves all. */
const foundLights = /* @__PURE__ */ perGraph((graph) => new FoundList(graph.machine.heap));

/** The lights that reach into a view: those with no range first, then the others, roughly near to far. */
export class LightList extends IntList {
  private readonly workshop: Workshop;
  private readonly index: LightIndex;

  constructor(workshop: Workshop) {
    super();
    this.workshop = workshop;
    this.index = lightIndexOf(workshop.scene);
  }

  gather(frustum: Planes, back: ArrayLike<number>, layers: number): void {
    const { graph, walk } = this.workshop;
    const found = foundLights(graph);
    this.length = 0;
    if (graph.lights.count === 0) return;
    for (const node of this.index.unbounded) if (this.shines(node, layers)) this.push(node);
    found.count = 0;
    walk.aim(frustum, back);
    walk.collect(this.index.tree, found);
    for (let i = 0; i < found.count; i++) {
      const node = found.refs.array[i];
      if (this.shines(node, layers) && this.reaches(node, frustum)) this.push(node);
    }
  }

  private shines(node: NodeHandle, layers: number): boolean {
    const { graph } = this.workshop;
    const row = graph.handles.rowOfLive(node);
    const light = graph.lights.values.get(node) as Light;
    return (light.layers & layers) !== 0 && !isHidden(graph, row) && !graph.chunks?.detachedRootOf(row);
  }

  /** Whether no one plane has all that the light reaches outside it. A point is a cone that opens all the way. */
  private reaches(node: NodeHandle, frustum: Planes): boolean {
    const { graph } = this.workshop;
    const { type, range, outerAngle } = graph.lights.values.get(node) as Light;
    const worlds = graph.worlds.values.array;
    const at = graph.handles.rowOfLive(node) * WORLD;
    const axisLength = Math.sqrt(worlds[at + 2] ** 2 + worlds[at + 6] ** 2 + worlds[at + 10] ** 2);
    const isCone = type === 'spot' && axisLength > 0;
    const { values } = frustum;
    for (let plane = 0; plane < frustum.count * 4; plane += 4) {
      let depth = values[plane + 3];
      let inwards = 0;
      for (let axis = 0; axis < 3; axis++) {
        depth += values[plane + axis] * worlds[at + axis * 4 + 3];
        inwards -= values[plane + axis] * worlds[at + axis * 4 + 2];
      }
      if (depth >= 0) continue;
      const beyondRim = isCone ? Math.acos(Math.min(Math.max(inwards / axisLength, -1), 1)) - outerAngle : 0;
      if (depth + range * Math.cos(Math.max(beyondRim, 0)) < 0) return false;
    }
    return true;
  }
}
