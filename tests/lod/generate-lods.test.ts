import { boxGeometry, Scene } from 'helio-scene';
import { generateLods } from 'helio-scene/lod';
import { cylinderGeometry, sphereGeometry } from 'helio-scene/shapes';
import { BufferAttribute, BufferGeometry, TorusKnotGeometry, Vector3 } from 'three';
import { describe, expect, test, vi } from 'vitest';
import { pointsOn, sampledDistance, terrain, trianglesOf } from './surfaces.ts';

function sceneWith(...shapes) {
  const scene = new Scene();
  const primitives = shapes.map((shape) => ({
    geometry: scene.geometries.create(shape),
    material: scene.materials.create({}),
  }));
  return { scene, primitives, mesh: scene.meshes.create({ name: 'Rock', primitives }) };
}

/** The levels of a mesh of one geometry, each with that geometry. */
async function levelsOf(shape, options?) {
  const { scene, mesh } = sceneWith(shape);
  const lods = await generateLods(scene, mesh, options);
  return lods.map(({ error, primitives }) => ({ error, ...scene.geometries.get(primitives[0].geometry) }));
}

const fromThree = ({ attributes, index }) => ({
  positions: attributes.position.array,
  normals: attributes.normal?.array,
  indices: index?.array,
});
function unindexed({ positions, indices }) {
  const geometry = new BufferGeometry().setAttribute('position', new BufferAttribute(positions, 3));
  return geometry.setIndex([...indices]).toNonIndexed();
}
const countOf = (geometry) => geometry.indices.length / 3;
const hills = () => terrain(32, (x, z) => 0.1 * Math.sin(7 * x) * Math.cos(5 * z));
const areaOf = (geometry) => trianglesOf(geometry).reduce((sum, triangle) => sum + triangle.getArea(), 0);

describe('errors', () => {
  test.each([0.01, 1, 500])('bound the distance from a sphere of radius %d, in its units', async (radius) => {
    const sphere = sphereGeometry({ radius, segments: 96, rings: 48 });
    const sagOf = (shape) =>
      pointsOn(trianglesOf(shape), 6).reduce((most, point) => Math.max(most, radius - point.length()), 0);
    const levels = await levelsOf(sphere, { levels: 4 });
    expect(levels).toHaveLength(4);
    for (const level of levels) {
      expect(level.error).toBeGreaterThanOrEqual(sagOf(level) - sagOf(sphere));
      expect(level.error).toBeLessThan(3 * sagOf(level));
    }
  });

  test.each([
    ['hills', hills()],
    ['a plain with one spike', terrain(32, (x, z) => (x === 0.5 && z === 0.25 ? 0.02 : 0.002 * Math.sin(40 * x * z)))],
    ['a knot', fromThree(new TorusKnotGeometry(1, 0.3, 80, 12))],
    ['a cylinder', cylinderGeometry({ segments: 128 })],
  ])('bound the distance from %s both ways, and rise as triangles fall', async (_, shape) => {
    const levels = await levelsOf(shape);
    expect(levels.length).toBeGreaterThanOrEqual(3);
    for (const [i, level] of levels.entries()) {
      expect(level.error).toBeGreaterThanOrEqual(sampledDistance(shape, level));
      expect(level.error).toBeGreaterThan(levels[i - 1]?.error ?? 0);
      expect(countOf(level)).toBeLessThanOrEqual(0.8 * countOf(levels[i - 1] ?? shape));
    }
  });

  test('count lost paint, where the shape stays the same', async () => {
    const plain = terrain(32, () => 0);
    const colors = plain.positions.map(
      (_, i) => (1 + Math.sin(20 * plain.positions[i - (i % 3)] * plain.positions[i - (i % 3) + 2])) / 2,
    );
    const bare = await levelsOf(plain);
    expect(countOf(bare[0])).toBe(2);
    expect(bare[0].error).toBeLessThan(1e-3);
    expect((await levelsOf({ ...plain, colors }))[3].error).toBeGreaterThan(1e-2);
  });

  test('let a view drop a vanishing mesh once it is under a pixel', async () => {
    const { scene, mesh } = sceneWith(sphereGeometry());
    await generateLods(scene, mesh, { vanish: true });
    const node = scene.createNode({ mesh });
    const view = scene.createView();
    view.setViewport(1000, 1000);
    const explainFrom = (z) => {
      view.setCamera({ position: [0, 0, z], quaternion: [0, 0, 0, 1], fovY: 1, aspect: 1, near: 0.1, far: 1e5 });
      view.cull();
      return view.explain(node);
    };
    expect(explainFrom(100)).toMatchObject({ drawn: true });
    expect(explainFrom(1e4)).toMatchObject({ drawn: false, stage: 'lod' });
  });
});

