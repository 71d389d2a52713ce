import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { formatCount } from './format.ts';

const PAGE = 50;

/** The first items of a list that a file may have made huge, and a button for more. */
export function Paged<Item>({
  items,
  each,
}: {
  items: readonly Item[];
  each(item: Item, i: number): ComponentChildren;
}) {
  const [shown, setShown] = useState(PAGE);
  return (
    <>
      {items.slice(0, shown).map(each)}
      {items.length > shown && (
        <button type="button" class="link more" onClick={() => setShown(shown * 2)}>
          Show more ({formatCount(items.length - shown)} left)
        </button>
      )}
    </>
  );
}
