import Search from '@lucide/icons/icons/search';
import X from '@lucide/icons/icons/x';
import type { Ref } from 'preact';
import { Button } from './button.tsx';
import { Icon } from './icon.tsx';

interface SearchProps {
  label: string;
  value: string;
  inputRef?: Ref<HTMLInputElement>;
  onChange(value: string): void;
  /** Enter or the down arrow was pressed. */
  onLeave?(): void;
}

export function SearchField({ label, value, inputRef, onChange, onLeave }: SearchProps) {
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.isComposing) return;
    if (event.key === 'Escape') onChange('');
    else if (event.key === 'Enter' || event.key === 'ArrowDown') onLeave?.();
    else return;
    event.preventDefault();
  };
  const clear = ({ currentTarget }: MouseEvent) => {
    (currentTarget as Element).parentElement?.querySelector('input')?.focus();
    onChange('');
  };
  return (
    <span class="input search">
      <Icon of={Search} />
      <input
        ref={inputRef}
        type="search"
        aria-label={label}
        placeholder={label}
        spellcheck={false}
        value={value}
        onInput={({ currentTarget }) => onChange(currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      {value && <Button look="icon" icon={X} label="Clear" tabIndex={-1} onClick={clear} />}
    </span>
  );
}
