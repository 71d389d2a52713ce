import Search from '@lucide/icons/icons/search';
import { useLayoutEffect, useState } from 'preact/hooks';
import { useInspector, useScene } from '../state/context.ts';
import { useCostly } from '../state/costly.ts';
import { Button } from '../ui/button.tsx';
import { ChoiceList } from '../ui/choice-list.tsx';
import { Row, Select, TextField } from '../ui/fields.tsx';
import { countOf, formatCount } from '../ui/format.ts';
import { Icon } from '../ui/icon.tsx';
import { hasWords } from '../ui/picker.tsx';
import { SearchField } from '../ui/search-field.tsx';
import { Empty } from '../ui/section.tsx';
import { ResourceForm } from './resource-form.tsx';
import {
  isReady,
  RESOURCE_KINDS,
  type ResourceKind,
  type ResourceRef,
  resourceLabel,
  summaryOf,
  tableOf,
} from './resource-kinds.ts';
import { StateBadge } from './resource-link.tsx';
import { usersOf } from './uses.ts';

/** Every resource of a kind, with its state, and below, the one that is chosen. A search for "failed" lists those. */
export function ResourcesPanel() {
  const { resource } = useInspector();
  const scene = useScene();
  const [kind, setKind] = useState<ResourceKind>(resource.value?.kind ?? 'material');
  const [text, setText] = useState('');
  const table = tableOf(scene, kind);
  const fits = (handle: number) =>
    hasWords(`${resourceLabel(scene, { kind, handle })} ${table.getState(handle)}`, text);
  const handles = useCostly(() => (text ? table.handles().filter(fits) : table.handles()), [kind, text]);
  const chosen = resource.value?.kind === kind && table.has(resource.value.handle) ? resource.value : null;

  useLayoutEffect(() => {
    if (!resource.value || (chosen && handles.includes(chosen.handle))) return;
    setKind(resource.value.kind);
    setText('');
  }, [resource.value]);

  const kinds = Object.entries(RESOURCE_KINDS).map(
    ([name, { title }]) =>
      [name as ResourceKind, `${title} (${formatCount(tableOf(scene, name as ResourceKind).count)})`] as const,
  );
  const rowOf = (i: number) => {
    const each = { kind, handle: handles[i] };
    return (
      <>
        <span class="kind">
          <Icon of={RESOURCE_KINDS[kind].icon} />
        </span>
        <span class="grow clip">{resourceLabel(scene, each)}</span>
        {isReady(scene, each) ? <span class="aside">{summaryOf(scene, each)}</span> : <StateBadge of={each} />}
      </>
    );
  };
  return (
    <>
      <div class="panel-bar resource-bar">
        <Select label="Kind of resource" value={kind} options={kinds} onChange={setKind} />
        <SearchField label="Filter" value={text} onChange={setText} />
      </div>
      {handles.length === 0 ? (
        <Empty
          icon={text ? Search : RESOURCE_KINDS[kind].icon}
          title={text ? 'Nothing matches' : `The scene has no ${RESOURCE_KINDS[kind].table}`}
        />
      ) : (
        <ChoiceList
          label={RESOURCE_KINDS[kind].title}
          count={handles.length}
          chosen={chosen ? handles.indexOf(chosen.handle) : -1}
          row={rowOf}
          onChoose={(i) => {
            resource.value = { kind, handle: handles[i] };
          }}
        />
      )}
      {chosen && handles.length > 0 && <Details key={chosen.handle} resource={chosen} />}
    </>
  );
}

function Details({ resource }: { resource: ResourceRef }) {
  const { selection, notices } = useInspector();
  const scene = useScene();
  const { kind, handle } = resource;
  const table = tableOf(scene, kind);
  if (!table.has(handle)) return null;
  const uri = table.getUri(handle);
  const selectUsers = () => {
    const users = usersOf(scene, resource);
    selection.set(users);
    notices.info(users.length > 0 ? `Selected ${countOf(users.length, 'node')}` : `No node uses this ${kind}`);
  };
  return (
    <section class="scroll resource-details" aria-label={`The chosen ${kind}`}>
      <header>
        <h3 class="clip">{resourceLabel(scene, resource)}</h3>
        <StateBadge of={resource} always />
        {kind !== 'skeleton' && kind !== 'clip' && <Button label="Select users" onClick={selectUsers} />}
      </header>
      <div class="section-body">
        <ResourceForm resource={resource} />
        <Row label="Id">
          <TextField label="Id" value={table.getId(handle)} />
        </Row>
        {uri !== null && (
          <Row label="Source">
            <TextField label="Source" value={uri} />
          </Row>
        )}
      </div>
    </section>
  );
}
