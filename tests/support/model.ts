// A scene graph as a textbook has it, an object per node and recursion throughout, kept in step with a `Scene`.
import { Scene } from 'helio-scene';
import { localBoxOf, makeLibrary, partsOf } from './model-library.ts';
import {
  AXES,
  column,
  compose,
  IDENTITY,
  largestAxis,
  mapBox,
  multiply,
  mustBeNear,
  norm,
  Random,
  rotate,
  times,
} from './model-math.ts';

export const subtreeOf = (node) => [node, ...node.children.flatMap(subtreeOf)];
export const lineOf = (node) => (node.parent ? [node, ...lineOf(node.parent)] : []);
export const localOf = (node) => {
  node.local ??= compose(node.position, node.quaternion, node.scale, node.shear);
  return node.local;
};
export const worldOf = (node) => (node.parent ? multiply(worldOf(node.parent), localOf(node)) : IDENTITY);
export const zerosOf = (node) => node.scale.filter((value) => value === 0).length;

export function rendererOptions({ mesh, material, materials, ...rest }) {
  const handleOf = (resource) => resource?.handle ?? null;
  return { ...rest, mesh: mesh.handle, material: handleOf(material), materials: materials?.map(handleOf) };
}

/** How many zeros in one node's scale leave a mesh nothing to draw. */
export function zerosThatCollapse(renderer) {
  const thin = partsOf(renderer, 0).some(
    ({ geometry }) => geometry.state === 'ready' && geometry.topology !== 'triangles',
  );
  return thin ? 3 : 2;
}

export class Model {
  /** The parent of the roots. */
  top = { handle: null, parent: null, children: [] };
  nodes = [];
  destroyed = [];
  /** Nodes whose transform or parent was written since the last update. */
  written = new Set();

  /** `reach` is how far from its parent a node may be put. */
  constructor(kernels, reach = 10) {
    this.scene = new Scene({ kernels });
    this.library = makeLibrary(this.scene, new Random(1));
    this.reach = reach;
  }

  create(parent, fields) {
    const { renderer, ...options } = fields;
    const handle = this.scene.createNode({
      ...options,
      ...(renderer && rendererOptions(renderer)),
      parent: parent.handle,
    });
    const defaults = { name: '', position: [0, 0, 0], quaternion: [0, 0, 0, 1], scale: [1, 1, 1], visible: true };
    const node = { ...defaults, enabled: true, color: [1, 1, 1, 1], ...fields, handle, parent, children: [] };
    node.id ??= this.scene.getId(handle);
    parent.children.push(node);
    this.nodes.push(node);
    this.written.add(node);
    return node;
  }

  /** Follows `cloneNode`, which gave `handle`. */
  adoptCopy(original, parent, handle) {
    const chunk = original.chunk && { ...original.chunk };
    const node = { ...original, chunk, handle, parent, id: this.scene.getId(handle), children: [] };
    const handles = this.scene.getChildren(handle);
    for (const [i, child] of original.children.entries()) this.adoptCopy(child, node, handles[i]);
    parent.children.push(node);
    this.nodes.push(node);
    this.written.add(node);
  }

  destroy(node) {
    this.scene.destroyNode(node.handle);
    node.parent.children.splice(node.parent.children.indexOf(node), 1);
    const gone = new Set(subtreeOf(node));
    this.nodes = this.nodes.filter((each) => !gone.has(each));
    for (const each of gone) this.written.delete(each);
    this.destroyed = [...gone, ...this.destroyed].slice(0, 50);
  }

  /** Follows `scene.setParent`. */
  relink(node, parent, before) {
    if (parent !== node.parent) this.written.add(node);
    if (before === node) return;
    node.parent.children.splice(node.parent.children.indexOf(node), 1);
    parent.children.splice(before ? parent.children.indexOf(before) : parent.children.length, 0, node);
    node.parent = parent;
  }

  /** Follows a setter of position, quaternion or scale. */
  pose(node, fields) {
    Object.assign(node, fields, { local: null });
    this.written.add(node);
  }

  /** A matrix splits into a pose in many ways, so the model takes the scene's, and checks that it adds up. */
  adoptPose(node) {
    const { scene } = this;
    const matrix = scene.getLocalMatrix(node.handle);
    const quaternion = scene.getQuaternion(node.handle);
    const scale = scene.getScale(node.handle);
    const undo = [...times(quaternion, -1), quaternion[3]];
    const shear = AXES.map((i) =>
      scale[i] ? times(rotate(undo, column(matrix, i)), 1 / scale[i]) : column(IDENTITY, i),
    );
    this.pose(node, { position: scene.getPosition(node.handle), quaternion, scale, shear });
    mustBeNear(localOf(node), matrix, 1e-12 * (1 + largestAxis(matrix)), 'the pose of a matrix');
  }

  /** Works out all that each node has from its ancestors, as `node.now`. */
  evaluate(node = this.top, above = null) {
    if (above === null) {
      this.localBoxes = new Map();
      node.now = { world: IDENTITY, size: 1, reach: 1, hiddenBy: null, detachedBy: null, zeros: 0, dirty: false };
    } else {
      const local = localOf(node);
      const world = multiply(above.world, local);
      const localBox = node.renderer ? this.localBox(node.renderer) : null;
      node.now = {
        world,
        box: localBox && mapBox(world, localBox),
        // The largest numbers that went into the basis and the translation, which is what their rounding follows.
        size: Math.max(above.size, above.size * largestAxis(local)),
        reach: above.reach + above.size * norm(node.position),
        hiddenBy: node.visible && node.enabled ? above.hiddenBy : node,
        detachedBy: node.chunk?.attached === false ? node : above.detachedBy,
        zeros: Math.max(above.zeros, zerosOf(node)),
        dirty: above.dirty || this.written.has(node),
      };
    }
    for (const child of node.children) this.evaluate(child, node.now);
  }

  localBox(renderer) {
    if (!this.localBoxes.has(renderer.mesh)) this.localBoxes.set(renderer.mesh, localBoxOf(renderer));
    return this.localBoxes.get(renderer.mesh);
  }
}
