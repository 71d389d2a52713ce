import { cloneNode, historyOf } from 'helio-scene/edit';
import { fromThree } from 'helio-scene/three';
import * as THREE from 'three';
import { CSS2DObject } from 'three/examples/jsm/renderers/CSS2DRenderer.js';
import { expect, test } from 'vitest';
import { PaperRenderer } from './paper-renderer.ts';
import { buildZoo } from './zoo.ts';

const [BOX, PAINT] = [new THREE.BoxGeometry(), new THREE.MeshBasicMaterial()];
const mesh = (fields = {}, material: THREE.Material = PAINT) => Object.assign(new THREE.Mesh(BOX, material), fields);
const camera = new THREE.PerspectiveCamera().translateZ(30);

test('the object takes the place of the root, and nodes keep names, places, data and flags, with a map both ways', () => {
  const root = buildZoo();
  const world = new THREE.Scene().add(new THREE.Group(), root, new THREE.Group());
  const wedge = Object.assign(root.getObjectByName('wedge2'), { userData: { part: 7 }, renderOrder: 3 });
  const floor = Object.assign(root.getObjectByName('floor'), { userData: { onClick() {} } });
  wedge.layers.set(31);
  world.updateMatrixWorld();
  const { scene, object } = fromThree(root);

  expect(world.children[1]).toBe(object);
  expect(world.children).toHaveLength(3);
  root.traverse((each) => {
    if (each.isLight) return;
    const node = object.nodeOf(each);
    expect(object.objectOf(node)).toBe(each);
    expect([scene.getName(node), scene.getVisible(node)]).toEqual([each.name, each.visible]);
    expect([...scene.getWorldMatrix(node)]).toEqual(each.matrixWorld.elements.map((value) => expect.closeTo(value, 9)));
  });
  expect(scene.meshRenderers.get(object.nodeOf(wedge))).toMatchObject({
    layers: 2 ** 31,
    renderOrder: 3,
    castShadow: true,
  });
  expect([wedge, floor].map((each) => scene.metadata.get(object.nodeOf(each)))).toEqual([{ part: 7 }, null]);
  expect(scene.raycast({ origin: [6, 9, -6], direction: [0, -1, 0] })).toMatchObject({
    node: object.nodeOf(floor),
    distance: expect.closeTo(9),
  });
});

test('what a node cannot stand for is kept, with its reason', () => {
  const geometry = (change) => Object.assign(mesh(), { geometry: change(BOX.clone()) });
  const target = new THREE.Object3D();
  const reasons: [string, THREE.Object3D][] = [
    ['asked', mesh({ name: 'mine' })],
    ['light', Object.assign(new THREE.SpotLight(), { target })],
    ['light', target],
    ['camera', new THREE.PerspectiveCamera()],
    ['skin', new THREE.Bone().add(mesh())],
    ['skin', new THREE.SkinnedMesh(BOX, PAINT)],
    ['morph', geometry((each) => Object.assign(each, { morphAttributes: { position: [BOX.attributes.position] } }))],
    ['instanced', new THREE.InstancedMesh(BOX, PAINT, 2)],
    ['lod', new THREE.LOD()],
    ['sprite', new THREE.Sprite()],
    ['subclass', new CSS2DObject({ style: {}, setAttribute() {} })],
    ['subclass', new THREE.LineLoop()],
    ['callback', mesh({ onBeforeRender() {} })],
    ['callback', mesh({ raycast() {} })],
    ['unculled', mesh({ frustumCulled: false })],
    ['manual-matrix', mesh({ matrixWorldAutoUpdate: false })],
    ['dynamic-geometry', geometry((each) => each.attributes.position.setUsage(THREE.DynamicDrawUsage) && each)],
    ['invalid', geometry((each) => each.scale(Number.NaN, 1, 1))],
    ['invalid', geometry((each) => each.setIndex([0, 1, 99]))],
    ['invalid', new THREE.Mesh()],
    ['invalid', mesh().translateX(Infinity)],
  ];
  const root = new THREE.Group().add(mesh(), ...reasons.map(([, object]) => object));
  const { scene, object, kept } = fromThree(root, { keep: ({ name }) => name === 'mine' });
  expect(kept.map(({ reason }) => reason)).toEqual(reasons.map(([reason]) => reason));
  expect(kept.every((each, i) => each.object === reasons[i][1] && each.parent === object.nodeOf(root))).toBe(true);
  expect(scene.nodeCount).toBe(2);
});

test('a kept object follows its helio parent, through hiding, deleting and undo, and goes home at the end', () => {
  const [lamp, stray] = [new THREE.PointLight().translateY(1), new THREE.PointLight()];
  const car = new THREE.Group().add(lamp, stray);
  const root = new THREE.Group().add(car);
  const { scene, object } = fromThree(root);
  const shown = () => {
    const places = [];
    object.updateMatrixWorld();
    object.traverseVisible(
      (each) => each === lamp && places.push(...new THREE.Vector3().setFromMatrixPosition(each.matrixWorld)),
    );
    return places;
  };
  const node = object.nodeOf(car);
  scene.setPosition(object.nodeOf(root), [5, 0, 0]);
  object.position.z = 2;
  expect(shown()).toEqual([5, 1, 2]);
  scene.setVisible(node, false);
  expect(shown()).toEqual([]);
  scene.setVisible(node, true);
  historyOf(scene).transaction(() => scene.destroyNode(node));
  expect([shown(), object.nodeOf(car)]).toEqual([[], null]);
  historyOf(scene).undo();
  expect(shown()).toEqual([5, 1, 2]);

  for (const each of [root, car]) expect(() => fromThree(each)).toThrow(/IN_USE/);
  stray.removeFromParent();
  object.dispose();
  expect([root.parent, lamp.parent === car, car.children.length]).toEqual([null, true, 1]);
  expect(fromThree(root).kept).toHaveLength(1);
});

