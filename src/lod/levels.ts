// From the steps of each geometry to levels of the whole mesh. Geometries give up detail in the order of
// the error that it costs, so a small part stays whole while a large one has triangles to spare.
import { elementCount, type Geometry } from '../graph/resources/geometry.ts';
import { MOST_KEPT, type Step, type StepOptions } from './steps.ts';

export interface Level {
  /** A geometry that is not here is drawn whole. */
  readonly steps: ReadonlyMap<Geometry, Step>;
  readonly error: number;
}

// A level may keep this many times the triangles it aims for. The last few would come from small parts,
// at a great error.
const NEAR_ENOUGH = 1.2;

/** `geometries` has one entry for each primitive of triangles. */
export function chooseLevels(geometries: readonly Geometry[], steps: readonly Step[], options: StepOptions): Level[] {
  const uses = new Map<Geometry, number>();
  for (const geometry of geometries) uses.set(geometry, (uses.get(geometry) ?? 0) + 1);
  const full = geometries.reduce((sum, geometry) => sum + elementCount(geometry), 0);

  // What the mesh has left once it has taken every step up to a given error.
  const byError = steps.toSorted((a, b) => a.error - b.error);
  const left = new Map<Geometry, number>();
  const trianglesByError = new Map<number, number>();
  let triangles = full;
  for (const { surface, indices, error } of byError) {
    const { source } = surface;
    triangles -= (uses.get(source) ?? 0) * ((left.get(source) ?? elementCount(source)) - indices.length / 3);
    left.set(source, indices.length / 3);
    trianglesByError.set(error, triangles);
  }

  const fewest = triangles;
  const levels: Level[] = [];
  for (let before = full; levels.length < options.levels; ) {
    const goal = Math.min(Math.max(before * options.ratio, fewest) * NEAR_ENOUGH, before * MOST_KEPT);
    const reached = [...trianglesByError].find(([, count]) => count <= goal);
    if (!reached) break;
    const [error, count] = reached;
    const taken = byError.filter((step) => step.error <= error);
    levels.push({ error, steps: new Map(taken.map((step) => [step.surface.source, step])) });
    before = count;
  }
  return levels;
}
