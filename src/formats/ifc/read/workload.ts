// web-ifc makes a shape anew for each use of it, and cannot be stopped meanwhile. So its work is counted first.
import { HelioError } from '../../../base/errors.ts';
import type { Entities } from '../step/entities.ts';
import { Expansion } from '../step/expansion.ts';
import { idOf, idsOf, type StepValue } from '../step/values.ts';
import type { Tree } from './tree.ts';

/** Of the text of all shapes, over the file's size: above a hall whose file is half one chair and half its places. */
const MAX_SHAPE_RATIO = 4096;
/** Any file may have this much more. */
const FREE_SHAPE_BYTES = 2 ** 24;

/** It brings an angle into range a turn at a time. This is in radians or degrees. */
const MAX_TRIM_ANGLE = 1e6;
/** It writes out each knot as often as the file says. Tools stay below 30. */
const MAX_SPLINE_DEGREE = 255;

/** Refuses shapes that expand beyond the limit. Returns the products whose shapes it would never finish. */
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
  const expansion = new Expansion(entities, {
    loopBytes: Infinity,
    endless: endlessCurves(entities),
    more: openings,
    isFree,
  });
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

/** The curves and surfaces with a number that web-ifc would count up to. */
function endlessCurves(entities: Entities): Set<number> {
  const isPast = (values: StepValue | undefined, least: number, most: number): boolean =>
    (Array.isArray(values) ? values : [values]).some(
      (each) => typeof each === 'number' && !(each >= least && each <= most),
    );
  const arcs = entities
    .ofClass((name) => name === 'IFCTRIMMEDCURVE')
    .filter((id) => {
      const [basis, ...trims] = entities.valuesOf(id);
      const isConic = /^IFC(CIRCLE|ELLIPSE)$/.test(entities.classOf(idOf(basis)));
      return isConic && trims.some((trim) => isPast(trim, -MAX_TRIM_ANGLE, MAX_TRIM_ANGLE));
    });
  const splines = entities
    .ofClass((name) => /^IFC(RATIONAL)?(BSPLINE|BEZIER)/.test(name))
    .filter((id) => {
      const values = entities.valuesOf(id);
      // Where each has its degrees, and how often each knot comes: once more than the degree, at most.
      const [degrees, repeats] = entities.classOf(id).includes('SURFACE')
        ? [
            [0, 1],
            [7, 8],
          ]
        : [[0], [5]];
      return (
        degrees.some((at) => isPast(values[at], 0, MAX_SPLINE_DEGREE)) ||
        repeats.some((at) => isPast(values[at], 0, MAX_SPLINE_DEGREE + 1))
      );
    });
  return new Set([...arcs, ...splines]);
}
