import type { Quat, Vec3 } from '../base/vectors.ts';
import type { Camera } from '../graph/components/camera.ts';
import { cullerOf, type View } from '../view/view.ts';
import { cameraOfViewpoint } from '../view/viewpoint-camera.ts';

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
  const eye = view.viewpoint();
  return { ...cameraOfViewpoint(eye), viewport: [eye.width, eye.height] };
}
