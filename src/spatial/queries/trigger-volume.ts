import { type Affine, columnOf, invertBasis, largestScale } from '../../base/affine.ts';
import { dot, scaled } from '../../base/vectors.ts';
import type { Trigger } from '../../graph/components/trigger.ts';
import { frustumVolume, sphereVolume, type Volume } from './volumes.ts';

/** A trigger in world space; null for a box that is scaled flat. */
export function triggerVolume({ shape, size, radius }: Trigger, worldFromLocal: Affine): Volume | null {
  const center = columnOf(worldFromLocal, 3);
  if (shape === 'sphere') return sphereVolume({ center, radius: radius * largestScale(worldFromLocal, 0) });
  const localFromWorld = invertBasis(worldFromLocal);
  if (!localFromWorld) return null;
  const planes = size.flatMap((side, axis) =>
    [1, -1].map((sign) => {
      const normal = scaled(localFromWorld.slice(axis * 4, axis * 4 + 3), sign);
      return [...normal, side / 2 - dot(normal, center)];
    }),
  );
  return frustumVolume({ planes });
}
