import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Dialog } from './dialog.tsx';

export interface Choice {
  readonly content: ComponentChildren;
  readonly disabled?: boolean;
  choose(): void;
}

/** Beyond this many, typing another letter is quicker than scrolling. */
export const MOST_CHOICES = 100;

interface PickerProps {
  title: string;
  /** The choices that fit what is typed. */
  search(text: string): Choice[];
  onClose(): void;
}

/** A dialog in which to type a few letters and choose from a list. */
export function Picker({ title, search, onClose }: PickerProps) {
  const [text, setText] = useState('');
  const [at, setAt] = useState(0);
  const list = useRef<HTMLDivElement>(null);
  const choices = search(text);
  useLayoutEffect(() => void list.current?.children[at]?.scrollIntoView({ block: 'nearest' }), [at, text]);

  const choose = (choice?: Choice) => {
    if (!choice || choice.disabled) return;
    // What is chosen may move the focus, so the dialog gives it back first.
    list.current?.closest('dialog')?.close();
    onClose();
    choice.choose();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const step = { ArrowDown: 1, ArrowUp: choices.length - 1, Enter: 0 }[event.key];
    if (step === undefined || event.isComposing) return;
    event.preventDefault();
    if (event.key === 'Enter') choose(choices[at]);
    else setAt((at + step) % choices.length || 0);
  };

  return (
    <Dialog title={title} bare onClose={onClose}>
      <div class="palette">
        <input
          type="text"
          role="combobox"
          aria-label={title}
          aria-expanded="true"
          aria-controls="choices"
          aria-activedescendant={choices[at] && `choice-${at}`}
          placeholder={`${title}…`}
          spellcheck={false}
          value={text}
          onInput={({ currentTarget }) => {
            setText(currentTarget.value);
            setAt(0);
          }}
          onKeyDown={onKeyDown}
        />
        <div ref={list} id="choices" role="listbox" aria-label="Choices" tabIndex={-1}>
          {choices.map((choice, i) => (
            // biome-ignore lint/a11y/useKeyWithClickEvents: the field above takes the keys
            <div
              id={`choice-${i}`}
              role="option"
              tabIndex={-1}
              aria-selected={i === at}
              aria-disabled={choice.disabled}
              onPointerMove={() => setAt(i)}
              onClick={() => choose(choice)}
            >
              {choice.content}
            </div>
          ))}
        </div>
        {choices.length === 0 && <p class="muted">Nothing matches.</p>}
      </div>
    </Dialog>
  );
}

/** Whether every word that was typed is in `text`, in any case. */
export function hasWords(text: string, typed: string): boolean {
  const lower = text.toLowerCase();
  return typed
    .toLowerCase()
    .split(/\s+/)
    .every((word) => lower.includes(word));
}
