// Small stages that ask for far more than they hold are refused, and large ones that hold what they ask for load.

import { zipSync } from 'fflate';
import { expect, onTestFinished, test } from 'vitest';
import { Budget } from '../../../src/formats/usd/budget.ts';
import { times } from '../../support/times.ts';
import { layer, ops, prim, SQUARE } from '../../support/usd-cases.ts';
import { cratesOf, joinCrate, long, lz4, splitCrate, words } from '../../support/usd-crate.ts';
import { load } from '../../support/usd-stage.ts';

const lines = (count, make) => times(count, make).join('\n');

/** Classes of which each has the next, twice, as `twice` says; the last holds `leaf`. */
const doubling = (levels, twice, leaf = prim('def Cube "Box"')) =>
  [
    lines(levels, (i) => twice(`class Xform "L${i}"`, `</L${i + 1}>`)),
    prim(`class Xform "L${levels}"`, leaf),
    prim('def "Top" (references = </L0>)'),
  ].join('\n');

const children = (metadata) => (head, next) =>
  prim(head, ...['a', 'b'].map((name) => prim(`def "${name}" (${metadata} = ${next})`)));
const INSTANCES = children('instanceable = true; references');

const instancer = (head, prototype, count) =>
  prim(head, `rel prototypes = ${prototype}`, `int[] protoIndices = [${times(count, () => 0)}]`);

/** A binary layer whose one prim has the `customData` that `append` writes. That gives the place of what it adds. */
function withCustomData(write) {
  const crate = splitCrate(cratesOf('every kind of value')['root.usda']);
  const parts = [crate.body];
  let end = crate.body.length;
  const append = (...bytes) => {
    parts.push(Buffer.concat(bytes));
    end += parts.at(-1).length;
    return end - parts.at(-1).length;
  };
  /** Of `[place, type and flags]`. Only the first few have names of their own. */
  const dictionary = (values) => [
    append(long(values.length), ...values.flatMap((value, i) => [words([i % 8]), long(8), words(value)])),
    31 << 16,
  ];
  const field = crate.fields.findIndex((token) => crate.tokens[token] === 'customData');
  crate.values.splice(field * 2, 2, ...write(append, dictionary));
  return { 'a.usdc': joinCrate({ ...crate, body: Buffer.concat(parts) }) };
}

const [ARRAY, COMPRESSED, INT, FLOAT] = [1 << 31, 1 << 29, 3 << 16, 8 << 16];
/** So many compressed zeros. */
const zeros = (count) => lz4(Buffer.alloc(4), Math.ceil(count / 4));
const zip = (files) => zipSync(files, { level: 6 });

const mesh = (head, corners, ...more) =>
  prim(
    head,
    `point3f[] points = [${times(corners, (i) => `(${(i * i) % 1009}, ${(i * i * i) % 1013}, 0)`)}]`,
    `int[] faceVertexCounts = [${corners}]`,
    `int[] faceVertexIndices = [${times(corners, (i) => i)}]`,
    ...more,
  );

