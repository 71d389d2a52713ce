/** Moves the focus among `items` by the arrows of one axis, Home and End. Returns the item that got it. */
export function moveFocus(event: KeyboardEvent, items: HTMLElement[], axis: 'x' | 'y'): HTMLElement | null {
  const [back, forth] = axis === 'x' ? ['ArrowLeft', 'ArrowRight'] : ['ArrowUp', 'ArrowDown'];
  const at = items.indexOf(event.target as HTMLElement);
  const to = { [back]: Math.max(at, 0) - 1, [forth]: (at + 1) % items.length, Home: 0, End: -1 }[event.key];
  const item = to === undefined ? undefined : items.at(to);
  if (!item) return null;
  event.preventDefault();
  item.focus();
  return item;
}
