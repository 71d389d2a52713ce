import { checkInteger, checkObject, checkPositive } from '../../base/arguments.ts';
import type { GeometryOptions } from '../../graph/resources/geometry.ts';
import { lathe, MAX_DIVISIONS, type Ring } from './lathe.ts';

/** The size of a sphere, and how finely it is divided. */
export interface SphereOptions {
  /** Default: 0.5. */
  radius?: number;
  /** Divisions around the Y axis, from 3 to 4096. Default: 32. */
  segments?: number;
  /** Divisions from pole to pole, from 2 to 4096. Default: 16. */
  rings?: number;
}

/** A sphere around the origin, with its poles on the Y axis. The texture is a map by longitude and latitude. */
export function sphereGeometry(options: SphereOptions = {}): GeometryOptions {
  const { radius = 0.5, segments = 32, rings = 16 } = checkObject('options', options);
  checkPositive('radius', radius);
  checkInteger('segments', segments, 3, MAX_DIVISIONS);
  checkInteger('rings', rings, 2, MAX_DIVISIONS);

  const strip = Array.from({ length: rings + 1 }, (_, i): Ring => {
    const v = i / rings;
    // sin(π) is not quite 0, and would leave a hole at the lower pole.
    const out = i === rings ? 0 : Math.sin(v * Math.PI);
    const up = Math.cos(v * Math.PI);
    return { radius: radius * out, y: radius * up, normal: [out, up], uv: (turn) => [turn, v] };
  });
  return lathe([strip], segments);
}
