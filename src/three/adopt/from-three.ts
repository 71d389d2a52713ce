import { type AnimationClip, type DirectionalLight, type Mesh, type Object3D, PropertyBinding } from 'three';
import { checkArray, checkFunction, checkObject } from '../../base/arguments.ts';
import { HelioError, invalid, quote } from '../../base/errors.ts';
import type { NodeHandle } from '../../base/handles.ts';
import { Scene } from '../../scene/scene.ts';
import { makeBridgeSettings, type ToThreeOptions } from '../options.ts';
import { SceneObject } from '../scene-object.ts';
import { type KeptReason, keptReason, kindOf } from './kept-reason.ts';
import { KnownRenderers } from './look.ts';
import { adoptedRoots, groupOrderOf, Originals, pullTransform } from './originals.ts';

/** For `fromThree`. */
export interface FromThreeOptions extends ToThreeOptions {
  /** The objects for which it returns true stay with three.js, with their subtrees. */
  keep?: (object: Object3D) => boolean;
  /** The nodes of the objects that these clips move follow those objects, so a mixer goes on working. Default: `root.animations`. */
  animations?: readonly AnimationClip[];
}

/** An object that stays with three.js, with its subtree. */
export interface KeptObject {
  /** The root of what is kept. */
  object: Object3D;
  /** A stable code. */
  reason: KeptReason;
  /** The node whose place and visibility it follows; null if it is the root. */
  parent: NodeHandle | null;
}

/** What `fromThree` made of a tree. */
export interface Adoption {
  /** Has a node for each object that was not kept. */
  scene: Scene;
  /** Draws the scene and the kept objects. If the root had a parent, this has taken its place there. */
  object: SceneObject;
  /** The objects that stay with three.js, each with its reason. */
  kept: KeptObject[];
}

/** Takes a tree of three.js objects into a new helio scene. They keep their geometries and materials. */
export function fromThree(root: Object3D, options: FromThreeOptions = {}): Adoption {
  if (!root?.isObject3D) throw invalid('root', 'an Object3D of three.js, such as `gltf.scene`', root);
  for (let above: Object3D | null = root; above; above = above.parent) {
    if (!adoptedRoots.has(above)) continue;
    throw new HelioError('IN_USE', `${quote(root.name)} is adopted already; dispose of the object that draws it first`);
  }
  const { keep = () => false, animations = root.animations } = checkObject('options', options);
  const settings = makeBridgeSettings(options);
  checkFunction('keep', keep);
  const moved = targetsOf(checkArray('animations', animations), root);

  const scene = new Scene();
  const originals = new Originals(scene, root);
  let kept: KeptObject[];
  try {
    kept = adoptTree(scene, originals, keep);
  } catch (error) {
    scene.dispose();
    throw error;
  }
  const object = new SceneObject(scene, settings);
  object.name = root.name;
  object.originals = originals;
  for (const each of moved) originals.animate(each);
  takePlace(object, root);
  for (const { object: each, parent } of kept) {
    if (parent === null) object.add(each);
    else originals.lend(each, Object.assign(object.groupAt(parent), { renderOrder: groupOrderOf(each) }));
  }
  // Events that bubble up from a hit, and world positions, go on through the object. A `Scene` may become its parent.
  if (!('isScene' in root)) root.parent = object;
  adoptedRoots.add(root);
  return { scene, object, kept };
}

/** It changes nothing of the tree. */
function adoptTree(scene: Scene, originals: Originals, keep: (object: Object3D) => boolean): KeptObject[] {
  const kept: KeptObject[] = [];
  const lightTargets = new Set<Object3D>();
  const { root } = originals;
  walk(root, (object) => {
    if ('isLight' in object) lightTargets.add((object as DirectionalLight).target);
    originals.debts.note(object);
    return true;
  });
  const renderers = new KnownRenderers(originals.resources);
  const groupOrders = new Map<Object3D | null, number>([[root.parent, groupOrderOf(root)]]);
  walk(root, (object) => {
    const parent = object === root ? null : (originals.nodes.get(object.parent as Object3D) ?? null);
    const groupOrder = groupOrders.get(object.parent) ?? 0;
    let reason = keep(object) ? 'asked' : lightTargets.has(object) ? 'light' : keptReason(object);
    if (!reason && !adoptObject(scene, originals, renderers, object, parent, groupOrder)) reason = 'invalid';
    if (reason) kept.push({ object, reason, parent });
    const order = 'isGroup' in object ? object.renderOrder : groupOrder;
    if (order !== 0) groupOrders.set(object, order);
    return !reason;
  });
  return kept;
}

/** Returns false if the scene refuses its numbers. */
function adoptObject(
  scene: Scene,
  originals: Originals,
  renderers: KnownRenderers,
  object: Object3D,
  parent: NodeHandle | null,
  groupOrder: number,
) {
  const kind = kindOf(object);
  let node: NodeHandle | null = null;
  try {
    const renderer = kind && renderers.of(object as Mesh, kind, groupOrder);
    const { mesh, layers, castShadow, renderOrder } = renderer ?? {};
    const [name, visible] = [object.name ? `${object.name}` : undefined, object.visible === false ? false : undefined];
    node = scene.createNode({ parent, name, visible, mesh, layers, castShadow, renderOrder });
    pullTransform(scene, object, node);
  } catch (error) {
    if ((error as HelioError).code !== 'INVALID_ARGUMENT') throw error;
    if (node !== null) scene.destroyNode(node);
    return false;
  }
  originals.nodes.set(object, node);
  originals.objects.set(node, object);
  copyUserData(scene, object, node);
  return true;
}

/** What is not JSON is still on the object. */
function copyUserData(scene: Scene, { userData }: Object3D, node: NodeHandle): void {
  try {
    if (Object.keys(userData ?? {}).length > 0) scene.metadata.set(node, userData);
  } catch (error) {
    if (!(error instanceof HelioError)) throw error;
  }
}

/** Parents first, and siblings in order; `visit` returns whether to go below an object. */
function walk(root: Object3D, visit: (object: Object3D) => boolean): void {
  for (const waiting = [root]; waiting.length > 0; ) {
    const object = waiting.pop() as Object3D;
    if (!visit(object)) continue;
    for (let i = object.children.length - 1; i >= 0; i--) waiting.push(object.children[i]);
  }
}

/** As a mixer on `root` finds them: the first object with the track's name or uuid. */
function targetsOf(clips: readonly AnimationClip[], root: Object3D): Set<Object3D> {
  const names = new Set(
    clips.flatMap((clip, i) => {
      if (!Array.isArray(clip?.tracks)) throw invalid(`animations[${i}]`, 'an AnimationClip', clip);
      return clip.tracks.map(({ name }) => PropertyBinding.parseTrackName(name).nodeName || root.uuid);
    }),
  );
  const targets = new Set<Object3D>();
  walk(root, (object) => {
    if (+names.delete(object.name) + +names.delete(object.uuid) > 0) targets.add(object);
    return names.size > 0;
  });
  return targets;
}

function takePlace(object: Object3D, root: Object3D): void {
  const { parent } = root;
  if (!parent) return;
  const place = parent.children.indexOf(root);
  parent.remove(root).add(object);
  parent.children.splice(place, 0, parent.children.pop() as Object3D);
}
