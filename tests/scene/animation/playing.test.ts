import { Scene } from 'helio-scene';
import { animationsOf } from 'helio-scene/animation';
import { cloneNode, historyOf, prefabsOf } from 'helio-scene/edit';
import { loadScene, saveScene } from 'helio-scene/file';
import { quaternionFromAxisAngle } from 'helio-scene/math';
import { describe, expect, test } from 'vitest';
import { expectNear, KERNELS, ramp } from '../../support/characters.ts';

const aboutZ = (angle) => quaternionFromAxisAngle([0, 0, 1], angle);

describe.each(KERNELS)('%s', (kernels) => {
  /** A node that rests at x = 100. `xAfter` updates the scene, and tells where the node is then. */
  function setUp() {
    const scene = new Scene({ kernels });
    const node = scene.createNode({ name: 'Walker', position: [100, 0, 0] });
    const xAfter = (dt) => {
      scene.update(dt);
      return Math.round(scene.getPosition(node)[0] * 1e9) / 1e9;
    };
    const slide = (from, to = from, options = {}) => ramp(scene, 'position', [from, 0, 0], [to, 0, 0], options);
    return { scene, node, animations: animationsOf(scene), xAfter, slide };
  }

  test('play, loop, speed, pause, seek, resume and stop', () => {
    const { node, animations, xAfter, slide } = setUp();
    animations.play(node, slide(0, 8, { seconds: 2 }));
    expect([0, 0.5, 2, 41].map(xAfter)).toEqual([0, 2, 2, 6]);
    animations.update(node, { speed: -2 });
    expect([0.25, 1].map(xAfter)).toEqual([4, 4]);
    animations.pause(node);
    expect([xAfter(1), animations.isPlaying(node)]).toEqual([4, false]);
    animations.seek(node, 2);
    expect(xAfter(1)).toBe(8);
    animations.seek(node, 4.25);
    animations.resume(node);
    expect([xAfter(0), animations.isPlaying(node), animations.get(node).playbacks[0].time]).toEqual([1, true, 0.25]);
    animations.stop(node);
    expect([xAfter(0), animations.get(node)]).toMatchObject([100, { playbacks: [], rest: [] }]);
  });

  test('a clip that does not loop holds its end, costs nothing there, and starts again when asked', () => {
    const { scene, node, animations, xAfter, slide } = setUp();
    const clip = slide(0, 8);
    animations.play(node, clip, { loop: false });
    expect([xAfter(0.5), animations.isPlaying(node, clip)]).toEqual([4, true]);
    animations.play(node, clip);
    expect([xAfter(0.25), xAfter(5), animations.isPlaying(node, clip)]).toEqual([6, 8, false]);
    expect(scene.update(1).transformsUpdated).toBe(0);
    animations.play(node, clip);
    expect(xAfter(0.25)).toBe(2);
    animations.stop(node);
    animations.play(node, clip, { loop: false, speed: -1 });
    expect([0.25, 9].map(xAfter)).toEqual([6, 0]);
  });

  test('a cross-fade mixes evenly, whether it is asked for once or in every frame, and can be cut short by another', () => {
    const { node, animations, xAfter, slide } = setUp();
    const [a, b, c] = [slide(0), slide(8), slide(-20)];
    animations.play(node, a);
    const frames = [0.5, 0.5].map((dt) => {
      animations.play(node, b, { fade: 2 });
      return xAfter(dt);
    });
    animations.play(node, c, { fade: 1 });
    expect([...frames, xAfter(0.5), xAfter(0.5)]).toEqual([2, 4, -8, -20]);
    expect(animations.get(node).playbacks).toMatchObject([{ clip: c, weight: 1, fade: null }]);
  });

  test('what only one clip of a cross-fade moves comes from rest, or goes back to it', () => {
    const { scene, node, animations, xAfter, slide } = setUp();
    animations.play(node, slide(0));
    scene.update();
    animations.play(node, ramp(scene, 'quaternion', aboutZ(2)), { fade: 1 });
    expect(xAfter(0.25)).toBe(25);
    expectNear(scene.getQuaternion(node), aboutZ(0.5));
    expect(xAfter(1)).toBe(100);
    scene.setPosition(node, [7, 0, 0]);
    animations.stop(node, null, { fade: 2 });
    expect(xAfter(1)).toBe(7);
    expectNear(scene.getQuaternion(node), aboutZ(1));
  });

  test('clips of a layer are averaged, a higher layer wins by its weight, and only where it has tracks', () => {
    const { scene, node, animations, xAfter, slide } = setUp();
    const [walk, run, aim] = [slide(0), slide(40), slide(-50)];
    animations.blend(node, walk, { weight: 0.25 });
    animations.blend(node, run, { weight: 0.25 });
    expect(xAfter(0)).toBe(60);
    animations.blend(node, walk, { weight: 3 });
    animations.blend(node, run);
    expect(xAfter(0)).toBe(10);
    animations.play(node, ramp(scene, 'scale', [2, 2, 2]), { layer: 2 });
    animations.play(node, aim, { layer: 1, weight: 0.5 });
    expect([xAfter(0), scene.getScale(node)]).toEqual([-20, [2, 2, 2]]);
    animations.play(node, slide(999), { layer: -1 });
    animations.stop(node, aim);
    expect(xAfter(0)).toBe(10);
  });

  test('an additive clip adds its change since its start, by its weight, and never piles up', () => {
    const { scene, node, animations, xAfter, slide } = setUp();
    animations.play(node, slide(5, 13), { additive: true, weight: 0.5, loop: false });
    expect([0.5, 0, 0.5].map(xAfter)).toEqual([102, 102, 104]);
    animations.play(node, slide(10));
    expect(xAfter(0)).toBe(14);

    const aboutX = quaternionFromAxisAngle([1, 0, 0], Math.PI / 2);
    animations.blend(node, ramp(scene, 'quaternion', aboutX));
    const nod = ramp(scene, 'quaternion', aboutZ(1), aboutZ(1 + Math.PI / 4));
    animations.blend(node, nod, { additive: true, weight: 2, time: 1 });
    scene.update();
    // A quarter turn about the node's own Z takes its X to its Y, which the base pose has along +Z.
    expectNear(scene.getWorldMatrix(node).slice(0, 3), [0, 0, 1]);
  });

  test('a clone, a prefab instance and a saved scene go on from mid-fade, each by itself', async () => {
    const { scene, node, animations, xAfter, slide } = setUp();
    animations.set(node, { targets: [node] });
    animations.play(node, slide(0), { fade: 1 });
    expect(xAfter(0.25)).toBe(75);
    const copies = [cloneNode(scene, node), scene.instantiate(prefabsOf(scene).create({ from: node }))];
    const loaded = await loadScene(await saveScene(scene));
    animations.stop(node);
    expect([xAfter(0.25), ...copies.map((copy) => scene.getPosition(copy)[0])]).toEqual([100, 50, 50]);
    loaded.update(0.5);
    expect(loaded.getRoots().map((root) => loaded.getPosition(root)[0])).toEqual([25, 25, 25]);
  });

  test('controls, and an update in a transaction, are undone', () => {
    const { scene, node, animations, xAfter, slide } = setUp();
    animations.play(node, slide(0, 8));
    expect(xAfter(0.25)).toBe(2);
    const before = animations.get(node);
    const other = slide(50);
    historyOf(scene).transaction(() => {
      animations.play(node, other, { fade: 1 });
      expect(xAfter(0.5)).toBe(28);
      animations.pause(node);
    });
    historyOf(scene).undo();
    expect([scene.getPosition(node)[0], animations.get(node)]).toEqual([2, before]);
    historyOf(scene).redo();
    expect(xAfter(1)).toBe(28);
  });

  test('targets are nodes, not names: one may be renamed, moved, destroyed and brought back', () => {
    const { scene, node, animations, xAfter, slide } = setUp();
    const rig = scene.createNode();
    animations.set(rig, { targets: [null, node], playbacks: [{ clip: slide(0, 8, { target: 1 }) }] });
    scene.setName(node, 'Other');
    scene.setParent(node, scene.createNode());
    expect(xAfter(0.25)).toBe(2);
    historyOf(scene).transaction(() => scene.destroyNode(node));
    const newcomer = scene.createNode();
    scene.update(0.25);
    historyOf(scene).undo();
    expect([xAfter(0.25), scene.getPosition(newcomer)]).toEqual([6, [0, 0, 0]]);
  });

  test('a disabled node and a clip that is not ready wait; a replaced clip shows at once', () => {
    const { scene, node, animations, xAfter } = setUp();
    const clip = scene.clips.reserve();
    const to = (x) => ({ tracks: [{ property: 'position', times: [0, 1], values: [0, 0, 0, x, 0, 0] }] });
    animations.play(node, clip);
    expect(xAfter(0.5)).toBe(100);
    scene.clips.set(clip, to(8));
    expect(xAfter(0.25)).toBe(2);
    scene.setEnabled(node, false);
    expect(xAfter(0.25)).toBe(2);
    scene.setEnabled(node, true);
    animations.pause(node);
    scene.update();
    scene.clips.set(clip, to(16));
    expect(xAfter(0)).toBe(4);
    expect(() => scene.clips.destroy(clip)).toThrow(/^IN_USE/);
  });

  test('the end of a long chain is right when it is read between frames', () => {
    const { scene, node, animations, slide } = setUp();
    let leaf = node;
    for (let i = 0; i < 100; i++) leaf = scene.createNode({ parent: leaf, position: [1, 0, 0] });
    animations.play(node, slide(0, 8));
    scene.getWorldPosition(leaf);
    scene.update(0.5);
    expect(scene.getWorldPosition(leaf)).toEqual([104, 0, 0]);
  });
});

