import { expect, test } from 'vitest';
import { IfcBuilder, openIfc, volumeOf, worldCorners } from '../../support/ifc-builder.ts';
import { boxAround, mustBeNear } from '../../support/model-math.ts';

function expectBox(scene, id, min, max, tolerance = 1e-6) {
  const box = boxAround(worldCorners(scene, scene.findById(id)));
  mustBeNear([...box.min, ...box.max], [...min, ...max], tolerance, id);
}

test.each(['IFC2X3', 'IFC4', 'IFC4X3_ADD2'])('a placement that is half given is completed, in %s', async (schema) => {
  const file = new IfcBuilder(schema);
  const parent = file.place(file.axes([0, 0, 3000]));
  const child = file.place(file.axes([1000, 2000, 0], null, [0, 1, 0]), parent);
  file.product('IfcWall', 'wall', child, [file.box([500, 100, 200])]);
  const { scene, warnings } = await openIfc(file);
  // The vertex (500, 0, 0) is at (1, 3, −2.5).
  expectBox(scene, 'wall', [0.9, 3, -2.5], [1, 3.2, -2]);
  mustBeNear(scene.getWorldMatrix(scene.findById('wall')).slice(12, 15), [1, 3, -2], 1e-12, 'origin');
  expect(warnings).toEqual([]);
});

test('axes that are missing or askew are derived as the schema says', async () => {
  const file = new IfcBuilder();
  const box = () => file.box([1000, 2000, 3000]);
  file.product('IfcBeam', 'along x', file.place(file.axes([0, 0, 0], [1, 0, 0])), [box()]);
  file.product('IfcBeam', 'askew', file.place(file.axes([0, 0, 0], [0, 0, 2], [1, 0, 1])), [box()]);
  file.product('IfcBeam', 'turned', file.place(), [file.mapped(file.map(box()), [0, 0, 0], { x: [0, 1, 0] })]);
  const { scene, warnings } = await openIfc(file);
  expectBox(scene, 'along x', [0, 0, -1], [3, 2, 0]);
  expectBox(scene, 'askew', [0, 0, -2], [1, 3, 0]);
  expectBox(scene, 'turned', [-2, 0, -1], [0, 3, 0]);
  expect(warnings).toEqual([]);
});

test('a unit that is converted from another gives metres', async () => {
  const file = new IfcBuilder('IFC4', (file) => {
    const factor = file.add(
      `IFCMEASUREWITHUNIT(IFCLENGTHMEASURE(30.48),${file.add('IFCSIUNIT(*,.LENGTHUNIT.,.CENTI.,.METRE.)')})`,
    );
    return file.add(
      `IFCCONVERSIONBASEDUNIT(${file.add('IFCDIMENSIONALEXPONENTS(1,0,0,0,0,0,0)')},.LENGTHUNIT.,'FOOT',${factor})`,
    );
  });
  file.product('IfcSlab', 'slab', file.place(file.axes([10, 0, 0])), [file.box([1, 2, 3])]);
  const { scene, root } = await openIfc(file);
  expectBox(scene, 'slab', [3.048, 0, -0.6096], [3.3528, 0.9144, 0]);
  expect(scene.getPosition(scene.findById('slab'))[0]).toBeCloseTo(3.048, 12);
  const units = { schema: 'IFC4', metersPerUnit: expect.closeTo(0.3048, 12), units: { length: 'foot' } };
  expect([scene.metadata.get(root), scene.metadata.get(scene.findById('project'))]).toMatchObject([units, units]);
});

test('survey coordinates keep a micrometre, in a placement or in the points themselves', async () => {
  const file = new IfcBuilder();
  const far = [2600000123.25, 1200000456.5, 500789.125];
  const site = file.place(file.axes(far, null, [0, 1, 0]));
  const placed = file.product('IfcWall', 'placed', file.place(file.axes([0.01, 0, 0]), site), [file.box([10, 20, 30])]);
  file.relate('CONTAINEDINSPATIALSTRUCTURE', `(${placed})`, file.product('IfcSite', 'site', site));
  file.product('IfcWall', 'baked', file.place(), [file.box([10, 20, 30], far)]);
  const { scene } = await openIfc(file);
  expectBox(scene, 'placed', [2600000.10325, 500.789125, -1200000.46651], [2600000.12325, 500.819125, -1200000.45651]);
  expectBox(scene, 'baked', [2600000.12325, 500.789125, -1200000.4765], [2600000.13325, 500.819125, -1200000.4565]);
});

