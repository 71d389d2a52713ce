// glTF gives an orthographic camera a half width and a half height, where a scene has a height and an aspect.

import type { Camera } from '../../graph/components/camera.ts';
import type { TrackOptions } from '../../graph/resources/clip.ts';
import { FLOAT_MAX } from '../../graph/resources/geometry-attributes.ts';

export type Curve = Pick<TrackOptions, 'interpolation' | 'times' | 'values'>;

/** The aspect is exact at every key, and runs straight between them. At least one curve is given. */
export function magnificationTracks(lens: Camera, xmag: Curve | undefined, ymag: Curve | undefined) {
  const halfHeight = lens.projection === 'orthographic' ? lens.height / 2 : 1;
  const scaled = (curve: Curve, factor: number) => ({
    ...curve,
    values: Array.from(curve.values, (value) => value * factor),
  });
  if (!ymag) return [{ property: 'camera.aspect', ...scaled(xmag as Curve, 1 / halfHeight) }] as const;

  const times = [...new Set([...Array.from(ymag.times), ...Array.from(xmag?.times ?? [])])].sort((a, b) => a - b);
  const widths = xmag && valuesAt(xmag, times);
  const values = valuesAt(ymag, times).map((height, i) =>
    Math.min(Math.abs((widths?.[i] ?? (lens.aspect ?? 1) * halfHeight) / (height || 1)), FLOAT_MAX),
  );
  const steps = ymag.interpolation === 'step' && (xmag ?? ymag).interpolation === 'step';
  return [
    { property: 'camera.height', ...scaled(ymag, 2) },
    { property: 'camera.aspect', interpolation: steps ? 'step' : 'linear', times, values },
  ] as const;
}

/** At ascending times. A cubic curve is taken as straight between its keys. */
function valuesAt({ interpolation, times, values }: Curve, wanted: readonly number[]): number[] {
  const valueOfKey = (key: number): number => values[interpolation === 'cubic' ? key * 3 + 1 : key];
  let key = 0;
  return wanted.map((time) => {
    while (times[key + 1] <= time) key++;
    if (interpolation === 'step' || key === times.length - 1 || time <= times[key]) return valueOfKey(key);
    const share = (time - times[key]) / (times[key + 1] - times[key]);
    return valueOfKey(key) * (1 - share) + valueOfKey(key + 1) * share;
  });
}
