import { checkName } from '../../../base/arguments.ts';
import { quote } from '../../../base/errors.ts';
import { joinId, type PackedIds, splitId } from '../../../graph/packed-ids.ts';
import type { NodeTable } from '../document.ts';
import { invalidFile } from '../faults.ts';
import { checkList, readIntegers } from './columns.ts';

/** Throws unless each id is split as `splitId` does it, and no two are the same. It makes no string for a node. */
export function readIds(table: NodeTable, count: number): PackedIds {
  const stems = checkList('stems', table.stems).map((each) => checkName('a stem', each));
  const stem = readIntegers('stem', table.stem ?? new Int32Array(count), count, 0, stems.length - 1);
  const serial = readIntegers('serial', table.serial, count, -(2 ** 31), 2 ** 31 - 1);
  if (new Set(stems).size < stems.length) throw invalidFile('a stem is listed twice');
  const standsAlone = stems.map((each) => splitId(each)[1] === 0);
  const takesSerial = stems.map((each) => splitId(joinId(each, 1))[1] === 1);
  const refuse = (i: number, fault: string) =>
    invalidFile(`the id ${quote(joinId(stems[stem[i]], serial[i]))} ${fault}`);
  for (let i = 0; i < count; i++) {
    if (!(serial[i] === 0 ? standsAlone : takesSerial)[stem[i]])
      throw refuse(i, 'is split into the wrong stem and serial');
  }
  const repeat = findRepeat(stem, serial);
  if (repeat >= 0) throw refuse(repeat, 'is on two nodes');
  return { stems, stem, serial };
}

/** The index of a pair that came before, or −1. */
function findRepeat(stem: Int32Array, serial: Int32Array): number {
  // Chained multiply-shift hashing (Dietzfelbinger et al. 1997). No file can be made to collide under random factors.
  const [a, b] = crypto.getRandomValues(new Int32Array(2)).map((factor) => factor | 1);
  const shift = Math.clz32(stem.length | 1);
  const heads = new Int32Array(2 ** (32 - shift));
  const next = new Int32Array(stem.length + 1);
  for (let i = 0; i < stem.length; i++) {
    // Serials that are close stay close, so ids made in order cost few cache misses.
    const block = (Math.imul(serial[i] >>> 8, a) + Math.imul(stem[i], b)) >>> shift;
    const bucket = (block + (serial[i] & 255)) & (heads.length - 1);
    for (let link = heads[bucket]; link !== 0; link = next[link]) {
      if (serial[link - 1] === serial[i] && stem[link - 1] === stem[i]) return i;
    }
    next[i + 1] = heads[bucket];
    heads[bucket] = i + 1;
  }
  return -1;
}