/** Each with words of its refusal. */
const EXPANDING = {
  'references that double': [() => layer(doubling(40, children('references'))), 'prims, the limit for'],
  'inherits that double': [() => layer(doubling(40, children('inherits'))), 'prims, the limit for'],
  'specializes that double': [() => layer(doubling(40, children('specializes'))), 'prims, the limit for'],
  'instances that double': [() => layer(doubling(60, INSTANCES)), 'more than 2097152 prims'],
  'variants that double': [
    () =>
      layer(
        doubling(40, (head, next) =>
          prim(
            `${head} (variantSets = ["u", "v"]; variants = { string u = "x"; string v = "x" })`,
            `variantSet "u" = { "x" (references = ${next}) {} }\nvariantSet "v" = { "x" (references = ${next}) {} }`,
          ),
        ),
      ),
    /arcs|steps/,
  ],
  'sublayers that double': [
    () =>
      Object.fromEntries(
        times(40, (i) => [`${i}.usda`, layer('', `subLayers = [@${i + 1}.usda@, @./${i + 1}.usda@]`)]),
      ),
    'over 10000 sublayers',
  ],
  'thousands of sublayers under each of many prims': [
    () =>
      Object.fromEntries(
        times(13, (i) => [
          `${i}.usda`,
          i < 12
            ? layer('', `subLayers = [@${i + 1}.usda@, @./${i + 1}.usda@]`)
            : layer(doubling(16, children('references'))),
        ]),
      ),
    /arcs|steps/,
  ],
  'point instancers that double': [
    () =>
      layer(
        lines(30, (i) => instancer(`${i ? 'class' : 'def'} PointInstancer "P${i}"`, `</P${i + 1}>`, 2)) +
          prim('class Cube "P30"'),
      ),
    'prims, the limit for',
  ],
  'point instancers of a thousand, three deep': [
    () =>
      layer(
        lines(3, (i) => instancer(`${i ? 'class' : 'def'} PointInstancer "P${i}"`, `</P${i + 1}>`, 1000)) +
          prim('class Cube "P3"'),
      ),
    'prims, the limit for',
  ],
  'instances that are deep within each other': [
    () =>
      layer(
        doubling(4, (head, next) =>
          prim(
            head,
            `${'def "a" {'.repeat(500)}${prim(`def "b" (instanceable = true; references = ${next})`)}${'}'.repeat(500)}`,
          ),
        ),
      ),
    'nest more than 1000 deep',
  ],
  'a long name above many prims': [
    () => layer(prim(`def "${'x'.repeat(20_000)}" (references = </L0>)`) + doubling(18, INSTANCES)),
    'numbers',
  ],
  'an animation in each instance': [
    () =>
      layer(
        doubling(16, INSTANCES, prim('def Cube "Box"', ops('float xformOp:rotateX.timeSamples = { 0: 0, 1000: 1e6 }'))),
      ),
    'samples of animation',
  ],
  'one operation over and over': [
    () =>
      layer(
        prim(
          'def Xform "A"',
          `float xformOp:rotateX.timeSamples = { ${times(300, (i) => `${i * 99}: ${i % 2}e9`)} }`,
          `uniform token[] xformOpOrder = [${times(1000, () => '"xformOp:rotateX"')}]`,
        ),
      ),
    'steps of work',
  ],
  'a mesh that differs in each copy': [
    () =>
      layer(
        doubling(
          10,
          (head, next) =>
            prim(
              head,
              prim(`def "a" (references = ${next})`),
              prim(`def "b" (references = ${next} (offset = ${2 ** next.match(/\d+/)}))`),
            ),
          prim('def Points "Dust"', `point3f[] points.timeSamples = { 0: [${times(9000, () => '(0,0,0)')}] }`),
        ),
      ),
    'numbers',
  ],
  'dictionaries that double': [
    () =>
      withCustomData((_, dictionary) => {
        let inner = dictionary([]);
        for (let i = 0; i < 60; i++) inner = dictionary([inner, inner]);
        return inner;
      }),
    'numbers',
  ],
  'dictionaries that are deep by sharing': [
    () =>
      withCustomData((_, dictionary) => {
        const all = [dictionary([])];
        while (all.length < 20_000) all.push(dictionary([all.at(-1)]));
        return dictionary(all);
      }),
    'nest more than 64 deep',
  ],
  'arrays that overlap': [
    () =>
      withCustomData((append, dictionary) => {
        const start = append(...times(8000, () => long(8000)), Buffer.alloc(32_000));
        return dictionary(times(8000, (i) => [start + 8 * i, ARRAY | FLOAT]));
      }),
    'values in its binary layers',
  ],
  'an array of a hundred million zeros': [
    () => withCustomData((append) => [append(long(1e8), zeros(1e8)), ARRAY | COMPRESSED | INT]),
    'values in its binary layers',
  ],
  'a table of fifty million paths': [
    () => ({
      'a.usdc': joinCrate(splitCrate(cratesOf('shapes')['root.usda']), {
        PATHS: [long(5e7), long(5e7), ...times(3, () => zeros(5e7))],
      }),
    }),
    'values in its binary layers',
  ],
  'packages within packages': [
    () => {
      const padded = (file) => ({ ...file, padding: new Uint8Array(2 ** 16) });
      const inner = zip(padded({ 'a.usda': Buffer.from(layer(prim('def "A"', SQUARE))) }));
      const kit = zip(
        Object.fromEntries(times(20, (i) => [`${i}.usdz`, inner]).concat([['a.usda', Buffer.from(layer(''))]])),
      );
      const root = layer('', `subLayers = [${times(20, (i) => `@kit.usdz[${i}.usdz]@`)}]`);
      return { 'a.usdz': zip({ 'a.usda': Buffer.from(root), 'kit.usdz': kit }) };
    },
    'bytes in its packages',
  ],
  'a face of 10,000 corners that crosses itself, in copies': [
    () =>
      layer(
        mesh('class Mesh "M"', 10_000) +
          lines(50, (i) => prim(`def "M${i}" (references = </M>)`, `int[] holeIndices = [${i + 1}]`)),
      ),
    'steps of work',
  ],
};

