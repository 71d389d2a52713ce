import { join } from 'node:path';
import { zipSync } from 'fflate';
import { reimport } from 'helio-scene/edit';
import { loadIfc } from 'helio-scene/ifc';
import { expect, test } from 'vitest';
import { openFile } from '../../../src/cli/open-file.ts';
import { scanStep } from '../../../src/formats/ifc/step/scan.ts';
import { folderOf } from '../../support/cli-folder.ts';
import { helio } from '../../support/cli-run.ts';
import { IfcBuilder, openIfc } from '../../support/ifc-builder.ts';
import { house } from '../../support/ifc-samples.ts';

const encode = (text) => new TextEncoder().encode(text);

test('the tree is the spatial structure, and a storey takes its elements along', async () => {
  const { scene, warnings } = await openIfc(house());
  expect(['wall', 'flight', 'stray'].map((id) => scene.getPath(scene.findById(id)))).toEqual([
    'model/Project/site/building/storey/wall',
    'model/Project/site/building/storey/stair/flight',
    'model/Project/stray',
  ]);
  expect([...scene.getPosition(scene.findById('wall'))]).toEqual([1, 0, 0]);
  scene.setPosition(scene.findById('storey'), [0, 10, 0]);
  expect(scene.getWorldBounds(scene.findById('wall')).min[1]).toBeCloseTo(10, 5);
  expect(warnings).toEqual([]);
});

test('a changed file goes over its copy by GlobalId', async () => {
  const { scene, root } = await openIfc(house());
  const wall = scene.findById('wall');
  const next = await loadIfc(encode(house().text().replace("$,'wall'", "$,'renamed'")), { worker: false });
  reimport(scene, root, next);
  expect([scene.getName(wall), scene.metadata.get(wall).properties.Attributes.Name]).toEqual(['renamed', 'renamed']);
});

test('files load as tools write them: zipped, with a mark, with comments, in any order', async () => {
  const shuffled = house();
  shuffled.lines.reverse();
  const text = house().text();
  const files = [
    zipSync({ 'readme.txt': encode('hello'), 'models/House.IFC': encode(text) }),
    encode(`\ufeff${text.replaceAll('\n', "\r\n/* it's; */ ").replaceAll('=', ' = ')}\0\0`),
    encode(text.replace('END-ISO-10303-21;', '')),
    shuffled.bytes(),
  ];
  for (const file of files) {
    const { scene, warnings } = await openIfc(file);
    expect([scene.nodeCount, scene.meshes.count, warnings]).toEqual([9, 1, []]);
  }
});

test('a chain of 20,000 parts loads, and loops and doubled ids are mended with a warning', async () => {
  const file = new IfcBuilder();
  const parts = Array.from({ length: 20_000 }, (_, i) => file.product('IfcElementAssembly', `p${i}`));
  for (const [i, part] of parts.entries()) file.relate('AGGREGATES', parts.at(i - 1), `(${part})`);
  file.product('IfcWall', 'p7');
  file.add("IFCSPACESHIP('x')");
  const { scene, warnings } = await openIfc(file);
  expect([scene.nodeCount, scene.getParent(scene.findById('p19999'))]).toEqual([20_003, scene.findById('p19998')]);
  expect(warnings).toEqual(
    [/"IFCSPACESHIP" is no class/, /a part of itself/, /no GlobalId of its own/].map((each) =>
      expect.stringMatching(each),
    ),
  );
});

