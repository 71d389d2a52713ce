import type { ButtonHTMLAttributes } from 'preact';
import { isEnabled } from '../state/commands.ts';
import { useInspector } from '../state/context.ts';
import { ariaShortcut, describeShortcut } from '../state/shortcuts.ts';
import { Icon, type IconData } from './icon.tsx';

export interface ButtonProps extends Omit<ButtonHTMLAttributes<HTMLButtonElement>, 'icon' | 'label' | 'role'> {
  label: string;
  icon?: IconData;
  /** `'icon'` shows the label only as a tip. Default: `'plain'`, which has a border. */
  look?: 'plain' | 'primary' | 'quiet' | 'icon';
  /** Makes it a toggle. */
  pressed?: boolean;
  shortcut?: string;
}

export function Button({ label, icon, look = 'plain', pressed, shortcut, children, ...rest }: ButtonProps) {
  const tip = shortcut ? `${label} (${describeShortcut(shortcut)})` : label;
  return (
    <button
      type="button"
      class={`button button-${look}`}
      aria-label={look === 'icon' ? label : undefined}
      aria-pressed={pressed}
      aria-keyshortcuts={shortcut && ariaShortcut(shortcut)}
      title={look === 'icon' || shortcut ? tip : undefined}
      {...rest}
    >
      {icon && <Icon of={icon} />}
      {look !== 'icon' && <span>{label}</span>}
      {children}
    </button>
  );
}

/** A button with the label, icon, shortcut and state of a command. */
export function CommandButton({ id, ...rest }: { id: string } & Partial<Omit<ButtonProps, 'id'>>) {
  const { commands } = useInspector();
  const command = commands.get(id);
  if (!command) return null;
  return (
    <Button
      label={command.label}
      icon={command.icon}
      look={command.icon ? 'icon' : 'plain'}
      shortcut={command.keys?.[0]}
      pressed={command.checked?.()}
      // Not `disabled`, which would drop the focus when the last step is undone.
      aria-disabled={!isEnabled(command)}
      onClick={() => commands.run(id)}
      {...rest}
    />
  );
}

/** A line between groups of buttons. */
export const Divider = () => <span class="divider" aria-hidden="true" />;
