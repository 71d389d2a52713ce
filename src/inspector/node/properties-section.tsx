import Pencil from '@lucide/icons/icons/pencil';
import type { Json, NodeHandle } from 'helio-scene';
import { getProperties, getType } from 'helio-scene/cad';
import { useState } from 'preact/hooks';
import { labelOf } from '../editing/node-look.tsx';
import { previewOf, TextDialog } from '../forms/text-dialog.tsx';
import { useInspector, useScene } from '../state/context.ts';
import { Button } from '../ui/button.tsx';
import { shortened } from '../ui/format.ts';
import { Paged } from '../ui/paged.tsx';
import { Section } from '../ui/section.tsx';

/** The node's metadata, as the property sets of an IFC part or the extras of a glTF node. */
export function PropertiesSection({ node }: { node: NodeHandle }) {
  const state = useInspector();
  const scene = useScene();
  const [edited, setEdited] = useState<NodeHandle | null>(null);
  if (!scene.metadata.has(node)) return null;

  const write = (text: string) => {
    const value = JSON.parse(text.trim() || 'null');
    if (typeof value !== 'object' || Array.isArray(value))
      throw new Error('Metadata is an object, in braces, or nothing');
    state.edit(`Metadata of ${labelOf(scene, node)}`, () =>
      value === null ? scene.metadata.destroy(node) : scene.metadata.set(node, value),
    );
  };
  return (
    <>
      <Section
        title="Properties"
        note={shortened(getType(scene, node) ?? '')}
        actions={<Button look="icon" icon={Pencil} label="Edit the metadata" onClick={() => setEdited(node)} />}
      >
        <PropertySets node={node} />
      </Section>
      {edited === node && (
        <TextDialog
          title="Metadata"
          read={() => JSON.stringify(scene.metadata.get(node), null, 2)}
          write={write}
          onClose={() => setEdited(null)}
        />
      )}
    </>
  );
}

function PropertySets({ node }: { node: NodeHandle }) {
  const sets = Object.entries(getProperties(useScene(), node));
  const factOf = ([name, value]: [string, Json]) => (
    <>
      <dt>{shortened(name)}</dt>
      <dd>{textOf(value)}</dd>
    </>
  );
  if (sets.length === 0) return <p class="muted">None</p>;
  return (
    <div class="properties">
      <Paged
        items={sets}
        each={([name, set]) => (
          <>
            {(sets.length > 1 || name !== 'Attributes') && <h4>{shortened(name)}</h4>}
            <dl class="facts">
              <Paged items={Object.entries(set)} each={factOf} />
            </dl>
          </>
        )}
      />
    </div>
  );
}

function textOf(value: Json): string {
  if (typeof value === 'number' && !Number.isInteger(value)) return String(Number(value.toPrecision(10)));
  const text = previewOf(value, 400);
  return Array.isArray(value) ? text.slice(1, -1) : text;
}
