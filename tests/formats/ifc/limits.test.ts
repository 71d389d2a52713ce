// Small models that ask for far more than they hold, and what the fuzzer has found.

import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { Expansion } from '../../../src/formats/ifc/step/expansion.ts';
import { scanStep } from '../../../src/formats/ifc/step/scan.ts';
import { IfcBuilder, openIfc } from '../../support/ifc-builder.ts';
import { house, solids } from '../../support/ifc-samples.ts';

import { times } from '../../support/times.ts';

/** What `step` makes of the last, so many times over. */
function nested(count, first, step) {
  let last = first;
  for (let i = 0; i < count; i++) last = step(last, i);
  return last;
}

const wallOf = (file, item) => file.product('IfcWall', `w${file.lines.length}`, file.place(), [item]);

const doubledItems = (file, levels) =>
  nested(levels, file.box([1, 1, 1]), (item, i) => {
    const map = file.map(item);
    return file.mapped(file.map(file.mapped(map), file.mapped(map, [2 ** i, 0, 0])));
  });

const propertySet = (file, ...members) => file.add(`IFCPROPERTYSET('s${file.lines.length}',$,'Set',$,(${members}))`);

test.each([
  ['mapped items that double', 'shapes', (file) => wallOf(file, doubledItems(file, 30))],
  [
    'cuts that double',
    'shapes',
    (file) =>
      wallOf(
        file,
        nested(2000, file.box([1, 1, 1]), (item) => file.add(`IFCBOOLEANRESULT(.UNION.,${item},${item})`)),
      ),
  ],
  [
    'curves that double',
    'shapes',
    (file) => {
      const curve = nested(
        40,
        file.add(`IFCPOLYLINE((${file.point([0, 0, 0])},${file.point([1, 0, 0])}))`),
        (inner) => {
          const segment = file.add(`IFCCOMPOSITECURVESEGMENT(.CONTINUOUS.,.T.,${inner})`);
          return file.add(`IFCCOMPOSITECURVE((${segment},${segment}),.F.)`);
        },
      );
      wallOf(file, file.add(`IFCSWEPTDISKSOLID(${curve},0.5,$,$,$)`));
    },
  ],
  [
    'openings that double',
    'shapes',
    (file) =>
      nested(40, wallOf(file, file.box([1, 1, 1])), (outer, i) => {
        const opening = file.product('IfcOpeningElement', `o${i}`, file.place(), [file.box([1, 1, 1])]);
        for (const _ of [0, 1]) file.relate('VOIDSELEMENT', outer, opening);
        return opening;
      }),
  ],
  [
    'a thousand sets for each of ten thousand walls',
    'properties',
    (file) => {
      const [walls, set] = [times(10_000, () => file.add("IFCWALL('')")), propertySet(file)];
      file.relate('DEFINESBYPROPERTIES', `(${walls})`, `IFCPROPERTYSETDEFINITIONSET((${times(1000, () => set)}))`);
    },
  ],
  [
    'one long list, over and over',
    'properties',
    (file) => {
      const list = file.add(`IFCPROPERTYLISTVALUE('a',$,(${times(5000, () => 'IFCREAL(1.)')}),$)`);
      file.relate(
        'DEFINESBYPROPERTIES',
        `(${file.product('IfcWall', 'w')})`,
        propertySet(file, ...times(5000, () => list)),
      );
    },
  ],
])('%s: refused', async (_, what, build) => {
  const file = new IfcBuilder();
  build(file);
  await expect(openIfc(file)).rejects.toThrow(new RegExp(`^LIMIT_EXCEEDED: model: its ${what} repeat each other`));
  if (what === 'properties') expect((await openIfc(file, { properties: false })).scene.nodeCount).toBeGreaterThan(2);
});

test('mapped items that double ten times load', async () => {
  const file = new IfcBuilder();
  wallOf(file, doubledItems(file, 10));
  const { scene, warnings } = await openIfc(file);
  expect([scene.getWorldBounds(null).max[0], warnings]).toEqual([expect.closeTo(1.024, 6), []]);
});

