import ChevronRight from '@lucide/icons/icons/chevron-right';
import Pencil from '@lucide/icons/icons/pencil';
import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { useInspector } from '../state/context.ts';
import { Button } from '../ui/button.tsx';
import { Checkbox, NumberField, Row, Select, TextField, VectorField } from '../ui/fields.tsx';
import { countOf, formatBytes } from '../ui/format.ts';
import { Icon } from '../ui/icon.tsx';
import { DEGREES } from '../ui/numbers.ts';
import { Paged } from '../ui/paged.tsx';
import type { Change } from './change.ts';
import { ColorField } from './color-field.tsx';
import { type Hint, type Hints, type Values, wordsOf } from './hints.ts';
import { formatLayers, parseLayers } from './layer-mask.ts';
import { ReferenceField } from './reference-field.tsx';
import { previewOf, TextDialog } from './text-dialog.tsx';

interface FormProps {
  value: Values;
  hints: Hints;
  path?: Change['path'];
  /** Names for the items of the lists in the value. */
  itemNames?: readonly string[];
  /** Without it, the form is read-only. */
  onChange?(change: Change): void;
}

/** The fields of a component or a resource, or of an object in one. */
export function Form({ value, hints, path = [], ...rest }: FormProps) {
  const hintOf = (name: string) => (Object.hasOwn(hints, name) ? hints[name] : {});
  const names = Object.keys(value).filter((name) => hintOf(name).when?.(value) ?? true);
  const fieldOf = (name: string) => {
    const hint = hintOf(name);
    const label = hint.label ?? wordsOf(name);
    return (
      <Field key={name} {...rest} label={label} value={value[name]} hint={hint} hints={hints} path={[...path, name]} />
    );
  };
  return <Paged items={names} each={fieldOf} />;
}

interface FieldProps extends Omit<FormProps, 'value' | 'path'> {
  label: string;
  value: unknown;
  hint: Hint;
  path: Change['path'];
}

const isVector = (value: unknown[]): value is number[] =>
  value.length >= 2 && value.length <= 4 && value.every((each) => typeof each === 'number');

