// Lists, as messages and help give them.
const MOST_LISTED = 16;

/** "a, b or c". */
export const oneOf = (words: readonly string[]): string =>
  new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(words);

/** The first few of what a file has, which may be millions. */
export function someOf<Item>(items: readonly Item[], word: (item: Item, index: number) => string): string {
  const words = items.slice(0, MOST_LISTED).map(word);
  if (items.length > words.length) words.push(`and ${items.length - words.length} more`);
  return words.join(', ') || 'none';
}
