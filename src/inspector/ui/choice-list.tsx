import type { ComponentChildren } from 'preact';
import { useId, useLayoutEffect, useMemo } from 'preact/hooks';
import { Scroller, VirtualList } from './virtual-list.tsx';

interface ChoiceListProps {
  label: string;
  count: number;
  /** −1 for none. */
  chosen: number;
  row(i: number): ComponentChildren;
  onChoose(i: number): void;
}

/** A list box of any length, in which one row is chosen. */
export function ChoiceList({ label, count, chosen, row, onChoose }: ChoiceListProps) {
  const id = useId();
  const scroller = useMemo(() => new Scroller(), []);
  useLayoutEffect(() => {
    if (chosen >= 0) scroller.reveal(chosen, true);
  }, [chosen]);
  const optionOf = (i: number) => (
    <div
      key={scroller.slotOf(i)}
      id={`${id}-${i}`}
      class="list-row"
      role="option"
      tabIndex={-1}
      aria-selected={i === chosen}
      aria-posinset={i + 1}
      aria-setsize={count}
      data-cursor={i === chosen || undefined}
      onPointerDown={() => onChoose(i)}
    >
      {row(i)}
    </div>
  );
  return (
    <VirtualList
      scroller={scroller}
      count={count}
      rows={(first, end) => Array.from({ length: end - first }, (_, i) => optionOf(first + i))}
      role="listbox"
      aria-label={label}
      aria-activedescendant={chosen < 0 ? undefined : `${id}-${chosen}`}
      tabIndex={0}
      data-main
      onFocusIn={({ currentTarget }) => currentTarget.focus()}
      onKeyDown={(event) => {
        const next = scroller.rowAfterKey(event.key, chosen);
        if (next === null || event.altKey) return;
        event.preventDefault();
        scroller.reveal(next);
        onChoose(next);
      }}
    />
  );
}