test('cameras, lights, materials, colours and visibility animate, within their ranges, and go back to rest', () => {
  const scene = new Scene();
  const texture = scene.textures.create({ image: { width: 1, height: 1, pixels: new Uint8Array(4) } });
  const material = scene.materials.create({ baseColorTexture: { texture } });
  const node = scene.createNode({ camera: { near: 1 }, light: { type: 'spot' } });
  const tracks = Object.entries({
    'camera.fovY': [1, 2],
    'camera.near': [100, 300],
    'camera.far': [200, 400],
    'camera.aspect': [1, 2],
    'camera.height': [1, 2],
    'light.color': [0, 0, 0, 1, 2, 3],
    'light.intensity': [1, -5],
    'material.roughness': [0, 4],
    'material.baseColorTexture.offset': [0, 0, -2, 4],
    'material.baseColorTexture.rotation': [0, 1],
    'material.normalTexture.rotation': [0, 1],
    color: [0, 0, 0, 1, 1, 1, 0, 1],
    visible: [0, 1],
  }).map(([property, values]) => ({ property, times: [0, 1], values }));
  const state = () => [
    scene.cameras.get(node),
    scene.lights.get(node),
    scene.materials.get(material),
    scene.getColor(node),
    scene.getVisible(node),
  ];
  const before = state();
  animationsOf(scene).set(node, { materials: [material], playbacks: [{ clip: scene.clips.create({ tracks }) }] });
  scene.update(0.5);
  expect(state()).toMatchObject([
    { fovY: 1.5, near: 200, far: 300, aspect: 1.5 },
    { color: [0.5, 1, 1.5], intensity: 0 },
    { roughness: 1, baseColorTexture: { offset: [-1, 2], rotation: 0.5 }, normalTexture: null },
    [0.5, 0.5, 0, 1],
    false,
  ]);
  animationsOf(scene).stop(node);
  scene.update();
  expect(state()).toEqual(before);
});

