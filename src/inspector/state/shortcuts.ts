// A shortcut is written "Mod+Shift+Z": any of Mod, Alt and Shift, then a value of `KeyboardEvent.key`, or "Space".
// Mod is Command on Apple's systems, and Control elsewhere.

const isApple = () => /Mac|iPhone|iPad/.test(navigator.platform);

function parse(shortcut: string) {
  const parts = shortcut.split(/\+(?=.)/);
  return { key: parts.pop() as string, modifiers: parts };
}

export function matchesShortcut(shortcut: string, event: KeyboardEvent): boolean {
  const { key, modifiers } = parse(shortcut);
  if (modifiers.includes('Mod') !== (event.ctrlKey || event.metaKey)) return false;
  if (modifiers.includes('Alt') !== event.altKey) return false;
  // Which signs take Shift depends on the layout.
  const isSign = /^[^\w]$/.test(key);
  if (!isSign && modifiers.includes('Shift') !== event.shiftKey) return false;
  if (event.key.toLowerCase() === (key === 'Space' ? ' ' : key.toLowerCase())) return true;
  // Alt on a Mac, and layouts that are not Latin, type other letters: the key's place then stands for it.
  return !/^[ -~]$/.test(event.key) && [`Key${key}`, `Digit${key}`].includes(event.code);
}

const APPLE_SIGNS: Record<string, string> = { Mod: '⌘', Alt: '⌥', Shift: '⇧' };
const SIGNS: Record<string, string> = {
  Mod: 'Ctrl',
  ArrowUp: '↑',
  ArrowDown: '↓',
  ArrowLeft: '←',
  ArrowRight: '→',
  Escape: 'Esc',
  Delete: 'Del',
};

export function describeShortcut(shortcut: string): string {
  const { key, modifiers } = parse(shortcut);
  const apple = isApple();
  return [...modifiers, key].map((part) => (apple && APPLE_SIGNS[part]) || SIGNS[part] || part).join(apple ? '' : '+');
}

/** The shortcut as `aria-keyshortcuts` spells it. */
export const ariaShortcut = (shortcut: string): string => shortcut.replace('Mod', isApple() ? 'Meta' : 'Control');
