import { boxGeometry } from 'helio-scene';
import { animationsOf } from 'helio-scene/animation';
import { loadGltf } from 'helio-scene/gltf';
import { loadIfc } from 'helio-scene/ifc';
import { planeGeometry } from 'helio-scene/shapes';
import { loadUsd } from 'helio-scene/usd';
import { expect, test, vi } from 'vitest';
import { bestTurn } from '../../../src/formats/repeats/rigid-fit.ts';
import { bake, openBothWays, primitiveOf, screw } from '../../support/baked-parts.ts';
import { helio, saved } from '../../support/cli-run.ts';
import { GltfBuilder } from '../../support/gltf-builder.ts';
import { IfcBuilder, worldCorners } from '../../support/ifc-builder.ts';
import {
  compose,
  cross,
  determinant,
  dot,
  IDENTITY,
  minus,
  must,
  mustBeNear,
  norm,
  Random,
} from '../../support/model-math.ts';
import { layer, prim } from '../../support/usd-cases.ts';

vi.mock('../../../src/formats/repeats/rigid-fit.ts', { spy: true });

const anywhere = (random, reach, scale = [1, 1, 1]) => compose(random.vector(reach), random.quaternion(), scale);

function fileOf(shapes) {
  const file = new GltfBuilder();
  for (const shape of shapes) file.show(primitiveOf(file, shape));
  return file;
}

/** Each triangle is where it was, and faces the same way. */
function expectSameSurfaces([plain, shared], tolerance) {
  const trianglesOf = ({ scene, nodes }, i) => {
    const [corners, sign] = [worldCorners(scene, nodes[i]), Math.sign(determinant(scene.getWorldMatrix(nodes[i])))];
    return Array.from({ length: corners.length / 3 }, (_, k) => {
      const [a, b, c] = corners.slice(k * 3, k * 3 + 3);
      return { corners: [a, b, c], normal: cross(minus(b, a), minus(c, a)).map((value) => value * sign) };
    });
  };
  for (const i of plain.nodes.keys()) {
    const [before, after] = [trianglesOf(plain, i), trianglesOf(shared, i)];
    must(before.length === after.length, 'triangles', i);
    for (const [k, { corners, normal }] of before.entries()) {
      const isKept = (corner) => after[k].corners.some((each) => norm(minus(each, corner)) <= tolerance);
      must(corners.every(isKept) && dot(normal, after[k].normal) > 0, 'a triangle moved', i, before[k], after[k]);
    }
  }
}

test.each([
  ['screws', screw(), 2, 2e-6],
  ['screws 100 m out', screw(), 100, 5e-5],
  ['cubes', boxGeometry(), 1000, 5e-4],
  ['squares', planeGeometry(), 5, 5e-6],
])('%s become one geometry, however they are turned or mirrored', async (_, shape, reach, tolerance) => {
  const random = new Random(1);
  const orders = [
    [0, 2, 1],
    [2, 1, 0],
    [1, 0, 2],
  ];
  const copy = (_, i) => bake(shape, anywhere(random, reach, [i % 2 ? -1 : 1, 1, 1]), orders[i % 3]);
  const both = await openBothWays(fileOf(Array.from({ length: 60 }, copy)).glb());
  expect(both.map(({ scene }) => [scene.geometries.count, scene.meshes.count])).toEqual([
    [60, 60],
    [1, 1],
  ]);
  expectSameSurfaces(both, tolerance);
  const { scene, nodes } = both[1];
  const { min, max } = scene.getWorldBounds(nodes[7]);
  expect(scene.getPosition(nodes[7]).every((value, axis) => value >= min[axis] && value <= max[axis])).toBe(true);
});