function Field(props: FieldProps) {
  const { label, value, hint, hints, path, itemNames } = props;
  const { type, choices, blank } = hint;
  const onChange = hint.readOnly ? undefined : props.onChange;
  const set =
    onChange && ((to: unknown, continues = false) => onChange({ path, value: to, continues, also: hint.also?.(to) }));
  const toggle = blank !== undefined && (
    <Checkbox label={`Set ${label}`} value={value !== null} onChange={set && ((on) => set(on ? blank : null))} />
  );
  const row = (control: ComponentChildren) => (
    <Row label={label}>
      {toggle}
      {control}
    </Row>
  );

  if (value == null && toggle) return row(null);
  if (value == null && !hint.optional && type !== 'slot') return null;
  if (ArrayBuffer.isView(value)) {
    return row(`${countOf((value as Uint8Array).length, 'number')}, ${formatBytes(value.byteLength)}`);
  }
  if (type === 'json' || type === 'code')
    return row(<LongText label={label} value={value} isJson={type === 'json'} onChange={set} />);
  if (type === 'color' && typeof (value as unknown[])[0] === 'number')
    return row(<ColorField label={label} value={value as number[]} onChange={set} />);
  if (type === 'mask') return row(<LayersField label={label} value={value as number} onChange={set} />);

  const nested = () => (
    <Form value={value as Values} hints={hint.isFree ? {} : hints} path={path} onChange={onChange} />
  );
  if (type === 'slot') {
    const slot = value as { texture: number } | null;
    const choose = set && ((texture: number | null) => set(texture === null ? null : { ...slot, texture }));
    const field = (
      <ReferenceField label={label} kind="texture" optional value={slot?.texture ?? null} onChange={choose} />
    );
    return slot ? <Group label={label} summary={field} content={nested} /> : row(field);
  }
  if (Array.isArray(value)) {
    if (value.length === 0) return null;
    if (!type && !itemNames && isVector(value)) {
      const setAxis =
        onChange &&
        ((to: number[], continues: boolean, i: number) => onChange({ path: [...path, i], value: to[i], continues }));
      return row(<VectorField label={label} value={value} step={hint.step} onChange={setAxis} />);
    }
    const item = (each: unknown, i: number) => (
      <Field
        key={i}
        label={itemNames?.[i] || `${i}`}
        value={each}
        hint={hint}
        hints={hints}
        path={[...path, i]}
        onChange={onChange}
      />
    );
    const content = () => <Paged items={value} each={item} />;
    return (
      <Group
        label={label}
        summary={countOf(value.length, 'item')}
        open={value.length <= 2 || !!itemNames}
        content={content}
      />
    );
  }
  if (type && type !== 'angle' && type !== 'color') {
    return row(
      <ReferenceField
        label={label}
        kind={type}
        optional={hint.optional}
        value={value as number | null}
        onChange={set}
      />,
    );
  }
  if (typeof value === 'object') {
    if (Object.keys(value as Values).length === 0) return null;
    const { name } = value as Values;
    return (
      <Group
        label={label}
        summary={toggle || (typeof name === 'string' && name)}
        open={!!toggle || path.at(-1) === 0}
        content={nested}
      />
    );
  }
  if (choices) {
    return row(
      <Select label={label} value={value} options={choices.map((each) => [each, wordsOf(`${each}`)])} onChange={set} />,
    );
  }
  if (typeof value === 'boolean') return row(<Checkbox label={label} value={value} onChange={set} />);
  if (typeof value !== 'number')
    return row(<TextField label={label} placeholder="None" value={String(value)} onChange={set} />);
  const scale = type === 'angle' ? DEGREES : 1;
  return row(
    <NumberField
      label={label}
      axis=""
      unit={type === 'angle' ? '°' : undefined}
      value={value * scale}
      step={type === 'angle' ? 1 : hint.step}
      min={hint.min}
      max={hint.max}
      onChange={set && ((to, continues) => set(to / scale, continues))}
    />,
  );
}

interface GroupProps {
  label: string;
  summary: ComponentChildren;
  open?: boolean;
  content(): ComponentChildren;
}

function Group({ label, summary, open = false, content }: GroupProps) {
  const [isOpen, setOpen] = useState(open);
  return (
    <>
      <div class="row">
        <button
          type="button"
          class="row-label fold"
          title={label}
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        >
          <span class="clip">{label}</span>
          <Icon of={ChevronRight} />
        </button>
        <div class="row-value muted">{summary}</div>
      </div>
      {isOpen && <div class="nested">{content()}</div>}
    </>
  );
}

function LayersField({ label, value, onChange }: { label: string; value: number; onChange?(mask: number): void }) {
  const { notices } = useInspector();
  const commit = (text: string) => {
    const mask = parseLayers(text);
    if (mask === null) notices.error('Layers are "all", "none", or numbers from 0 to 31, as in "0, 3-5"');
    else onChange?.(mask);
  };
  return <TextField label={label} value={formatLayers(value)} onChange={onChange && commit} />;
}

function LongText(props: { label: string; value: unknown; isJson: boolean; onChange?(value: unknown): void }) {
  const { label, value, isJson, onChange } = props;
  const [isOpen, setOpen] = useState(false);
  return (
    <span class="reference">
      <span class="clip muted">{previewOf(value, 80)}</span>
      <Button look="icon" icon={Pencil} label={`Edit: ${label}`} onClick={() => setOpen(true)} />
      {isOpen && (
        <TextDialog
          title={label}
          read={() => (isJson ? JSON.stringify(value, null, 2) : String(value))}
          write={onChange && ((text) => onChange(isJson ? JSON.parse(text) : text))}
          onClose={() => setOpen(false)}
        />
      )}
    </span>
  );
}
