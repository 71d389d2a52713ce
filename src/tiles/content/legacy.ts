// The tile formats of 3D Tiles 1.0, in little-endian 32-bit words:
//
//   b3dm, pnts  | magic | 1 | length | 4 lengths of tables |          feature JSON, binary | batch JSON, binary | body
//   i3dm        | magic | 1 | length | 4 lengths of tables | is GLB | feature JSON, binary | batch JSON, binary | body
//   cmpt        | magic | 1 | length | count | tiles…

import type { Report } from '../../formats/report.ts';
import { FeatureTable } from './feature-table.ts';
import { magicOf, parseObject } from './file-parts.ts';

const HEADER_BYTES: Readonly<Record<string, number>> = { b3dm: 28, pnts: 28, i3dm: 32, cmpt: 16 };

export interface LegacyTile {
  readonly magic: string;
  readonly table: FeatureTable;
  readonly body: Uint8Array;
  /** Whether the body is the URI of a glTF. */
  readonly isUri: boolean;
}

export const isLegacy = (bytes: Uint8Array): boolean => Object.hasOwn(HEADER_BYTES, magicOf(bytes));

/** The tiles in a file, with composites opened. */
export function splitLegacy(file: Uint8Array, report: Report): LegacyTile[] {
  const refuse = (message: string) => report.error('INVALID_FILE', '', message);
  const tiles: LegacyTile[] = [];
  const runs = [{ bytes: file, count: 1 }];
  for (let { bytes, count } of runs) {
    for (; count > 0; count--) {
      const magic = magicOf(bytes);
      if (!isLegacy(bytes)) throw refuse('a composite holds something that is no b3dm, i3dm, pnts or cmpt');
      const header = HEADER_BYTES[magic];
      if (bytes.length < header) throw refuse(`the file is truncated inside its ${magic} header`);
      const view = new DataView(bytes.buffer, bytes.byteOffset, header);
      const word = (index: number) => view.getUint32(index * 4, true);
      if (word(1) !== 1) throw report.error('UNSUPPORTED', '', `${magic} version ${word(1)} is not read`);
      const length = word(2);
      if (length > bytes.length) throw refuse(`the file is truncated: it has ${bytes.length} of its ${length} bytes`);
      const bodyAt = magic === 'cmpt' ? header : header + word(3) + word(4) + word(5) + word(6);
      if (bodyAt > length) throw refuse(`the ${magic} header's lengths add up to more than its ${length} bytes`);
      const body = bytes.subarray(bodyAt, length);
      if (magic === 'cmpt') {
        runs.push({ bytes: body, count: word(3) });
      } else {
        const binaryAt = header + word(3);
        const json = parseObject(bytes.subarray(header, binaryAt), report, 'the feature table');
        const table = new FeatureTable(json, bytes.subarray(binaryAt, binaryAt + word(4)));
        tiles.push({ magic, table, body, isUri: magic === 'i3dm' && word(7) === 0 });
      }
      bytes = bytes.subarray(length);
    }
  }
  return tiles;
}
