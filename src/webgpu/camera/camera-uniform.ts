import { pointDepth } from '../../spatial/planes.ts';
import { MAX_CUT_PLANES } from '../../view/cut-feed.ts';
import type { Eye } from '../../view/render-feed.ts';
import { cellOf } from './cells.ts';

const CUTS_AT = 44;
export const CAMERA_FLOATS = CUTS_AT + MAX_CUT_PLANES * 4;

/**
 * Fills `Camera` of camera.wgsl. Its matrix takes points relative to the eye, so it holds no large
 * translation. Depth is reversed, 1 at the near plane and 0 at the far one, which spreads a float's
 * precision evenly over distance and lets the far plane lie at infinity.
 */
export function packCamera(eye: Eye, out: Float32Array): void {
  const { position, right, up, back, orthographic, minX, maxX, minY, maxY, near, far } = eye;
  const scaleX = 2 / (maxX - minX);
  const scaleY = 2 / (maxY - minY);
  const centreX = (maxX + minX) / (maxX - minX);
  const centreY = (maxY + minY) / (maxY - minY);
  // Clip z is `depthSlope · viewZ + depthAtEye`.
  const depthSlope = (orthographic ? 1 : near) / (far - near);
  const depthAtEye = far === Infinity ? near : far * depthSlope;

  for (let axis = 0; axis < 3; axis++) {
    const w = orthographic ? 0 : -back[axis];
    out[axis * 4] = scaleX * right[axis] - centreX * w;
    out[axis * 4 + 1] = scaleY * up[axis] - centreY * w;
    out[axis * 4 + 2] = depthSlope * back[axis];
    out[axis * 4 + 3] = w;
    const cell = cellOf(position[axis]);
    out[16 + axis] = cell;
    out[20 + axis] = position[axis] - cell;
    out[24 + axis] = back[axis];
    out[28 + axis] = right[axis];
    out[32 + axis] = up[axis];
  }
  const w = orthographic ? 1 : 0;
  out[12] = -centreX * w;
  out[13] = -centreY * w;
  out[14] = depthAtEye;
  out[15] = w;
  out[27] = w;
  out[36] = minX;
  out[37] = maxY;
  out[38] = maxX;
  out[39] = minY;
  const planes = eye.cuts?.planes;
  out[40] = planes?.count ?? 0;
  for (let plane = 0; planes && plane < planes.count; plane++) {
    for (let axis = 0; axis < 3; axis++) out[CUTS_AT + plane * 4 + axis] = planes.values[plane * 4 + axis];
    out[CUTS_AT + plane * 4 + 3] = pointDepth(planes, plane, position);
  }
}
