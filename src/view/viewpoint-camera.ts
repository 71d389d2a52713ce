import { type Frame, quaternionFromFrame } from '../base/rotation.ts';
import type { Quat, Vec2, Vec3 } from '../base/vectors.ts';
import type { Viewpoint } from './viewpoint.ts';

export type PlacedCamera = {
  aspect: number;
  shift: Vec2;
  near: number;
  far: number;
  position: Vec3;
  quaternion: Quat;
} & ({ projection: 'perspective'; fovY: number } | { projection: 'orthographic'; height: number });

/** What `view.setCamera` takes to see the same. */
export function cameraOfViewpoint(eye: Viewpoint): PlacedCamera {
  const { position, right, up, back, orthographic, minX, maxX, minY, maxY, near, far } = eye;
  const [wide, tall] = [maxX - minX, maxY - minY];
  return {
    ...(orthographic
      ? { projection: 'orthographic', height: tall }
      : { projection: 'perspective', fovY: 2 * Math.atan(tall / 2) }),
    aspect: wide / tall,
    shift: [(minX + maxX) / 2 / wide, (minY + maxY) / 2 / tall],
    near,
    far,
    position: [position[0], position[1], position[2]],
    quaternion: quaternionFromFrame([right, up, back].map((axis) => [...axis]) as Frame),
  };
}
