// `openusd.json` holds what OpenUSD made of these stages; `scripts/usd-reference.ts` writes it.
import { createHash } from 'node:crypto';
import { Scene } from 'helio-scene';
import { animationsOf, getWorldVertices } from 'helio-scene/animation';
import { describe, expect, test } from 'vitest';
import { expectNear } from '../../support/cube-scene.ts';
import { CASES } from '../../support/usd-cases.ts';
import { cratesOf } from '../../support/usd-crate.ts';
import { randomStage } from '../../support/usd-random.ts';
import { describeRandom, inMetres, load } from '../../support/usd-stage.ts';
import openUsd from './openusd.json';

describe.each(['text', 'binary'])('in the %s encoding', (encoding) => {
  const filesOf = (name) => (encoding === 'text' ? CASES[name] : cratesOf(name));

  test.each(Object.keys(CASES))('%s: prims, places, sizes and materials are those of OpenUSD', async (name) => {
    const { unit, up, frames } = openUsd.cases[name];
    const asset = await load(filesOf(name));
    expect(asset.warnings).toEqual([]);
    const scene = new Scene();
    const root = scene.instantiate(asset);
    const drawn = Object.values(frames[0].prims).filter(
      (fact, i) => fact.extent || Object.keys(frames[0].prims)[i].endsWith(']'),
    );
    expect(scene.meshRenderers.count).toBe(drawn.length);

    for (const { seconds, prims } of frames) {
      if (seconds > 0) animationsOf(scene).play(root, undefined, { loop: false });
      scene.update(seconds);
      for (const [path, { world, visible, extent, material, points }] of Object.entries(prims)) {
        const node = scene.findById(path);
        expect([path, node !== null && scene.isVisible(node)]).toEqual([path, visible]);
        expectNear(scene.getWorldMatrix(node), inMetres(world, 4, unit, up), 2e-3);
        if (!extent) continue;
        const [primitive] = scene.meshes.get(scene.getMesh(node)).primitives;
        const { min, max } = scene.geometries.get(primitive.geometry).bounds;
        expectNear([...min, ...max], extent);
        expect([path, scene.materials.get(primitive.material).name]).toEqual([path, material ?? 'displayColor']);
        if (points) expectNear(getWorldVertices(scene, node), inMetres(points, 3, unit, up), 1e-3);
      }
    }
  });

  test('every kind of value reads as it was written', async () => {
    const scene = new Scene();
    scene.instantiate(await load(filesOf('every kind of value')));
    const half = 1638 / 16384;
    expect(scene.metadata.get(scene.findById('/Größe'))).toEqual({
      kind: 'component',
      userProperties: { part: 'A-7' },
      customData: {
        ...{ yes: true, small: -5, large: -5e9, wide: 4e9, exact: 0.1, short: 0.5, half, time: 3 },
        ...{ 'a key': "it's A\n", word: 'w', file: 'a@b.png', files: ['a.png', 'b.png'], texts: ['a', 'b'], none: [] },
        ...{ inlined: [1, -2, 3], pair: [0.1, 1000], halves: [0.5, half], turn: [2, 3, 4, 1] },
        ...{ diagonal: [2, 0, 0, 3], full: [1, 2, 3, 4, 5, 6, 7, 8, 9], inner: { empty: {} } },
        whole: Array.from({ length: 20 }, (_, i) => i * i - 50),
        few: Array.from({ length: 40 }, (_, i) => [0.25, -0.1][i % 2]),
        steps: Array.from({ length: 20 }, (_, i) => (-6) ** i),
      },
    });
  });
});

/** The seeds of the stages in which some prim's opinions, value or targets are not OpenUSD's. */
async function differing(digests, specializes) {
  const seeds = [];
  for (const [i, digest] of digests.entries()) {
    const lines = await describeRandom(randomStage(i + 1, specializes));
    if (digest && !createHash('sha1').update(lines.join('\n')).digest('hex').startsWith(digest)) seeds.push(i + 1);
  }
  return seeds;
}

// docs/formats/usd.md tells in what the listed stages differ.
test('all but three of 200 random stages of sublayers, references, payloads, variants, inherits and instances compose as in OpenUSD', async () => {
  expect(await differing(openUsd.random, false)).toEqual([69, 116, 126]);
});

test('so do all but 25 of 200 that also specialize', async () => {
  expect(await differing(openUsd.specializing, true)).toEqual([
    19, 22, 71, 72, 87, 89, 91, 101, 108, 110, 122, 125, 128, 135, 138, 145, 148, 159, 166, 167, 171, 172, 184, 190,
    197,
  ]);
});