describe('a level', () => {
  test('keeps the share of triangles asked for', async () => {
    const levels = await levelsOf(hills(), { levels: 2, ratio: 0.25 });
    expect(levels.map((level) => Math.round(countOf(level) / 8) * 8)).toEqual([512, 128]);
  });

  test('has only vertices of the full mesh, with all their attributes, and none unused', async () => {
    const sphere = sphereGeometry();
    const shape = { ...sphere, uvs1: sphere.uvs.map((value) => 1 - value), colors: sphere.normals.map(Math.abs) };
    const rowsOf = (geometry) =>
      Array.from({ length: geometry.vertexCount }, (_, i) =>
        Object.entries({ positions: 3, normals: 3, uvs: 2, uvs1: 2, colors: 4 })
          .map(([name, width]) => geometry[name].subarray(i * width, (i + 1) * width))
          .join(),
      );
    const { scene, primitives } = sceneWith(shape);
    const known = new Set(rowsOf(scene.geometries.get(primitives[0].geometry)));
    const levels = await levelsOf(shape);
    expect(levels).not.toEqual([]);
    for (const level of levels) {
      expect(rowsOf(level).filter((row) => !known.has(row))).toEqual([]);
      expect(new Set(level.indices).size).toBe(level.vertexCount);
    }
  });

  test('keeps hard edges: no triangle of a cylinder mixes side and cap', async () => {
    const levels = await levelsOf(cylinderGeometry({ segments: 128 }));
    expect(levels).not.toEqual([]);
    for (const { indices, normals } of levels) {
      const ups = Array.from(indices, (vertex) => normals[vertex * 3 + 1]);
      expect(ups).toEqual(ups.map((_, i) => ups[i - (i % 3)]));
    }
  });

  test('keeps the seam of a texture: no triangle of a sphere runs back across it', async () => {
    const levels = await levelsOf(sphereGeometry({ segments: 64, rings: 32 }), { levels: 4 });
    expect(levels).toHaveLength(4);
    for (const { indices, uvs } of levels) {
      const us = Array.from(indices, (vertex) => uvs[vertex * 2]);
      expect(Math.max(...us.map((u, i) => Math.abs(u - us[i - (i % 3)])))).toBeLessThan(0.5);
    }
  });

  test('stays where the mesh is, at the radius of the Earth', async () => {
    const { positions, indices } = hills();
    const far = Float64Array.from(positions, (value, i) => value + (i % 3 === 0 ? 6_378_137 : 0));
    const levels = await levelsOf({ positions: far, indices, origin: [0, 0, 1000] });
    expect(levels).not.toEqual([]);
    for (const { bounds, error } of levels) {
      expect(Math.abs(bounds.min[0] - 6_378_137)).toBeLessThanOrEqual(error);
      expect(Math.abs(bounds.max[2] - 1001)).toBeLessThanOrEqual(error);
      expect(error).toBeLessThan(0.2);
    }
  });

  test('keeps every vertex of an open edge, when told to or when the mesh has several parts', async () => {
    const onEdge = ({ positions }) => positions.filter((x, i) => i % 3 === 0 && x === 0).length;
    expect(onEdge((await levelsOf(hills())).at(-1))).toBeLessThan(33);
    expect(onEdge((await levelsOf(hills(), { lockBorder: true })).at(-1))).toBe(33);
    const { scene, mesh } = sceneWith(hills(), boxGeometry());
    const lods = await generateLods(scene, mesh);
    expect(onEdge(scene.geometries.get(lods.at(-1).primitives[0].geometry))).toBe(33);
  });
});

