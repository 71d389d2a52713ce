import { checkName } from '../../../base/arguments.ts';
import { quote } from '../../../base/errors.ts';
import { joinId, type PackedIds, splitId } from '../../../graph/packed-ids.ts';
import type { NodeTable } from '../document.ts';
import { invalidFile } from '../faults.ts';
import { checkList, readIntegers } from './columns.ts';

// The ways in which a stem may be used.
const ALONE = 1;
const WITH_SERIAL = 2;

/** Throws unless each id is split as `splitId` does it, and no two are the same. It makes no string for a node. */
export function readIds(table: NodeTable, count: number): PackedIds {
  const stems = checkList('stems', table.stems).map((each) => checkName('a stem', each));
  const stem = readIntegers('stem', table.stem ?? new Int32Array(count), count, 0, stems.length - 1);
  const serial = readIntegers('serial', table.serial, count, -(2 ** 31), 2 ** 31 - 1);
  if (new Set(stems).size < stems.length) throw invalidFile('a stem is listed twice');
  const uses = Uint8Array.from(
    stems,
    (each) => (splitId(each)[1] === 0 ? ALONE : 0) | (splitId(joinId(each, 1))[1] === 1 ? WITH_SERIAL : 0),
  );
  const refuse = (i: number, fault: string) =>
    invalidFile(`the id ${quote(joinId(stems[stem[i]], serial[i]))} ${fault}`);
  const misfit = findMisfit(stem, serial, uses);
  if (misfit >= 0) throw refuse(misfit, 'is split into the wrong stem and serial');
  const repeat = rises(serial) ? -1 : findRepeat(stem, serial);
  if (repeat >= 0) throw refuse(repeat, 'is on two nodes');
  return { stems, stem, serial };
}

function findMisfit(stem: Int32Array, serial: Int32Array, uses: Uint8Array): number {
  for (let i = 0; i < stem.length; i++) if ((uses[stem[i]] & (serial[i] === 0 ? ALONE : WITH_SERIAL)) === 0) return i;
  return -1;
}

/** As it does in a scene that was built in the order of its tree. */
function rises(serial: Int32Array): boolean {
  for (let i = 1; i < serial.length; i++) if (serial[i] <= serial[i - 1]) return false;
  return true;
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
