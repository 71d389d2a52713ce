// Mutations that know no format. Each takes a `Random` of model-math.ts and leaves its input as it was.

/** One of these functions' results. */
export const oneOf = (random, ...choices) => random.pick(choices)();

const EDGE_WORDS = [
  0,
  1,
  2,
  3,
  4,
  8,
  127,
  128,
  255,
  256,
  0xffff,
  0x10000,
  2 ** 24,
  2 ** 27,
  2 ** 31 - 1,
  2 ** 31,
  -2,
  -1,
];
const EDGE_FLOATS = [0, -0, -1, 1e-45, 1e-30, 1e19, 1e30, 3.4e38, -3.4e38, Infinity, -Infinity, Number.NaN];
const EDGE_NUMBERS = [
  ...EDGE_WORDS,
  ...EDGE_FLOATS.filter(Number.isFinite),
  ...[0.5, 1e6, 4e6, 2 ** 32, 2 ** 53, 1e39, 1e155, 1.7e308, -1.7e308, 5e-324],
];
const EXTREMES = [0, 5e-324, 1e-160, 1e-40, 1e-20, 1e19, 1e30, 3.3e38, 1e100, 1e155, 1.7e308, -1e19, -3.3e38, -1.7e308];
const ODD_KEYS = ['__proto__', 'constructor', 'toString', 'length', 'hasOwnProperty', 'then', '', '0'];
const ODD_TEXTS = [
  ...ODD_KEYS,
  ...['\0', '\ud800', '\x1b[2J', 'a/b', '..', '../x', '%', '%2e%2e/x', 'x'.repeat(70_000), 'NaN', '1'],
  ...['data:', 'data:,', 'data:;base64,=', 'https://[', 'https://elsewhere.invalid/x', '//elsewhere.invalid/x'],
];
const ODD_VALUES = [null, true, false, [], [[]], [null], [0], {}, { length: 4e9 }, { toString: 0, valueOf: 0 }];

/** Flips, overwrites, cuts, repeats or drops a few bytes. */
export function mutateBytes(bytes, random) {
  const file = Buffer.from(bytes);
  if (file.length < 8) return Buffer.concat([file, Buffer.of(random.below(256))]);
  // Headers and counts gather at the start.
  const at = random.below(random.chance(0.3) ? Math.min(file.length - 7, 96) : file.length - 7);
  const end = at + 1 + random.below(Math.min(file.length - at, 64));
  const inPlace = (write) => () => {
    write();
    return file;
  };
  return oneOf(
    random,
    inPlace(() => file.writeUInt8(file[at] ^ (1 << random.below(8)), at)),
    inPlace(() => file.writeUInt8(random.below(256), at)),
    inPlace(() => file.writeUInt32LE(random.pick(EDGE_WORDS) >>> 0, at & ~3)),
    inPlace(() => file.writeUInt32LE(random.pick(EDGE_WORDS) >>> 0, at)),
    inPlace(() => file.writeUInt32LE((file.readUInt32LE(at & ~3) + random.below(17) - 8) >>> 0, at & ~3)),
    inPlace(() => file.writeFloatLE(random.pick(EDGE_FLOATS), at & ~3)),
    inPlace(() => file.writeDoubleLE(random.pick([...EDGE_FLOATS, 1e155, 1.7e308]), at & ~7)),
    inPlace(() => file.fill(random.pick([0, 255]), at, end)),
    inPlace(() => file.copy(file, random.below(file.length), at, end)),
    () =>
      oneOf(
        random,
        () => file.subarray(0, at),
        () => Buffer.concat([file.subarray(0, at), file.subarray(end)]),
        () => Buffer.concat([file.subarray(0, end), file.subarray(at)]),
      ),
  );
}

/** Swaps a number for an edge value or a word for another of the text, or drops, repeats or moves a line. */
export function mutateText(bytes, random) {
  const byLine = random.chance(0.3);
  const parts = Buffer.from(bytes)
    .toString('latin1')
    .split(byLine ? /(?<=\n)/ : /([-+]?\d[\d.]*(?:[eE][-+]?\d+)?|[A-Za-z_]\w*)/);
  if (parts.length < 3) return mutateBytes(bytes, random);
  const place = () => (byLine ? random.below(parts.length) : 1 + 2 * random.below(parts.length >> 1));
  const [at, other] = [place(), parts[place()]];
  if (byLine) parts[at] = random.pick(['', other, parts[at] + other, parts[at].repeat(2)]);
  else if (/\d/.test(parts[at]) && random.chance(0.7)) parts[at] = String(random.pick(EDGE_NUMBERS));
  else parts[at] = random.chance(0.8) ? other : random.pick(ODD_KEYS);
  return Buffer.from(parts.join(''), 'latin1');
}

