// What the components of an asset hold on to, beside its nodes.
import type { Chunk } from '../../graph/components/chunk-store.ts';
import type { Animation } from '../../scene/animation/animation.ts';
import type { Skin } from '../../scene/animation/deform-values.ts';
import { type AssetComponents, type AssetContent, metadataStore } from '../../scene/asset.ts';

/** The fields by which an importer's components refer to nodes and resources. */
type Ties = Partial<Pick<Animation, 'targets' | 'materials'> & Pick<Skin, 'joints'> & Pick<Chunk, 'proxy'>>;

const tiesOf = ({ store, values }: AssetComponents): ReadonlyMap<number, Ties> =>
  store === metadataStore ? new Map() : values;

/** The nodes whose frames something depends on, and the materials that a clip changes. */
export function findPinned({
  nodes,
  lights,
  components,
}: AssetContent): Record<'nodes' | 'materials', Set<number | null>> {
  const pinned = { nodes: new Set<number | null>(lights.keys()), materials: new Set<number | null>() };
  for (let node = 0; node < nodes.count; node++) if (nodes.camera[node] >= 0) pinned.nodes.add(node);
  for (const [node, { targets, materials, joints, proxy }] of components.flatMap((each) => [...tiesOf(each)])) {
    if (proxy || joints) pinned.nodes.add(node);
    for (const joint of joints ?? []) pinned.nodes.add(joint);
    // A track gives a pose in the parent's frame.
    for (const target of targets ?? []) pinned.nodes.add(target).add(nodes.parent[target ?? -1]);
    for (const material of materials ?? []) pinned.materials.add(material);
  }
  return pinned;
}

/** The components, with other indices for their meshes and materials. */
export function retie(
  components: readonly AssetComponents[],
  meshOf: (mesh: number) => number,
  materialOf: (material: number) => number,
): AssetComponents[] {
  return components.map((component) => {
    const values = new Map(component.values);
    for (const [node, value] of tiesOf(component)) {
      const { proxy, materials } = value;
      if (proxy) values.set(node, { ...value, proxy: { ...proxy, mesh: meshOf(proxy.mesh) } });
      if (materials)
        values.set(node, { ...value, materials: materials.map((each) => (each === null ? null : materialOf(each))) });
    }
    return { ...component, values };
  });
}