test('vertices may be numbered anew, or not be shared at all', async () => {
  const random = new Random(2);
  const [first, second] = [bake(screw(), anywhere(random, 1)), bake(screw(), anywhere(random, 1, [1, -1, 1]))];
  const spread = (values) =>
    Float32Array.from([...second.indices].flatMap((i) => [...values.subarray(i * 3, i * 3 + 3)]));
  const both = await openBothWays(
    fileOf([first, { positions: spread(second.positions), normals: spread(second.normals) }]).glb(),
  );
  expect(both[1].scene.geometries.count).toBe(1);
  expectSameSurfaces(both, 1e-6);
});

test('parts that differ by a little stay apart, unless a tolerance covers it', async () => {
  const random = new Random(3);
  const dented = screw();
  dented.positions[3] += 1e-5;
  const bent = screw();
  bent.normals.splice(0, 3, 0.6, 0.8, 0);
  const moved = (shape, scale, order) => bake(shape, anywhere(random, 1, scale), order);
  const mapped = (u) => ({ ...moved(screw()), uvs: new Float32Array((screw().positions.length / 3) * 2).fill(u) });
  const near = [screw(), screw(0.03001), dented].map((shape) => moved(shape));
  const insideOut = moved(screw(), [-1, 1, 1], [0, 1, 2]);
  const bytes = fileOf([
    ...near,
    moved(bent),
    moved(screw(), [1.01, 1.01, 1.01]),
    insideOut,
    mapped(0),
    mapped(1e-7),
  ]).glb();
  expect((await openBothWays(bytes))[1].scene.geometries.count).toBe(8);
  expect((await openBothWays(bytes, { tolerance: 2e-5 }))[1].scene.geometries.count).toBe(6);
  await expect(loadGltf(bytes, { findRepeats: { tolerance: -1 } })).rejects.toThrow(/findRepeats\.tolerance/);
});

test('among hundreds of near sizes each part finds its twin, with under two fits', async () => {
  const random = new Random(4);
  const { positions, indices } = boxGeometry();
  const scaleOf = (i) => [1 + (i % 20) / 1e4, 1 + (i % 21) / 1e4, 1];
  const sized = (_, i) => bake({ positions, indices }, anywhere(random, 1, scaleOf(i)));
  vi.mocked(bestTurn).mockClear();
  const [, { scene }] = await openBothWays(fileOf(Array.from({ length: 2 * 420 }, sized)).glb());
  expect(scene.geometries.count).toBe(420);
  expect(vi.mocked(bestTurn).mock.calls.length).toBeLessThan(2 * 840);
});

test('names, metadata, colours and children stay with each part', async () => {
  const random = new Random(5);
  const file = new GltfBuilder();
  const steel = () => file.add('materials', { name: `Steel ${file.json.materials?.length}` });
  const red = file.add('materials', { pbrMetallicRoughness: { baseColorFactor: [1, 0, 0, 1] } });
  for (let i = 0; i < 4; i++) {
    const matrix = anywhere(random, 1);
    const materials = [steel(), i === 3 ? red : steel()];
    const primitives = [screw(), boxGeometry()].map((shape, k) =>
      primitiveOf(file, bake(shape, matrix), { material: materials[k] }),
    );
    const mesh = file.add('meshes', { name: `Mesh ${i}`, primitives, extras: i === 2 ? { lot: 2 } : undefined });
    const pose = { translation: random.vector(1), rotation: random.quaternion(), scale: [1, 2, 1] };
    file.node({
      name: i > 0 ? `Part ${i}` : undefined,
      mesh,
      extras: { targets: i },
      ...pose,
      children: i < 3 ? [i + 1] : undefined,
    });
  }
  const both = await openBothWays(file.glb());
  expectSameSurfaces(both, 2e-5);
  const { scene, nodes } = both[1];
  const meshes = nodes.map((node) => scene.meshes.get(scene.meshRenderers.get(node).mesh));
  expect([scene.geometries.count, scene.materials.count, scene.meshes.count]).toEqual([2, 2, 3]);
  expect(nodes.map((node) => scene.getName(node))).toEqual(['Mesh 0', 'Part 1', 'Part 2', 'Part 3']);
  expect(nodes.map((node) => scene.metadata.get(node).targets)).toEqual([0, 1, 2, 3]);
  expect(meshes.map(({ metadata }) => metadata)).toEqual([null, null, { lot: 2 }, null]);
  expect(scene.materials.get(meshes[3].primitives[1].material).baseColor).toEqual([1, 0, 0, 1]);
});

