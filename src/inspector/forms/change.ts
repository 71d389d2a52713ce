import type { Values } from './hints.ts';

/** One edit in a form. */
export interface Change {
  /** From the top of the value to the field. */
  readonly path: readonly (string | number)[];
  readonly value: unknown;
  /** Whether it goes on from the last change, as in a drag. */
  readonly continues: boolean;
  /** Top fields that change with it. */
  readonly also?: Values;
}

/** What `update` takes to make the change in `current`, or null if that has no such field. */
export function fieldsAfter(current: Values, { path, value, also }: Change): Values | null {
  const holders: unknown[] = [];
  let at: unknown = current;
  for (const key of path) {
    if (typeof at !== 'object' || at === null || !Object.hasOwn(at, key)) return null;
    holders.push(at);
    at = (at as Values)[key];
  }
  let made = value;
  for (let i = path.length - 1; i > 0; i--) {
    const holder = holders[i];
    made = Array.isArray(holder) ? holder.with(path[i] as number, made) : { ...(holder as Values), [path[i]]: made };
  }
  return { ...also, [path[0]]: made };
}
