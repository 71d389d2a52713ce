import { HelioError } from '../../base/errors.ts';
import { checkJsonObject, type JsonObject as Metadata } from '../../base/json.ts';
import { type Fields, isFields, type JsonObject } from './json.ts';

/** The member of `extras` under which an export keeps what only this library reads back. */
export const OWN_EXTRAS = 'helio';

/** An object's `extras` without the members that are read as something else; null if nothing is left. */
export function readExtras(owner: JsonObject, ...taken: string[]): Metadata | null {
  const { extras } = owner.fields;
  if (extras == null) return null;
  // The specification advises an object, and allows any value.
  let fields = isFields(extras) ? extras : { extras };
  if (taken.length > 0) fields = Object.fromEntries(Object.entries(fields).filter(([key]) => !taken.includes(key)));
  return Object.keys(fields).length === 0 ? null : keepJson(owner, 'extras', fields);
}

export function ownExtras({ extras }: Fields): Fields | null {
  const own = isFields(extras) ? extras[OWN_EXTRAS] : null;
  return isFields(own) ? own : null;
}

/** A frozen copy of the member `key`; null, with a warning, if it nests too deep or holds a number that overflows. */
export function keepJson(owner: JsonObject, key: string, fields: Fields): Metadata | null {
  try {
    return checkJsonObject('it', fields as Metadata);
  } catch (error) {
    if (!(error instanceof HelioError)) throw error;
    owner.warn(key, `is not kept, as ${error.detail}`, 'JSON that is not kept');
    return null;
  }
}