const isTree = (value) => typeof value === 'object' && value !== null;
/** Likely no index: a fraction, or a part of a vector or a matrix. */
const isMeasure = (holder, key) => typeof holder[key] === 'number' && (holder[key] % 1 !== 0 || holder.length >= 3);
const copyOf = (value) => JSON.parse(JSON.stringify(value ?? null));
/** Plain assignment would take `__proto__` for the prototype. */
const put = (holder, key, value) =>
  Object.defineProperty(holder, key, { value, enumerable: true, writable: true, configurable: true });

/**
 * Changes one place of an object or list: a number to an edge value or to a neighbour, which makes cycles of
 * references; a value to another type, or to what its key holds elsewhere; a key added, or a value nested deeply.
 */
export function mutateJson(json, random) {
  const top = { json: copyOf(json) };
  const places = [];
  const measures = [];
  for (const holders = [top.json]; holders.length > 0; ) {
    const holder = holders.pop();
    const keys = isTree(holder) ? Object.keys(holder) : [];
    // Or long lists of numbers would get nearly all mutations.
    const share = Array.isArray(holder) && !isTree(holder[0]) ? 2 / keys.length : 1;
    for (const key of keys) {
      if (share >= 1 || random.chance(share)) places.push([holder, key]);
      if (isMeasure(holder, key)) measures.push([holder, key]);
      holders.push(holder[key]);
    }
  }
  if (measures.length > 0 && random.chance(0.15)) {
    // Most of these load, and their products overflow further on.
    for (let left = 1 + random.below(6); left > 0; left--) put(...random.pick(measures), random.pick(EXTREMES));
    return top.json;
  }
  const [holder, key] = places.length > 0 ? random.pick(places) : [top, 'json'];
  const value = holder[key];
  const [otherHolder, otherKey] = places.length > 0 ? random.pick(places) : [top, 'json'];
  const set = (make) => () => put(holder, key, copyOf(make()));
  const namesake = () => random.pick(places.filter(([, name]) => name === key))?.[0][key];
  const ofItsType =
    typeof value === 'number'
      ? [set(() => random.pick(EDGE_NUMBERS)), set(() => random.pick([value - 1, value + 1, -value, random.below(6)]))]
      : Array.isArray(value)
        ? [
            set(() => [...value, random.pick(value)]),
            set(() => value.map((item) => (typeof item === 'number' ? random.pick(EDGE_NUMBERS) : item)).reverse()),
          ]
        : isTree(value)
          ? [
              () => put(value, otherKey, copyOf(otherHolder[otherKey])),
              () => put(value, random.pick(ODD_KEYS), { x: 1 }),
            ]
          : [
              set(() =>
                typeof value === 'boolean' ? !value : spliced(random.chance(0.5) ? String(value) : '', random),
              ),
            ];
  oneOf(
    random,
    ...ofItsType,
    ...ofItsType,
    set(namesake),
    () => (Array.isArray(holder) ? holder.splice(Number(key), 1) : delete holder[key]),
    set(() => random.pick([random.pick(ODD_VALUES), random.pick(ODD_TEXTS), otherHolder[otherKey], [value], DEEP])),
  );
  return top.json;
}

function spliced(text, random) {
  const at = random.below(text.length + 1);
  return text.slice(0, at) + random.pick(ODD_TEXTS) + text.slice(at);
}

/** Stands for lists nested deeper than any stack, which `JSON.stringify` cannot write. */
const DEEP = 'nested very deeply';

export const jsonText = (json) =>
  Buffer.from(JSON.stringify(json).replaceAll(`"${DEEP}"`, '['.repeat(20_000) + ']'.repeat(20_000)));

/** Mostly by its structure. What an earlier mutation has broken, `byStructure` may throw on. */
export function mutateFile(bytes, random, byStructure) {
  try {
    if (random.chance(0.9)) return byStructure(bytes, random);
  } catch {}
  return mutateBytes(bytes, random);
}

export const mutateJsonText = (bytes, random) =>
  jsonText(mutateJson(JSON.parse(Buffer.from(bytes).toString()), random));
