import Grip from '@lucide/icons/icons/chevrons-left-right';
import type { ComponentChildren } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { useInspector } from '../state/context.ts';
import { formatNumber } from './format.ts';
import { Icon } from './icon.tsx';
import { clamp } from './numbers.ts';

interface FieldProps<Value> {
  /** Its accessible name. */
  label: string;
  value: Value;
  /** Without it, the field is read-only. */
  onChange?(value: Value): void;
}

/** A label and its controls, on the grid that all forms share. */
export function Row({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    <div class="row">
      <span class="row-label clip" title={label}>
        {label}
      </span>
      <div class="row-value">{children}</div>
    </div>
  );
}

/** What is typed stands in for the value, which may go on changing, until Enter or leaving commits it. */
function useDraft(shown: string, commit?: (text: string) => void) {
  const [draft, setDraft] = useState<string | null>(null);
  const { selection } = useInspector();
  // The application may select another node meanwhile, for which the text was not meant.
  const typedFor = useRef<unknown>(null);
  const finish = () => {
    if (draft !== null && draft !== shown && typedFor.current === selection.nodes) commit?.(draft);
    typedFor.current = null;
    setDraft(null);
  };
  return {
    value: draft ?? shown,
    readOnly: !commit,
    spellcheck: false,
    autocomplete: 'off',
    onInput({ currentTarget }: { currentTarget: HTMLInputElement }) {
      typedFor.current ??= selection.nodes;
      setDraft(currentTarget.value);
    },
    onBlur: finish,
    onKeyDown(event: KeyboardEvent) {
      if (event.isComposing) return;
      if (event.key === 'Enter') finish();
      else if (event.key === 'Escape' && draft !== null) {
        event.preventDefault();
        typedFor.current = null;
        setDraft(null);
      }
    },
  };
}

export function TextField({ label, value, onChange, placeholder }: FieldProps<string> & { placeholder?: string }) {
  return (
    <input class="input" type="text" aria-label={label} placeholder={placeholder} {...useDraft(value, onChange)} />
  );
}

interface NumberProps extends Omit<FieldProps<number>, 'onChange'> {
  /** `continues` is true for all but the first change of a drag or a held arrow, which are one step to undo. */
  onChange?(value: number, continues: boolean): void;
  /** For an arrow key, or a pixel of dragging. Shift makes it ten times as much. Default: 0.1. */
  step?: number;
  min?: number;
  max?: number;
  /** A letter before the number, which can be dragged sideways. With `''`, a grip. */
  axis?: string;
  /** Shown after the number. */
  unit?: string;
}

export function NumberField({
  label,
  value,
  onChange,
  step = 0.1,
  min = -Infinity,
  max = Infinity,
  axis,
  unit,
}: NumberProps) {
  const clamped = (to: number) => clamp(to, min, max);
  const stepped = (from: number, steps: number, event: MouseEvent | KeyboardEvent) =>
    clamped(Number((from + steps * step * (event.shiftKey ? 10 : 1)).toPrecision(14)));
  const commit = (text: string) => {
    const typed = Number(text.replace(',', '.'));
    if (text.trim() !== '' && !Number.isNaN(typed)) onChange?.(clamped(typed), false);
  };
  const draft = useDraft(formatNumber(value), onChange && commit);
  const drag = useRef<{ x: number; value: number; moved: boolean } | null>(null);

  return (
    <span class={onChange ? 'input number' : 'input number read-only'}>
      {(axis || (axis === '' && onChange)) && (
        <span
          class={`axis axis-${axis.toLowerCase()}`}
          aria-hidden="true"
          onPointerDown={(event) => {
            event.currentTarget.setPointerCapture(event.pointerId);
            drag.current = { x: event.clientX, value, moved: false };
          }}
          onPointerMove={(event) => {
            if (!drag.current || event.clientX === drag.current.x) return;
            const to = stepped(drag.current.value, Math.round(event.clientX - drag.current.x), event);
            onChange?.(to, drag.current.moved);
            drag.current = { x: event.clientX, value: to, moved: true };
          }}
          onLostPointerCapture={() => {
            drag.current = null;
          }}
        >
          {axis || <Icon of={Grip} />}
        </span>
      )}
      <input
        type="text"
        inputMode="decimal"
        role="spinbutton"
        aria-label={label}
        aria-valuenow={Number.isFinite(value) ? value : undefined}
        title={String(value)}
        {...draft}
        onFocus={({ currentTarget }) => currentTarget.select()}
        onKeyDown={(event) => {
          const steps = { ArrowUp: 1, ArrowDown: -1 }[event.key];
          if (!steps) return draft.onKeyDown(event);
          event.preventDefault();
          // What was typed is taken first.
          if (draft.value !== formatNumber(value)) draft.onBlur();
          else onChange?.(stepped(value, steps, event), event.repeat);
        }}
      />
      {unit && <span class="unit">{unit}</span>}
    </span>
  );
}

interface VectorProps extends Pick<NumberProps, 'label' | 'step'> {
  value: ArrayLike<number>;
  onChange?(value: number[], continues: boolean, axis: number): void;
}

export function VectorField({ label, value, onChange, step }: VectorProps) {
  const values = Array.from(value);
  return (
    <>
      {values.map((each, i) => (
        <NumberField
          label={`${label} ${'XYZW'[i]}`}
          axis={'XYZW'[i]}
          value={each}
          step={step}
          onChange={onChange && ((to, continues) => onChange(values.with(i, to), continues, i))}
        />
      ))}
    </>
  );
}

/** With `captioned`, the label shows beside the box. */
export function Checkbox({ label, value, onChange, captioned }: FieldProps<boolean> & { captioned?: boolean }) {
  return (
    <label class="checkbox">
      <input
        type="checkbox"
        aria-label={label}
        checked={value}
        disabled={!onChange}
        onChange={({ currentTarget }) => {
          const { checked } = currentTarget;
          // It shows the value, so a change that is refused leaves no mark.
          currentTarget.checked = value;
          onChange?.(checked);
        }}
      />
      {captioned && label}
    </label>
  );
}

export function Select<Value>(props: FieldProps<Value> & { options: readonly (readonly [Value, string])[] }) {
  const { label, value, options, onChange } = props;
  const chosen = options.findIndex(([each]) => each === value);
  return (
    <select
      class="input"
      aria-label={label}
      disabled={!onChange}
      value={chosen}
      onChange={({ currentTarget }) => {
        const [picked] = options[currentTarget.selectedIndex];
        currentTarget.selectedIndex = chosen;
        onChange?.(picked);
      }}
    >
      {options.map(([, text], i) => (
        <option value={i}>{text}</option>
      ))}
    </select>
  );
}
