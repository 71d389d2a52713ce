// Compares what a scene says of its nodes with an evaluated model.
import { chunksOf } from 'helio-scene/chunks';
import { must, mustBeNear, mustEqual, unite } from './model-math.ts';

export const toleranceOf = ({ now }) => 1e-11 * (now.reach + now.size * 100);

const handlesOf = (nodes) => nodes.map(({ handle }) => handle);

function checkBounds(scene, node, sampled) {
  const below = node.children.map((child) => checkBounds(scene, child, sampled));
  const box = unite([node.now.box, ...below.map((each) => each.box)]);
  const tolerance = below.reduce((most, each) => Math.max(most, each.tolerance), toleranceOf(node));
  if (!node.parent || sampled.has(node)) {
    const bounds = scene.getWorldBounds(node.handle);
    mustEqual(bounds === null, box === null, 'having no bounds');
    if (box) mustBeNear([...bounds.min, ...bounds.max], [...box.min, ...box.max], tolerance, 'world bounds');
  }
  return { box, tolerance };
}

/** Checks every matrix, and all the rest on the nodes of `sample`. */
export function checkGraph(model, sample) {
  const { scene, nodes } = model;
  mustEqual(scene.nodeCount, nodes.length, 'nodeCount');
  mustEqual(scene.getRoots(), handlesOf(model.top.children), 'the roots');
  for (const node of sample) {
    const { handle } = node;
    mustBeNear(scene.getWorldMatrix(handle), node.now.world, toleranceOf(node), 'a world matrix');
    mustEqual(scene.getParent(handle), node.parent.handle, 'a parent');
    mustEqual(scene.getChildren(handle), handlesOf(node.children), 'children');
    mustEqual(scene.getName(handle), node.name, 'a name');
    mustEqual(scene.find(scene.getPath(handle)), handle, 'the node at its own path');
    mustEqual([scene.getId(handle), scene.findById(node.id)], [node.id, handle], 'an id');
    mustEqual([scene.getVisible(handle), scene.isVisible(handle)], [node.visible, !node.now.hiddenBy], 'visibility');
    mustEqual(scene.getMesh(handle), node.renderer?.mesh.handle ?? null, 'a mesh');
    mustEqual(scene.getColor(handle), node.color, 'a colour');
  }
  checkBounds(scene, model.top, new Set(sample));
  const matrices = scene.getWorldMatrices(handlesOf(nodes));
  for (const [i, node] of nodes.entries()) {
    mustBeNear(matrices.subarray(i * 16, i * 16 + 16), node.now.world, toleranceOf(node), 'a world matrix in bulk');
  }
  for (const { handle, id } of model.destroyed) must(!scene.has(handle) && scene.findById(id) === null, 'a dead node');
  for (const [store, field] of [
    ['meshRenderers', 'renderer'],
    ['lights', 'light'],
    ['chunks', 'chunk'],
  ]) {
    const expected = Int32Array.from(handlesOf(nodes.filter((node) => node[field]))).sort();
    const components = store === 'chunks' ? chunksOf(scene) : scene[store];
    mustBeNear(components.nodes().sort(), expected, 0, `the nodes of ${store}`);
    mustEqual(components.count, expected.length, `the count of ${store}`);
  }
  return matrices;
}

/** Updates the scene, which nothing may have flushed since the last update, and checks that it did no more than it had to. */
export function checkUpdate(model) {
  const dirty = model.nodes.filter(({ now }) => now.dirty);
  const { transformsUpdated, boundsUpdated } = model.scene.update();
  mustEqual(transformsUpdated, dirty.length, 'transformsUpdated');
  must(boundsUpdated >= dirty.filter(({ renderer }) => renderer).length, 'boundsUpdated is too low');
  must(boundsUpdated <= model.scene.meshRenderers.count, 'boundsUpdated is too high');
  model.written.clear();
}