test('clips are listed and played by name, and a wrong call changes nothing', () => {
  const scene = new Scene();
  const animations = animationsOf(scene);
  const node = scene.createNode({ name: 'Fox' });
  expect(() => animations.play(node)).toThrow(/"Fox" has no clips/);
  expect(() => animations.pause(node)).toThrow(/"Fox" has no animation/);
  const clips = ['Walk', 'Run'].map((name) => scene.clips.create({ name, tracks: [] }));
  animations.set(node, { clips });
  expect(animations.clipNames(node)).toEqual(['Walk', 'Run']);
  expect(() => animations.seek(node, 1)).toThrow(/plays no clip; call play first/);
  animations.play(node, 'Run');
  scene.update(1);
  const before = animations.get(node);
  expect(before.playbacks).toMatchObject([{ clip: clips[1], time: 0 }]);
  expect(() => animations.play(node, 'Fly')).toThrow(
    'INVALID_ARGUMENT: "Fox" has no clip named "Fly", but "Walk", "Run"',
  );
  expect(() => animations.play(node, 1)).toThrow(/must be the handle of a clip/);
  for (const wrong of [
    { fade: -1 },
    { weight: -1 },
    { speed: Number.NaN },
    { layer: 0.5 },
    { loop: 1 },
    { time: '1' },
  ]) {
    expect(() => animations.play(node, 'Walk', wrong)).toThrow(`INVALID_ARGUMENT: ${Object.keys(wrong)[0]} must be`);
  }
  expect(() => animations.set(node, { targets: [12345] })).toThrow(/a node of this scene/);
  expect(animations.get(node)).toEqual(before);
});
