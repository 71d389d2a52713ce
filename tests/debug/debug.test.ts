import { boxGeometry, Scene } from 'helio-scene';
import { chunksOf } from 'helio-scene/chunks';
import {
  createProfiler,
  getCamera,
  getCullingBoxes,
  getGroupBoxes,
  getIndexCells,
  getIndexKinds,
  getLevels,
  getMemory,
  getQueue,
  getSubtrees,
} from 'helio-scene/debug';
import { scriptsOf } from 'helio-scene/game';
import { expect, onTestFinished, test, vi } from 'vitest';
import { codeOf, cubeScene, expectNear, sorted, squareView, turn } from '../support/cube-scene.ts';

const boxesOf = (flat) => Array.from({ length: flat.length / 6 }, (_, i) => [...flat.subarray(i * 6, i * 6 + 6)]);
const holds = (outer, inner) => [0, 1, 2].every((k) => outer[k] <= inner[k] && outer[k + 3] >= inner[k + 3]);

test('subtrees hold each node once, though one root lies in another', () => {
  const { scene, cube } = cubeScene();
  const late = cube();
  const top = cube();
  const leaf = cube([0, 0, 0], { parent: late });
  const [gone, other] = [cube(), cube()];
  scene.setParent(late, top);
  scene.destroyNode(gone);
  expect([...getSubtrees(scene, [leaf, top, top])]).toEqual([top, late, leaf]);
  expect(sorted(getSubtrees(scene))).toEqual([late, top, leaf, other]);
  expect(codeOf(() => getSubtrees(scene, [gone]))).toBe('STALE_HANDLE');
});

test('boxes and kinds are those of now, far from the origin too', () => {
  const { scene, cube } = cubeScene();
  const nodes = [cube([6e6, 0, 0]), cube([6e6, 5, 0], { mobility: 'dynamic' }), scene.createNode()];
  scene.setScale(nodes[0], [2, 4, 6]);
  const boxes = boxesOf(getCullingBoxes(scene, nodes));
  expectNear(boxes[0], [6e6 - 1, -2, -3, 6e6 + 1, 2, 3]);
  expect(boxes[2][0]).toBe(Infinity);
  expect([...getIndexKinds(scene, nodes)]).toEqual([1, 2, 0]);
});

test('the box of a group is what getWorldBounds gives', () => {
  const { scene, cube } = cubeScene();
  const nodes = [cube()];
  for (let i = 1; i < 60; i++) {
    const options = { parent: nodes[((i * i) % 13) % i], position: [i % 5, -i % 3, 1], quaternion: turn([1, 1, 0], i) };
    nodes.push(i % 3 ? cube(undefined, options) : scene.createNode(options));
  }
  scene.destroyNode(nodes[40]);
  const groups = getGroupBoxes(scene);
  expect(sorted(groups.nodes)).toEqual(nodes.filter((node) => scene.has(node) && scene.getChildren(node).length > 0));
  for (const [i, box] of boxesOf(groups.boxes).entries()) {
    const { min, max } = scene.getWorldBounds(groups.nodes[i]);
    expectNear(box, [...min, ...max], 1e-4);
  }
});

test('the cells of each level hold those below, and a frustum leaves out only what is outside it', () => {
  const { scene, cube } = cubeScene();
  const chunk = scene.createNode();
  chunksOf(scene).set(chunk, {});
  const nodes = Array.from({ length: 700 }, (_, i) => cube([(i % 35) * 3, 0, Math.floor(i / 35) * 3]));
  nodes.push(cube([0, 50, 0], { parent: chunk, mobility: 'dynamic' }));
  const leaves = getIndexCells(scene);
  const cells = boxesOf(leaves.boxes);
  expect(leaves.levelCount).toBe(3);
  expect(cells.length).toBeGreaterThan(700 / 16);
  expect(cells.length).toBeLessThan(700 / 4);
  expect(boxesOf(getCullingBoxes(scene, nodes)).every((box) => cells.some((cell) => holds(cell, box)))).toBe(true);
  expectNear(cells[leaves.kinds.indexOf(2)], [-0.5, 49.5, -0.5, 0.5, 50.5, 0.5], 1e-3);

  const above = boxesOf(getIndexCells(scene, { level: 1 }).boxes);
  expect(cells.every((box, i) => leaves.kinds[i] === 2 || above.some((cell) => holds(cell, box)))).toBe(true);
  expectNear(getIndexCells(scene, { level: 2 }).boxes, [-0.5, -0.5, -0.5, 102.5, 0.5, 57.5], 1e-3);
  const right = getIndexCells(scene, { within: { planes: [[1, 0, 0, -60]] } });
  expect(boxesOf(right.boxes)).toEqual(cells.filter((box) => box[3] >= 60));
});

