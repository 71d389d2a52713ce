import type { LucideIconData } from '@lucide/icons';
import { h } from 'preact';

/** As from `import Eye from '@lucide/icons/icons/eye'`. */
export type IconData = LucideIconData;

/** Decoration only: what holds it carries the name. */
export function Icon({ of }: { of: IconData }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      {of.node.map(([tag, attributes]) => h(tag, attributes))}
    </svg>
  );
}
