import { removeEntity } from 'bitecs';
import { boxGeometry, Scene } from 'helio-scene';
import { createEntityMirror } from 'helio-scene/ecs';
import { Matrix4, Quaternion, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { buildFleet } from '../../examples/bitecs-fleet.ts';
import { describeScene } from '../support/describe-scene.ts';
import { Random } from '../support/model-math.ts';

const SIZE = 40;

function setUp() {
  const scene = new Scene();
  const geometry = scene.geometries.create(boxGeometry());
  const meshes = [0, 1].map(() => scene.meshes.create({ primitives: [{ geometry }] }));
  const columns = {
    position: new Float64Array(SIZE * 3),
    quaternion: [0, 0, 0, 1].map((value) => new Array(SIZE).fill(value)),
    scale: new Float32Array(SIZE * 3).fill(1),
    parent: new Int32Array(SIZE).fill(-1),
    mesh: new Int32Array(SIZE),
    material: new Int32Array(SIZE).fill(-1),
    visible: new Uint8Array(SIZE).fill(1),
    world: new Float64Array(SIZE * 16),
  };
  return { scene, meshes, material: scene.materials.create({}), columns, mirror: createEntityMirror(scene, columns) };
}

const translationIn = (matrices, entity) => Array.from(matrices.subarray(entity * 16 + 12, entity * 16 + 15));

describe.each(['sync', 'syncChanged'])('%s', (method) => {
  test.each([1, 2, 3, 4, 5, 6])('follows random edits, and writes the matrices of three.js; seed %i', (seed) => {
    const random = new Random(seed);
    const { scene, meshes, material, columns, mirror } = setUp();
    const alive = new Set();
    const parentOf = (entity) => (alive.has(columns.parent[entity]) ? columns.parent[entity] : -1);
    const isBelow = (entity, top) => entity >= 0 && (entity === top || isBelow(columns.parent[entity], top));
    function worldOf(entity) {
      const turn = new Quaternion(...columns.quaternion.map((axis) => axis[entity])).normalize();
      const [position, scale] = [columns.position, columns.scale].map((all) =>
        new Vector3().fromArray(all, entity * 3),
      );
      const local = new Matrix4().compose(position, turn, scale);
      return parentOf(entity) < 0 ? local : worldOf(parentOf(entity)).multiply(local);
    }
    const edits = [
      (entity) => columns.position.set(random.vector(9), entity * 3),
      (entity) => columns.scale.set(random.vector(1.5), entity * 3),
      (entity) => (columns.quaternion[random.below(3)][entity] = random.vector(1)[0]),
      (entity) => (columns.mesh[entity] = [0, -1, ...meshes][random.below(4)]),
      (entity) => (columns.material[entity] = random.chance(0.5) ? material : 0),
      (entity) => (columns.visible[entity] ^= 1),
      ...[0, 1, 2].map(() => (entity) => {
        const parent = random.below(SIZE + 1) - 1;
        if (!isBelow(parent, entity)) columns.parent[entity] = parent;
      }),
    ];
    for (let frame = 0; frame < 40; frame++) {
      const [changed, removed] = [new Set(), []];
      for (let i = 0; i < 12; i++) {
        const entity = random.below(SIZE);
        if (alive.has(entity) && random.chance(0.25)) {
          alive.delete(entity);
          changed.delete(entity);
          removed.push(entity);
          continue;
        }
        if (!alive.has(entity)) for (const child of alive) if (columns.parent[child] === entity) changed.add(child);
        alive.add(entity);
        changed.add(entity);
        edits[random.below(edits.length)](entity);
      }
      if (method === 'sync') mirror.sync([...alive]);
      else mirror.syncChanged([...changed], removed);
      mirror.writeWorlds();

      expect(scene.nodeCount).toBe(alive.size);
      for (const entity of alive) {
        const node = mirror.nodeOf(entity);
        const hasMesh = columns.mesh[entity] > 0;
        const { mesh = null, material: override = null } = scene.meshRenderers.get(node) ?? {};
        expect([mirror.entityOf(node), scene.getParent(node), scene.getVisible(node), mesh, override]).toEqual([
          entity,
          mirror.nodeOf(parentOf(entity)),
          columns.visible[entity] === 1,
          hasMesh ? columns.mesh[entity] : null,
          hasMesh && columns.material[entity] > 0 ? material : null,
        ]);
        const errors = worldOf(entity).elements.map((value, i) => Math.abs(value - columns.world[entity * 16 + i]));
        expect(Math.max(...errors)).toBeLessThan(1e-6);
      }
      expect(mirror.sync([...alive])).toEqual({
        nodesCreated: 0,
        nodesDestroyed: 0,
        nodesRelinked: 0,
        vectorsCopied: 0,
      });
      expect(mirror.writeWorlds()).toHaveLength(0);
    }
  });
});

test('a parent and its child swap places in one call', () => {
  const { scene, columns, mirror } = setUp();
  columns.parent[0] = 1;
  mirror.sync([0, 1]);
  columns.parent.set([-1, 0]);
  mirror.sync([1, 0]);
  expect([0, 1].map((entity) => scene.getParent(mirror.nodeOf(entity)))).toEqual([null, mirror.nodeOf(0)]);
});

test('what the scene does to a node stands until the ECS changes that value, and comes back as a world matrix', () => {
  const { scene, columns, mirror } = setUp();
  mirror.sync([3]);
  mirror.writeWorlds();
  scene.setPosition(mirror.nodeOf(3), [5, 0, 0]);
  scene.setParent(mirror.nodeOf(3), scene.createNode({ position: [0, 1, 0] }));
  mirror.sync([3]);
  expect(Array.from(mirror.writeWorlds())).toEqual([3]);
  expect(translationIn(columns.world, 3)).toEqual([5, 1, 0]);
  scene.destroyNode(mirror.nodeOf(3));
  expect(mirror.nodeOf(3)).toBeNull();
  expect(mirror.sync([3]).nodesCreated).toBe(1);
});

test.each([
  ['INVALID_ARGUMENT: the position of entity 2', ({ position }) => position.fill(Number.NaN, 6, 7)],
  ['INVALID_ARGUMENT: the quaternion of entity 1', ({ quaternion }) => quaternion[3].fill(0, 1, 2)],
  ['CYCLE: entity', ({ parent }) => parent.set([-1, 2, 1])],
  ['CYCLE: entity 1', ({ parent }) => parent.set([-1, 1])],
  ['INVALID_ARGUMENT: entity 2: mesh', ({ mesh }) => mesh.fill(77, 2, 3)],
  ['INVALID_ARGUMENT: scale', (columns) => Object.assign(columns, { scale: [[1], [1]] })],
])('%s is refused, and nothing has changed', (message, spoil) => {
  const { scene, columns, mirror } = setUp();
  mirror.sync([0, 1]);
  const [before, node, good] = [describeScene(scene), mirror.nodeOf(0), structuredClone(columns)];
  columns.position[3] = good.position[3] = 9;
  spoil(columns);
  expect(() => mirror.sync([1, 2])).toThrow(message);
  expect([describeScene(scene), mirror.nodeOf(0), mirror.nodeOf(2)]).toEqual([before, node, null]);
  Object.assign(columns, good);
  expect(mirror.sync([1, 2])).toMatchObject({ nodesCreated: 1, nodesDestroyed: 1 });
  expect(scene.getPosition(mirror.nodeOf(1))).toEqual([9, 0, 0]);
});

test('bad entities, too short an array, and use after dispose are refused', () => {
  const { columns, mirror } = setUp();
  for (const entity of [-1, 0.5, 2 ** 31, '1']) expect(() => mirror.sync([entity])).toThrow('entities[0]');
  expect(() => mirror.sync([SIZE])).toThrow(`the position of entity ${SIZE}`);
  mirror.sync([2]);
  expect(Array.from(mirror.writeWorlds())).toEqual([2]);
  columns.world = new Float32Array(32);
  expect(() => mirror.writeWorlds()).toThrow('INVALID_ARGUMENT');
  mirror.dispose();
  expect(() => mirror.sync([])).toThrow('DISPOSED');
});

test('a chain of 100,000 entities, each before its parent', () => {
  const count = 100_000;
  const entities = Int32Array.from({ length: count }, (_, i) => i);
  const world = new Float64Array(count * 16);
  const position = [1, 0, 0].map((value) => new Float32Array(count).fill(value));
  const scene = new Scene();
  const mirror = createEntityMirror(scene, { position, parent: (entity) => entity + 1, world });
  mirror.sync(entities);
  mirror.writeWorlds();
  expect(translationIn(world, 0)).toEqual([count, 0, 0]);
  expect([mirror.sync([]).nodesDestroyed, scene.nodeCount]).toEqual([count, 0]);
});

test('with bitECS, a frame costs the scene only the entities that moved', () => {
  const { world, WorldMatrix, scene, mirror, fleet, frame } = buildFleet(100, 3);
  expect(frame(0.5)).toMatchObject({ nodesCreated: 200, transformsUpdated: 200, written: 200 });
  expect(frame(0.5)).toMatchObject({
    nodesCreated: 0,
    nodesRelinked: 0,
    vectorsCopied: 3,
    transformsUpdated: 6,
    written: 6,
  });
  expect(frame(0)).toMatchObject({ vectorsCopied: 0, transformsUpdated: 0, written: 0 });
  // The third ship started at x = 8, and has sailed at 2 m/s for a second.
  expect(translationIn(WorldMatrix, fleet[2].turret)).toEqual([8, 1, -2]);
  const { node } = scene.raycast({ origin: [8, 9, -2], direction: [0, -1, 0] });
  expect(mirror.entityOf(node)).toBe(fleet[2].turret);
  removeEntity(world, fleet[2].ship);
  expect([frame(0).nodesDestroyed, scene.nodeCount]).toEqual([2, 198]);
});

test('what is no node has no entity', () => {
  const { mirror } = setUp();
  expect([null, undefined, 0, -1].map((node) => mirror.entityOf(node))).toEqual([null, null, null, null]);
});