test('levels agree with explain, and a proxy is −1', () => {
  const { scene, geometry, mesh, cube } = cubeScene();
  const primitives = [{ geometry }];
  const stepped = scene.meshes.create({ primitives, lods: [0.01, 0.1].map((error) => ({ primitives, error })) });
  const nodes = [3, 20, 200].map((depth) => cube([0, 0, -depth], { mesh: stepped }));
  const block = scene.createNode({ position: [0, 0, -500] });
  cube([0, 0, 0], { parent: block });
  chunksOf(scene).set(block, { proxy: { mesh, error: 0.1 } });
  const view = squareView(scene);
  const found = getLevels(view);
  const levelOf = (node) => found.levels[found.nodes.indexOf(node)];
  expect([...nodes, block].map(levelOf)).toEqual([0, 1, 2, -1]);
  expect(nodes.map((node) => view.explain(node).evidence.lod)).toEqual([0, 1, 2]);
});

test('the queue names every break', () => {
  const { scene, cube, meshOf } = cubeScene();
  const [plain] = [cube([0, 0, -5]), cube([1, 0, -9]), cube([0, 0, -5], { scale: [-1, 1, 1] })];
  cube([0, 0, -5], { mesh: meshOf({ alphaMode: 'blend' }, boxGeometry()) });
  const view = squareView(scene);
  const queue = getQueue(view);
  expect(queue.map(({ breaks }) => breaks)).toEqual([[], ['winding'], ['pass', 'winding', 'material', 'geometry']]);
  expect(queue.map(({ instanceCount }) => instanceCount)).toEqual([2, 1, 1]);
  expect(queue[0].firstNode).toBe(plain);
});

test('a camera that is read from one view gives another the same picture', () => {
  const scene = new Scene();
  const rig = scene.createNode({ position: [1, 2, 3], scale: [-2, 2, 2], quaternion: turn([1, 1, 0], 30) });
  for (const camera of [
    { fovY: 0.7, shift: [0.2, -0.1] },
    { projection: 'orthographic', height: 7, aspect: 3 },
  ]) {
    const [view, copy] = [scene.createView(), scene.createView()];
    view.setCamera(scene.createNode({ parent: rig, camera }));
    view.setViewport(300, 200);
    const state = getCamera(view);
    copy.setCamera(state);
    copy.setViewport(...state.viewport);
    expectNear(Object.values(copy.pixelFromPoint([0, 3, -9])), Object.values(view.pixelFromPoint([0, 3, -9])), 1e-9);
  }
});

test('memory counts the arrays of resources', () => {
  const scene = new Scene();
  scene.geometries.create({ positions: [0, 0, 0, 1, 0, 0, 0, 1, 0], indices: [0, 1, 2] });
  scene.geometries.reserve();
  scene.textures.create({ image: { width: 2, height: 3, pixels: new Uint8Array(24) } });
  const memory = getMemory(scene);
  expect(memory).toMatchObject({ geometries: 36 + 6, textures: 24, animation: 0, total: scene.byteLength + 66 });
});

test('a profiler gives each stage its own time, each reader its own account, and ends with the last', () => {
  let now = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now);
  onTestFinished(() => clock.mockRestore());
  const { scene, cube } = cubeScene();
  const node = cube([0, 0, -5]);
  const update = () => {
    now += 7;
  };
  scriptsOf(scene).define('slow', { update });
  scriptsOf(scene).set(node, { run: 'slow' });
  const [view, other] = [squareView(scene), squareView(scene)];
  const [first, second] = [createProfiler(scene), createProfiler(scene)];
  for (const each of [view, view, other]) {
    scene.update(0.1);
    each.cull();
  }
  expect(first.take(view)).toMatchObject({
    updateCount: 3,
    scriptsMs: 21,
    animationMs: 0,
    cullCount: 2,
    visibleCount: 1,
  });
  scene.setPosition(node, [0, 0, -6]);
  scene.raycast({ origin: [0, 0, 0], direction: [0, 0, -1] });
  expect(first.take(view)).toMatchObject({ updateCount: 0, transformsUpdated: 1, cullCount: 0, visibleCount: 1 });
  first.dispose();
  expect(codeOf(() => first.take())).toBe('DISPOSED');
  expect(second.take(other)).toMatchObject({ updateCount: 3, transformsUpdated: 2, cullCount: 1 });
  second.dispose();
  expect(scene.stages.graph.plugs.meter).toBe(null);
});
