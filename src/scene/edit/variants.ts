import { checkString } from '../../base/arguments.ts';
import { HelioError, quote } from '../../base/errors.ts';
import type { NodeHandle } from '../../base/handles.ts';
import type { MeshRenderer } from '../../graph/components/mesh-renderer.ts';
import type { MeshVariant } from '../../graph/resources/mesh.ts';
import { graphOf } from '../graph-of.ts';
import type { Scene } from '../scene.ts';

/** The names of the material variants of the meshes in a node's subtree; for a copy of a file, in the file's order. */
export function getVariants(scene: Scene, node: NodeHandle): string[] {
  const lists = new Set(variedBelow(scene, node).map(({ variants }) => variants));
  return [...new Set([...lists].flat().map(({ name }) => name))];
}

/**
 * Shows a material variant in a node's subtree, or with null, the meshes' own materials. It sets `materials` of the
 * nodes' mesh renderers, for the primitives that any variant changes, so other copies keep their looks.
 */
export function setVariant(scene: Scene, node: NodeHandle, name: string | null): void {
  if (name !== null && !getVariants(scene, node).includes(checkString('name', name))) {
    const known = getVariants(scene, node).slice(0, 16).map(quote).join(', ') || 'none';
    const place = quote(scene.getPath(node));
    throw new HelioError('INVALID_ARGUMENT', `${place} has no variant named ${quote(name)}; it has ${known}`);
  }
  const changed = new Map<MeshRenderer, MeshRenderer>();
  for (const { node: each, renderer, variants } of variedBelow(scene, node)) {
    if (!changed.has(renderer)) {
      const chosen = variants.find((variant) => variant.name === name);
      const materials = scene.meshes.get(renderer.mesh).primitives.map((_, slot) => {
        const varies = variants.some((variant) => variant.materials[slot] != null);
        return (varies ? chosen : renderer)?.materials[slot] ?? null;
      });
      changed.set(renderer, { ...renderer, materials });
    }
    scene.meshRenderers.set(each, changed.get(renderer) as MeshRenderer);
  }
}

function variedBelow(scene: Scene, node: NodeHandle) {
  const { handles, hierarchy, meshRenderers, library } = graphOf(scene);
  const found: { node: NodeHandle; renderer: MeshRenderer; variants: readonly MeshVariant[] }[] = [];
  const top = handles.row(node);
  for (let row = top; row !== 0; row = hierarchy.next(row, top)) {
    const renderer = meshRenderers.drawableAt(row)?.renderer;
    const variants = renderer && library.meshes.resource(renderer.mesh).value?.variants;
    if (renderer && variants?.length) found.push({ node: handles.handleOfRow.array[row], renderer, variants });
  }
  return found;
}
