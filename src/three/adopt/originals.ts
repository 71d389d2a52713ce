import { Matrix4, type Mesh, type Object3D } from 'three';
import type { NodeHandle } from '../../base/handles.ts';
import type { Scene } from '../../scene/scene.ts';
import type { Kind } from '../sources.ts';
import { GpuDebts } from './gpu-debts.ts';
import { kindOf } from './kept-reason.ts';
import { Look } from './look.ts';
import { AdoptedResources } from './resources.ts';

const position = /* @__PURE__ */ new Float64Array(3);
const quaternion = /* @__PURE__ */ new Float64Array(4);
const scale = /* @__PURE__ */ new Float64Array(3);

/** Until their objects are disposed of. */
export const adoptedRoots = /* @__PURE__ */ new WeakSet<Object3D>();

/** An adopted tree, which three.js no longer walks: the map between it and the nodes, and what it is owed at the end. */
export class Originals {
  readonly nodes = new Map<Object3D, NodeHandle>();
  readonly objects = new Map<NodeHandle, Object3D>();
  readonly resources: AdoptedResources;
  readonly debts = new GpuDebts();
  readonly root: Object3D;
  /** The targets of clips, and what was last read of each. */
  private readonly animated: { object: Object3D; node: NodeHandle; matrix: Matrix4; visible: boolean }[] = [];
  private readonly lent: { object: Object3D; home: Object3D; holder: Object3D }[] = [];
  private readonly pulledLooks = new Map<Object3D, Look>();
  private readonly scene: Scene;

  constructor(scene: Scene, root: Object3D) {
    this.scene = scene;
    this.root = root;
    this.resources = new AdoptedResources(scene);
  }

  /**
   * Hangs a kept object from `holder`. It stays among the children of its old parent too, so that a search or a mixer
   * that starts at the old root still finds it.
   */
  lend(object: Object3D, holder: Object3D): void {
    this.lent.push({ object, home: object.parent as Object3D, holder });
    holder.children.push(object);
    object.parent = holder;
  }

  animate(object: Object3D): void {
    const node = this.nodes.get(object);
    if (node === undefined) return;
    if (object.matrixAutoUpdate) object.updateMatrix();
    this.animated.push({ object, node, matrix: new Matrix4().copy(object.matrix), visible: object.visible });
  }

  pullAnimated(): void {
    const { animated, scene } = this;
    for (let i = 0; i < animated.length; i++) {
      const last = animated[i];
      const { object, node } = last;
      if (!scene.has(node)) continue;
      if (object.matrixAutoUpdate) object.updateMatrix();
      if (!object.matrix.equals(last.matrix)) pullTransform(scene, object, node);
      if (object.visible !== last.visible) scene.setVisible(node, object.visible !== false);
      last.matrix.copy(object.matrix);
      last.visible = object.visible;
    }
  }

  pull(object: Object3D, node: NodeHandle): void {
    const { scene } = this;
    const kind = kindOf(object);
    const look = kind && (this.pulledLooks.get(object) ?? new Look());
    if (look?.differs(object as Mesh)) {
      const renderer = this.resources.rendererOf(object as Mesh, kind as Kind, groupOrderOf(object));
      pullTransform(scene, object, node);
      scene.meshRenderers.set(node, { ...scene.meshRenderers.get(node), ...renderer });
      this.debts.note(object);
      this.pulledLooks.set(object, look.take(object as Mesh));
    } else {
      pullTransform(scene, object, node);
    }
    if (scene.getVisible(node) !== (object.visible !== false)) scene.setVisible(node, object.visible !== false);
  }

  release(host: Object3D): void {
    for (const { object, home, holder } of this.lent) {
      const place = home.children.indexOf(object);
      const isStillLent = object.parent === holder;
      if (isStillLent) holder.children.splice(holder.children.indexOf(object), 1);
      if (isStillLent) object.parent = place < 0 ? null : home;
      else if (object.parent !== home && place >= 0) home.children.splice(place, 1);
    }
    if (this.root.parent === host) this.root.parent = null;
    adoptedRoots.delete(this.root);
    this.debts.pay();
  }
}

/** Whether position, quaternion and scale say all of the object's matrix. */
const isPlainTransform = (object: Object3D): boolean => object.matrixAutoUpdate && !object.pivot;

export function pullTransform(scene: Scene, object: Object3D, node: NodeHandle): void {
  // three.js does not normalise a quaternion, so one of another length scales and shears.
  if (!isPlainTransform(object) || Math.abs(object.quaternion.lengthSq() - 1) > 1e-5) {
    if (object.matrixAutoUpdate) object.updateMatrix();
    scene.setLocalMatrix(node, object.matrix.elements);
    return;
  }
  object.position.toArray(position);
  object.quaternion.toArray(quaternion);
  object.scale.toArray(scale);
  scene.setPosition(node, position);
  scene.setQuaternion(node, quaternion);
  scene.setScale(node, scale);
}

/** The `renderOrder` of the nearest `Group` above the object. */
export function groupOrderOf(object: Object3D): number {
  let above = object.parent;
  while (above && !('isGroup' in above)) above = above.parent;
  return above?.renderOrder ?? 0;
}
