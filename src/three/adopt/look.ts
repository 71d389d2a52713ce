import type { Mesh } from 'three';
import type { MeshRendererOptions } from '../../graph/components/mesh-renderer.ts';
import type { Kind } from '../sources.ts';
import type { AdoptedResources } from './resources.ts';

const seen: unknown[] = [];

/** All that the mesh renderer of an object was made from, so that pulling one that has only moved makes nothing. */
export class Look {
  private values: readonly unknown[] = [];

  differs(object: Mesh): boolean {
    const count = read(object);
    let differs = count !== this.values.length;
    for (let i = 0; i < count; i++) differs ||= seen[i] !== this.values[i];
    for (let i = 0; i < count; i++) seen[i] = null;
    return differs;
  }

  take(object: Mesh): this {
    this.values = seen.slice(0, read(object));
    seen.fill(null);
    return this;
  }
}

/** For the time of one walk, the last mesh renderer of each geometry and material. Most objects of a large tree repeat one. */
export class KnownRenderers {
  private readonly known = new Map<
    object,
    Map<object, { look: Look; groupOrder: number; renderer: MeshRendererOptions }>
  >();
  private readonly resources: AdoptedResources;

  constructor(resources: AdoptedResources) {
    this.resources = resources;
  }

  of(object: Mesh, kind: Kind, groupOrder: number): MeshRendererOptions {
    const { geometry, material } = object;
    const last = this.known.get(geometry)?.get(material);
    if (last?.groupOrder === groupOrder && !last.look.differs(object)) return last.renderer;
    const renderer = this.resources.rendererOf(object, kind, groupOrder);
    const entry = { look: new Look().take(object), groupOrder, renderer };
    this.known.set(geometry, (this.known.get(geometry) ?? new Map()).set(material, entry));
    return renderer;
  }
}

/** Fills `seen`, and returns with how many values. */
function read(object: Mesh): number {
  const { geometry, material } = object;
  const { position } = geometry.attributes;
  let count = 0;
  seen[count++] = object.type;
  seen[count++] = geometry;
  seen[count++] = position;
  seen[count++] = ('data' in position ? position.data : position).version;
  seen[count++] = geometry.index;
  seen[count++] = geometry.index?.version;
  seen[count++] = geometry.drawRange.start;
  seen[count++] = Math.min(geometry.drawRange.count, 2 ** 29);
  seen[count++] = object.layers.mask;
  seen[count++] = object.renderOrder;
  seen[count++] = object.castShadow;
  seen[count++] = object.receiveShadow;
  seen[count++] = object.customDepthMaterial;
  seen[count++] = object.customDistanceMaterial;
  if (!Array.isArray(material)) seen[count++] = material;
  else for (let i = 0; i < material.length; i++) seen[count++] = material[i];
  return count;
}
