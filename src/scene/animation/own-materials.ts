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
    player.ownMaterials.set(copy, shared.handle);
  }
  return copies.size === 0 ? null : swapMaterials(graph, player, copies);
}

/** Goes back to the asset's materials. Returns the player's new list. */
export function shareMaterials(graph: Graph, player: Player): (MaterialHandle | null)[] {
  const originals = [...player.ownMaterials].filter(([, original]) => graph.library.materials.has(original));
  player.ownMaterials.clear();
  return swapMaterials(graph, player, new Map(originals));
}

function swapMaterials(graph: Graph, player: Player, copies: ReadonlyMap<MaterialHandle | null, MaterialHandle>) {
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
    const slots = swapped.map((copy, i) =>
      copy === (renderer.material ?? primitives[i].material) ? null : (copy ?? renderer.materials[i] ?? null),
    );
    meshRenderers.replace(row, makeMeshRenderer({ ...renderer, materials: slots }));
  }
  return player.value.materials.map((material) => copies.get(material) ?? material);
}
