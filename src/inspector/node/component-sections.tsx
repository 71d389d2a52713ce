import Plus from '@lucide/icons/icons/plus';
import X from '@lucide/icons/icons/x';
import type { NodeHandle, Scene } from 'helio-scene';
import { type ComponentKind, getComponentKinds } from 'helio-scene/debug';
import { physicsProxiesOf, scriptsOf, triggersOf } from 'helio-scene/game';
import { useState } from 'preact/hooks';
import { editSelection } from '../editing/edit-selection.ts';
import { type Change, fieldsAfter } from '../forms/change.ts';
import { Form } from '../forms/form.tsx';
import { hintsOf, hintsOfFields, type Values, wordsOf } from '../forms/hints.ts';
import { ResourceForm } from '../resources/resource-form.tsx';
import { isReady, resourceLabel } from '../resources/resource-kinds.ts';
import { ResourcePicker } from '../resources/resource-link.tsx';
import { materialsOf, primitivesOf } from '../resources/uses.ts';
import { useInspector, useScene } from '../state/context.ts';
import { Button } from '../ui/button.tsx';
import { MenuButton } from '../ui/menu.tsx';
import { Paged } from '../ui/paged.tsx';
import { Section } from '../ui/section.tsx';

/** These have places of their own in the panel. */
const SHOWN_ELSEWHERE = ['helio.tags', 'helio.metadata', 'helio.instance', 'helio.asset'];

/** What a new component starts as, for the built-in kinds that make sense with no more said. */
const BLANKS: Readonly<Record<string, Values>> = {
  'helio.camera': {},
  'helio.light': { type: 'point' },
  'helio.probe': {},
  'helio.trigger': {},
  'helio.chunk': {},
  'helio.constraint': {},
  'helio.scripts': { run: [] },
  'helio.physicsProxy': {},
  'helio.metadata': {},
};

const titleOf = ({ name, fields }: ComponentKind) => (fields ? name : wordsOf(name.replace('helio.', '')));

export function ComponentSections({ node }: { node: NodeHandle }) {
  const scene = useScene();
  return getComponentKinds(scene)
    .filter(({ name, store }) => store.has(node) && !SHOWN_ELSEWHERE.includes(name))
    .map((kind) => <ComponentSection key={kind.name} kind={kind} node={node} />);
}

function ComponentSection({ kind, node }: { kind: ComponentKind; node: NodeHandle }) {
  const state = useInspector();
  const scene = useScene();
  const { name, store, fields } = kind;
  const value = store.has(node) && store.get(node);
  if (!value) return null;
  const title = titleOf(kind);
  const onChange = (change: Change) => {
    const update = (_: Scene, each: NodeHandle) => {
      const changes = fieldsAfter(store.get(each) ?? {}, change);
      if (changes) store.update(each, changes);
    };
    editSelection(state, wordsOf(`${change.path[0]}`), update, change.continues);
  };
  const remove = () => editSelection(state, `Remove the ${title.toLowerCase()}`, (_, each) => store.destroy(each));
  return (
    <Section title={title} actions={<Button look="icon" icon={X} label={`Remove: ${title}`} onClick={remove} />}>
      <Form
        value={value}
        hints={fields ? hintsOfFields(fields) : hintsOf(name)}
        itemNames={name === 'helio.morph' ? morphNames(scene, node) : undefined}
        onChange={onChange}
      />
    </Section>
  );
}

function morphNames(scene: Scene, node: NodeHandle): string[] {
  const handle = primitivesOf(scene, node)[0]?.geometry;
  if (!isReady(scene, { kind: 'geometry', handle })) return [];
  return scene.geometries.get(handle).morphTargets.map(({ name }) => name);
}

export function MaterialSections({ node }: { node: NodeHandle }) {
  const scene = useScene();
  const materials = materialsOf(scene, node);
  const sectionOf = (handle: number, i: number) => (
    <Section key={i} title="Material" note={resourceLabel(scene, { kind: 'material', handle })} folded={i > 0}>
      <ResourceForm resource={{ kind: 'material', handle }} />
    </Section>
  );
  return <Paged items={materials} each={sectionOf} />;
}

/** A scene has a store for these kinds only once it is asked for one. */
function kindsToOffer(scene: Scene): ComponentKind[] {
  for (const storeOf of [triggersOf, scriptsOf, physicsProxiesOf]) storeOf(scene);
  return getComponentKinds(scene);
}

export function AddComponent({ node }: { node: NodeHandle }) {
  const state = useInspector();
  const [picksMesh, pickMesh] = useState(false);
  const items = () =>
    kindsToOffer(state.scene)
      .filter(
        ({ name, store, fields }) => !store.has(node) && (fields || name in BLANKS || name === 'helio.meshRenderer'),
      )
      .map((kind) => ({
        label: titleOf(kind),
        run() {
          if (kind.name === 'helio.meshRenderer') return pickMesh(true);
          const add = (_: Scene, each: NodeHandle) =>
            kind.store.has(each) || kind.store.set(each, kind.fields ? {} : BLANKS[kind.name]);
          editSelection(state, titleOf(kind), add);
        },
      }));
  return (
    <div class="panel-end">
      <MenuButton look="plain" icon={Plus} label="Add a component" items={items} />
      {picksMesh && (
        <ResourcePicker
          kind="mesh"
          onChoose={(mesh) => editSelection(state, 'Mesh', (scene, each) => scene.setMesh(each, mesh))}
          onClose={() => pickMesh(false)}
        />
      )}
    </div>
  );
}