test('the map conversion is told, and applied on request', async () => {
  const file = new IfcBuilder();
  const system = file.add(`IFCPROJECTEDCRS('EPSG:2056',$,$,$,$,$,${file.add('IFCSIUNIT(*,.LENGTHUNIT.,$,.METRE.)')})`);
  file.add(`IFCMAPCONVERSION(${file.context},${system},2600000.,1200000.,500.,0.,1.,0.001)`);
  file.product('IfcWall', 'wall', file.place(), [file.box([1000, 2000, 3000])]);
  const { scene, root } = await openIfc(file);
  expectBox(scene, 'wall', [0, 0, -2], [1, 3, 0]);
  const mapConversion = {
    system: 'EPSG:2056',
    eastings: 2600000,
    northings: 1200000,
    height: 500,
    rotation: Math.PI / 2,
  };
  expect(scene.metadata.get(root)).toMatchObject({ mapConversion });
  const onMap = await openIfc(file, { mapConversion: true });
  expectBox(onMap.scene, 'wall', [2599998, 500, -1200001], [2600000, 503, -1200000]);
});

test('mapped items share one geometry, however they are moved, scaled or mirrored', async () => {
  const file = new IfcBuilder();
  const map = file.map(file.box([1000, 1000, 1000]), file.box([1000, 1000, 1000], [2000, 0, 0]));
  const add = (id, at, ...mapping) =>
    file.product('IfcFurniture', id, file.place(file.axes(at)), [file.mapped(map, ...mapping)]);
  add('mirrored', [0, 0, 0], [0, 0, 0], { x: [-1, 0, 0], y: [0, 1, 0] });
  add('plain', [5e9, 0, 0]);
  add('scaled', [0, 0, 1000], [0, 0, 1000], { scale: 2 });
  const { scene } = await openIfc(file);
  expect([scene.geometries.count, scene.meshes.count]).toEqual([1, 1]);
  expectBox(scene, 'mirrored', [-3, 0, -1], [0, 1, 0]);
  expectBox(scene, 'plain', [5e6, 0, -1], [5e6 + 3, 1, 0]);
  expectBox(scene, 'scaled', [0, 2, -2], [6, 4, 0]);
  mustBeNear(
    ['mirrored', 'plain', 'scaled'].map((id) => volumeOf(scene, scene.findById(id))),
    [2, 2, 16],
    1e-5,
    'volumes',
  );
});

test('mirrored and plain copies of an item in one product all face outwards', async () => {
  const file = new IfcBuilder();
  const map = file.map(file.box([1000, 1000, 1000]));
  const ids = ['mp', 'pm', 'mm', 'mpm', 'mmm'];
  const copy = (kind, i) => file.mapped(map, [i * 3000, 0, 0], kind === 'm' ? { x: [-1, 0, 0], y: [0, 1, 0] } : {});
  for (const id of ids) file.product('IfcWall', id, file.place(), Array.from(id, copy));
  const { scene } = await openIfc(file);
  for (const id of ids) expect(volumeOf(scene, scene.findById(id)), id).toBeCloseTo(id.length, 5);
});

