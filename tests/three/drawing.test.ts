import { boxGeometry, Scene } from 'helio-scene';
import { colorBy, hide, isolate, sectionsOf, showAll } from 'helio-scene/cad';
import { editGeometry } from 'helio-scene/edit';
import { instanceSetsOf } from 'helio-scene/game';
import { dataLayersOf } from 'helio-scene/layers';
import { quaternionFromEuler } from 'helio-scene/math';
import { sphereGeometry } from 'helio-scene/shapes';
import { toThree } from 'helio-scene/three';
import { Box3, Frustum, Group, Matrix4, OrthographicCamera, PerspectiveCamera, Raycaster, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { Random } from '../support/model-math.ts';
import { PaperRenderer } from './paper-renderer.ts';

function stage(options = {}) {
  const scene = new Scene();
  const meshOf = (shape = boxGeometry(), look = {}, more = {}) =>
    scene.meshes.create({
      primitives: [{ geometry: scene.geometries.create(shape), material: scene.materials.create(look) }],
      ...more,
    });
  const camera = new PerspectiveCamera(60, 1, 0.1, 1000);
  camera.position.z = 40;
  return { scene, meshOf, camera, object: toThree(scene, options), renderer: new PaperRenderer() };
}

const placesOf = (copies) => copies.map(({ matrix }) => Math.round(matrix.elements[12]) + 0).sort((a, b) => a - b);

test.each([1, 2, 3, 4])(
  'under random edits, each camera, shadow and renderer gets each node once, as it is now: seed %i',
  (seed) => {
    const { scene, meshOf, camera, object, renderer } = stage();
    const random = new Random(seed);
    const point = (reach: number) => [0, 0, 0].map(() => random.between(-reach, reach));
    const one = (list) => list[Math.floor(random.next() * list.length)];
    const meshes = [
      meshOf(undefined, { name: 'a' }),
      meshOf(undefined, { name: 'b' }),
      meshOf(undefined, { name: 'c', alphaMode: 'blend' }),
    ];
    let nodes = [];
    const create = () =>
      nodes.push(
        scene.createNode({ mesh: one(meshes), position: point(25), parent: random.next() < 0.2 ? one(nodes) : null }),
      );
    const edits = [
      create,
      () => scene.setPosition(one(nodes), point(25)),
      () => scene.setPosition(one(nodes), point(25)),
      () => scene.setQuaternion(one(nodes), quaternionFromEuler(point(3))),
      () => scene.setScale(one(nodes), [one([-1, 1]), one([1, 1.5]), 1]),
      () => scene.setVisible(one(nodes), random.next() < 0.7),
      () => scene.setMesh(one(nodes), one(meshes)),
      () => scene.setColor(one(nodes), [random.next(), 1, 1]),
      () => scene.meshRenderers.update(one(nodes), { layers: one([1, 2, 3]), castShadow: random.next() < 0.7 }),
      () => scene.setParent(nodes[0], null),
      () => scene.destroyNode(one(nodes)),
      () => scene.materials.update(one(scene.materials.handles()), { roughness: random.next() }),
    ];
    for (let i = 0; i < 300; i++) create();
    const [other, sun] = [camera.clone(), new OrthographicCamera(-15, 15, 15, -15, -50, 50)];
    other.layers.set(1);
    const second = new PaperRenderer();

    const check = (copies, through, layers: number, isShadow: boolean) => {
      const frustum = new Frustum().setFromProjectionMatrix(
        through.projectionMatrix.clone().multiply(through.matrixWorldInverse),
      );
      const left = new Set(copies);
      for (const node of nodes) {
        const { mesh, ...settings } = scene.meshRenderers.get(node);
        const name = 'abc'[meshes.indexOf(mesh)];
        if (
          !scene.isVisible(node) ||
          !(settings.layers & layers) ||
          (isShadow && (!settings.castShadow || name === 'c'))
        )
          continue;
        const world = new Matrix4().fromArray(scene.getWorldMatrix(node)).premultiply(object.matrixWorld);
        const copy = copies.find(({ matrix }) =>
          matrix.elements.every((value, i) => Math.abs(value - world.elements[i]) < 1e-3),
        );
        if (!copy && !frustum.containsPoint(new Vector3().setFromMatrixPosition(world))) continue;
        const red = isShadow ? copy?.color[0] : Math.fround(scene.getColor(node)[0]);
        if (copy?.material.name !== name || copy.isFlipped !== world.determinant() < 0 || copy.color[0] !== red)
          expect.fail(`node ${node}`);
        left.delete(copy);
      }
      expect(left.size).toBe(0);
      return copies.length;
    };
    let drawn = 0;
    for (let frame = 0; frame < 40; frame++) {
      for (let i = one([0, 1, 30]); i > 0; i--) {
        one(edits)();
        nodes = nodes.filter((node) => scene.has(node));
      }
      if (random.next() < 0.6) camera.position.fromArray(point(12)).z += 30;
      if (random.next() < 0.1) object.position.fromArray(point(3));
      if (random.next() < 0.1) object.scale.x *= -1;
      drawn += check(renderer.render(object, camera), camera, 1, false);
      if (random.next() < 0.7) check(renderer.render(object, camera, sun), sun, 1, true);
      if (random.next() < 0.3) check(renderer.render(object, other), other, 2, false);
      if (seed % 2 === 0 && frame > 10 && random.next() < 0.5) check(second.render(object, camera), camera, 1, false);
    }
    expect(drawn).toBeGreaterThan(1000);
  },
);

function crowd() {
  const set = stage();
  const mesh = set.meshOf();
  const at = (i: number) => [(i % 100) - 50, Math.floor(i / 100) - 50, -100];
  const nodes = Array.from({ length: 10_000 }, (_, i) => set.scene.createNode({ mesh, position: at(i) }));
  const movers = nodes.filter((_, i) => i % 100 === 7);
  return { ...set, movers };
}

test('a still scene uploads nothing, for two cameras either, and what moves is all that is sent', () => {
  const { scene, object, camera, renderer, movers } = crowd();
  const near = camera.clone().translateZ(-100);
  const uploads = (each) => renderer.render(object, each) && renderer.uploadedFloats;
  for (const each of [camera, near]) uploads(each);
  camera.position.x = 1;
  expect([uploads(camera), uploads(near), uploads(camera)]).toEqual([0, 0, 0]);
  expect(renderer.objects.map(({ count }) => count)).toEqual([10_000]);
  const sent = [1, 2, 3].map((step) => {
    for (const node of movers) scene.setScale(node, [1, 1, 1 + step]);
    return uploads(camera);
  });
  expect(sent[2]).toBe(movers.length * 16);
});

test('a steady frame makes no object, and leaves next to nothing for the collector', () => {
  const { scene, object, camera, movers } = crowd();
  const scale = new Float64Array([1, 1, 1]);
  const [scout, , stageObject] = object.children;
  camera.position.z = -30;
  const frame = (i: number) => {
    scale[2] = 1 + (i & 1);
    for (let k = 0; k < movers.length; k++) scene.setScale(movers[k], scale);
    camera.position.x = i & 7;
    camera.updateMatrixWorld();
    scout.update(camera);
    stageObject.children[0].instanceMatrix.clearUpdateRanges();
  };
  for (let i = 0; i < 1500; i++) frame(i);
  const firstId = new Group().id;
  const growths = Array.from({ length: 9 }, () => {
    const before = process.memoryUsage().heapUsed;
    for (let i = 0; i < 50; i++) frame(i);
    return (process.memoryUsage().heapUsed - before) / 50;
  });
  expect(new Group().id).toBe(firstId + 1);
  // Some 6,500 nodes are drawn, and 200 come, go or move. What is left are numbers that V8 boxes between calls.
  expect(growths.sort((a, b) => a - b)[4]).toBeLessThan(2000);
});

test("levels follow each camera and the picture's height, shadows take the camera's, and billboards face it", () => {
  const { scene, meshOf, object, camera, renderer } = stage();
  const level = (shape) => [{ geometry: scene.geometries.create(shape) }];
  const lods = [
    { primitives: level({ ...boxGeometry(), name: 'box' }), error: 0.1 },
    { primitives: level({ ...boxGeometry(), name: 'card' }), error: 1, billboard: true },
  ];
  const mesh = meshOf({ ...sphereGeometry(), name: 'ball' }, {}, { lods });
  for (const x of [-1, 1]) scene.createNode({ mesh, position: [x, 0, 0] });
  const seen = (position: number[], shadow = null) => {
    camera.position.fromArray(position);
    camera.lookAt(0, 0, 0);
    renderer.render(object, camera);
    return renderer.render(object, camera, shadow);
  };
  const names = (copies) => copies.map(({ geometry }) => geometry.name).join();
  // A unit covers 87 pixels at a distance of 1.
  expect([5, 30, 200].map((z) => names(seen([0, 0, z])))).toEqual(['ball,ball', 'box,box', 'card,card']);
  expect(names(seen([0, 0, 30], new OrthographicCamera(-5, 5, 5, -5, -5, 5)))).toBe('box,box');
  for (const { matrix } of seen([300, 50, 0])) expect(matrix.elements[8]).toBeCloseTo(1, 5);
  renderer.height = 1000;
  expect(names(seen([0, 0, 30]))).toBe('ball,ball');
  object.view.setOptions({ lodBias: 0.1 });
  expect(names(seen([0, 0, 30]))).toBe('box,box');
});

test('a geometry far from its own origin is placed in doubles, and an edited resource shows', () => {
  const { scene, meshOf, object, camera, renderer } = stage();
  const mesh = meshOf({ positions: [6e6, 0, 0, 6e6 + 0.01, 0, 0, 6e6, 0.01, 0] });
  for (const y of [0, 1]) scene.createNode({ mesh, position: [0.001, y, 0] });
  camera.position.x = 6e6;
  const corner = () => {
    const [{ geometry, matrix }] = renderer.render(object, camera);
    return new Vector3().fromBufferAttribute(geometry.attributes.position, 1).applyMatrix4(matrix).x - 6e6;
  };
  expect(corner()).toBeCloseTo(0.011, 5);
  const [{ material }] = renderer.objects;
  editGeometry(scene, scene.geometries.handles()[0], ({ positions }) => void positions.set([positions[3] + 1], 3));
  scene.materials.update(scene.materials.handles()[0], { baseColor: [1, 0, 0] });
  expect(corner()).toBeCloseTo(1.011, 5);
  expect(renderer.objects[0].material).toBe(material);
  expect(material.color.toArray()).toEqual([1, 0, 0]);
});

test('with a range of no width, every row has the first colour of the palette, as in the renderer', () => {
  const { scene, meshOf, object, camera, renderer } = stage();
  instanceSetsOf(scene).set(scene.createNode({ mesh: meshOf() }), {
    positions: [0, 0, 0, 2, 0, 0],
    values: [1, 5],
    colorBy: 'value',
    range: [3, 3],
    palette: [
      [1, 0, 0],
      [0, 0, 1],
    ],
  });
  const rows = renderer.render(object, camera).filter(({ matrix }) => matrix.elements[0] !== 0);
  expect(rows.map(({ color }) => color.join())).toEqual(['1,0,0', '1,0,0']);
});

test("an instance set's rows are drawn by the tile, with their colours and levels, and only new tiles are sent", () => {
  const { scene, meshOf, object, camera, renderer } = stage();
  const far = [{ geometry: scene.geometries.create({ ...boxGeometry(), name: 'far' }) }];
  const node = scene.createNode({
    position: [0, 5, 0],
    mesh: meshOf({ ...boxGeometry(), name: 'near' }, {}, { lods: [{ primitives: far, error: 1 }] }),
  });
  const rows = Array.from({ length: 4000 }, (_, row) => row);
  instanceSetsOf(scene).set(node, {
    positions: rows.flatMap((row) => [row, 0, 0]),
    colors: rows.flatMap((row) => [255, row % 2 ? 188 : 0, 0, 255]),
    classes: rows.map((row) => +(row % 5 === 0)),
    colorBy: 'none',
    filter: { classes: [0] },
  });
  const look = (x: number, z: number) => {
    camera.position.set(x, 0, z);
    return renderer.render(object, camera).filter(({ matrix }) => matrix.elements[0] !== 0);
  };
  const near = look(500, 60);
  expect(placesOf(near).filter((x) => Math.abs(x - 500) < 5)).toEqual([496, 497, 498, 499, 501, 502, 503, 504]);
  expect(near.length).toBeLessThan(200);
  const { color, matrix, geometry } = near.find((copy) => copy.matrix.elements[12] === 501);
  expect([geometry.name, matrix.elements[13], ...color]).toEqual(['near', 5, 1, expect.closeTo(0.503, 3), 0]);
  expect(new Set(look(500, 600).map((copy) => copy.geometry.name))).toEqual(new Set(['far']));
  look(564, 600);
  look(628, 600);
  expect(renderer.uploadedFloats).toBeLessThanOrEqual(2 * 64 * 19);
  scene.setPosition(node, [0, 6, 0]);
  expect(new Set(look(628, 600).map((copy) => copy.matrix.elements[13]))).toEqual(new Set([6]));
  const [hit] = new Raycaster(new Vector3(7, 6, 9), new Vector3(0, 0, -1)).intersectObject(object);
  expect([hit.node, hit.instanceId]).toEqual([node, 7]);
});

test('hiding, isolating and colouring by a property are followed', () => {
  const { scene, meshOf, object, camera, renderer } = stage();
  const mesh = meshOf(undefined, { baseColor: [1, 0, 0] });
  const nodes = [0, 1, 2, 3].map((x) => scene.createNode({ mesh, position: [x, 0, 0] }));
  const places = () => placesOf(renderer.render(object, camera).filter(({ material }) => !material.transparent));
  hide(scene, nodes[1]);
  expect(places()).toEqual([0, 2, 3]);
  isolate(scene, nodes[2], { ghost: true });
  expect(places()).toEqual([2]);
  expect(placesOf(renderer.render(object, camera).filter(({ material }) => material.opacity < 1))).toEqual([0, 1, 3]);
  showAll(scene);
  const entries = colorBy(scene, (node) => (nodes.indexOf(node) < 2 ? 'near' : 'far'));
  const colorAt = (x: number) => renderer.render(object, camera).find(({ matrix }) => matrix.elements[12] === x).color;
  expect(colorAt(3)).toEqual(
    entries
      .find(({ label }) => label === 'far')
      .color.slice(0, 3)
      .map(Math.fround),
  );
  colorBy(scene, null);
  expect(colorAt(3)).toEqual([1, 0, 0]);
});

test('a fixed set of three.js lights stands in for those nearest to the camera, casters first', () => {
  const { scene, object, camera, renderer } = stage({ maxLights: 3, maxShadowLights: 1 });
  for (let z = 0; z < 10; z++)
    scene.createNode({ position: [0, 0, -10 * z], light: { type: 'point', range: 4, castShadow: z % 4 === 3 } });
  const lightsFrom = (z: number) => {
    camera.position.z = z;
    renderer.render(object, camera);
    return object.getObjectsByProperty('isLight', true);
  };
  const describe = (lights) =>
    lights.map(({ position, castShadow, intensity }) =>
      intensity ? `${position.z + 0}${castShadow ? '*' : ''}` : 'off',
    );
  const lights = lightsFrom(20);
  expect(describe(lights)).toEqual(['-30*', '0', '-10']);
  expect(describe(lightsFrom(-45))).toEqual(['-70*', '-50', '-60']);
  expect(describe(lightsFrom(-85))).toEqual(['off', '-90', 'off']);
  expect(lightsFrom(0).every((light, i) => light === lights[i])).toBe(true);
});

test("the sun's shadow camera holds what is near the eye and all that is above it, and moves in whole texels", () => {
  const { scene, meshOf, object, camera, renderer } = stage({ shadowMapSize: 64 });
  const mesh = meshOf();
  for (const position of [
    [-900, 0, 0],
    [900, 0, 0],
    [0, 300, 330],
  ])
    scene.createNode({ mesh, position });
  scene.lookAt(scene.createNode({ position: [0, 1, 1], light: { type: 'directional', castShadow: true } }), [0, 0, 0]);
  object.view.setOptions({ shadowDistance: 20 });
  const inMap = (x: number, point: number[]) => {
    camera.position.x = x;
    renderer.render(object, camera);
    const [sun] = object.getObjectsByProperty('isLight', true);
    sun.shadow.updateMatrices(sun);
    return new Vector3(...point).applyMatrix4(sun.shadow.matrix).toArray();
  };
  for (const point of [
    [0, 0, 39],
    [11, 11, 20],
    [-11, -11, 20],
    [0, 300, 330],
  ]) {
    expect(inMap(0, point).every((value) => value > 0 && value < 1)).toBe(true);
  }
  expect(inMap(0, [40, 0, 30])[0]).toBeGreaterThan(1);
  const shift = (inMap(3.21, [0, 0, 30])[0] - inMap(0, [0, 0, 30])[0]) * 64;
  expect(shift).toBeLessThan(-1);
  expect(shift).toBeCloseTo(Math.round(shift), 6);
});

test('a Raycaster names the node in a scaled object, and a section cuts rays and gives its plane', () => {
  const { scene, meshOf, object } = stage();
  const mesh = meshOf();
  const [front, back] = [0, -3].map((z) => scene.createNode({ mesh, position: [0, 0, z] }));
  object.scale.setScalar(2);
  object.updateMatrixWorld();
  const raycaster = new Raycaster(new Vector3(0.1, 0.2, 10), new Vector3(0, 0, -1));
  const hits = () =>
    raycaster.intersectObject(object).map(({ node, distance, face }) => [node, distance, face.normal.z]);
  expect(hits()).toEqual([
    [front, 9, 1],
    [back, 15, 1],
  ]);
  raycaster.far = 12;
  expect(hits()).toEqual([[front, 9, 1]]);
  raycaster.far = Infinity;
  sectionsOf(scene).set(scene.createNode({ position: [0, 0, -1.5] }), {});
  object.updateMatrixWorld();
  expect(hits()).toEqual([[back, 15, 1]]);
  expect(object.sectionPlanes.map((plane) => plane.distanceToPoint(new Vector3(0, 0, -5)))).toEqual([2]);
  object.dispose();
  expect(object.sectionPlanes).toEqual([]);
});

test("the object's box is the scene's, and its view explains what the last camera saw", () => {
  const { scene, meshOf, object, camera, renderer } = stage();
  const mesh = meshOf();
  const [seen, behind] = [0, 90].map((z) => scene.createNode({ mesh, position: [0, 0, z] }));
  renderer.render(object, camera);
  expect(new Box3().setFromObject(object)).toEqual(
    new Box3(new Vector3(-0.5, -0.5, -0.5), new Vector3(0.5, 0.5, 90.5)),
  );
  object.view.cull();
  expect([seen, behind].map((node) => object.view.explain(node).drawn)).toEqual([true, false]);
});

test('what three.js cannot draw is listed with its nodes', async () => {
  const { scene, meshOf, object } = stage();
  const texture = scene.textures.create({ image: { bytes: new Uint8Array(40), mimeType: 'image/png' } });
  const [, broken] = [{}, { baseColorTexture: { texture } }].map((look) =>
    scene.createNode({ mesh: meshOf(undefined, look) }),
  );
  const points = scene.createNode();
  dataLayersOf(scene).set(points, { type: 'points', positions: [0, 0, 0] });
  await object.prepare();
  expect(object.getOmissions().map(({ feature, nodes }) => [feature, [...nodes]])).toEqual([
    ['texture', [broken]],
    ['rows', [points]],
  ]);
});

test('bad arguments are refused, and disposing of the scene disposes of the object', () => {
  const { scene, object, camera, renderer } = stage();
  expect(() => toThree(new Group())).toThrow(/INVALID_ARGUMENT: scene must be a Scene/);
  expect(() => toThree(scene, { maxLights: -1 })).toThrow(/maxLights/);
  const world = new Group().add(object);
  scene.dispose();
  expect(world.children).toEqual([]);
  expect(renderer.render(world.add(object), camera)).toEqual([]);
  expect(() => object.groupAt(1)).toThrow(/DISPOSED/);
  expect(() => toThree(scene)).toThrow(/DISPOSED/);
});
