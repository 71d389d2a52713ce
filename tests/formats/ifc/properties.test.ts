import { Scene } from 'helio-scene';
import { historyOf } from 'helio-scene/edit';
import { exportGlb } from 'helio-scene/export';
import { loadScene, saveScene } from 'helio-scene/file';
import { loadGltf } from 'helio-scene/gltf';
import { expect, test } from 'vitest';
import { getProperties, getType } from '../../../src/cad/properties.ts';
import { parseValues } from '../../../src/formats/ifc/step/values.ts';
import { IfcBuilder, openIfc } from '../../support/ifc-builder.ts';
import { describedWall } from '../../support/ifc-samples.ts';

const PROPERTIES = {
  Attributes: {
    GlobalId: 'wall',
    Name: 'wall',
    Tag: 'W-7',
    TypeName: 'Brick 200',
    PredefinedType: 'SOLIDWALL',
    Material: ['Brick', 'Plaster'],
    Classification: 'B2010 Outer walls',
    Group: 'Envelope',
  },
  Common: { IsExternal: true, Rating: 'F90' },
  Kinds: {
    Unset: null,
    ['__proto__']: 3,
    Gap: 0.25,
    'Gap (unit)': 'cm',
    Status: 'NEW',
    Sizes: [1, 2],
    Range: { lower: 4, upper: 9, setPoint: null },
    'Coat.Colour': 'red',
  },
  Quantities: { Side: 12.5 },
};

const readWall = (scene) => [getType(scene, scene.findById('wall')), getProperties(scene, scene.findById('wall'))];

test("a product's own properties lie over its type's, and survive saving and export", async () => {
  const { scene, warnings } = await openIfc(describedWall());
  const exported = new Scene();
  exported.instantiate(await loadGltf(await exportGlb(scene, { ids: true })));
  const saved = ['binary', 'text'].map(async (encoding) => loadScene(await saveScene(scene, { encoding })));
  for (const each of [scene, exported, ...(await Promise.all(saved))])
    expect(readWall(each)).toEqual(['IfcWall', PROPERTIES]);
  expect(warnings).toEqual([]);
});

test('properties can be edited, with undo, and can be left out', async () => {
  const { scene } = await openIfc(describedWall());
  historyOf(scene).transaction(() => scene.metadata.update(scene.findById('wall'), { Notes: { Checked: true } }));
  expect(readWall(scene)).toEqual(['IfcWall', { ...PROPERTIES, Notes: { Checked: true } }]);
  historyOf(scene).undo();
  expect(readWall(scene)).toEqual(['IfcWall', PROPERTIES]);
  expect(readWall((await openIfc(describedWall(), { properties: false })).scene)).toEqual(['IfcWall', {}]);
});

test.each([
  ["('it''s','''','')", ["it's", "'", '']],
  [String.raw`('\X\E4 \S\D \X2\03B103B2\X0\ \X4\0001F600\X0\ \\X\\ C:\dir')`, ['ä Ä αβ 😀 \\X\\ C:\\dir']],
  [String.raw`('\PE\\S\0')`, ['\u0410']],
  [
    "( /* 'a', */ 'b;/*' , (1.E3,-2,#7),$,*,.U.,.SOLID.)",
    ['b;/*', [1000, -2, { id: 7 }], null, null, 'UNKNOWN', 'SOLID'],
  ],
  ['(IFCCOMPLEXNUMBER((1.,2.)),IFCLABEL(),1.E999)', [[1, 2], null, null]],
])('the values %s are parsed', (text, values) => {
  expect(parseValues(text)).toEqual(values);
});

test('names in UTF-8 and in a Windows code page both read as they were meant', async () => {
  const file = new IfcBuilder();
  file.product('IfcDoor', 'Tür');
  for (const encoding of ['utf8', 'latin1']) {
    const { scene } = await openIfc(Buffer.from(file.text(), encoding));
    expect(scene.getName(scene.findById('Tür'))).toBe('Tür');
  }
});
