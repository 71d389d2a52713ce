// A placement may give some of its axes, from which the schema derives the others (IfcBuildAxes,
// IfcBaseAxis). web-ifc takes the world's axes in their place, which shears a part or loses it.
import { addScaled, cross, dot, length, normalized, type Vec3 } from '../../../base/vectors.ts';
import type { Entities } from '../step/entities.ts';
import { idOf, numberOf, type StepValue } from '../step/values.ts';

/** An entity with all its axes given, as directions in place of the references to them. */
export interface Mend {
  readonly id: number;
  /** By the place among the entity's values. */
  readonly axes: ReadonlyMap<number, Vec3>;
}

/** Where each class has its x, y and z. */
const PLACES: Readonly<Record<string, readonly (number | null)[]>> = {
  IFCAXIS2PLACEMENT3D: [2, null, 1],
  IFCCARTESIANTRANSFORMATIONOPERATOR3D: [0, 1, 4],
  IFCCARTESIANTRANSFORMATIONOPERATOR3DNONUNIFORM: [0, 1, 4],
};
const WORLD: readonly Vec3[] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];
/** Directions nearer than this, in radians, are one. */
const SAME = 1e-9;

/** The entities whose axes, with the world's for those that are missing, are not at right angles. */
export function mendAxes(entities: Entities): Mend[] {
  const directions = new Map<number, Vec3 | null>();
  const directionOf = (value: StepValue | undefined): Vec3 | null => {
    const id = idOf(value);
    if (!directions.has(id)) {
      const [ratios] = entities.valuesOf(id);
      const vector = WORLD.map((_, axis) => (Array.isArray(ratios) ? numberOf(ratios[axis]) : 0));
      directions.set(id, length(vector) > 0 ? normalized(vector) : null);
    }
    return directions.get(id) ?? null;
  };
  return entities
    .ofClass((name) => Object.hasOwn(PLACES, name))
    .flatMap((id) => {
      const places = PLACES[entities.classOf(id)];
      const values = entities.valuesOf(id);
      const given = places.map((place, axis) => (place === null ? null : directionOf(values[place])) ?? WORLD[axis]);
      const z = given[2];
      const x = across(given[0], z) ?? across(WORLD[0], z) ?? WORLD[1];
      const right = cross(z, x);
      const y = dot(right, given[1]) < -SAME ? cross(x, z) : right;
      const axes = [x, y, z];
      if (places.every((place, axis) => place === null || length(addScaled(axes[axis], given[axis], -1)) < SAME))
        return [];
      return { id, axes: new Map(places.flatMap((place, axis) => (place === null ? [] : [[place, axes[axis]]]))) };
    });
}

/** The direction of what `vector` has at a right angle to `axis`; null if it has nothing. */
function across(vector: Vec3, axis: Vec3): Vec3 | null {
  const rest = addScaled(vector, axis, -dot(vector, axis));
  return length(rest) > SAME ? normalized(rest) : null;
}
