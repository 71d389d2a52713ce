import type { NodeHandle, Scene } from 'helio-scene';
import { getVariants, setVariant } from 'helio-scene/edit';
import { walk } from '../editing/walk.ts';
import { useInspector } from '../state/context.ts';
import { useCostly } from '../state/costly.ts';
import { Row, Select } from '../ui/fields.tsx';
import { shortened } from '../ui/format.ts';
import { Section } from '../ui/section.tsx';

const variantsOfMesh = (scene: Scene, mesh: number) =>
  scene.meshes.getState(mesh) === 'ready' ? scene.meshes.get(mesh).variants : [];

/** A scene does not remember the choice, so it is the one that explains the materials: null for the meshes' own. */
function findVariants(scene: Scene, node: NodeHandle | null) {
  const hasAny = scene.meshes.handles().some((mesh) => variantsOfMesh(scene, mesh).length > 0);
  const tops = !hasAny || (node !== null && !scene.has(node)) ? [] : node === null ? scene.getRoots() : [node];
  const names = [...new Set(tops.flatMap((top) => getVariants(scene, top)))];
  let fitting = [null, ...names];
  for (const each of names.length > 0 ? walk(scene, node) : []) {
    const renderer = scene.meshRenderers.get(each);
    if (!renderer) continue;
    const variants = variantsOfMesh(scene, renderer.mesh);
    const slots = variants.flatMap(({ materials }) =>
      materials.flatMap((material, slot) => (material === null ? [] : slot)),
    );
    fitting = fitting.filter((name) => {
      const wanted = variants.find((variant) => variant.name === name)?.materials ?? [];
      return slots.every((slot) => (renderer.materials[slot] ?? null) === (wanted[slot] ?? null));
    });
  }
  return { names, fitting };
}

/** For the node's subtree, or with null, the whole scene. */
export function VariantSection({ node }: { node: NodeHandle | null }) {
  const state = useInspector();
  const { names, fitting } = useCostly(() => findVariants(state.scene, node), [node]);
  if (names.length === 0) return null;
  const choose = (name: string | null | undefined) =>
    name !== undefined &&
    state.edit(`Variant ${shortened(name ?? 'of the file', 40)}`, (scene) => {
      for (const top of node === null ? scene.getRoots() : [node]) {
        const own = getVariants(scene, top);
        if (own.length > 0) setVariant(scene, top, name !== null && own.includes(name) ? name : null);
      }
    });
  const options: [string | null | undefined, string][] = [
    [null, 'Default'],
    ...names.map((name): [string, string] => [name, shortened(name)]),
  ];
  if (fitting.length === 0) options.push([undefined, 'Mixed']);
  return (
    <Section title="Material variants">
      <Row label="Variant">
        <Select label="Variant" value={fitting[0]} options={options} onChange={choose} />
      </Row>
    </Section>
  );
}
