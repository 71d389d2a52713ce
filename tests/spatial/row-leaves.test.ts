// Many new nodes at once: those that lie together get leaves in the order of their rows, and the others are sorted.
import { describe, expect, test } from 'vitest';
import { cubeScene, KERNELS, seen, sorted, squareView } from '../support/cube-scene.ts';
import { Random } from '../support/model-math.ts';
import { countEntryWrites, validateUpdated } from '../support/model-validators.ts';

const REACH = 1000;

/** Heaps of cubes. With `scattered`, a heap's cubes are anywhere. Returns `[node, x, y]` of each cube. */
function heaps({ scene, cube }, random, count, scattered = () => false) {
  return Array.from({ length: count }, (_, i) => {
    const parent = scene.createNode();
    const [[x, y], spread] = scattered(i) ? [[0, 0], REACH] : [random.vector(REACH), 3];
    return Array.from({ length: 9 + random.below(40) }, () => {
      const [dx, dy] = random.vector(spread);
      return [cube([x + dx, y + dy, 0], { parent }), x + dx, y + dy];
    });
  }).flat();
}

/** Looks at squares of 100 around some of the cubes, and returns the most boxes that a cull tested. */
function survey(scene, cubes, random) {
  const tested = Array.from({ length: 12 }, () => {
    const [, x, y] = random.pick(cubes);
    const view = squareView(scene, { projection: 'orthographic', height: 100, position: [x, y, 9] });
    const inside = cubes.filter((each) => Math.max(Math.abs(each[1] - x), Math.abs(each[2] - y)) < 50.5);
    expect(seen(view)).toEqual(sorted(inside.map(([node]) => node)));
    return view.stats.boxesTested;
  });
  validateUpdated(scene);
  return Math.max(...tested);
}

describe.each(KERNELS)('%s', (kernels) => {
  test.each([
    ['together', () => false, 0.2],
    ['together but for a few', (i) => i % 30 === 0, 1],
    ['half scattered', (i) => i % 2 === 0, 2],
    ['scattered', () => true, 2],
  ])('cubes that lie %s are found by few tests, also when more come', (_, scattered, mostWrites) => {
    const made = cubeScene(kernels);
    const { scene, cube } = made;
    const random = new Random(7);
    const cubes = [[cube([5, 5, 0]), 5, 5]];
    scene.update();
    const written = countEntryWrites(scene);
    cubes.push(...heaps(made, random, 400, scattered));
    expect(scene.update().boundsUpdated).toBe(cubes.length - 1);
    expect(written() / cubes.length).toBeLessThan(mostWrites);
    expect(survey(scene, cubes, random)).toBeLessThan(cubes.length / 15);

    cubes.push(...heaps(made, random, 100, scattered));
    expect(survey(scene, cubes, random)).toBeLessThan(cubes.length / 15);
  });

  test('a leaf in which several move goes to the dynamic index whole, but not with a pinned node, and comes back', () => {
    const { scene, cube } = cubeScene(kernels);
    const groups = Array.from({ length: 40 }, (_, group) => {
      const parent = scene.createNode({ position: [group * 100, 0, 0] });
      const mobility = (i) => (group === 1 && i === 15 ? 'static' : 'auto');
      return Array.from({ length: 16 }, (_, i) => cube([i, 0, 0], { parent, mobility: mobility(i) }));
    });
    const view = squareView(scene);
    const dynamic = () => groups.slice(0, 3).map((nodes) => nodes.filter((node) => isDynamic(node)).length);
    const isDynamic = (node) => view.explain(node).evidence.index === 'dynamic';
    scene.update();
    // Longer than the stamp of a move takes to wrap.
    for (let frame = 0; frame < 300; frame++) {
      for (const [group, count] of [5, 5, 2].entries())
        for (let i = 0; i < count; i++) scene.setPosition(groups[group][i], [i, frame / 1000, 0]);
      scene.update();
      if (frame === 0) expect(dynamic()).toEqual([16, 5, 2]);
    }
    expect(dynamic()[0]).toBeGreaterThan(5);
    for (let frame = 0; frame < 200; frame++) scene.update();
    expect(dynamic()).toEqual([0, 0, 0]);
    validateUpdated(scene);
  });
});