test('what a clip moves, and what carries a camera, keeps its frame', async () => {
  const random = new Random(6);
  const file = fileOf(Array.from({ length: 6 }, () => bake(screw(), anywhere(random, 1))));
  file.json.nodes[0].children = [1];
  file.json.nodes[2].camera = file.add('cameras', { type: 'perspective', perspective: { yfov: 1, znear: 0.1 } });
  const input = file.accessor(Float32Array.of(0, 1), 'SCALAR', { min: [0], max: [1] });
  const output = file.accessor(Float32Array.of(0, 0, 0, 1, 0, 1, 0, 0), 'VEC4');
  file.add('animations', {
    samplers: [{ input, output }],
    channels: [{ sampler: 0, target: { node: 1, path: 'rotation' } }],
  });
  const both = await openBothWays(file.glb());
  for (const { scene, root } of both) {
    animationsOf(scene).play(root, scene.clips.handles()[0]);
    scene.update(0.5);
  }
  expectSameSurfaces(both, 1e-6);
  const { scene, nodes } = both[1];
  mustBeNear(scene.getWorldMatrix(nodes[2]), IDENTITY, 0, 'the camera');
  expect([scene.geometries.count, scene.getQuaternion(nodes[1])[1]]).toEqual([4, expect.closeTo(Math.SQRT1_2, 5)]);
});

test('USD meshes are shared too', async () => {
  const random = new Random(7);
  const meshes = [0, 1, 2].map((i) => {
    const { positions, indices } = bake(screw(), anywhere(random, 1));
    const points = Array.from({ length: positions.length / 3 }, (_, k) => `(${positions.subarray(k * 3, k * 3 + 3)})`);
    const counts = new Array(indices.length / 3).fill(3);
    return prim(
      `def Mesh "M${i}"`,
      `point3f[] points = [${points}]`,
      `int[] faceVertexCounts = [${counts}]`,
      `int[] faceVertexIndices = [${indices}]`,
    );
  });
  const both = await openBothWays(new TextEncoder().encode(layer(meshes.join('\n'))), true, loadUsd);
  expect(both.map(({ scene }) => scene.geometries.count)).toEqual([3, 1]);
  expectSameSurfaces(both, 1e-6);
});

test('IFC elements are shared too, and survey coordinates do not blur them', async () => {
  const file = new IfcBuilder();
  for (const [i, length] of [3000, 3000, 3000.05, 3000].entries())
    file.product('IfcWall', `w${i}`, file.place(), [
      file.box([length, 200, 2500], [2600000000 + i * 5000, 1200000000, 0]),
    ]);
  const both = await openBothWays(file.bytes(), true, (bytes, options) =>
    loadIfc(bytes, { ...options, worker: false }),
  );
  expect(both.map(({ scene }) => scene.geometries.count)).toEqual([4, 2]);
  expectSameSurfaces(both, 1e-6);
  expect(both[1].scene.metadata.get(both[1].scene.findById('w3')).properties.Attributes.Name).toBe('w3');
});

test('the commands have a flag for it', async () => {
  const random = new Random(8);
  const path = saved(fileOf([0, 1, 2].map(() => bake(screw(), anywhere(random, 1)))));
  const { stdout } = await helio('inspect', path, '--json', '--find-repeats');
  expect(JSON.parse(stdout)).toMatchObject({ meshNodes: 3, geometries: 1 });
  await helio('convert', path, `${path}.helio`);
  expect((await helio('inspect', `${path}.helio`, '--find-repeats')).stderr).toMatch(/does nothing for a saved scene/);
});
