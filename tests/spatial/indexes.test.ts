// What an index costs is read from its counters, never from a clock.
import { chunksOf } from 'helio-scene/chunks';
import { getVisibleLights } from 'helio-scene/queries';
import { describe, expect, test } from 'vitest';
import { cubeScene, from, KERNELS, seen, sorted, squareView } from '../support/cube-scene.ts';
import { Random } from '../support/model-math.ts';
import { countEntryWrites, validateUpdated } from '../support/model-validators.ts';

/** Places 4 apart on the ground, around the origin. */
const placeOf = (i, side) => [((i % side) - side / 2) * 4, 0, (Math.floor(i / side) - side / 2) * 4];

const grid = (cube, side, options = {}) =>
  Array.from({ length: side * side }, (_, i) => cube(placeOf(i, side), options));

/** It sees 11 × 11 of those. */
const lookDown = (scene) =>
  squareView(scene, {
    projection: 'orthographic',
    height: 42,
    position: [0, 10, 0],
    target: [0, 0, 0],
    up: [0, 0, -1],
  });

const indexOf = (view, node) => view.explain(node).evidence.index;

const frames = (scene, count) => Array.from({ length: count }, () => scene.update().staticChangeCount);

describe.each(KERNELS)('%s', (kernels) => {
  test('a node goes to the dynamic index when it moves, and back once it has rested', () => {
    const { scene, cube } = cubeScene(kernels);
    const [node, neighbour] = grid(cube, 10);
    const view = lookDown(scene);
    expect(scene.update().staticChangeCount).toBe(100);
    expect(indexOf(view, node)).toBe('static');
    // Longer than the stamp of a move takes to wrap.
    const changes = Array.from({ length: 600 }, (_, frame) => {
      scene.setPosition(node, [frame / 100, 0, 0]);
      return scene.update().staticChangeCount;
    });
    expect(changes).toEqual([1, ...Array(599).fill(0)]);
    frames(scene, 100);
    expect([indexOf(view, node), indexOf(view, neighbour)]).toEqual(['dynamic', 'static']);
    expect(frames(scene, 60).filter(Boolean)).toEqual([1]);
    expect([indexOf(view, node), seen(view).length]).toEqual(['static', 100]);
  });

  test('a hint pins a node to one index, where it is still found when it moves', () => {
    const { scene, cube } = cubeScene(kernels);
    grid(cube, 10);
    const nodes = ['static', 'dynamic'].map((mobility) => cube([0, 0, 0], { mobility }));
    const view = lookDown(scene);
    frames(scene, 200);
    expect(nodes.map((node) => indexOf(view, node))).toEqual(['static', 'dynamic']);
    scene.setPositions(nodes, [500, 0, 0, 600, 0, 0]);
    expect([500, 600].map((x) => scene.raycast(from(x, 0)).node)).toEqual(nodes);
    expect(nodes.map((node) => indexOf(view, node))).toEqual(['static', 'dynamic']);
    scene.meshRenderers.update(nodes[0], { mobility: 'dynamic' });
    expect(indexOf(view, nodes[0])).toBe('dynamic');
  });

  test('a world 16 times as large costs the same view under twice the box tests', () => {
    const [small, large] = [50, 200].map((side) => {
      const { scene, cube } = cubeScene(kernels);
      grid(cube, side);
      const view = lookDown(scene);
      expect(seen(view).length).toBe(121);
      return view.stats.boxesTested;
    });
    expect(small).toBeLessThan(400);
    expect(large).toBeLessThan(small * 2);
  });

  test('what is wholly in view is listed without a test for each node', () => {
    const { scene, cube } = cubeScene(kernels);
    grid(cube, 100);
    const view = squareView(scene, { position: [0, 0, 1000] });
    expect(seen(view).length).toBe(10_000);
    expect(view.stats.boxesTested).toBeLessThanOrEqual(16);
  });

  test('no edit to a large scene, nor any frame after it, rebuilds the index', () => {
    const { scene, cube } = cubeScene(kernels);
    const random = new Random(1);
    const nodes = grid(cube, 140);
    scene.update();
    const written = countEntryWrites(scene);
    const edits = [
      [1, () => cube([1e6, 0, 0])],
      [1, () => scene.destroyNode(nodes.pop())],
      [1, () => scene.setPosition(nodes[0], [-1e6, 0, 0])],
      [1, () => scene.setVisible(nodes[1], false)],
      [1, () => scene.setParent(nodes[2], nodes.at(-1))],
      [900, () => grid(cube, 30)],
    ];
    for (const [size, edit] of edits) {
      edit();
      const { boundsUpdated, staticChangeCount } = scene.update();
      expect(Math.max(boundsUpdated, staticChangeCount)).toBe(size);
      expect(written()).toBeLessThan(100 + size * 4);
    }

    // Thousands jump about, then stop in the same frame.
    const movers = nodes.filter(() => random.chance(0.25));
    const writes = Array.from({ length: 600 }, (_, frame) => {
      if (frame < 20) scene.setPositions(movers, Float64Array.from(movers.flatMap(() => random.vector(300))));
      scene.update();
      return written();
    });
    expect(Math.max(...writes)).toBeLessThan(nodes.length / 8);
    const view = lookDown(scene);
    expect(movers.filter((node, i) => i % 50 === 0 && indexOf(view, node) !== 'static')).toEqual([]);
    validateUpdated(scene);
  });

  test.each(['auto', 'static', 'dynamic', 'late geometry'])(
    'nodes that were all indexed at the origin, then placed, get a tight index bit by bit: %s',
    (kind) => {
      const { scene, cube } = cubeScene(kernels);
      const random = new Random(1);
      const late = kind === 'late geometry';
      const places = Array.from({ length: 3600 }, (_, i) => [random.next(), placeOf(i, 60)]).sort(
        (a, b) => a[0] - b[0],
      );
      const pending = () => scene.meshes.create({ primitives: [{ geometry: scene.geometries.reserve() }] });
      const nodes = places.map(() => cube([0, 0, 0], late ? { mesh: pending() } : { mobility: kind }));
      const view = lookDown(scene);
      frames(scene, 40);
      for (const [i, [, place]] of places.entries()) {
        const { geometry } = scene.meshes.get(scene.getMesh(nodes[i])).primitives[0];
        if (late) scene.geometries.set(geometry, { topology: 'points', positions: place });
        else scene.setPosition(nodes[i], place);
      }
      const expected = seen(view);
      expect([expected.length, view.stats.boxesTested > 2000]).toEqual([121, true]);
      for (let round = 0; round < 5; round++) {
        frames(scene, 80);
        expect(seen(view)).toEqual(expected);
        validateUpdated(scene);
      }
      expect(view.stats.boxesTested).toBeLessThan(500);
      const written = countEntryWrites(scene);
      frames(scene, 80);
      expect(written(), 'a tidy index is left alone').toBe(0);
    },
  );

  test('a chunk detaches and attaches whole, with no work for its nodes', () => {
    const { scene, cube } = cubeScene(kernels);
    const root = scene.createNode();
    chunksOf(scene).set(root, {});
    const nodes = grid(cube, 10, { parent: root });
    const lamp = scene.createNode({ parent: root, light: { type: 'point', range: 5 } });
    const view = lookDown(scene);
    scene.update();
    const state = () => [seen(view), sorted(getVisibleLights(view)), scene.raycast(from(0, 0, 100)) !== null];
    const idle = { transformsUpdated: 0, boundsUpdated: 0, staticChangeCount: 0 };
    chunksOf(scene).update(root, { attached: false });
    expect(scene.update()).toMatchObject(idle);
    expect(state()).toEqual([[], [], false]);
    chunksOf(scene).update(root, { attached: true });
    expect(scene.update()).toMatchObject(idle);
    expect(state()).toEqual([nodes, [lamp], true]);
  });

  test('a chunk out of view costs one box test, and its bounds follow its nodes', () => {
    const { scene, cube } = cubeScene(kernels);
    const [outer, inner] = [scene.createNode({ position: [500, 0, 0] }), scene.createNode()];
    scene.setParent(inner, outer);
    for (const root of [outer, inner]) chunksOf(scene).set(root, {});
    const [node] = grid(cube, 30, { parent: inner });
    const view = lookDown(scene);
    expect(seen(view)).toEqual([]);
    expect(view.stats).toMatchObject({ boxesTested: 1, chunksEntered: 0 });
    scene.setWorldPosition(node, [0, 0, 0]);
    expect([seen(view), view.stats.chunksEntered]).toEqual([[node], 2]);
  });

  test('hundreds of chunks and lights that swap places are still found, and their indexes tighten again', () => {
    const { scene, cube } = cubeScene(kernels);
    const random = new Random(1);
    const roots = grid(cube, 30, { light: { type: 'point', range: 0.5 } });
    for (const root of roots) chunksOf(scene).set(root, {});
    const view = lookDown(scene);
    frames(scene, 40);
    const places = roots.map((root) => [random.next(), scene.getPosition(root)]).sort((a, b) => a[0] - b[0]);
    scene.setPositions(
      roots,
      places.flatMap(([, place]) => place),
    );
    const expected = roots.filter((root) => scene.getPosition(root).every((value) => Math.abs(value) <= 20));
    for (let round = 0; round < 6; round++) {
      expect([seen(view), sorted(getVisibleLights(view))]).toEqual([expected, expected]);
      validateUpdated(scene);
      frames(scene, 50);
    }
    // One test for each of the 121 nodes, in its own chunk, and the rest for the chunks.
    expect(view.stats.boxesTested).toBeLessThan(121 + 400);
  });

  test('a subtree with no chunk is skipped by the boxes of the pages that it fills', () => {
    const { scene, cube } = cubeScene(kernels);
    grid(cube, 60, { parent: scene.createNode({ position: [500, 0, 0] }) });
    const view = lookDown(scene);
    expect(seen(view)).toEqual([]);
    expect(view.stats.boxesTested).toBeLessThanOrEqual(16);
  });

  test('thousands of nodes at one point are indexed, found and removed', () => {
    const { scene, cube } = cubeScene(kernels);
    const nodes = Array.from({ length: 3000 }, () => cube());
    const view = lookDown(scene);
    view.cull();
    for (let i = 0; i < 500; i++) nodes.push(cube());
    expect(seen(view)).toEqual(nodes);
    for (const node of nodes.splice(10)) scene.destroyNode(node);
    expect(seen(view)).toEqual(nodes);
    validateUpdated(scene);
  });
});
