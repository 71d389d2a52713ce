import type { NodeHandle, Scene } from 'helio-scene';
import { tagsOf } from 'helio-scene/components';
import { editSelection } from '../editing/edit-selection.ts';
import { labelOf, NodeIcon, NodeLink } from '../editing/node-look.tsx';
import { setShown } from '../editing/visibility.ts';
import { lineage } from '../editing/walk.ts';
import { ColorField } from '../forms/color-field.tsx';
import { useInspector, useScene } from '../state/context.ts';
import { CommandButton } from '../ui/button.tsx';
import { Checkbox, Row, TextField } from '../ui/fields.tsx';
import { formatCount } from '../ui/format.ts';
import { Section } from '../ui/section.tsx';
import { AddComponent, ComponentSections, MaterialSections } from './component-sections.tsx';
import { PrefabSection } from './prefab-section.tsx';
import { PropertiesSection } from './properties-section.tsx';
import { SceneSummary } from './scene-summary.tsx';
import { TransformSection, WorldSection } from './transform-sections.tsx';
import { VariantSection } from './variant-section.tsx';

/** More ancestors than this leave no room for their names. */
const CRUMBS = 2;

/** The node that was selected last. An edit is made to all that are selected. */
export function NodePanel() {
  const { selection } = useInspector();
  const scene = useScene();
  const node = selection.active;
  if (node === null || !scene.has(node)) return <SceneSummary />;
  return (
    <div class="scroll">
      <Heading node={node} />
      <TransformSection node={node} />
      <WorldSection node={node} />
      <PropertiesSection node={node} />
      <VariantSection node={node} />
      <ComponentSections node={node} />
      <MaterialSections node={node} />
      <PrefabSection node={node} />
      <Section title="Identity and tint" folded>
        <Identity node={node} />
      </Section>
      <AddComponent node={node} />
    </div>
  );
}

function Heading({ node }: { node: NodeHandle }) {
  const state = useInspector();
  const scene = useScene();
  const { size, nodes } = state.selection;
  const ancestors: NodeHandle[] = [];
  for (const each of lineage(scene, scene.getParent(node))) if (ancestors.unshift(each) > CRUMBS) break;
  const rename = (name: string) => state.edit(`Rename ${labelOf(scene, node)}`, () => scene.setName(node, name));
  return (
    <div class="subject">
      {size > 1 && (
        <p class="warning">Transforms, switches and components are set on all {formatCount(size)} selected nodes.</p>
      )}
      <div class="line name">
        <NodeIcon scene={scene} node={node} />
        <TextField label="Name" value={scene.getName(node)} placeholder={labelOf(scene, node)} onChange={rename} />
      </div>
      <div class="line">
        <nav class="crumbs grow" aria-label="Path">
          {ancestors.map((each, i) => (
            <>
              {i === 0 && ancestors.length > CRUMBS ? '…' : <NodeLink node={each} />}
              <span>/</span>
            </>
          ))}
          <span class="clip">{labelOf(scene, node)}</span>
        </nav>
        <CommandButton id="edit.copy-path" />
      </div>
      <div class="line switches">
        <Checkbox
          label="Visible"
          captioned
          value={scene.getVisible(node)}
          onChange={(on) => setShown(state, nodes, on)}
        />
        <Checkbox
          label="Enabled"
          captioned
          value={scene.getEnabled(node)}
          onChange={(on) => editSelection(state, 'Switch', (_, each) => scene.setEnabled(each, on))}
        />
        {scene.getVisible(node) && scene.getEnabled(node) && !scene.isVisible(node) && (
          <button type="button" class="link clip" onClick={() => state.commands.run('panel.explain')}>
            Hidden by an ancestor
          </button>
        )}
      </div>
    </div>
  );
}

function Identity({ node }: { node: NodeHandle }) {
  const state = useInspector();
  const scene = useScene();
  const tags = tagsOf(scene).get(node);
  /** Each node keeps the tags that only it has. */
  const retag = (text: string) => {
    const typed = text.split(',').flatMap((tag) => tag.trim() || []);
    editSelection(state, 'Tags', (_, each) =>
      tagsOf(scene).set(each, [
        ...tagsOf(scene)
          .get(each)
          .filter((tag) => !tags.includes(tag)),
        ...typed,
      ]),
    );
  };
  const tint = (color: number[], continues: boolean) =>
    editSelection(state, 'Tint', (_: Scene, each) => scene.setColor(each, color), continues);
  return (
    <>
      <Row label="Id">
        <TextField label="Id" value={scene.getId(node)} />
      </Row>
      <Row label="Handle">
        <TextField label="Handle" value={`${node}`} />
      </Row>
      <Row label="Tags">
        <TextField label="Tags" placeholder="None" value={tags.join(', ')} onChange={retag} />
      </Row>
      <Row label="Tint">
        <ColorField label="Tint" value={scene.getColor(node)} onChange={tint} />
      </Row>
    </>
  );
}
