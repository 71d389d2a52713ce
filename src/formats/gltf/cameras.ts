import { type Camera, type CameraOptions, makeCamera } from '../../graph/components/camera.ts';
import type { JsonObject } from './json.ts';

const LENSES = { perspective: readPerspective, orthographic: readOrthographic };

export function readCamera(camera: JsonObject): Camera {
  const options = camera.choice('type', LENSES)(camera.object(camera.string('type').trim().toLowerCase()));
  return camera.blame('', () => makeCamera(options));
}

function readPerspective(lens: JsonObject): CameraOptions {
  const fovY = lens.number('yfov');
  if (fovY <= 0 || fovY >= Math.PI) throw lens.mismatch('yfov', 'an angle in radians, between 0 and π', fovY);
  const near = lens.number('znear');
  if (near <= 0) throw lens.mismatch('znear', 'above 0', near);
  // Writers that keep a camera in a plain struct put 0 for what is not set.
  const far = lens.number('zfar', 0) || Infinity;
  if (far <= near) throw lens.mismatch('zfar', `beyond znear (${near})`, far);
  const aspect = lens.number('aspectRatio', 0);
  if (aspect < 0) throw lens.mismatch('aspectRatio', 'above 0', aspect);
  return { projection: 'perspective', fovY, near, far, aspect: aspect || null };
}

function readOrthographic(lens: JsonObject): CameraOptions {
  const [halfWidth, halfHeight] = ['xmag', 'ymag'].map((key) => {
    const size = lens.number(key);
    if (size === 0) throw lens.mismatch(key, 'above 0', size);
    if (size < 0) lens.warn(key, 'a negative magnification was read as positive');
    return Math.abs(size);
  });
  const near = lens.number('znear');
  const far = lens.number('zfar');
  if (far <= near) throw lens.mismatch('zfar', `beyond znear (${near})`, far);
  return { projection: 'orthographic', height: 2 * halfHeight, aspect: halfWidth / halfHeight, near, far };
}
