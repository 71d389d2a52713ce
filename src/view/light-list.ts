import type { NodeHandle } from '../base/handles.ts';
import { IntList } from '../base/int-list.ts';
import type { Light } from '../graph/components/light.ts';
import { isHidden } from '../graph/visibility.ts';
import { lightSphere } from '../spatial/light-index.ts';
import type { Planes } from '../spatial/planes.ts';
import type { Workshop } from './workshop.ts';

/** The lights that reach into a view: those with no range first, then the others, roughly near to far. */
export class LightList extends IntList {
  private readonly sphere = new Float64Array(4);
  private readonly workshop: Workshop;

  constructor(workshop: Workshop) {
    super();
    this.workshop = workshop;
  }

  gather(frustum: Planes, back: ArrayLike<number>, layers: number): void {
    const { graph, index, walk, found } = this.workshop;
    this.length = 0;
    if (graph.lights.count === 0) return;
    for (const node of index.lights.unbounded) if (this.shines(node, layers)) this.push(node);
    found.count = 0;
    walk.aim(frustum, back);
    walk.collect(index.lights.tree, found);
    for (let i = 0; i < found.count; i++) {
      const node = found.refs.array[i];
      if (this.shines(node, layers) && this.reaches(node, frustum)) this.push(node);
    }
  }

  private shines(node: NodeHandle, layers: number): boolean {
    const { graph } = this.workshop;
    const row = graph.handles.rowOfLive(node);
    const light = graph.lights.values.get(node) as Light;
    return (light.layers & layers) !== 0 && !isHidden(graph, row) && graph.chunks.detachedRootOf(row) === 0;
  }

  private reaches(node: NodeHandle, frustum: Planes): boolean {
    const { worlds, handles, lights } = this.workshop.graph;
    const { sphere } = this;
    lightSphere(worlds.values.array, handles.rowOfLive(node), lights.values.get(node) as Light, sphere);
    for (let plane = 0; plane < frustum.count; plane++)
      if (frustum.pointDepth(plane, sphere) < -sphere[3]) return false;
    return true;
  }
}