describe('a mesh', () => {
  test('without indices simplifies as far as one with them', async () => {
    const levels = await levelsOf(fromThree(unindexed(hills())));
    expect(levels).toHaveLength(6);
    expect(countOf(levels[5])).toBeLessThanOrEqual(2048 / 2 ** 6);
    expect(areaOf(levels[0]) / areaOf(hills())).toBeCloseTo(1, 2);
  });

  test('with a normal per face simplifies, and stays flat-shaded and facing out', async () => {
    const faceted = unindexed(sphereGeometry());
    faceted.computeVertexNormals();
    const levels = await levelsOf(fromThree(faceted), { levels: 4 });
    expect(levels.map((level) => level.normals)).toEqual([null, null, null, null]);
    expect(trianglesOf(levels[3]).filter((face) => face.getNormal(new Vector3()).dot(face.a) <= 0)).toEqual([]);
  });

  test('keeps its materials, its lines and points, and a small part that would suffer', async () => {
    const { positions } = hills();
    const { scene, mesh, primitives } = sceneWith(
      sphereGeometry({ segments: 128, rings: 64 }),
      sphereGeometry({ segments: 8, rings: 4 }),
      { positions, topology: 'points' },
      { positions, topology: 'lines', indices: [0, 1, 1, 2] },
    );
    const lods = await generateLods(scene, mesh, { levels: 3 });
    expect(lods).toHaveLength(3);
    expect(scene.meshes.get(mesh)).toMatchObject({ name: 'Rock', primitives, lods });
    for (const lod of lods) {
      expect(lod.primitives[0].geometry).not.toBe(primitives[0].geometry);
      expect(lod.primitives[0].material).toBe(primitives[0].material);
      expect(lod.primitives.slice(1)).toEqual(primitives.slice(1));
    }
    expect(scene.geometries.count).toBe(4 + 3);
  });

  test('that uses a geometry twice gets each level of it once', async () => {
    const { scene, primitives } = sceneWith(sphereGeometry());
    const mesh = scene.meshes.create({ primitives: [primitives[0], { geometry: primitives[0].geometry }] });
    expect(await generateLods(scene, mesh, { levels: 2 })).toHaveLength(2);
    expect(scene.geometries.count).toBe(1 + 2);
  });

  test.each([
    ['a box', [boxGeometry()]],
    ['no primitive', []],
    ['no vertex', [{ positions: [] }]],
    ['triangles in one point', [{ positions: new Float32Array(90) }]],
    ['points', [{ positions: hills().positions, topology: 'points' }]],
  ])('of %s has nothing to save, and gets no level', async (_, shapes) => {
    const { scene, mesh } = sceneWith(...shapes);
    expect(await generateLods(scene, mesh)).toEqual([]);
    expect(scene.geometries.count).toBe(shapes.length);
  });

  test('vanishes at an error of its own diagonal', async () => {
    const { scene, mesh } = sceneWith(boxGeometry({ width: 2, height: 3, depth: 6 }));
    expect(await generateLods(scene, mesh, { vanish: true })).toMatchObject([{ primitives: [], error: 7 }]);
  });
});

