import { type Frame, quaternionFromFrame } from '../base/rotation.ts';
import type { Quat, Vec3 } from '../base/vectors.ts';
import type { Camera } from '../graph/components/camera.ts';
import { cullerOf, type View } from '../view/view.ts';

/** A view's camera in world space. `view.setCamera` takes it. */
export type CameraState = Camera & {
  /** Width over height, of the camera or else of the viewport. */
  readonly aspect: number;
  /** In world space. */
  readonly position: Vec3;
  /** In world space. */
  readonly quaternion: Quat;
  /** In pixels. */
  readonly viewport: [width: number, height: number];
};

/** The camera that the view has now, be it the view's own or a node's. */
export function getCamera(view: View): CameraState {
  cullerOf(view);
  const { position, right, up, back, orthographic, minX, maxX, minY, maxY, near, far, width, height } =
    view.viewpoint();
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
    viewport: [width, height],
  };
}
