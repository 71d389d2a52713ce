import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import * as WebIfc from 'web-ifc';
import { getProperties, getType } from '../../src/cad/properties.ts';
import { runRender } from '../../src/cli/render.ts';
import { folderOf } from '../support/cli-folder.ts';
import { findPixels, pixelAt, readPng } from '../support/gpu-pixels.ts';
import { openIfc, volumeOf, worldCorners } from '../support/ifc-builder.ts';
import { boxAround, minus, mustBeNear, norm, unite } from '../support/model-math.ts';
import { CORPUS, EXPECTED } from './corpus.ts';

const files = Object.entries(EXPECTED).filter(([path]) => path.startsWith('ifc/'));

const api = new WebIfc.IfcAPI();
await api.Init();

test.each(files)('%s agrees with the reference, and each element has its id and properties', async (path, expected) => {
  const { scene, root } = await openIfc(join(CORPUS, path));
  const types = Array.from(scene.metadata.nodes(), (node) => getType(scene, node));
  const count = (type) => types.filter((each) => each === type).length;
  const bodies = Array.from(scene.meshRenderers.nodes(), (node) => worldCorners(scene, node));
  const model = api.OpenModel(readFileSync(join(CORPUS, path)));
  const linesOf = (type) => api.GetLines(model, [...api.GetLineIDsWithType(model, type, true)]);
  const elements = linesOf(WebIfc.IFCELEMENT);
  const { bounds, ...counts } = expected;
  expect({
    schema: scene.metadata.get(root).schema,
    elements: elements.filter(({ GlobalId }) => scene.findById(GlobalId.value) !== null).length,
    openings: count('IfcOpeningElement'),
    spaces: count('IfcSpace'),
    storeys: count('IfcBuildingStorey'),
    meshedElements: bodies.length,
    triangles: bodies.flat().length / 3,
  }).toEqual(counts);
  const { min, max } = unite(bodies.map(boxAround));
  mustBeNear([...min, ...max], [...bounds.min, ...bounds.max], 1e-5 * norm(minus(max, min)), 'bounds');

  // The properties are parsed without web-ifc, so its reading of them is a second opinion.
  for (const { GlobalId, Name, type } of elements) {
    const node = scene.findById(GlobalId.value);
    const { Attributes } = getProperties(scene, node);
    expect([getType(scene, node), Attributes.GlobalId, Attributes.Name]).toEqual([
      api.GetNameFromTypeCode(type),
      GlobalId.value,
      Name?.value || undefined,
    ]);
  }
  const wanted = new Map();
  for (const { RelatedObjects, RelatingPropertyDefinition } of linesOf(WebIfc.IFCRELDEFINESBYPROPERTIES)) {
    const set = api.GetLine(model, RelatingPropertyDefinition.value, true);
    for (const member of set.HasProperties ?? set.Quantities ?? []) {
      const value = member.NominalValue ?? member.LengthValue ?? member.AreaValue ?? member.VolumeValue;
      for (const object of RelatedObjects)
        wanted.set(
          JSON.stringify([object.value, set.Name.value, member.Name.value]),
          value ? (value.value ?? 'UNKNOWN') : null,
        );
    }
  }
  const wrong = [...wanted].filter(([key, value]) => {
    const [object, set, name] = JSON.parse(key);
    const node = scene.findById(api.GetRawLineData(model, object).arguments[0].value);
    return getProperties(scene, node)[set][name] !== value;
  });
  expect(wrong).toEqual([]);
  expect(wanted.size > 1000).toBe(expected.storeys > 0);
  api.CloseModel(model);
});

test('solids face outwards, also the ceilings whose faces wind either way in the file', async () => {
  const { scene } = await openIfc(join(CORPUS, 'ifc/Duplex_A_20110907.ifc'), { findRepeats: true });
  const ceilings = [...scene.meshRenderers.nodes()].filter((node) => getType(scene, node) === 'IfcCovering');
  expect(ceilings).toHaveLength(13);
  for (const node of ceilings) expect(volumeOf(scene, node)).toBeGreaterThan(0);
  const board = scene.findById('3bXiCStxP6Fgxdej$yc503');
  const { min, max } = boxAround(worldCorners(scene, board));
  expect(volumeOf(scene, board)).toBeCloseTo(
    minus(max, min).reduce((product, side) => product * side),
    5,
  );
});

test('helio render shows the duplex, with its green roof above its walls', async () => {
  const output = join(folderOf({}), 'out.png');
  await runRender(join(CORPUS, 'ifc/Duplex_A_20110907.ifc'), { output, size: { width: 128, height: 128 } });
  const image = await readPng(output);
  const [red, green, blue] = pixelAt(image, 0, 0);
  const drawn = findPixels(image, (r, g, b) => Math.abs(r - red) + Math.abs(g - green) + Math.abs(b - blue) > 12);
  const roof = findPixels(image, (r, g, b) => g > r + 60 && g > b + 60);
  const meanRow = (pixels) => pixels.reduce((sum, [, y]) => sum + y, 0) / pixels.length;
  expect(roof.length).toBeGreaterThan(drawn.length / 10);
  expect(meanRow(roof)).toBeLessThan(meanRow(drawn) - 5);
});