describe('resources', () => {
  test('do not pile up, one call after another or at once', async () => {
    const { scene, mesh } = sceneWith(hills());
    await generateLods(scene, mesh);
    await Promise.all([generateLods(scene, mesh), generateLods(scene, mesh, { levels: 2 })]);
    expect(scene.geometries.count).toBe(1 + scene.meshes.get(mesh).lods.length);
    await generateLods(scene, mesh, { levels: 0 });
    expect(scene.geometries.count).toBe(1);
  });

  test("that are the user's, or in use elsewhere, outlive the next call", async () => {
    const { scene, mesh } = sceneWith(hills());
    const own = scene.geometries.create(boxGeometry());
    scene.meshes.update(mesh, { lods: [{ primitives: [{ geometry: own }], error: 1 }] });
    const [{ primitives }] = await generateLods(scene, mesh);
    scene.meshes.create({ primitives });
    await generateLods(scene, mesh, { levels: 0 });
    expect([own, primitives[0].geometry].map((handle) => scene.geometries.has(handle))).toEqual([true, true]);
    expect(scene.geometries.count).toBe(3);
  });

  test('that are pending are refused in the full mesh, and let be in the levels that are replaced', async () => {
    const { scene, mesh } = sceneWith(hills());
    const primitives = [{ geometry: scene.geometries.reserve() }];
    await expect(generateLods(scene, scene.meshes.create({ primitives }))).rejects.toMatchObject({ code: 'NOT_READY' });
    scene.meshes.update(mesh, { lods: [{ primitives, error: 1 }] });
    expect(await generateLods(scene, mesh, { levels: 2 })).toHaveLength(2);
    expect(scene.geometries.count).toBe(2 + 2);
  });

  test('are untouched if the mesh is destroyed during the wait', async () => {
    const { scene, mesh } = sceneWith(hills());
    const waiting = generateLods(scene, mesh);
    scene.meshes.destroy(mesh);
    await expect(waiting).rejects.toMatchObject({ code: 'STALE_HANDLE' });
    expect(scene.geometries.count).toBe(1);
  });

  test('are made for what the mesh holds after the wait', async () => {
    const { scene, mesh } = sceneWith(hills());
    const waiting = generateLods(scene, mesh, { levels: 1 });
    scene.meshes.set(mesh, { primitives: [{ geometry: scene.geometries.create(sphereGeometry({ radius: 50 })) }] });
    const [{ primitives }] = await waiting;
    expect(scene.geometries.get(primitives[0].geometry).bounds.max[1]).toBeCloseTo(50, 0);
  });

  test('are as they were if the scene refuses a geometry part of the way', async () => {
    const { scene, mesh } = sceneWith(hills());
    const lods = await generateLods(scene, mesh, { levels: 2 });
    const create = scene.geometries.create.bind(scene.geometries);
    vi.spyOn(scene.geometries, 'create')
      .mockImplementationOnce(create)
      .mockImplementationOnce(() => create({ positions: [1] }));
    await expect(generateLods(scene, mesh)).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' });
    expect(scene.meshes.get(mesh).lods).toEqual(lods);
    expect(scene.geometries.count).toBe(3);
  });
});

test.each([null, { levels: 15 }, { levels: 1.5 }, { ratio: 0 }, { ratio: 0.9 }, { lockBorder: 1 }, { vanish: 'yes' }])(
  'the options %o are refused',
  async (options) => {
    const { scene, mesh } = sceneWith(hills());
    await expect(generateLods(scene, mesh, options)).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' });
  },
);

test('each vertex of a level keeps its joints, weights and morph targets', async () => {
  const sphere = sphereGeometry();
  const heights = Array.from(sphere.positions).filter((_, i) => i % 3 === 1);
  const joints = heights.flatMap((y) => [y > 0 ? 7 : 2, 1, 0, 0]);
  const weights = heights.flatMap((y) => [0.5 + y, 0.5 - y, 0, 0]);
  const morphTargets = [{ name: 'Swell', positions: sphere.positions }];
  const [level] = await levelsOf({ ...sphere, joints, weights, morphTargets }, { levels: 1 });
  expect(level.vertexCount).toBeLessThan(heights.length * 0.8);
  expect(level.morphTargets).toMatchObject([{ name: 'Swell', normals: null }]);
  expect(level.morphTargets[0].positions.map((value) => value + 0)).toEqual(level.positions);
  for (let vertex = 0; vertex < level.vertexCount; vertex++) {
    const y = level.positions[vertex * 3 + 1];
    expect([level.joints[vertex * 4], level.weights[vertex * 4]]).toEqual([y > 0 ? 7 : 2, expect.closeTo(0.5 + y, 6)]);
  }
});
