// An external tileset may be used at several places. Thirty small files that each use the next one twice would be a
// billion tilesets, so copies are counted where they lie deep within other copies.
import { HelioError, quote } from '../../base/errors.ts';

/** A city may repeat a block that repeats a house, any number of times. */
const FREE_COPY_DEPTH = 2;
const MAX_NESTED_COPIES = 1024;
/** A long flight meets files without end. It takes more than these, and so no small tileset, to hide a repeat. */
const FILES_REMEMBERED = 4096;

export class TilesetCopies {
  private readonly firstPlaces = new Map<string, string>();
  private readonly nested = new Set<string>();

  /**
   * How many copies a tileset is or lies within, if its referrer has `depthAbove`. Refuses one too many.
   * `place` stays the same when a tile is loaded anew.
   */
  admit(url: string, place: string, depthAbove: number, name: string): number {
    const { firstPlaces } = this;
    const first = firstPlaces.get(url) ?? place;
    firstPlaces.set(url, first);
    if (firstPlaces.size > FILES_REMEMBERED) firstPlaces.delete(firstPlaces.keys().next().value as string);
    if (first === place) return depthAbove;
    if (depthAbove >= FREE_COPY_DEPTH && !this.nested.has(place)) {
      if (this.nested.size === MAX_NESTED_COPIES) {
        const message = `with ${quote(name)}, tilesets are repeated within repeats more than ${MAX_NESTED_COPIES} times`;
        throw new HelioError('LIMIT_EXCEEDED', message);
      }
      this.nested.add(place);
    }
    return depthAbove + 1;
  }
}
