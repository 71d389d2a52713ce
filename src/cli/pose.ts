import { boundsFromBox, emptyBox } from '../base/affine.ts';
import { HelioError, quote } from '../base/errors.ts';
import type { ClipHandle, NodeHandle } from '../base/handles.ts';
import type { Bounds } from '../base/vectors.ts';
import { animationsOf, shotListsOf } from '../scene/animation/stores.ts';
import type { Scene } from '../scene/scene.ts';
import { tightBounds } from './measure.ts';
import type { OpenedFile } from './open-file.ts';
import { someOf } from './word-lists.ts';

export interface PoseOptions {
  /** In seconds. */
  time?: number;
  /** The name or number of the one clip to play. */
  animation?: string;
}

/** A camera that frames the scene holds it at this many moments of the clips, and at the one that is drawn. */
const MOMENTS = 9;

/**
 * Poses the file at a time. Returns a function that measures the space that the clips move in, so
 * that the frames of a sequence share one camera; null if nothing plays.
 */
export function poseFile(opened: OpenedFile, { time = 0, animation }: PoseOptions): (() => Bounds | null) | null {
  const { scene } = opened;
  const animations = animationsOf(scene);
  const shotLists = shotListsOf(scene);
  const listed = [...animations.nodes()].flatMap(
    (node) => animations.get(node)?.clips.map((clip) => ({ node, clip })) ?? [],
  );
  const ready = listed.filter(({ clip }) => scene.clips.getState(clip) === 'ready');
  const chosen = animation === undefined ? null : choose(scene, ready, animation);
  const playing: NodeHandle[] = [];
  let duration = 0;
  for (const node of animations.nodes()) {
    const own = (chosen ?? ready).filter((each) => each.node === node).map(({ clip }) => clip);
    if (chosen) animations.stop(node);
    // A saved scene goes on with what it was playing.
    if (animations.get(node)?.playbacks.length === 0)
      for (const clip of compatible(scene, own)) animations.blend(node, clip, { loop: false });
    for (const { clip } of animations.get(node)?.playbacks ?? []) {
      if (playing.at(-1) !== node) playing.push(node);
      if (scene.clips.getState(clip) === 'ready') duration = Math.max(duration, scene.clips.get(clip).duration);
    }
  }
  const poseAt = (seconds: number): void => {
    for (const node of playing) animations.seek(node, seconds);
    for (const node of shotLists.nodes()) shotLists.update(node, { time: seconds });
    scene.update();
  };
  poseAt(time);
  if (playing.length === 0) return null;
  return () => {
    const box = emptyBox();
    for (let moment = 0; moment <= MOMENTS; moment++) {
      poseAt(moment === MOMENTS ? time : (duration * moment) / (MOMENTS - 1));
      const bounds = tightBounds(opened);
      for (let axis = 0; bounds && axis < 3; axis++) {
        box[axis] = Math.min(box[axis], bounds.min[axis]);
        box[axis + 3] = Math.max(box[axis + 3], bounds.max[axis]);
      }
    }
    return boundsFromBox(box);
  };
}

function choose<T extends { clip: ClipHandle }>({ clips }: Scene, all: readonly T[], name: string): T[] {
  const named = all.filter(({ clip }) => clips.get(clip).name === name);
  if (named.length > 0) return named;
  if (/^\d+$/.test(name) && Number(name) < all.length) return [all[Number(name)]];
  const listed = someOf(all, ({ clip }, i) => `${i} ${quote(clips.get(clip).name)}`);
  throw new HelioError('INVALID_ARGUMENT', `no animation is named ${quote(name)}; the file has ${listed}`);
}

/** Exporters write either one clip for each object, or clips that are alternatives. A clip is left out if an earlier one moves what it does. */
function compatible(scene: Scene, clips: readonly ClipHandle[]): ClipHandle[] {
  const moved = new Set<string>();
  return clips.filter((clip) => {
    const keys = scene.clips
      .get(clip)
      .tracks.map(({ target, property, firstWeight }) => `${target} ${property} ${firstWeight}`);
    if (keys.some((key) => moved.has(key))) return false;
    for (const key of keys) moved.add(key);
    return true;
  });
}
