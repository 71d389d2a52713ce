import { unzipSync } from 'fflate';
import { HelioError } from '../../../base/errors.ts';
import { isStep } from '../step/scan.ts';

/** web-ifc's memory ends at 4 GiB, and has to hold the parsed model beside its shapes. */
const MAX_BYTES = 2 ** 30;
/** Deflate packs no tighter. */
const MAX_RATIO = 1032;
/** Each file has an entry of this many bytes in an archive's directory. */
const ENTRY_BYTES = 46;

/** The STEP text of an `.ifc` or `.ifczip` file. */
export function stepTextOf(file: Uint8Array): Uint8Array {
  const bytes = file[0] === 0x50 && file[1] === 0x4b ? unpack(file) : file;
  checkSize(bytes.length);
  if (isStep(bytes)) return bytes[0] === 0xef ? bytes.subarray(3) : bytes;
  const start = new TextDecoder().decode(bytes.subarray(0, 1024));
  if (/^\s*<.*ifc/is.test(start)) throw notStep();
  const what = bytes.length === 0 ? 'is empty' : 'is not an IFC file: it does not start with "ISO-10303-21"';
  throw new HelioError('INVALID_FILE', what);
}

const notStep = () => new HelioError('UNSUPPORTED', 'is ifcXML, which is not read; export the model as .ifc');

function checkSize(bytes: number): void {
  if (bytes > MAX_BYTES) throw new HelioError('LIMIT_EXCEEDED', 'is larger than the limit of 1 GiB');
}

function unpack(archive: Uint8Array): Uint8Array {
  const names: string[] = [];
  const isModel = (name: string): boolean => /\.ifc$/i.test(name) && !name.startsWith('__MACOSX/');
  let files: Uint8Array[];
  try {
    let isTaken = false;
    const filter = ({ name, originalSize }: { name: string; originalSize: number }): boolean => {
      if (names.push(name) * ENTRY_BYTES > archive.length) throw new Error('its directory is longer than it is');
      if (isTaken || !isModel(name)) return false;
      checkSize(originalSize);
      if (originalSize > archive.length * MAX_RATIO) throw new Error('it cannot hold a file of the size that it gives');
      isTaken = true;
      return true;
    };
    files = Object.values(unzipSync(archive, { filter }));
  } catch (error) {
    if (error instanceof HelioError) throw error;
    throw new HelioError('INVALID_FILE', `is a damaged archive: ${(error as Error).message}`);
  }
  const models = names.filter(isModel).length;
  if (models === 1) return files[0];
  if (models === 0 && names.some((name) => /\.ifcxml$/i.test(name))) throw notStep();
  throw new HelioError('INVALID_FILE', `is an archive of ${models} .ifc files, and must hold one`);
}
