import type { MaterialHandle } from '../../base/handles.ts';
import { makeMeshRenderer } from '../../graph/components/mesh-renderer.ts';
import type { Graph } from '../../graph/graph.ts';
import type { Player } from './player.ts';

/**
 * The copies of an asset share its materials, but each animates by itself. So this copies those
 * that the player's clips change, and gives the copies to the meshes below its node. A material
 * that a user created is changed for all who use it. Returns the player's new list, or null.
 */
export function ownMaterials(graph: Graph, player: Player): (MaterialHandle | null)[] | null {
  const { materials } = player.value;
  if (materials.length === 0) return null;
  const table = graph.library.materials;
  const copies = new Map<MaterialHandle | null, MaterialHandle>();
  for (const { target, property } of player.clocks.flatMap(({ resource }) => resource.value?.tracks ?? [])) {
    const shared = property.startsWith('material.') ? table.find(materials[target] ?? 0) : null;
    if (!shared?.counted || !shared.value || player.ownMaterials.has(shared.handle) || copies.has(shared.handle))
      continue;
    const copy = table.adopt(Object.freeze({ ...shared.value }), {}, true);
    copies.set(shared.handle, copy);
    player.ownMaterials.add(copy);
  }
  if (copies.size === 0) return null;

  const { hierarchy, meshRenderers, handles, library } = graph;
  const top = handles.rowOfLive(player.node);
  for (let row = top; row !== 0; row = hierarchy.next(row, top)) {
    const renderer = meshRenderers.drawableAt(row)?.renderer;
    if (!renderer) continue;
    const primitives = library.meshes.resource(renderer.mesh).value?.primitives ?? [];
    const swapped = primitives.map(({ material }, i) =>
      copies.get(renderer.materials[i] ?? renderer.material ?? material),
    );
    if (swapped.every((copy) => copy === undefined)) continue;
    const slots = swapped.map((copy, i) => copy ?? renderer.materials[i] ?? null);
    meshRenderers.replace(row, makeMeshRenderer({ ...renderer, materials: slots }));
  }
  return materials.map((material) => copies.get(material) ?? material);
}
