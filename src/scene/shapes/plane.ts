import { checkObject, checkPositive } from '../../base/arguments.ts';
import type { GeometryOptions } from '../../graph/resources/geometry.ts';

/** The size of a rectangle. */
export interface PlaneOptions {
  /** Along X. Default: 1. */
  width?: number;
  /** Along Z. Default: 1. */
  depth?: number;
}

/** A rectangle around the origin that faces +Y. The top of the texture lies towards −Z. */
export function planeGeometry(options: PlaneOptions = {}): GeometryOptions {
  const { width = 1, depth = 1 } = checkObject('options', options);
  const x = checkPositive('width', width) / 2;
  const z = checkPositive('depth', depth) / 2;
  return {
    positions: Float32Array.of(-x, 0, -z, -x, 0, z, x, 0, z, x, 0, -z),
    normals: Float32Array.of(0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0),
    uvs: Float32Array.of(0, 0, 0, 1, 1, 1, 1, 0),
    indices: Uint16Array.of(0, 1, 2, 0, 2, 3),
  };
}
