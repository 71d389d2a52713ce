import { type Morph, makeMorph } from '../../scene/animation/deform-values.ts';
import type { AssetNodes } from '../../scene/asset.ts';
import type { Budget } from './budget.ts';
import type { Document } from './document.ts';
import type { JsonObject } from './json.ts';
import type { Places } from './places.ts';

/** The morph weights that nodes start with, by place: their own, else their mesh's, else zeros. `usedMeshes` are indices in the file. */
export function readMorphs(
  document: Document,
  nodes: AssetNodes,
  usedMeshes: readonly number[],
  places: Places,
  budget: Budget,
): Map<number, Morph> {
  const morphs = new Map<number, Morph>();
  for (const index of usedMeshes) {
    const mesh = document.meshes.at(index);
    const primitives = mesh.list('primitives').objects();
    const count = primitives.reduce((most, each) => Math.max(most, each.list('targets').length), 0);
    if (count === 0) continue;
    const shared = readWeights(mesh, count);
    for (const place of places.usersOf('mesh', index)) {
      const node = document.nodes.at(nodes.sourceIndex[place]);
      const drawers = places.drawersOf(place);
      budget.spend(drawers.length * count * 8, node);
      const morph = node.has('weights') ? readWeights(node, count) : shared;
      for (const drawer of drawers) morphs.set(drawer, morph);
    }
  }
  return morphs;
}

function readWeights(owner: JsonObject, count: number): Morph {
  const { length } = owner.list('weights');
  const given = length > 0 ? owner.numbers('weights', length) : [];
  if (length > 0 && length !== count) owner.warn('weights', 'there are not as many weights as morph targets');
  return owner.blame('', () =>
    Object.freeze(makeMorph({ weights: Array.from({ length: count }, (_, i) => given[i] ?? 0) })),
  );
}
