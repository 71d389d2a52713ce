import { loadGltf } from 'helio-scene/gltf';
import { Matrix4, Quaternion, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { GltfBuilder, jsonBytes, sampleFile } from '../../support/gltf-builder.ts';
import { refusal } from '../../support/gltf-refusal.ts';
import { IDENTITY } from '../../support/model-math.ts';

const load = (json, options) => loadGltf(jsonBytes({ asset: { version: '2.0' }, ...json }), options);

test('nodes come depth first, in the order of their lists, with their names as authored', async () => {
  const { nodes } = (
    await load({
      nodes: [{ name: 'Wheel' }, { name: 'Wheel', children: [4] }, { children: [1, 0] }, { name: 'a/b' }, {}, {}],
      scenes: [{ nodes: [3, 2] }],
    })
  ).content;
  expect(nodes.count).toBe(5);
  expect([...nodes.sourceIndex]).toEqual([3, 2, 1, 4, 0]);
  expect([...nodes.parent]).toEqual([-1, -1, 1, 2, 1]);
  expect(nodes.names).toEqual(['a/b', '', 'Wheel', '', 'Wheel']);
});

describe('scenes', () => {
  const file = {
    nodes: [{ name: 'a' }, { name: 'b' }, { name: 'c', children: [3] }, { name: 'd' }],
    scenes: [{ nodes: [0] }, { nodes: [1] }, { name: 'Night', nodes: [2] }],
  };
  const names = async (json, options) => (await load(json, options)).content.nodes.names.join('');

  test("the caller's choice comes before the file's, and that before the first", async () => {
    expect(await names(file)).toBe('a');
    expect(await names({ ...file, scene: 1 })).toBe('b');
    expect(await names({ ...file, scene: 1 }, { scene: 0 })).toBe('a');
    expect(await names({ ...file, scene: 1 }, { scene: 'Night' })).toBe('cd');
  });

  test('a file with no scene gives all its nodes', async () => {
    expect(await names({ nodes: file.nodes })).toBe('abcd');
    expect(await names({ nodes: file.nodes, scene: 0, scenes: [] })).toBe('abcd');
    expect(await names({})).toBe('');
  });

  test('an empty scene in a file with content is worth a warning', async () => {
    expect((await load({ ...file, scenes: [{}] })).warnings).toEqual([expect.stringContaining('has no nodes')]);
  });

  test("a scene that the file lacks is the caller's mistake", async () => {
    expect(await refusal(load(file, { scene: 3 }))).toMatch(/^INVALID_ARGUMENT.*3 scenes is 3/);
    expect(await refusal(load(file, { scene: 'Day' }))).toMatch(/^INVALID_ARGUMENT.*named "Day"/);
  });

  test('only what the scene uses is read', async () => {
    const both = new GltfBuilder()
      .show()
      .show({ attributes: { POSITION: 99 } })
      .show({ mode: 0 });
    both.add('scenes', { nodes: [2, 0] });
    const { nodes, meshes, geometries } = (await loadGltf(both.glb())).content;
    const topologies = Array.from(nodes.mesh, (mesh) => geometries[meshes[mesh].primitives[0].geometry].topology);
    expect(topologies).toEqual(['points', 'triangles']);
    expect(meshes).toHaveLength(2);
  });
});

describe('transforms', () => {
  const only = async (node) => {
    const { content, warnings } = await load({ nodes: [node] });
    return { pose: [...content.nodes.poses], matrix: content.nodes.matrices.get(0), warnings };
  };

  test('default to the identity, and keep double precision', async () => {
    expect((await only({ translation: null })).pose).toEqual([0, 0, 0, 0, 0, 0, 1, 1, 1, 1]);
    const { pose } = await only({ translation: [8178659.123, 2, 3], rotation: [0, 1, 0, 0], scale: [0, -1, 4] });
    expect(pose).toEqual([8178659.123, 2, 3, 0, 1, 0, 0, 0, -1, 4]);
  });

  test.each([5, 1e300, 1e-300])('a quaternion of length %d is normalised', async (length) => {
    const { pose, warnings } = await only({ rotation: [0, 0.6 * length, 0, 0.8 * length] });
    expect(pose.slice(3, 7)).toEqual([0, expect.closeTo(0.6, 12), 0, expect.closeTo(0.8, 12)]);
    expect(warnings).toEqual([expect.stringContaining('/nodes/0/rotation')]);
  });

  test('rounded quaternions are normalised in silence, and zeros mean no rotation', async () => {
    const rounded = await only({ rotation: [0.7, 0, 0, 0.71] });
    expect(Math.hypot(...rounded.pose.slice(3, 7))).toBeCloseTo(1, 12);
    expect(rounded.warnings).toEqual([]);
    expect((await only({ rotation: [0, 0, 0, 0] })).pose.slice(3, 7)).toEqual([0, 0, 0, 1]);
  });

  test('a matrix is kept whole, shear included, with an exact last row', async () => {
    const sheared = [1, 0, 0, 0, 0.5, 1, 0, 0, 0, 0, 1, 0, 7, 8, 9, 1];
    expect((await only({ matrix: sheared })).matrix).toEqual(sheared);
    expect((await only({ matrix: sheared.with(15, 0.99999994).with(3, 1e-9) })).matrix).toEqual(sheared);
  });

  test('a matrix that only rounding shears becomes a pose, unless something in the file is far off', async () => {
    // Mirrored in X, then a turn of 1 about the axis (1, 2, 2) / 3.
    const quaternion = new Quaternion().setFromAxisAngle(new Vector3(1, 2, 2).normalize(), 1);
    const matrix = new Matrix4()
      .compose(new Vector3(4, 5, 6), quaternion, new Vector3(-2, 3, 4))
      .elements.map(Math.fround);
    const near = await only({ matrix });
    expect(near.matrix).toBeUndefined();
    expect(near.pose).toEqual([4, 5, 6, ...quaternion.toArray(), -2, 3, 4].map((value) => expect.closeTo(value, 6)));
    expect((await only({ matrix: matrix.with(12, 6e6) })).matrix).toEqual(matrix.with(12, 6e6));
  });

  test('a matrix overrides a translation beside it, unless it is the identity', async () => {
    const moved = await only({ matrix: IDENTITY.with(12, 5), translation: [1, 2, 3] });
    expect([moved.pose[0], moved.warnings.length]).toEqual([5, 1]);
    const idle = await only({ matrix: IDENTITY, translation: [1, 2, 3] });
    expect([idle.matrix, idle.pose.slice(0, 3)]).toEqual([undefined, [1, 2, 3]]);
  });
});

test('cameras keep their lenses', async () => {
  const file = sampleFile();
  const endless = { type: 'perspective', perspective: { yfov: 0.5, znear: 2, aspectRatio: 1.5 } };
  file.json.nodes[0].camera = file.add('cameras', endless);
  const { cameras, nodes } = (await loadGltf(file.glb())).content;
  expect([...nodes.camera]).toEqual([2, -1, 0, 1]);
  expect(cameras).toMatchObject([
    { projection: 'perspective', fovY: 1, near: 0.1, far: 50, aspect: null },
    { projection: 'orthographic', height: 2, aspect: 2, near: 0, far: 9 },
    { projection: 'perspective', fovY: 0.5, near: 2, far: Infinity, aspect: 1.5 },
  ]);
});

describe('a million nodes', () => {
  const count = 1_000_000;
  // Each child comes before its parent, which is the worst order for a walk that climbs.
  const chain = () => Array.from({ length: count }, (_, i) => (i > 0 ? { children: [i - 1] } : {}));

  test('load as one chain', async () => {
    const { nodes } = (await load({ nodes: chain() })).content;
    expect(nodes.count).toBe(count);
    expect(nodes.parent.every((parent, i) => parent === i - 1)).toBe(true);
    expect(nodes.sourceIndex[count - 1]).toBe(0);
  });

  test('are refused as one ring', async () => {
    expect(await refusal(load({ nodes: chain().with(0, { children: [count - 1] }) }))).toMatch(/cycle/);
  });

  test('load as the children of one node', async () => {
    const leaves = Array.from({ length: count }, () => ({}));
    const { nodes } = (await load({ nodes: [...leaves, { children: [...leaves.keys()] }] })).content;
    expect(nodes.parent.lastIndexOf(0)).toBe(count);
  });
});
