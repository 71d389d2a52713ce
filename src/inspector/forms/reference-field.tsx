import Choose from '@lucide/icons/icons/chevrons-up-down';
import { useState } from 'preact/hooks';
import { NodeLink } from '../editing/node-look.tsx';
import { NodePicker } from '../editing/node-picker.tsx';
import type { ResourceKind } from '../resources/resource-kinds.ts';
import { ResourceLink, ResourcePicker } from '../resources/resource-link.tsx';
import { Button } from '../ui/button.tsx';

interface ReferenceProps {
  label: string;
  kind: ResourceKind | 'node';
  value: number | null;
  optional?: boolean;
  onChange?(value: number | null): void;
}

/** A link to a node or a resource, and a way to choose another. */
export function ReferenceField({ label, kind, value, optional, onChange }: ReferenceProps) {
  const [isChoosing, setChoosing] = useState(false);
  const picker = onChange && isChoosing && { onChoose: onChange, onClose: () => setChoosing(false) };
  return (
    <>
      <span class="reference">
        {value === null && <span class="muted">None</span>}
        {value !== null &&
          (kind === 'node' ? <NodeLink node={value} /> : <ResourceLink to={{ kind, handle: value }} />)}
        {onChange && <Button look="icon" icon={Choose} label={`Choose: ${label}`} onClick={() => setChoosing(true)} />}
      </span>
      {picker && kind === 'node' && <NodePicker title="Choose a node" none="None" {...picker} />}
      {picker && kind !== 'node' && <ResourcePicker kind={kind} optional={optional} {...picker} />}
    </>
  );
}
