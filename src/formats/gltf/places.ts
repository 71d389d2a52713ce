import type { AssetNodes } from '../../scene/asset.ts';
import type { Document } from './document.ts';
import type { Fields } from './json.ts';

/** Finds the places, among an asset's nodes, of what the file refers to by index. It costs nothing until it is asked. */
export class Places {
  private readonly document: Document;
  private readonly nodes: AssetNodes;
  private byNode: Int32Array | null = null;
  private readonly byUse = new Map<string, Map<unknown, number[]>>();

  constructor(document: Document, nodes: AssetNodes) {
    this.document = document;
    this.nodes = nodes;
  }

  /** −1 for a node that is not in the chosen scene. */
  ofNode(index: number): number {
    if (!this.byNode) {
      const byNode = new Int32Array(this.document.nodes.length).fill(-1);
      this.nodes.sourceIndex.forEach((node, place) => {
        if (node >= 0) byNode[node] = place;
      });
      this.byNode = byNode;
    }
    return this.byNode[index] ?? -1;
  }

  /** Those of the nodes that have the mesh, camera or light at `index`. */
  usersOf(use: 'mesh' | 'camera' | 'light', index: number): readonly number[] {
    let users = this.byUse.get(use);
    if (!users) {
      users = new Map();
      for (const [place, node] of this.nodes.sourceIndex.entries()) {
        const fields = this.document.nodes.items[node] as Fields | undefined;
        const lit = fields?.extensions as { KHR_lights_punctual?: Fields } | undefined;
        const used = use === 'light' ? lit?.KHR_lights_punctual?.light : fields?.[use];
        if (used == null) continue;
        const places = users.get(used) ?? [];
        places.push(place);
        users.set(used, places);
      }
      this.byUse.set(use, users);
    }
    return users.get(index) ?? [];
  }

  /** Those that draw the mesh of the node at `place`: itself, or its GPU instances. */
  drawersOf(place: number): number[] {
    const { mesh, sourceIndex } = this.nodes;
    const places = mesh[place] >= 0 ? [place] : [];
    for (let next = place + 1; sourceIndex[next] < 0; next++) places.push(next);
    return places;
  }
}
