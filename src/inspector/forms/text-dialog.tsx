import { useState } from 'preact/hooks';
import { plainWords } from '../state/notices.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';

interface TextDialogProps {
  title: string;
  /** Called once, as the dialog opens. */
  read(): string;
  /** What it throws is shown, and the dialog stays. Without it, the text is read-only. */
  write?(text: string): void;
  onClose(): void;
}

/** For text that needs room: JSON, or a shader. */
export function TextDialog({ title, read, write, onClose }: TextDialogProps) {
  const [text, setText] = useState(read);
  const [fault, setFault] = useState('');
  const apply = () => {
    try {
      write?.(text);
      onClose();
    } catch (error) {
      setFault(plainWords(error));
    }
  };
  const actions = (
    <>
      <Button label={write ? 'Cancel' : 'Close'} onClick={onClose} />
      {write && <Button label="Apply" look="primary" shortcut="Mod+Enter" onClick={apply} />}
    </>
  );
  return (
    <Dialog title={title} actions={actions} onClose={onClose}>
      <textarea
        class="input code"
        aria-label={title}
        aria-invalid={fault !== ''}
        spellcheck={false}
        readOnly={!write}
        value={text}
        onInput={({ currentTarget }) => setText(currentTarget.value)}
        onKeyDown={({ key, ctrlKey, metaKey }) => key === 'Enter' && (ctrlKey || metaKey) && apply()}
      />
      {fault && (
        <p class="danger" role="alert">
          {fault}
        </p>
      )}
    </Dialog>
  );
}

/** JSON, of which a few lines' worth is shown. It looks at no more of the value than that. */
export function previewOf(value: unknown, room = 200): string {
  if (typeof value === 'string') return value.length > room ? `${value.slice(0, room)}…` : value;
  if (typeof value !== 'object' || value === null) return String(value);
  const isList = Array.isArray(value) || ArrayBuffer.isView(value);
  const parts: string[] = [];
  let left = room - 2;
  for (const key of isList ? (value as unknown[]).keys() : Object.keys(value)) {
    const name = isList ? '' : `${previewOf(key, room)}: `;
    const part = left > 0 ? name + previewOf((value as Record<string, unknown>)[key], left) : '…';
    parts.push(part);
    if (left <= 0) break;
    left -= part.length + 2;
  }
  return isList ? `[${parts.join(', ')}]` : `{${parts.join(', ')}}`;
}
