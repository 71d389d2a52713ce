import Revert from '@lucide/icons/icons/rotate-ccw';
import type { NodeHandle } from 'helio-scene';
import { type Override, prefabsOf } from 'helio-scene/edit';
import { labelOf, NodeLink } from '../editing/node-look.tsx';
import { wordsOf } from '../forms/hints.ts';
import { ResourceLink } from '../resources/resource-link.tsx';
import { useInspector, useScene } from '../state/context.ts';
import { useCostly } from '../state/costly.ts';
import { Button } from '../ui/button.tsx';
import { Row } from '../ui/fields.tsx';
import { Paged } from '../ui/paged.tsx';
import { Section } from '../ui/section.tsx';

/** For the root of an instance of a prefab, or of a copy of a file. */
export function PrefabSection({ node }: { node: NodeHandle }) {
  const handle = prefabsOf(useScene()).of(node);
  if (handle === null) return null;
  return (
    <Section title="Instance" folded>
      <Row label="Of">
        <ResourceLink to={{ kind: 'prefab', handle }} />
      </Row>
      <Overrides root={node} />
    </Section>
  );
}

function Overrides({ root }: { root: NodeHandle }) {
  const state = useInspector();
  const { scene } = state;
  const overrides = useCostly(
    () => (prefabsOf(scene).of(root) === null ? [] : prefabsOf(scene).getOverrides(root)),
    [root],
  );
  const rowOf = ({ node, component, field }: Override) => {
    const what = [component?.replace('helio.', ''), field].flatMap((name) => (name ? wordsOf(name) : [])).join(': ');
    const isSame = (each: Override) => each.node === node && each.component === component && each.field === field;
    const revert = () => state.edit(`Revert ${labelOf(scene, node)}`, () => prefabsOf(scene).revert(root, isSame));
    return (
      <Row label={what}>
        <span class="reference">
          <NodeLink node={node} />
          <Button look="icon" icon={Revert} label={`Revert: ${what}`} onClick={revert} />
        </span>
      </Row>
    );
  };
  if (overrides.length === 0) return <Row label="Overrides">None</Row>;
  return (
    <>
      <h4>Overrides</h4>
      <Paged items={overrides} each={rowOf} />
    </>
  );
}