test('flags that an application sets on all that it finds do not blind the bridge', () => {
  const root = new THREE.Group().add(mesh(), mesh({ castShadow: true }).translateZ(60));
  const { object } = fromThree(root);
  object.traverse((each) => Object.assign(each, { frustumCulled: false, castShadow: false }).layers.set(5));
  const [renderer, sun] = [new PaperRenderer(), new THREE.OrthographicCamera(-1, 1, 1, -1, -99, 99)];
  const depths = (copies) => copies.map(({ matrix }) => matrix.elements[14]);
  expect([depths(renderer.render(object, camera)), depths(renderer.render(object, camera, sun))]).toEqual([[0], [60]]);
});

test('a root that is kept itself is still drawn, and is let go of at the end', () => {
  const root = mesh({ frustumCulled: false });
  const { object, kept } = fromThree(root);
  expect(kept).toMatchObject([{ parent: null }]);
  expect(new PaperRenderer().render(object, camera)).toHaveLength(1);
  object.dispose();
  expect(root.parent).toBeNull();
});

test('a mixer on the old root moves nodes and kept objects, and a still one changes nothing', () => {
  const [door, lamp] = [mesh({ name: 'Door' }), Object.assign(new THREE.PointLight(), { name: 'Lamp' })];
  const root = new THREE.Group().add(door.add(lamp));
  const slide = (name: string) => new THREE.NumberKeyframeTrack(`${name}.position[x]`, [0, 2], [0, 4]);
  const clip = new THREE.AnimationClip('open', 2, [slide('Door'), slide('Lamp')]);
  const { scene, object } = fromThree(root, { animations: [clip] });
  const mixer = new THREE.AnimationMixer(root);
  mixer.clipAction(clip).play();
  mixer.update(1);
  const renderer = new PaperRenderer();
  expect(renderer.render(object, camera)[0].matrix.elements[12]).toBe(2);
  expect(lamp.matrixWorld.elements[12]).toBe(4);
  scene.update();
  renderer.render(object, camera);
  expect(scene.update().transformsUpdated).toBe(0);
});

test('pulling an object takes its new geometry and material, and a copy of its node draws as it does', () => {
  const part = new THREE.Mesh(BOX.clone(), PAINT);
  const { scene, object } = fromThree(new THREE.Group().add(part));
  const node = object.nodeOf(part);
  object.pull(part);
  part.geometry.scale(4, 1, 1);
  part.material = PAINT.clone();
  object.pull(part);
  expect(scene.getWorldBounds(node).max).toEqual([2, 0.5, 0.5]);
  cloneNode(scene, node);
  const copies = new PaperRenderer().render(object, camera);
  expect(copies.map((copy) => copy.geometry === part.geometry && copy.material === part.material)).toEqual([
    true,
    true,
  ]);
  expect(() => object.pull(mesh())).toThrow(/INVALID_ARGUMENT/);
});

test('only materials that are safe as instances are instanced, unless the application says otherwise', () => {
  const draws = (material: THREE.Material, options = {}) => {
    const renderer = new PaperRenderer();
    const root = new THREE.Group().add(mesh({}, material), mesh({}, material));
    renderer.render(fromThree(root, options).object, camera);
    return renderer.objects.length;
  };
  const blended = new THREE.MeshBasicMaterial({ transparent: true });
  const aware = new THREE.ShaderMaterial({ vertexShader: '#ifdef USE_INSTANCING' });
  expect([PAINT, new THREE.MeshPhysicalMaterial(), aware].map((material) => draws(material))).toEqual([1, 1, 1]);
  const others = [blended, new THREE.ShaderMaterial(), new THREE.MeshPhysicalMaterial({ transmission: 1 })];
  expect(others.map((material) => draws(material))).toEqual([2, 2, 2]);
  expect([draws(blended, { instancing: () => true }), draws(PAINT, { instancing: () => false })]).toEqual([1, 2]);
});

test('a chain 20,000 deep is adopted, and a refusal leaves the tree as it was', () => {
  const root = new THREE.Object3D();
  let tip = root;
  for (let i = 0; i < 20_000; i++) tip = tip.add(new THREE.Object3D().translateX(1)).children[0];
  const world = new THREE.Scene().add(root);
  expect(() => fromThree({ scene: root })).toThrow(/root must be an Object3D/);
  expect(() => fromThree(root, { animations: [{}] })).toThrow(/animations\[0\] must be an AnimationClip/);
  expect(() => fromThree(root, { keep: (each) => each === tip && each.no.such })).toThrow(TypeError);
  expect(root.parent).toBe(world);
  const { scene, object } = fromThree(root);
  expect(scene.getWorldPosition(object.nodeOf(tip))).toEqual([20_000, 0, 0]);
});
