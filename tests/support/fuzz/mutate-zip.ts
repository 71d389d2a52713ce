import { mutateBytes } from './mutate.ts';

/** Mostly in the directory at its end, where the names, sizes and places are. */
export function mutateZip(bytes, random) {
  const file = Buffer.from(bytes);
  const start = random.chance(0.7) ? Math.max(file.indexOf('PK\x01\x02'), 0) : 0;
  return Buffer.concat([file.subarray(0, start), mutateBytes(file.subarray(start), random)]);
}
