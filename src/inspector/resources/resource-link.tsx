import { useInspector, useScene } from '../state/context.ts';
import { Icon } from '../ui/icon.tsx';
import { hasWords, MOST_CHOICES, Picker } from '../ui/picker.tsx';
import { RESOURCE_KINDS, type ResourceKind, type ResourceRef, resourceLabel, tableOf } from './resource-kinds.ts';

const TONES = { ready: 'good', pending: 'warning', failed: 'danger' };

/** A resource that is ready has a badge only with `always`. */
export function StateBadge({ of, always }: { of: ResourceRef; always?: boolean }) {
  const table = tableOf(useScene(), of.kind);
  const state = table.has(of.handle) ? table.getState(of.handle) : null;
  return state && (always || state !== 'ready') ? <span class={`badge ${TONES[state]}`}>{state}</span> : null;
}

/** A resource's name, which shows it in the Resources panel. */
export function ResourceLink({ to }: { to: ResourceRef }) {
  const state = useInspector();
  const show = () => {
    state.resource.value = to;
    state.commands.run('panel.resources');
  };
  return (
    <>
      <button type="button" class="link clip" title={`Show the ${to.kind}`} onClick={show}>
        {resourceLabel(useScene(), to)}
      </button>
      <StateBadge of={to} />
    </>
  );
}

interface ResourcePickerProps {
  kind: ResourceKind;
  /** Whether "None" is a choice. */
  optional?: boolean;
  onChoose(handle: number | null): void;
  onClose(): void;
}

export function ResourcePicker({ kind, optional, onChoose, onClose }: ResourcePickerProps) {
  const { scene } = useInspector();
  const search = (text: string) => {
    const choices = optional && !text ? [{ content: <span>None</span>, choose: () => onChoose(null) }] : [];
    for (const handle of tableOf(scene, kind).handles()) {
      const label = resourceLabel(scene, { kind, handle });
      if (!hasWords(label, text)) continue;
      const content = (
        <>
          <Icon of={RESOURCE_KINDS[kind].icon} />
          <span class="grow clip">{label}</span>
        </>
      );
      if (choices.push({ content, choose: () => onChoose(handle) }) >= MOST_CHOICES) break;
    }
    return choices;
  };
  return <Picker title={`Choose a ${kind}`} search={search} onClose={onClose} />;
}
