// web-ifc makes a shape anew for each use of it, and cannot be stopped meanwhile. So its work is counted first.
import { HelioError } from '../../../base/errors.ts';
import type { Entities } from '../step/entities.ts';
import { Expansion } from '../step/expansion.ts';
import { idOf, idsOf } from '../step/values.ts';
import type { Tree } from './tree.ts';

/** Of the text of all shapes, over the file's size: above a hall whose file is half one chair and half its places. */
const MAX_SHAPE_RATIO = 4096;
/** Any file may have this much more. */
const FREE_SHAPE_BYTES = 2 ** 24;

/** Refuses shapes that expand beyond the limit. Returns the products whose shapes hold themselves, and so have no end. */
export function checkWorkload(
  entities: Entities,
  { ids, parents }: Tree,
  isDrawn: (id: number) => boolean,
): Set<number> {
  const openings = new Map<number, number[]>();
  for (const relationship of entities.ofClass((name) => name === 'IFCRELVOIDSELEMENT')) {
    const [, , , , element, voids] = entities.valuesOf(relationship);
    for (const opening of idsOf(voids)) {
      if (!openings.get(idOf(element))?.push(opening)) openings.set(idOf(element), [opening]);
    }
  }
  // web-ifc keeps the placements that it has worked out, and cuts their loops.
  const isFree = (name: string) => name === 'IFCLOCALPLACEMENT';
  const expansion = new Expansion(entities, { loopBytes: Infinity, more: openings, isFree });
  const endless = new Set<number>();
  // An opening is cut out of an element's parts too.
  const cuts: number[] = [];
  let total = 0;
  ids.forEach((id, i) => {
    cuts[i] = (openings.get(id) ?? []).reduce((sum, each) => sum + expansion.bytesOf(each), cuts[parents[i]] ?? 0);
    const shape = isDrawn(id) ? idOf(entities.valuesOf(id)[6]) : 0;
    const bytes = shape === 0 ? 0 : expansion.bytesOf(shape) + cuts[i];
    if (bytes === Infinity) endless.add(id);
    else total += bytes;
  });
  if (total <= FREE_SHAPE_BYTES + MAX_SHAPE_RATIO * entities.index.text.length) return endless;
  throw new HelioError('LIMIT_EXCEEDED', `its shapes repeat each other to more than ${MAX_SHAPE_RATIO} times its size`);
}
