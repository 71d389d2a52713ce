import Check from '@lucide/icons/icons/check';
import ChevronDown from '@lucide/icons/icons/chevron-down';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { type Command, isEnabled } from '../state/commands.ts';
import { useInspector } from '../state/context.ts';
import { ariaShortcut, describeShortcut } from '../state/shortcuts.ts';
import { Button, type ButtonProps } from './button.tsx';
import { Icon } from './icon.tsx';
import { moveFocus } from './roving.ts';

type Action = Pick<Command, 'label' | 'icon' | 'keys' | 'enabled' | 'checked' | 'run'>;

/** A command's id, `'-'` for a line, or an action that is no command. An id that nothing offers is left out. */
export type MenuItem = string | Action;

interface MenuProps {
  label: string;
  items: readonly MenuItem[];
  /** Its top left corner, in the window. */
  at: { x: number; y: number };
  /** With the press outside it, if that was the cause. */
  onClose(press?: Event): void;
}

const MARGIN = 6;

/** An open menu, above all else. It takes the focus, and gives it back. */
export function Menu({ label, items, at, onClose }: MenuProps) {
  const { commands, notices } = useInspector();
  const menu = useRef<HTMLDivElement>(null);
  const opener = useRef<HTMLElement | null>(null);
  const close = (press?: Event) => {
    opener.current?.focus({ preventScroll: true });
    onClose(press);
  };
  const buttons = () => [...(menu.current as HTMLElement).querySelectorAll('button')];

  useLayoutEffect(() => {
    const element = menu.current as HTMLElement;
    opener.current ??= (element.getRootNode() as ShadowRoot).activeElement as HTMLElement | null;
    element.togglePopover(true);
    element.style.left = `${Math.max(Math.min(at.x, innerWidth - element.offsetWidth - MARGIN), MARGIN)}px`;
    element.style.top = `${Math.max(Math.min(at.y, innerHeight - element.offsetHeight - MARGIN), MARGIN)}px`;
    element.focus();
  }, [at]);
  // The browser's own dismissal would take the release of the right button, which opened the menu, for a click outside.
  useLayoutEffect(() => {
    const element = menu.current as HTMLElement;
    const listening = new AbortController();
    const onPress = (event: Event) => event.composedPath().includes(element) || close(event);
    addEventListener('pointerdown', onPress, { capture: true, signal: listening.signal });
    for (const type of ['blur', 'resize']) addEventListener(type, () => close(), { signal: listening.signal });
    return () => listening.abort();
  }, []);

  const choose = async (action: Action) => {
    if (!isEnabled(action as Command)) return;
    close();
    try {
      await action.run();
    } catch (error) {
      notices.error(error);
    }
  };

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === 'Tab' || event.key === 'Escape') close();
    else if (!moveFocus(event, buttons(), 'y') && event.key.length === 1) {
      const all = buttons();
      const next = all.indexOf(event.target as HTMLButtonElement) + 1;
      const starts = ({ textContent }: HTMLElement) => textContent?.[0]?.toLowerCase() === event.key.toLowerCase();
      [...all.slice(next), ...all].find(starts)?.focus();
    }
    event.stopPropagation();
  };

  return (
    <div
      ref={menu}
      class="menu"
      role="menu"
      aria-label={label}
      popover="manual"
      tabIndex={-1}
      onKeyDown={onKeyDown}
      onContextMenu={(event) => event.preventDefault()}
    >
      {items.map((item) => {
        if (item === '-') return <hr />;
        const action = typeof item === 'string' ? commands.get(item) : item;
        return action && <Item action={action} onChoose={() => choose(action)} />;
      })}
    </div>
  );
}

function Item({ action, onChoose }: { action: Action; onChoose(): void }) {
  const checked = action.checked?.();
  const icon = checked === undefined ? action.icon : checked && Check;
  const role =
    checked === undefined
      ? { role: 'menuitem' as const }
      : { role: 'menuitemcheckbox' as const, 'aria-checked': checked };
  return (
    <button
      type="button"
      {...role}
      aria-keyshortcuts={action.keys && ariaShortcut(action.keys[0])}
      tabIndex={-1}
      aria-disabled={!isEnabled(action as Command)}
      onClick={onChoose}
      onPointerMove={({ currentTarget }) => currentTarget.focus()}
    >
      {icon ? <Icon of={icon} /> : <span class="icon" />}
      <span class="grow clip">{action.label}</span>
      {action.keys && <kbd data-keys={describeShortcut(action.keys[0])} />}
    </button>
  );
}

/** A button that opens a menu. Items that take time to list can be given as a function. */
export function MenuButton({ items, ...button }: ButtonProps & { items: readonly MenuItem[] | (() => MenuItem[]) }) {
  const [at, setAt] = useState<MenuProps['at'] | null>(null);
  // A press on the button closes the open menu before the click arrives, which must not open it again.
  const closedByPress = useRef(false);
  const open = (element: HTMLElement) => {
    const { left, bottom } = element.getBoundingClientRect();
    element.focus();
    setAt({ x: left, y: bottom + 4 });
  };
  return (
    <>
      <Button
        look="quiet"
        aria-haspopup="menu"
        aria-expanded={at !== null}
        onPointerLeave={() => {
          closedByPress.current = false;
        }}
        onClick={({ currentTarget, detail }) => {
          if (detail === 0 || !closedByPress.current) open(currentTarget);
          closedByPress.current = false;
        }}
        onKeyDown={(event) => {
          if (event.key !== 'ArrowDown') return;
          event.preventDefault();
          open(event.currentTarget);
        }}
        {...button}
      >
        {button.icon && button.look !== 'icon' && <Icon of={ChevronDown} />}
      </Button>
      {at && (
        <Menu
          label={button.label}
          items={typeof items === 'function' ? items() : items}
          at={at}
          onClose={(press) => {
            closedByPress.current = !!press?.composedPath().some((each) => (each as Element).ariaExpanded === 'true');
            setAt(null);
          }}
        />
      )}
    </>
  );
}
