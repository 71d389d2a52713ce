import { useRef } from 'preact/hooks';
import { NumberField, TextField } from '../ui/fields.tsx';

const toByte = (light: number) =>
  Math.round(255 * Math.min(light <= 0.0031308 ? Math.max(light, 0) * 12.92 : 1.055 * light ** (1 / 2.4) - 0.055, 1));
const toLight = (byte: number) => (byte <= 10 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4);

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
  const hex = `#${rgb.map((light) => toByte(light).toString(16).padStart(2, '0')).join('')}`;
  const change = (text: string, continues: boolean) => {
    const digits = /^#?([\da-f]{6}|[\da-f]{3})$/i.exec(text.trim())?.[1];
    const bytes = digits && (digits.length === 3 ? digits.replace(/./g, '$&$&') : digits).match(/../g);
    if (bytes) onChange?.([...bytes.map((byte) => toLight(Number.parseInt(byte, 16))), ...value.slice(3)], continues);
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
