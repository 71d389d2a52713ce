import ChevronRight from '@lucide/icons/icons/chevron-right';
import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { Icon, type IconData } from './icon.tsx';

interface SectionProps {
  title: string;
  /** Said quietly after the title. */
  note?: string;
  /** Buttons at the right of the heading. */
  actions?: ComponentChildren;
  /** Whether it starts folded. */
  folded?: boolean;
  children: ComponentChildren;
}

/** A part of a panel that folds. What is folded away is not rendered. */
export function Section({ title, note, actions, folded = false, children }: SectionProps) {
  const [open, setOpen] = useState(!folded);
  return (
    <section class="section" aria-label={title}>
      <header>
        <h3 class="grow">
          <button type="button" aria-expanded={open} onClick={() => setOpen(!open)}>
            <Icon of={ChevronRight} />
            <span class="clip">{title}</span>
            {note && <span class="note grow clip">{note}</span>}
          </button>
        </h3>
        {actions}
      </header>
      {open && <div class="section-body">{children}</div>}
    </section>
  );
}

/** What a panel says when it has nothing to show. */
export function Empty({ icon, title, children }: { icon: IconData; title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <Icon of={icon} />
      <strong>{title}</strong>
      {children && <p>{children}</p>}
    </div>
  );
}
