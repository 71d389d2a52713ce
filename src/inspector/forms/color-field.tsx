import { useRef } from 'preact/hooks';
import { hexOf, linearColor } from '../ui/css-color.ts';
import { NumberField, TextField } from '../ui/fields.tsx';

interface ColorProps {
  label: string;
  /** Linear, with or without alpha. */
  value: readonly number[];
  onChange?(value: number[], continues: boolean): void;
}

/** Shows and takes a colour as sRGB, as other tools give it. */
export function ColorField({ label, value, onChange }: ColorProps) {
  const isPicking = useRef(false);
  const rgb = value.slice(0, 3);
  const hex = hexOf(rgb);
  const change = (text: string, continues: boolean) => {
    const digits = /^#?([\da-f]{6}|[\da-f]{3})$/i.exec(text.trim())?.[1];
    if (!digits) return;
    const [r, g, b] = linearColor(`#${digits.length === 3 ? digits.replace(/./g, '$&$&') : digits}`);
    onChange?.([r, g, b, ...value.slice(3)], continues);
  };
  return (
    <>
      <input
        class="swatch"
        type="color"
        aria-label={`${label} picker`}
        title={`Linear: ${rgb.map((light) => light.toFixed(3)).join(', ')}`}
        value={hex}
        disabled={!onChange}
        onInput={({ currentTarget }) => {
          change(currentTarget.value, isPicking.current);
          isPicking.current = true;
        }}
        onChange={() => {
          isPicking.current = false;
        }}
      />
      <TextField label={label} value={hex} onChange={onChange && ((text) => change(text, false))} />
      {value.length > 3 && (
        <NumberField
          label={`${label} alpha`}
          axis="A"
          value={value[3]}
          min={0}
          max={1}
          step={0.01}
          onChange={onChange && ((alpha, continues) => onChange([...rgb, alpha], continues))}
        />
      )}
    </>
  );
}
