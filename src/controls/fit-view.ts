import { checkNumber, checkObject } from '../base/arguments.ts';
import { checkDirection, frameFromQuaternion, quaternionFromFrame, quaternionFromLookAt } from '../base/rotation.ts';
import { addScaled, length, scaled, subtract, type Vec3 } from '../base/vectors.ts';
import { type Copy, forEachCopy } from '../scene/parts/copies.ts';
import { sceneOfView } from '../scene/parts/scene-of-view.ts';
import type { Subtrees } from '../scene/parts/subtrees.ts';
import { moveCamera } from '../view/steering.ts';
import type { View } from '../view/view.ts';

/** For `fitView`. */
export interface FitViewOptions {
  /** The way to look. Default: as the camera does. */
  direction?: ArrayLike<number>;
  /** With `direction`. Default: +Y. */
  up?: ArrayLike<number>;
  /** The share of the picture that stays free at each side. Default: 0.05. */
  margin?: number;
}

type Frame = readonly ArrayLike<number>[];

/**
 * Moves the view's camera so that some parts, or for null the scene, fill the picture. It goes by what is drawn of them,
 * or if nothing is, by all of them. Returns the point for orbit controls to circle; with no mesh, null, and nothing moves.
 */
export function fitView(view: View, nodes: Subtrees | null, options: FitViewOptions = {}): Vec3 | null {
  const scene = sceneOfView(view);
  const { direction, up, margin = 0.05 } = checkObject('options', options);
  const fill = 1 - 2 * checkNumber('margin', margin, 0, 0.45);
  const eye = view.viewpoint();
  const frame: Frame =
    direction === undefined
      ? [eye.right, eye.up, eye.back]
      : frameFromQuaternion(quaternionFromLookAt([0, 0, 0], checkDirection('direction', direction), up));

  // The four sides of the part of the picture to fill, as slopes, and a direction that is constant over each.
  const sides = [
    [eye.minX, eye.maxX],
    [eye.minY, eye.maxY],
  ].map(([min, max]) => [min, max].map((side) => (min + max) / 2 + (side - (min + max) / 2) * fill));
  const directions = sides.flatMap((pair, axis) =>
    pair.map((slope) => addScaled(frame[axis], frame[2], eye.orthographic ? 0 : slope)),
  );
  const spans = [...directions, scaled(frame[2], 1)].map((along) => new Span(along));
  let somewhere: ArrayLike<number> = eye.position;
  const widen = (copy: Copy): void => {
    somewhere = copy.box;
    for (const span of spans) span.widen(copy);
  };
  forEachCopy(scene, nodes, {}, widen);
  if (spans[4].min === Infinity) forEachCopy(scene, nodes, { hidden: true }, widen);
  const { min: furthest, max: nearest } = spans[4];
  if (furthest === Infinity) return null;

  // `needed` is the camera's z in its own frame, or for an orthographic one, how much larger its picture must be.
  const ends = [0, 1].map((axis) => [spans[axis * 2].min, spans[axis * 2 + 1].max]);
  const needed = Math.max(...ends.map(([min, max], axis) => (max - min) / (sides[axis][1] - sides[axis][0])));
  const clear = nearest + Math.max(eye.near, 0) * 1.01;
  const zoom = needed > 0 ? needed : 1;
  // An orthographic camera gains nothing by coming nearer, and its near plane would cut what is around the parts.
  const middle = (nearest + furthest) / 2;
  const distance = Math.min(length(subtract(eye.position, somewhere)), eye.far / 2);
  const z = Math.max(clear, eye.orthographic ? middle + Math.max(distance, nearest - furthest) : needed);
  const [x, y] = ends.map(
    ([min, max], axis) => (min + max - (sides[axis][0] + sides[axis][1]) * (eye.orthographic ? zoom : z)) / 2,
  );
  const at = (depth: number): Vec3 => addScaled(addScaled(scaled(frame[0], x), frame[1], y), frame[2], depth);
  const height = eye.orthographic ? (eye.maxY - eye.minY) * zoom : undefined;
  moveCamera(view, at(z), quaternionFromFrame(frame as [Vec3, Vec3, Vec3]), height);
  return at(middle);
}

/** The least and the greatest product of a direction with the points of some parts' own boxes. */
class Span {
  min = Infinity;
  max = -Infinity;
  private readonly along: Vec3;

  constructor(along: Vec3) {
    this.along = along;
  }

  widen({ worldFromLocal: map, bounds }: Copy): void {
    const { along } = this;
    let min = along[0] * map[3] + along[1] * map[7] + along[2] * map[11];
    let max = min;
    for (let axis = 0; axis < 3; axis++) {
      const rate = along[0] * map[axis] + along[1] * map[4 + axis] + along[2] * map[8 + axis];
      min += rate * (rate < 0 ? bounds.max : bounds.min)[axis];
      max += rate * (rate < 0 ? bounds.min : bounds.max)[axis];
    }
    if (min < this.min) this.min = min;
    if (max > this.max) this.max = max;
  }
}