/** Until the test ends, what is spent passes through `change`. A spy would record millions of calls. */
function onSpending(change) {
  const { spend } = Budget.prototype;
  Budget.prototype.spend = function (cost, amount) {
    spend.call(this, cost, change(amount));
  };
  onTestFinished(() => {
    Budget.prototype.spend = spend;
  });
}

/** These are known only as they run, and a second or two goes by before they are refused. */
const SLOW =
  /^(variants|thousands|point instancers that|an animation|one operation|a mesh|a face|dictionaries that double)/;

test.each(Object.keys(EXPANDING))('%s: refused', async (name) => {
  const [make, words] = EXPANDING[name];
  // So all their work is made dearer.
  if (SLOW.test(name)) onSpending((amount) => amount * 16);
  const error = await load(make()).catch((thrown) => thrown);
  expect([error.code, error.message]).toEqual(['LIMIT_EXCEEDED', expect.stringMatching(words)]);
});

test('a stage is counted by the payloads that are loaded, and with each prototype once', async () => {
  const heavy = prim(
    'class "Heavy"',
    lines(1000, (i) => prim(`over "x${i}"`)),
  );
  const stage = (metadata) =>
    layer(
      heavy +
        prim('class "Lot"', prim(`def "A" (${metadata} = </Heavy>)`)) +
        lines(3000, (i) => prim(`def "L${i}" (references = </Lot>)`)),
    );
  const loads = [
    load(stage('instanceable = true; references')),
    load(stage('payload'), { payloads: (path) => path === '/L0/A' }),
  ];
  for (const asset of await Promise.all(loads)) expect(asset.content.nodes.count).toBe(6000);
  await expect(load(stage('payload'))).rejects.toThrow(/^LIMIT_EXCEEDED: .* prims/);
});

test('what lies under a moving prim, and what instances share, is not charged for each of them', async () => {
  const spent = [];
  onSpending((amount) => {
    spent[spent.length - 1] += amount;
    return amount;
  });
  for (const length of [10, 3000]) {
    spent.push(0);
    const numbers = `[${times(length, () => 1)}]`;
    const leaf = prim(
      `def Mesh "M" (customData = { int[] a = ${numbers} })`,
      SQUARE,
      `int[] primvars:st:indices = ${numbers}`,
      'float2[] primvars:st = [(0, 0), (1, 1)]',
    );
    const moving = ops(`double xformOp:translateX.timeSamples = { ${times(length, (i) => `${i}: ${i}`)} }`);
    await load(layer(doubling(9, INSTANCES, leaf) + prim('def Xform "Moving" (references = </L0>)', moving)));
  }
  // Each more number or sample costs less than one for each of the 1,024 meshes.
  expect((spent[1] - spent[0]) / 2990).toBeLessThan(1024);
});

test('prims 1,000 deep load, each of them moving, under one that takes all that back', async () => {
  const step = ops('double xformOp:translateX.timeSamples = { 0: 1, 0.1: 2 }');
  const leaf = prim('def Cube "Box"', 'uniform token[] xformOpOrder = ["!resetXformStack!"]');
  const { nodes } = (await load(layer(`def Xform "a" {\n${step}\n`.repeat(999) + leaf + '}'.repeat(999)))).content;
  expect([nodes.count, nodes.poses.at(-10)]).toEqual([1000, -999]);
});
