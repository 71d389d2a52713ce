// Which resources a node is drawn with, and which nodes use a resource.
import type { Material, NodeHandle, Scene, TextureSlot } from 'helio-scene';
import { prefabsOf } from 'helio-scene/edit';
import { isReady, type ResourceRef } from './resource-kinds.ts';

export function primitivesOf(scene: Scene, node: NodeHandle) {
  const handle = scene.getMesh(node);
  return handle !== null && isReady(scene, { kind: 'mesh', handle }) ? scene.meshes.get(handle).primitives : [];
}

/** The materials that the node is drawn with, after its overrides. */
export function materialsOf(scene: Scene, node: NodeHandle): number[] {
  const renderer = scene.meshRenderers.get(node);
  const drawn = primitivesOf(scene, node).map(
    ({ material }, i) => renderer?.materials[i] ?? renderer?.material ?? material,
  );
  return [...new Set(drawn)].filter((material) => material !== null);
}

const slotsOf = (material: Material): (TextureSlot | null | undefined)[] => [
  material.baseColorTexture,
  material.metallicRoughnessTexture,
  material.normalTexture,
  material.occlusionTexture,
  material.emissiveTexture,
  material.specularGlossiness?.texture,
  ...Object.values(material.extensions).flatMap(({ textures }) => Object.values(textures)),
];

/** The nodes that are drawn with the resource, or are instances of it. */
export function usersOf(scene: Scene, { kind, handle }: ResourceRef): Int32Array {
  if (kind === 'prefab') return prefabsOf(scene).instances(handle);
  const showsTexture = (material: number) =>
    isReady(scene, { kind: 'material', handle: material }) &&
    slotsOf(scene.materials.get(material)).some((slot) => slot?.texture === handle);
  const uses = (node: NodeHandle): boolean => {
    const mesh = scene.getMesh(node) as number;
    if (kind === 'mesh') return mesh === handle;
    if (kind === 'material') return materialsOf(scene, node).includes(handle);
    if (kind === 'texture') return materialsOf(scene, node).some(showsTexture);
    if (!isReady(scene, { kind: 'mesh', handle: mesh })) return false;
    const { primitives, lods } = scene.meshes.get(mesh);
    return [{ primitives }, ...lods].some((level) => level.primitives.some(({ geometry }) => geometry === handle));
  };
  // Nodes that are drawn alike share one value.
  const known = new Map<unknown, boolean>();
  return scene.meshRenderers.nodes().filter((node) => {
    const renderer = scene.meshRenderers.get(node);
    return known.get(renderer) ?? known.set(renderer, uses(node)).get(renderer);
  });
}
