// A camera with the point that it looks at, and the ways from one to another.
import type { Bounds, NodeHandle, Quat, Scene, Vec3 } from 'helio-scene';
import type { CameraState } from 'helio-scene/debug';
import { quaternionFromLookAt } from 'helio-scene/math';
import { addScaled, axesOfTurn, dot, length, middleOf, scaled, subtract, type Vector } from '../space.ts';

export interface Shot {
  readonly camera: CameraState;
  /** From the camera along its axis to the point that it circles. */
  readonly distance: number;
}

/** The share of the picture that a framed box may fill. */
const FILL = 0.85;
/** Depth is reversed, so a near plane this close costs no precision. */
const NEAR_SHARE = 1 / 500;
/** An orthographic camera sees this many heights of its picture in front of it, and as many behind. */
const ORTHOGRAPHIC_DEPTH = 500;
/** For a perspective camera that takes the place of an orthographic one, or frames a new document. */
export const PORTRAIT_FOV = Math.PI / 4.5;

export const targetOf = ({ camera, distance }: Shot): Vec3 =>
  addScaled(camera.position, axesOfTurn(camera.quaternion)[2], -distance);

/** The height of the picture at the target. */
const heightOf = ({ camera, distance }: Shot): number =>
  camera.projection === 'orthographic' ? camera.height : 2 * Math.tan(camera.fovY / 2) * distance;

/** A shot with the lens of `like`, whose picture is `height` tall at the target. */
function shotOf(like: CameraState, target: Vector, quaternion: Quat, height: number): Shot {
  const distance = like.projection === 'orthographic' ? height : height / (2 * Math.tan(like.fovY / 2));
  const position = addScaled(target, axesOfTurn(quaternion)[2], distance);
  const lens = like.projection === 'orthographic' ? { ...like, height } : like;
  return withDepthRange({ camera: { ...lens, shift: [0, 0], position, quaternion }, distance });
}

/** Clipping planes that suit the distance, so that a bolt and a city both show. */
export function withDepthRange({ camera, distance }: Shot): Shot {
  const reach = camera.projection === 'orthographic' ? Math.max(camera.height * ORTHOGRAPHIC_DEPTH, 2 * distance) : 0;
  const range =
    reach > 0 ? { near: -reach, far: reach } : { near: distance * NEAR_SHARE, far: Math.max(camera.far, 3 * distance) };
  return { camera: { ...camera, ...range }, distance };
}

/** From the same side. What has no size is centred, and seen from as far as before. */
export function framing(shot: Shot, { min, max }: Bounds): Shot {
  const { camera } = shot;
  const half = scaled(subtract(max, min), 0.5);
  const [right, up, back] = axesOfTurn(camera.quaternion);
  const spread = camera.projection === 'orthographic' ? 0 : 2 * Math.tan(camera.fovY / 2);
  let height = 0;
  for (let bits = 0; bits < 8; bits++) {
    const corner = half.map((size, axis) => (bits & (1 << axis) ? size : -size));
    const across = Math.max(Math.abs(dot(corner, right)) / camera.aspect, Math.abs(dot(corner, up)));
    height = Math.max(height, (2 * across) / FILL + dot(corner, back) * spread, length(half) * spread * 1.05);
  }
  return shotOf(
    camera,
    middleOf(min, max),
    camera.quaternion,
    height > 0 && height < Infinity ? height : heightOf(shot),
  );
}

/** The same target, with the camera in the direction `side` from it, and `zoom` times as much in the picture. */
export function seenFrom(shot: Shot, side: Vector, zoom = 1): Shot {
  const up = side[0] === 0 && side[2] === 0 ? [0, 0, -Math.sign(side[1])] : [0, 1, 0];
  return shotOf(shot.camera, targetOf(shot), quaternionFromLookAt(side, [0, 0, 0], up), heightOf(shot) * zoom);
}

/** What is at the target keeps its size. */
export function withProjection(shot: Shot, projection: CameraState['projection']): Shot {
  const { aspect, shift, near, position, quaternion, viewport } = shot.camera;
  const common = { aspect, shift, near, far: Infinity, position, quaternion, viewport };
  const like: CameraState =
    projection === 'orthographic'
      ? { ...common, projection, height: 1 }
      : { ...common, projection, fovY: PORTRAIT_FOV };
  return shotOf(like, targetOf(shot), quaternion, heightOf(shot));
}

/** Zooms at an even rate. */
export function between(from: Shot, to: Shot, share: number): Shot {
  const [a, b] = [from.camera.quaternion, to.camera.quaternion];
  const sign = dot(a, b) + a[3] * b[3] < 0 ? -1 : 1;
  const mixed = a.map((value, i) => value * (1 - share) + b[i] * sign * share);
  const quaternion = mixed.map((value) => value / Math.hypot(...mixed)) as Quat;
  const target = addScaled(targetOf(from), subtract(targetOf(to), targetOf(from)), share);
  return shotOf(to.camera, target, quaternion, heightOf(from) * (heightOf(to) / heightOf(from)) ** share);
}

/** A node's camera over a viewport. One with an aspect of its own is widened until all of its picture shows. */
export function cameraOfNode(scene: Scene, node: NodeHandle, viewport: CameraState['viewport']): CameraState | null {
  const lens = scene.cameras.has(node) ? scene.cameras.get(node) : null;
  if (!lens) return null;
  const aspect = viewport[0] / viewport[1];
  const ratio = (lens.aspect ?? aspect) / aspect;
  const taller = Math.max(ratio, 1);
  const widened =
    lens.projection === 'orthographic'
      ? { ...lens, height: lens.height * taller }
      : { ...lens, fovY: 2 * Math.atan(Math.tan(lens.fovY / 2) * taller) };
  const shift = [(lens.shift[0] * ratio) / taller, lens.shift[1] / taller] as const;
  return {
    ...widened,
    shift,
    aspect,
    viewport,
    position: scene.getWorldPosition(node),
    quaternion: scene.getWorldQuaternion(node),
  };
}

/** But for the rounding of a way through a view and back. */
export function areAlike(a: CameraState, b: CameraState): boolean {
  const numbers = (camera: CameraState) => [
    camera.projection === 'orthographic' ? -camera.height : camera.fovY,
    ...[camera.near, 1 / camera.far, camera.aspect, ...camera.shift, ...camera.viewport],
    ...axesOfTurn(camera.quaternion).flat(),
  ];
  const others = numbers(b);
  return (
    a.position.every((value, i) => value === b.position[i]) &&
    numbers(a).every((value, i) => Math.abs(value - others[i]) <= 1e-12 * (1 + Math.abs(value)))
  );
}
