// Stages of binary layers. Changed bytes test the LZ4 and the coding of integers, and changed tables what lies behind.
import { CASES } from '../../usd-cases.ts';
import { cratesOf, joinCrate, splitCrate } from '../../usd-crate.ts';
import { mutateBytes, mutateFile, oneOf } from '../mutate.ts';
import usda from './usda.ts';

function mutateTable(bytes, random) {
  const crate = splitCrate(bytes);
  const { tokens, strings, fields, values, sets, paths, specs } = crate;
  const change = (list, other) => {
    const at = random.below(list.length);
    list[at] = random.chance(0.5) ? random.pick(list) : other(list[at]);
  };
  const value = 2 * random.below(fields.length);
  oneOf(
    random,
    () => change(tokens, (token) => random.pick(['', '{', '{a=}', '.', '/', '__proto__', `${token}.x`])),
    () =>
      change(random.pick([strings, fields, sets, ...paths, ...specs]), (old) =>
        random.pick([old + 1, -old, -1, -2, 2 ** 30]),
      ),
    // A value gets another's content, another type, other flags, or another place.
    () => values.splice(value, 2, ...values.slice(2 * random.below(fields.length)).slice(0, 2)),
    () => values.splice(value + 1, 1, (values[value + 1] & ~0xff0000) | (random.below(62) << 16)),
    () => values.splice(value + 1, 1, values[value + 1] ^ (1 << (28 + random.below(4)))),
    () => values.splice(value, 1, random.below(crate.body.length)),
    () => Buffer.from(mutateBytes(crate.body.subarray(88), random)).copy(crate.body, 88),
  );
  return joinCrate(crate);
}

export default {
  seeds: () => Object.keys(CASES).map(cratesOf),
  mutate: (bytes, random) => (random.chance(0.2) ? mutateBytes(bytes, random) : mutateFile(bytes, random, mutateTable)),
  run: usda.run,
};