test('the faces of a solid are turned outwards, and those of a hollow in it stay inwards', async () => {
  const file = new IfcBuilder();
  const corners = (size, at) =>
    [
      [0, 0, 0],
      [1, 0, 0],
      [0, 1, 0],
      [0, 0, 1],
    ].map((p) => `(${p.map((v) => `${v * size + at}.`)})`);
  const faces = (first, turns) =>
    [
      [0, 2, 1],
      [0, 1, 3],
      [1, 2, 3],
      [0, 3, 2],
    ].map((face, i) => `(${(turns[i] === '-' ? face.reverse() : face).map((v) => v + first)})`);
  const points = file.add(`IFCCARTESIANPOINTLIST3D((${corners(6000, 0)},${corners(600, 100)}))`);
  const volumes = { '++++': 36, '----': 36, '-+-+': 36, '+---': 36, '++++ ----': 35.964, '---- ++++': 35.964 };
  for (const id of Object.keys(volumes)) {
    const shells = id.split(' ').map((turns, i) => faces(1 + 4 * i, turns));
    file.product('IfcWall', id, file.place(), [file.add(`IFCTRIANGULATEDFACESET(${points},$,$,(${shells}),$)`)]);
  }
  const { scene } = await openIfc(file);
  for (const [id, volume] of Object.entries(volumes))
    expect(volumeOf(scene, scene.findById(id)), id).toBeCloseTo(volume, 4);
});

test('an opening cuts only the copy that has it', async () => {
  const file = new IfcBuilder();
  const map = file.map(file.box([3000, 1000, 3000]));
  const walls = ['whole', 'cut', 'also whole'].map((id) =>
    file.product('IfcWall', id, file.place(), [file.mapped(map)]),
  );
  const hole = file.box([1000, 3000, 1000], [1000, -1000, 1000]);
  file.relate('VOIDSELEMENT', walls[1], file.product('IfcOpeningElement', 'hole', file.place(), [hole]));
  const { scene } = await openIfc(file);
  mustBeNear(
    ['whole', 'cut', 'also whole', 'hole'].map((id) => volumeOf(scene, scene.findById(id))),
    [9, 8, 9, 0],
    1e-5,
    'volumes',
  );
  expect([scene.geometries.count, scene.getParent(scene.findById('hole'))]).toEqual([2, scene.findById('cut')]);
});

test('an item that one product repeats many times is shared by nodes under it', async () => {
  const file = new IfcBuilder();
  const map = file.map(file.box([10, 10, 1000]));
  const bars = Array.from({ length: 400 }, (_, i) => file.mapped(map, [i * 100, 0, 0]));
  file.product('IfcRailing', 'railing', file.place(), [file.box([40000, 10, 10]), ...bars]);
  const { scene } = await openIfc(file);
  expect([scene.geometries.count, scene.getChildren(scene.findById('railing')).length]).toEqual([2, 400]);
  expectBox(scene, 'railing/400', [39.9, 0, -0.01], [39.91, 1, 0]);
  expect(scene.metadata.get(scene.findById('railing/400')).properties.Attributes.GlobalId).toBe('railing');
});

test('styles give linear colours and transparency, and spaces are drawn on request', async () => {
  const file = new IfcBuilder();
  const pane = file.box([10, 10, 10]);
  const look = file.add(
    `IFCSURFACESTYLERENDERING(${file.add('IFCCOLOURRGB($,1.,0.5,0.)')},0.75,$,$,$,$,$,$,.NOTDEFINED.)`,
  );
  file.add(`IFCSTYLEDITEM(${pane},(${file.add(`IFCSURFACESTYLE($,.BOTH.,(${look}))`)}),$)`);
  file.product('IfcWindow', 'window', file.place(), [pane, file.box([20, 20, 20])]);
  file.product('IfcSpace', 'room', file.place(), [file.box([30, 30, 30])]);
  const looks = (scene, id) =>
    scene.meshes
      .get(scene.meshRenderers.get(scene.findById(id)).mesh)
      .primitives.map(({ material }) => scene.materials.get(material));
  const { scene } = await openIfc(file);
  expect(looks(scene, 'window')).toMatchObject([
    { baseColor: [1, expect.closeTo(0.21404, 4), 0, 0.25], alphaMode: 'blend' },
    { alphaMode: 'opaque' },
  ]);
  expect(scene.meshRenderers.has(scene.findById('room'))).toBe(false);
  expect(looks((await openIfc(file, { spaces: true })).scene, 'room')).toMatchObject([{ alphaMode: 'blend' }]);
});
