// A mesh's area and volume, and whether it is closed.
//
// Matching edges would call most meshes from CAD open: they repeat vertices at creases, with seams that differ by a
// rounding, and have T-junctions. So the test is Stokes's. Around the triangles of a closed surface, the circulations of
// any field cancel, however its faces are divided. What is left is the flux of the field's curl through the holes.
import { columnOf, IDENTITY } from '../../base/affine.ts';
import { addScaled, cross, dot, length, subtract } from '../../base/vectors.ts';
import type { Drawable } from '../../graph/drawable.ts';
import { type Copy, forEachTriangle, type Shape, shapesOf } from '../../scene/parts/copies.ts';
import { Cones } from '../../scene/parts/polygons.ts';

export interface Solid {
  readonly area: number;
  /** Positive whichever way the faces wind. It means nothing unless the mesh is closed. */
  readonly volume: number;
  /** −1 if they wind clockwise, seen from outside; else 1. */
  readonly winding: number;
  /** True of a mesh with no triangles, too. */
  readonly closed: boolean;
}

/** The fields `push · sin(wave · p + phase)`, with `p` in diagonals of the mesh's box. No symmetry of a part is theirs. */
const FIELDS = [
  { wave: [2.3, -1.1, 0.7], push: [0.31, 0.83, 0.46], phase: 0.4 },
  { wave: [-0.9, 3.1, 1.9], push: [0.88, -0.07, 0.47], phase: 1.1 },
  { wave: [1.7, 2.9, -4.3], push: [-0.58, 0.76, 0.29], phase: 2.6 },
  { wave: [-5.3, -1.3, -3.7], push: [0.49, 0.3, -0.82], phase: 3.5 },
].map((field) => ({ ...field, curl: length(cross(field.wave, field.push)) }));

/** A crack may be 16 roundings of a float wide, as long as all cracks put no more than this share of the volume in doubt. */
const CRACK = 2 ** -20;
const DOUBT = 1e-3;
/** What doubles leave of circulations that cancel, as a share of the box's diagonal squared. */
const NOISE = 1e-11;

/** A drawable gets new parts whenever one of its resources changes. */
const known = new WeakMap<Drawable['parts'], Solid>();

/** Of the whole mesh, whatever is cut: in its own space, or if it has a deformer, in the world. */
export function solidOf({ drawable, worldFromLocal, bounds, box }: Copy): Solid {
  if (drawable.deformer) return survey(shapesOf(drawable, worldFromLocal), box.slice(0, 3), box.slice(3));
  const solid = known.get(drawable.parts) ?? survey(shapesOf(drawable, IDENTITY), bounds.min, bounds.max);
  known.set(drawable.parts, solid);
  return solid;
}

/** As `cutFace` takes it. */
export function windingOf(copy: Copy): number {
  const { closed, winding } = solidOf(copy);
  return closed ? winding * Math.sign(volumeFactor(copy)) : 0;
}

/** What the volume of `solidOf` is multiplied by in the world. It is negative for a mirrored copy. */
export const volumeFactor = ({ drawable, worldFromLocal: map }: Copy): number =>
  drawable.deformer ? 1 : dot(columnOf(map, 0), cross(columnOf(map, 1), columnOf(map, 2)));

function survey(shapes: readonly Shape[], min: number[], max: number[]): Solid {
  const size = length(subtract(max, min)) || 1;
  const centre = addScaled(min, subtract(max, min), 0.5);
  const centred = shapes.map((shape) => {
    const map = Array.from(shape.map, (value, i) => (i % 4 === 3 ? value - centre[i >> 2] : value) / size);
    return { ...shape, map };
  });
  const sums = new Cones([0, 0, 0]);
  const circulations = FIELDS.map(() => 0);
  let squaredSides = 0;
  forEachTriangle(centred, (corners) => {
    sums.add(corners);
    for (let from = 0; from < 9; from += 3) squaredSides += circulate(corners, from, (from + 3) % 9, circulations);
  });
  const { area, volume } = sums;
  const leak = Math.max(...FIELDS.map(({ curl }, i) => Math.abs(circulations[i]) / curl));
  // Floats are as coarse as their distance from the geometry's origin makes them.
  const reach = Math.max(0, ...centred.map(({ map }) => length([map[3], map[7], map[11]]))) + 0.5;
  const tolerated = Math.min(CRACK * reach * Math.sqrt(squaredSides), DOUBT * Math.abs(volume));
  return {
    area: area * size ** 2,
    volume: Math.abs(volume) * size ** 3,
    winding: volume < 0 ? -1 : 1,
    closed: leak <= tolerated + NOISE,
  };
}

/** Adds each field's integral along one side, and returns the side's squared length. */
function circulate(corners: readonly number[], from: number, to: number, sums: number[]): number {
  const x = corners[to] - corners[from];
  const y = corners[to + 1] - corners[from + 1];
  const z = corners[to + 2] - corners[from + 2];
  for (let i = 0; i < FIELDS.length; i++) {
    const { wave, push, phase } = FIELDS[i];
    const swing = (wave[0] * x + wave[1] * y + wave[2] * z) / 2;
    const middle = wave[0] * corners[from] + wave[1] * corners[from + 1] + wave[2] * corners[from + 2] + phase + swing;
    const square = swing * swing;
    const sinc = square < 1e-4 ? 1 - square / 6 + (square * square) / 120 : Math.sin(swing) / swing;
    sums[i] += (push[0] * x + push[1] * y + push[2] * z) * Math.sin(middle) * sinc;
  }
  return x * x + y * y + z * z;
}
