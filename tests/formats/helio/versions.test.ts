import { readFileSync } from 'node:fs';
import { Scene } from 'helio-scene';
import { loadScene } from 'helio-scene/file';
import { describe, expect, test } from 'vitest';
import { encodeBinary } from '../../../src/formats/helio/encodings/binary.ts';
import { encodeText } from '../../../src/formats/helio/encodings/text.ts';
import { openSaved } from '../../../src/formats/helio/load.ts';
import { restoreDocument } from '../../../src/formats/helio/restore/restore.ts';
import { MIGRATIONS, upgrade, VERSION } from '../../../src/formats/helio/versions.ts';
import { describeScene } from '../../support/describe-scene.ts';
import { joinBinary, joinLines, refusalOf } from '../../support/saved-files.ts';
import { buildVersion1 } from './version-1/build.ts';

const changing = (kind, change) => (document) => {
  const components = document.nodes.components.map((list) =>
    list.kind === kind ? { ...list, values: list.values.map(change) } : list,
  );
  return { ...document, nodes: { ...document.nodes, components } };
};

/** Two versions to come. Each must run once, and the first before the second. */
const FUTURE = [
  ...MIGRATIONS,
  changing('helio.probe', ({ range, ...rest }) => ({ ...rest, centimetres: range * 100 })),
  changing('helio.probe', ({ centimetres, ...rest }) => ({ ...rest, range: centimetres + 1 })),
];

function rangeIn(bytes) {
  const scene = new Scene();
  restoreDocument(scene.stages.graph, upgrade(openSaved(bytes, false), FUTURE), bytes.length);
  return scene.probes.get(scene.findById('yard')).range;
}

describe.each([
  ['yard.helio', encodeBinary],
  ['yard.helio.jsonl', encodeText],
])('%s of version 1', (name, encode) => {
  const bytes = readFileSync(new URL(`version-1/${name}`, import.meta.url));

  test('still gives its scene', async () => {
    const scene = await loadScene(bytes, { onWarning: expect.unreachable });
    expect(describeScene(scene)).toEqual(describeScene(buildVersion1()));
    const hit = scene.raycast({ origin: [8178659.123, 0.1, 10], direction: [0, 0, -1] });
    expect([scene.getPath(hit.node), hit.distance]).toEqual(['Yard/Crate\\/箱', expect.closeTo(14.5, 6)]);
  });

  test('goes through each migration after its own version, in order', () => {
    expect(rangeIn(bytes)).toBe(401);
    for (const steps of [1, 2]) {
      const document = upgrade(openSaved(bytes, false), FUTURE.slice(0, MIGRATIONS.length + steps));
      expect(rangeIn(encode(document, VERSION + steps))).toBe(401);
    }
    const failing = () => upgrade(openSaved(bytes, false), [(document) => document.absent.field]);
    expect(failing).toThrow('INVALID_FILE: migrating from version 1');
  });
});

test.each([
  ['binary', (version) => joinBinary({ version, json: 'spelled in a new way' })],
  ['text', (version) => joinLines([{ format: 'helio-scene', version, more: 1 }, 'spelled in a new way'])],
])('a newer %s file is refused by its version, whatever it holds', async (_, fileOf) => {
  expect((await refusalOf(fileOf(VERSION + 1), { name: 'next' })).message).toBe(
    `UNSUPPORTED: next: the file is of format version ${VERSION + 1}, and this helio-scene reads up to version ${VERSION}; update the package`,
  );
  expect((await refusalOf(fileOf(0))).code).toBe('INVALID_FILE');
});
