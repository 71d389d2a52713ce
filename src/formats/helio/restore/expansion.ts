// A resource is written once, but some of its users each take work and memory for every part of it. Thousands of users
// of thousands of parts would let a file of a megabyte take gigabytes.
import { HelioError } from '../../../base/errors.ts';
import type { Fragment } from '../../../graph/fragments/fragment.ts';
import type { Library } from '../../../graph/resources/library.ts';
import type { Animation } from '../../../scene/animation/animation.ts';
import type { Skin } from '../../../scene/animation/deform-values.ts';

const FREE_PARTS = 2 ** 22;
/** A character names each of its joints, in a few bytes, and has three tracks for each in every clip that it plays. */
const MAX_PARTS_PER_BYTE = 8;
/** A part takes about as long as bounding this many vertices for a skeleton. */
const VERTICES_A_PART = 64;

/** Counts the primitives of each distinct renderer and each deformed node, the joints of each skin, and playing tracks. */
export function checkExpansion(
  library: Library,
  { renderer, renderers, components }: Fragment,
  fileSize: number,
): void {
  const limit = FREE_PARTS + MAX_PARTS_PER_BYTE * fileSize;
  let parts = 0;
  const count = (more: number): void => {
    parts += more;
    if (parts <= limit) return;
    const message = `its nodes use over ${limit} primitives, joints and tracks, the limit for a file of ${fileSize} bytes`;
    throw new HelioError('LIMIT_EXCEEDED', message);
  };
  const levelsOf = (place: number) => {
    const mesh = library.meshes.find(renderers[place]?.mesh ?? 0)?.value;
    return mesh ? [mesh, ...mesh.lods] : [];
  };
  for (const place of renderers.keys()) for (const { primitives } of levelsOf(place)) count(primitives.length);

  const rigs = new Set<string>();
  const countDeformed = (place: number, { skeleton }: Partial<Skin>): void => {
    const isNew = rigs.size < rigs.add(`${skeleton} ${renderers[place]?.mesh}`).size;
    count((library.skeletons.find(skeleton ?? 0)?.value?.inverseBindMatrices.length ?? 0) / 16);
    for (const { geometry } of levelsOf(place).flatMap(({ primitives }) => primitives)) {
      const shape = isNew ? library.geometries.find(geometry)?.value : null;
      count(1 + (shape ? (shape.vertexCount * (1 + shape.morphTargets.length)) / VERTICES_A_PART : 0));
    }
  };
  for (const [{ kind }, values] of components) {
    if (kind.name === 'helio.skin' || kind.name === 'helio.morph') {
      for (const [node, value] of values) countDeformed(renderer[node], value);
    } else if (kind.name === 'helio.animation') {
      for (const { playbacks } of values.values() as Iterable<Animation>) {
        for (const { clip } of playbacks) count(library.clips.find(clip)?.value?.tracks.length ?? 0);
      }
    }
  }
}
