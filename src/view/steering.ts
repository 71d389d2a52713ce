// How controls, tools and renderers change a view's camera on the user's behalf.
import type { Quat, Vec3 } from '../base/vectors.ts';
import { makeCamera } from '../graph/components/camera.ts';
import { setWorldPosition, setWorldQuaternion } from '../graph/world-space.ts';
import type { Culler } from './culler.ts';
import { cullerOf, type View } from './view.ts';

/** Puts the view's camera, or its node, somewhere in the world. `height` is for an orthographic lens. */
export function moveCamera(view: View, position: Vec3, quaternion: Quat, height?: number): void {
  const culler = cullerOf(view);
  const { rig } = culler;
  const { graph } = culler.workshop;
  if (rig.node === null) {
    rig.pose.moveTo(position);
    rig.pose.turnTo(quaternion);
    if (height !== undefined) rig.lens = makeCamera({ ...rig.lens, projection: 'orthographic', height });
  } else {
    const row = graph.handles.row(rig.node, 'the camera node');
    setWorldPosition(graph, row, position);
    setWorldQuaternion(graph, row, quaternion);
    if (height !== undefined) graph.cameras.update(rig.node, { height });
  }
  culler.changed = true;
}

/** Gives the view a size, unless the user has set one. */
export function suggestViewport(culler: Culler, width: number, height: number): void {
  const { rig } = culler;
  if (rig.viewportGiven || (width === rig.width && height === rig.height)) return;
  rig.width = width;
  rig.height = height;
  culler.changed = true;
}