test('a shape that breaks web-ifc costs only its own product', async () => {
  const file = new IfcBuilder();
  const next = `#${file.lines.length + 3}`;
  const map = file.map(next);
  const operator = `#${file.lines.length + 3}`;
  const item = file.add(`IFCMAPPEDITEM(${map},${operator})`);
  file.add(`IFCCARTESIANTRANSFORMATIONOPERATOR3D($,$,${file.point([0, 0, 0])},$,$)`);
  const endless = file.product('IfcWall', 'endless', file.place(), [item]);
  let deep = file.box([1, 1, 1]);
  for (let i = 0; i < 2000; i++) deep = file.mapped(file.map(deep));
  file.product('IfcWall', 'deep', file.place(), [deep]);
  file.product('IfcWall', 'lacking', file.place(), ['#9999']);
  file.product('IfcWall', 'lost', file.place(file.axes([1.5e300, 0, 0])), [file.box([1, 1, 1])]);
  file.product('IfcWall', 'sound', file.place(), [file.box([1, 1, 1])]);
  const { scene, warnings } = await openIfc(file);
  expect([...scene.meshRenderers.nodes()]).toEqual([scene.findById('sound')]);
  expect(warnings[0]).toContain(`${endless}: `);
  expect(warnings.join('\n')).toMatch(
    /holds itself.*\n.*"deep": web-ifc failed on it \(its entities nest too deep.*\n.*"lacking": may be incomplete.*9999.*\n.*"lost": has a shape with no size or place/s,
  );
});

test('every prefix of a file is refused until its data have ended', () => {
  const text = house().text();
  for (let length = 0; length < text.lastIndexOf('ENDSEC;') + 7; length++)
    expect(() => scanStep(encode(text.slice(0, length)))).toThrow(/^INVALID_FILE: is cut short/);
});

test.each([
  ['', /^INVALID_FILE: a\.ifc: is empty/],
  ['{ "asset": {} }', /^INVALID_FILE: a\.ifc: is not an IFC file/],
  ['<?xml version="1.0"?><ifcXML/>', /^UNSUPPORTED: a\.ifc: is ifcXML/],
  [
    new IfcBuilder('AUTOMOTIVE_DESIGN').text(),
    /^UNSUPPORTED: a\.ifc: is a STEP file that is not IFC.*AUTOMOTIVE_DESIGN/,
  ],
  [new IfcBuilder('IFC9').text(), /^UNSUPPORTED: a\.ifc: has the schema "IFC9"/],
  [house().text().split('#6=')[0], /^INVALID_FILE: a\.ifc: is cut short: it ends at line 13/],
  [
    house().text().replace('#3=', '<<<<<<< ours\n#3='),
    /^INVALID_FILE: a\.ifc: line 10: expected an entity, but found "<<<<<<< ours"/,
  ],
  [zipSync({ 'a.txt': encode('a') }), /^INVALID_FILE: a\.ifc: is an archive of 0 \.ifc files/],
  [zipSync({ 'a.ifc': house().bytes() }).slice(0, 300), /^INVALID_FILE: a\.ifc: is a damaged archive/],
])('bad file %# is refused with its cause', async (file, message) => {
  await expect(openIfc(typeof file === 'string' ? encode(file) : file, { name: 'a.ifc' })).rejects.toThrow(message);
});

test('progress rises to its total, and a signal ends the load', async () => {
  const seen = [];
  await openIfc(house(), { onProgress: (progress) => seen.push(progress) });
  const steps = seen.filter(({ stage }) => stage === 'decode').map(({ loaded }) => loaded);
  expect([seen[0].stage, steps[0], steps.at(-1)]).toEqual(['read', 0, seen.at(-1).total]);
  expect(steps).toEqual(steps.toSorted((a, b) => a - b));
  const controller = new AbortController();
  const onProgress = ({ stage }) => stage === 'decode' && controller.abort(new Error('enough'));
  await expect(openIfc(house(), { signal: controller.signal, onProgress })).rejects.toThrow('enough');
  await expect(openIfc(house(), { circleSegments: 2 })).rejects.toThrow(/^INVALID_ARGUMENT: circleSegments/);
});

test('the commands know a file by its content, and convert keeps its ids', async () => {
  const folder = folderOf({ 'house.txt': house().bytes() });
  expect(await helio('convert', join(folder, 'house.txt'), join(folder, 'house.glb'))).toMatchObject({
    status: 0,
    stderr: '',
  });
  const { stdout } = await helio('inspect', join(folder, 'house.glb'), '--json');
  expect(JSON.parse(stdout)).toMatchObject({ nodes: 8, meshNodes: 1, triangles: 12 });
  const { scene } = await openFile(join(folder, 'house.glb'));
  expect(scene.metadata.get(scene.findById('wall')).type).toBe('IfcWall');
});