test.each([
  ['IFCPARAMETERVALUE(3.14159)', 'IFCPARAMETERVALUE(1.E15)'],
  ['(3,1,3)', '(3,2000000000,3)'],
  ['(2,2),(2,2)', '(2,2),(2,-1)'],
  ['IFCBSPLINECURVEWITHKNOTS(2', 'IFCBSPLINECURVEWITHKNOTS(2000000000'],
])('%s as %s, which web-ifc would never finish, costs only its own product', async (sound, endless) => {
  const { scene, warnings } = await openIfc(Buffer.from(solids().text().replace(sound, endless)));
  expect([scene.meshRenderers.count, warnings]).toEqual([10, [expect.stringContaining('out of all range')]]);
});

test('a placement within itself, and one under thousands, are cut with a warning', async () => {
  for (const place of [
    (file) => file.place(file.origin, `#${file.lines.length + 1}`),
    (file) => nested(30_000, '$', (parent) => file.place(file.origin, parent)),
  ]) {
    const file = new IfcBuilder();
    file.product('IfcWall', 'wall', place(file), [file.box([1000, 1000, 1000])]);
    const { scene, warnings } = await openIfc(file);
    expect([scene.getWorldBounds(null).max[0], warnings[0]]).toEqual([
      expect.closeTo(1),
      expect.stringMatching(/"wall".*placement/),
    ]);
  }
});

test('an expansion counts each use, and nothing in strings and comments', () => {
  const file = new IfcBuilder();
  file.lines.splice(0, Infinity, '#1=A(1);', '#2=A(#1,#1,#9);', "#3=A(#2,#1,'#2'/*#2*/);", '#4=A(#5);', '#5=A(#4,#1);');
  const expansion = new Expansion(scanStep(file.bytes()).entities, { loopBytes: Infinity });
  expect([3, 2, 1, 4, 5, 9].map((id) => expansion.bytesOf(id))).toEqual([
    18 + 16 + 3,
    10 + 6,
    3,
    Infinity,
    Infinity,
    0,
  ]);
});

test('of two entities with one number the later counts, whatever their classes', async () => {
  const file = house();
  file.lines.unshift('#1=IFCAXIS2PLACEMENT3D(#1,$,$);');
  expect((await openIfc(file)).scene.meshes.count).toBe(1);
});

test('lists that nest without end, where a number belongs, count as no number', async () => {
  const deep = '('.repeat(50_000) + ')'.repeat(50_000);
  const file = new IfcBuilder('IFC4', (each) =>
    each.add(`IFCCONVERSIONBASEDUNIT($,.LENGTHUNIT.,'FOOT',${each.add(`IFCMEASUREWITHUNIT(${deep},$)`)})`),
  );
  file.add(`IFCAXIS2PLACEMENT3D($,$,${file.add(`IFCDIRECTION((${deep}))`)})`);
  const { scene, root } = await openIfc(file);
  expect(scene.metadata.get(root).metersPerUnit).toBe(1);
});

test('an archive whose entries share their data is refused', async () => {
  const archive = Buffer.from(zipSync({ 'a.ifc': house().bytes() }));
  const [entry, end] = ['PK\x01\x02', 'PK\x05\x06'].map((mark) => archive.indexOf(mark));
  // The number of entries, which it has twice.
  archive.writeUInt32LE(0x20002, end + 8);
  const twice = Buffer.concat([archive.subarray(0, end), archive.subarray(entry)]);
  await expect(openIfc(twice)).rejects.toThrow(/^INVALID_FILE: .*its directory lists more than it holds/);
});

test('a model on which web-ifc keeps failing is refused in plain words, and the next one loads', async () => {
  const file = new IfcBuilder();
  const deep = nested(2000, file.box([1, 1, 1]), (item) => file.mapped(file.map(item)));
  for (let i = 0; i < 5; i++) wallOf(file, deep);
  await expect(openIfc(file)).rejects.toThrow(/^INVALID_FILE: .*its entities nest too deep\), as on 4 products before/);
  expect((await openIfc(house())).scene.meshes.count).toBe(1);
});
