import { checkNumber } from '../../base/arguments.ts';
import { Planes } from '../../spatial/planes.ts';
import type { Frustum } from '../../spatial/queries/volumes.ts';
import { lightStageOf } from '../../view/lighting/light-stage.ts';
import { cullerOf, type View } from '../../view/view.ts';
import { frustumOfRect } from '../../view/viewpoint.ts';

/** The nodes whose lights reach into the view, as a copy. Culls first if anything has changed. */
export function getVisibleLights(view: View): Int32Array {
  const culler = cullerOf(view);
  const { lights } = lightStageOf(culler);
  culler.refresh();
  return lights.array.slice(0, lights.length);
}

/** The volume behind the rectangle between two corners of the view's picture, for `queryFrustum`. */
export function frustumFromPixels(view: View, x0: number, y0: number, x1: number, y1: number): Frustum {
  cullerOf(view);
  const xs = [checkNumber('x0', x0), checkNumber('x1', x1)].sort((a, b) => a - b);
  const ys = [checkNumber('y0', y0), checkNumber('y1', y1)].sort((a, b) => a - b);
  const { count, values } = frustumOfRect(view.viewpoint(), new Planes(), xs[0], ys[0], xs[1], ys[1]);
  return { planes: Array.from({ length: count }, (_, i) => [...values.subarray(i * 4, i * 4 + 4)]) };
}
