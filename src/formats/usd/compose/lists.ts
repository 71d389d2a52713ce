import type { Budget } from '../budget.ts';
import { ListOp } from '../layer/layer.ts';

/** An item is converted, keyed and put in a map. */
const STEPS_AN_ITEM = 16;

/** One layer's edits to a list, and how to turn their items into those of the result. Null leaves an item out. */
export type ListSource<From, To> = readonly [edits: unknown, convert: (item: From) => To | null];

/** Applies list edits, which are given strongest first. Items of equal `keyOf` are the same. */
export function composeList<From, To>(
  sources: readonly ListSource<From, To>[],
  keyOf: (item: To) => string,
  budget: Budget,
): To[] {
  let list = new Map<string, To>();
  // An explicit list hides all that are weaker.
  const explicitAt = sources.findIndex(([edits]) => edits instanceof ListOp && edits.items.explicit);
  for (let i = explicitAt < 0 ? sources.length - 1 : explicitAt; i >= 0; i--) {
    const [edits, convert] = sources[i];
    if (!(edits instanceof ListOp)) continue;
    const count = Object.values(edits.items).reduce((sum, items) => sum + items.length, list.size);
    budget.spend('steps', count * STEPS_AN_ITEM);
    const entriesOf = (items: readonly From[] = []): [string, To][] =>
      items.map(convert).flatMap((item) => (item === null ? [] : [[keyOf(item), item]]));
    const { explicit, add, prepend, append, delete: removed, reorder } = (edits as ListOp<From>).items;
    if (explicit) {
      list = new Map(entriesOf(explicit));
      continue;
    }
    for (const [key] of entriesOf(removed)) list.delete(key);
    for (const [key, item] of entriesOf(add)) list.set(key, item);
    const [first, last] = [entriesOf(prepend), entriesOf(append)];
    for (const [key] of first) list.delete(key);
    list = new Map([...first, ...list]);
    for (const [key, item] of last) {
      list.delete(key);
      list.set(key, item);
    }
    if (!reorder) continue;
    const items = list;
    const order = entriesOf(reorder).map(([key]) => key);
    list = new Map(reordered([...items.keys()], order).map((key) => [key, items.get(key) as To]));
  }
  return [...list.values()];
}

export const composeNames = (edits: readonly unknown[], budget: Budget): string[] =>
  composeList<string, string>(
    edits.map((each) => [each, asName]),
    String,
    budget,
  );

export const asName = (item: unknown): string | null => (typeof item === 'string' ? item : null);

/** Puts the names that `order` lists into that order. Each takes along the unlisted names that follow it. */
export function reordered(names: readonly string[], order: readonly string[]): string[] {
  const runs = new Map<string, string[]>(order.map((name) => [name, []]));
  const leading: string[] = [];
  let run = leading;
  for (const name of names) {
    run = runs.get(name) ?? run;
    run.push(name);
  }
  return [leading, ...runs.values()].flat();
}
