import Flip from '@lucide/icons/icons/arrow-left-right';
import Trash from '@lucide/icons/icons/trash';
import X from '@lucide/icons/icons/x';
import { sectionsOf } from 'helio-scene/cad';
import { labelOf, NodeLink } from '../../editing/node-look.tsx';
import { useInspector, useScene } from '../../state/context.ts';
import { Button, CommandButton } from '../../ui/button.tsx';
import { Checkbox, NumberField, Row } from '../../ui/fields.tsx';
import { Section } from '../../ui/section.tsx';
import { sessionOf } from '../session.ts';
import { viewportOf } from '../settings.ts';
import { SECTIONS } from './commands.ts';
import { MEASURES, type Measuring } from './measuring.ts';
import { flipSection, removeSection } from './sections.ts';

const STEPS = [
  { mode: 'move', label: 'Move by', unit: 'm', size: 1, step: 0.1 },
  { mode: 'rotate', label: 'Rotate by', unit: '°', size: Math.PI / 180, step: 5 },
  { mode: 'scale', label: 'Scale by', unit: '%', size: 0.01, step: 5 },
] as const;

/** Sections, measurements, and the steps that the gizmo snaps to. */
export function ToolsPanel() {
  const session = sessionOf(useInspector()).value;
  if (!session) return null;
  return (
    <div class="scroll">
      <Sections />
      <Measurements measuring={session.measuring} />
      <Snapping />
    </div>
  );
}

function Sections() {
  const state = useInspector();
  const scene = useScene();
  const sections = sectionsOf(scene);
  return (
    <Section title="Sections">
      <div class="tool-buttons">
        {SECTIONS.map(([id, across, label]) => (
          <CommandButton id={id} label={across === 'box' ? 'Box' : 'XYZ'[across]} aria-label={label} title={label} />
        ))}
      </div>
      {sections.count === 0 && (
        <p class="muted tool-hint">Cut through the selection, or the whole scene. The gizmo then moves the cut.</p>
      )}
      <ul class="section-list" aria-label="Sections">
        {Array.from(sections.nodes(), (node) => {
          const name = labelOf(scene, node);
          const edit = (verb: string, change: () => void) => state.edit(`${verb} ${name}`, change);
          return (
            <li key={node}>
              <Checkbox
                label={`${name} cuts`}
                value={scene.getVisible(node)}
                onChange={(on) => edit(on ? 'Show' : 'Hide', () => scene.setVisible(node, on))}
              />
              <span class="grow">
                <NodeLink node={node} />
              </span>
              {sections.get(node)?.shape === 'plane' && (
                <Button
                  look="icon"
                  icon={Flip}
                  label={`Flip ${name}`}
                  onClick={() => edit('Flip', () => flipSection(scene, node))}
                />
              )}
              <Button
                look="icon"
                icon={X}
                label={`Remove ${name}`}
                onClick={() => edit('Remove', () => removeSection(scene, node))}
              />
            </li>
          );
        })}
      </ul>
    </Section>
  );
}

function Measurements({ measuring }: { measuring: Measuring }) {
  const all = measuring.all.value;
  return (
    <Section title="Measure" actions={all.length > 0 && <CommandButton id="measure.clear" icon={Trash} look="icon" />}>
      <div class="tool-buttons">
        {Object.keys(MEASURES).map((kind) => (
          <CommandButton id={`measure.${kind}`} />
        ))}
      </div>
      <div class="tool-buttons">
        <CommandButton id="measure.selection" label="Area and volume" title="Of the selection" />
        <CommandButton id="measure.clearance" label="Clearance" title="Between two selected nodes" />
      </div>
      {all.length === 0 && (
        <p class="muted tool-hint">
          Pick points in the picture, or measure what is selected. Clearance takes two nodes.
        </p>
      )}
      <ul class="measurements" aria-label="Measurements" aria-live="polite">
        {all.map((each) => (
          <li key={each}>
            <span class="clip">{each.name}</span>
            <strong>{each.value}</strong>
            <Button look="icon" icon={X} label={`Remove: ${each.name}`} onClick={() => measuring.remove(each)} />
            <p class="muted">
              {each.details.map((detail) => (
                <span>{detail}</span>
              ))}
            </p>
          </li>
        ))}
      </ul>
    </Section>
  );
}

function Snapping() {
  const state = useInspector();
  const { snaps, steps } = viewportOf(state);
  return (
    <Section title="Snapping">
      <Row label="Snap">
        <Checkbox label="Snap" value={snaps.value} onChange={() => state.commands.run('gizmo.snap')} />
      </Row>
      {STEPS.map(({ mode, label, unit, size, step }) => (
        <Row label={label}>
          <NumberField
            label={label}
            value={steps.value[mode] / size}
            unit={unit}
            step={step}
            onChange={(value) => {
              if (value > 0 && value < Infinity) steps.value = { ...steps.value, [mode]: value * size };
            }}
          />
        </Row>
      ))}
    </Section>
  );
}
