import Trash from '@lucide/icons/icons/trash';
import X from '@lucide/icons/icons/x';
import { useInspector } from '../../state/context.ts';
import { Button, CommandButton } from '../../ui/button.tsx';
import { Checkbox, NumberField, Row } from '../../ui/fields.tsx';
import { Section } from '../../ui/section.tsx';
import type { GizmoMode } from '../gizmo/handles.ts';
import { sessionOf } from '../session.ts';
import { viewportOf } from '../settings.ts';
import { MEASURES, type Measuring } from './measuring.ts';

const STEPS: readonly (readonly [GizmoMode, label: string, unit: number, step: number])[] = [
  ['move', 'Move by', 1, 0.1],
  ['rotate', 'Rotate by (°)', Math.PI / 180, 5],
  ['scale', 'Scale by', 1, 0.05],
];

/** Sections, measurements, and the steps that the gizmo snaps to. */
export function ToolsPanel() {
  const session = sessionOf(useInspector()).value;
  if (!session) return null;
  return (
    <div class="scroll">
      <Measurements measuring={session.measuring} />
      <Snapping />
    </div>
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
      {STEPS.map(([mode, label, unit, step]) => (
        <Row label={label}>
          <NumberField
            label={label}
            value={steps.value[mode] / unit}
            step={step}
            onChange={(value) => {
              if (value > 0 && value < Infinity) steps.value = { ...steps.value, [mode]: value * unit };
            }}
          />
        </Row>
      ))}
    </Section>
  );
}
