import { SceneGraph } from 'helio-scene/ecs';
import { describe, expect, test } from 'vitest';
import { codeOf, expectNear, KERNELS } from '../support/cube-scene.ts';
import { column, compose, IDENTITY, multiply, mustBeNear, Random } from '../support/model-math.ts';

const QUARTER_TURNS = {
  quaternion: [0, Math.SQRT1_2, 0, Math.SQRT1_2],
  matrix: [0, 0, -1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1],
};
const POSITIONS = [0, 0, 0, 0, 0, -2, 1, 0, 2, -3, 0, 0];

function island(rotation = QUARTER_TURNS.quaternion) {
  const still = { translation: [0, 0, 0], rotation: [0, 0, 0, 1], scale: [1, 1, 1] };
  const rock = (...translation) => ({ ...still, translation, scale: [0.5, 0.5, 0.5] });
  return {
    parent: Int32Array.of(-1, 0, 1, 1, 1),
    local: [still, { ...still, rotation }, rock(2, 0, 0), rock(-2, 0, 1), rock(0, 0, -3)],
    meshId: Int32Array.of(-1, 0, 1, 1, 1),
    materialId: Int32Array.of(-1, 5, 6, 6, 6),
    visible: Uint8Array.of(1, 1, 1, 1, 1),
  };
}

const positionsOf = (graph) => graph.flatten().flatMap(({ world }) => column(world, 3));

describe.each(KERNELS)('%s', (kernels) => {
  test.each(Object.keys(QUARTER_TURNS))('the island gives its values, turned by a %s', (kind) => {
    const graph = SceneGraph.fromComponents(island(QUARTER_TURNS[kind]), { kernels });
    expect([graph.count, graph.topologicalOrder()]).toEqual([5, [0, 1, 2, 3, 4]]);
    expect(graph.flatten()).toMatchObject([
      { node: 1, meshId: 0, materialId: 5 },
      ...[2, 3, 4].map((node) => ({ node, meshId: 1, materialId: 6 })),
    ]);
    expectNear(positionsOf(graph), POSITIONS, 1e-12);
    expectNear(graph.worldMatrices()[3], [0, 0, -0.5, 0, 0, 0.5, 0, 0, 0.5, 0, 0, 0, 1, 0, 2, 1], 1e-12);
  });

  test('add builds the same island', () => {
    const { parent, local, meshId } = island();
    const graph = new SceneGraph(5, { kernels });
    expect([graph.flatten(), graph.worldMatrices(), graph.topologicalOrder()]).toEqual([[], [], []]);
    expect(graph.add(-1, local[0])).toBe(0);
    expect([1, 2, 3, 4].map((i) => graph.add(parent[i], local[i], meshId[i]))).toEqual([1, 2, 3, 4]);
    expectNear(positionsOf(graph), POSITIONS, 1e-12);
    expect(graph.flatten()[0].materialId).toBe(-1);
  });

  test('an edit to the arrays shows in the next call, and not in an earlier result', () => {
    const components = island();
    const graph = SceneGraph.fromComponents(components, { kernels });
    const before = graph.flatten();
    components.local[2].translation[0] = 7;
    components.parent[4] = -1;
    components.visible[1] = 0;
    expect(graph.flatten().map(({ node }) => node)).toEqual([4, 2, 3]);
    expectNear(positionsOf(graph), [0, 0, -3, 0, 0, -7, 1, 0, 2], 1e-12);
    expectNear(column(before[1].world, 3), [0, 0, -2], 1e-12);
  });

  test('a forest in any order agrees with recursion', () => {
    const random = new Random(1);
    const shuffled = Array.from({ length: 1000 }, (_, i) => [random.next(), i])
      .sort()
      .map(([, i]) => i);
    const parent = new Int32Array(1000);
    for (const [i, node] of shuffled.entries()) parent[node] = i < 5 ? -1 : shuffled[random.below(i)];
    const local = shuffled.map(() => ({
      translation: random.vector(5),
      rotation: random.quaternion(),
      scale: random.vector(1.5),
    }));
    const zeros = new Int32Array(1000);
    const graph = SceneGraph.fromComponents(
      { parent, local, meshId: zeros, materialId: zeros, visible: zeros },
      { kernels },
    );

    const depthOf = (i) => (i < 0 ? 0 : 1 + depthOf(parent[i]));
    const worldOf = (i) => (i < 0 ? IDENTITY : multiply(worldOf(parent[i]), compose(...Object.values(local[i]))));
    expect(graph.topologicalOrder()).toEqual([...parent.keys()].sort((a, b) => depthOf(a) - depthOf(b) || a - b));
    for (const [i, world] of graph.worldMatrices().entries()) mustBeNear(world, worldOf(i), 1e-10, `node ${i}`);
  });
});

test('a chain of 100,000, leaf first, needs no recursion', () => {
  const parent = Int32Array.from({ length: 1e5 }, (_, i) => (i === 99_999 ? -1 : i + 1));
  const local = Array(1e5).fill({ translation: [1, 0, 0] });
  const graph = SceneGraph.fromComponents({ parent, local, meshId: parent, materialId: parent, visible: parent });
  expect(graph.worldMatrices()[0][12]).toBe(1e5);
});

test.each([
  ['CYCLE', { parent: [4, 0, 1, 1, 1] }],
  ['CYCLE', { parent: [-1, 0, 2, 1, 1] }],
  ['INVALID_ARGUMENT', { parent: [-1, 0, 5, 1, 1] }],
  ['INVALID_ARGUMENT', { parent: [-2, 0, 1, 1, 1] }],
  ['INVALID_ARGUMENT', { visible: [1] }],
  ['INVALID_ARGUMENT', { local: undefined }],
  ['INVALID_ARGUMENT', { parent: undefined }],
])('%s for components with %j', (code, changes) => {
  expect(codeOf(() => SceneGraph.fromComponents({ ...island(), ...changes }))).toBe(code);
});

test('a bad local is named by its index, and the graph works again once it is mended', () => {
  const components = island();
  const graph = SceneGraph.fromComponents(components);
  components.local[3].translation[0] = Number.NaN;
  expect(() => graph.flatten()).toThrow(/^INVALID_ARGUMENT: local\[3\]: translation/);
  components.local[3].translation[0] = -2;
  expectNear(positionsOf(graph), POSITIONS, 1e-12);
});

test('a refused add adds nothing', () => {
  const graph = new SceneGraph(1);
  expect(codeOf(() => graph.add(0, {}))).toBe('INVALID_ARGUMENT');
  expect(codeOf(() => graph.add(-1, { rotation: [0, 0, 0, 0] }))).toBe('INVALID_ARGUMENT');
  expect(graph.add(-1, { scale: 2 }, 0)).toBe(0);
  expect(codeOf(() => graph.add(0, {}))).toBe('LIMIT_EXCEEDED');
  expect(graph.flatten().map(({ world }) => world[0])).toEqual([2]);
});
