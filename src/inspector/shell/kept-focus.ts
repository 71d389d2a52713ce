import type { RefObject } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { useFrame } from '../state/context.ts';

/** When the control that has the keyboard goes away, its panel takes it, and not the top of the page. */
export function useKeptFocus(root: RefObject<HTMLElement | null>): void {
  const last = useRef<{ control: Element; panel: HTMLElement | null } | null>(null);
  useLayoutEffect(() => {
    root.current?.addEventListener('focusin', ({ target }) => {
      last.current = { control: target as Element, panel: (target as Element).closest('[role=tabpanel]') };
    });
    // A press may select another node, so what is typed is committed before it, and not after as a browser would.
    const commit = ({ target }: Event) => {
      const control = last.current?.control;
      if (control !== target && control?.matches('input[type=text]:not(dialog *)')) (control as HTMLElement).blur();
    };
    root.current?.addEventListener('pointerdown', commit, { capture: true });
  }, []);
  useFrame('overlay', () => {
    if (!last.current || last.current.control.isConnected) return;
    const { panel } = last.current;
    last.current = null;
    if (document.activeElement === document.body) (panel?.isConnected ? panel : root.current)?.focus();
  });
}
