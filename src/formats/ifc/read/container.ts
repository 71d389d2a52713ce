import { HelioError } from '../../../base/errors.ts';
import { ReadFailure } from '../../source/read-failure.ts';
import { isZip, unzip } from '../../zip.ts';
import { isStep } from '../step/scan.ts';

/** web-ifc's memory ends at 4 GiB, and has to hold the parsed model beside its shapes. */
const MAX_STEP_BYTES = 2 ** 30;

/** The STEP text of an `.ifc` or `.ifczip` file. */
export function stepTextOf(file: Uint8Array): Uint8Array {
  const bytes = isZip(file) ? unpack(file) : file;
  checkSize(bytes.length);
  if (isStep(bytes)) return bytes[0] === 0xef ? bytes.subarray(3) : bytes;
  const start = new TextDecoder().decode(bytes.subarray(0, 1024));
  if (/^\s*<.*ifc/is.test(start)) throw notStep();
  const what = bytes.length === 0 ? 'is empty' : 'is not an IFC file: it does not start with "ISO-10303-21"';
  throw new HelioError('INVALID_FILE', what);
}

const notStep = () => new HelioError('UNSUPPORTED', 'is ifcXML, which is not read; export the model as .ifc');

function checkSize(bytes: number): void {
  if (bytes > MAX_STEP_BYTES) throw new HelioError('LIMIT_EXCEEDED', 'is larger than the limit of 1 GiB');
}

function unpack(archive: Uint8Array): Uint8Array {
  let [models, hasXml] = [0, false];
  let files: Map<string, Uint8Array>;
  try {
    files = unzip(archive, (name, size) => {
      hasXml ||= /\.ifcxml$/i.test(name);
      if (!/\.ifc$/i.test(name) || ++models > 1) return false;
      checkSize(size);
      return true;
    });
  } catch (error) {
    throw error instanceof ReadFailure ? new HelioError(error.code, error.message) : error;
  }
  if (models === 1) return [...files.values()][0];
  if (models === 0 && hasXml) throw notStep();
  throw new HelioError('INVALID_FILE', `is an archive of ${models} .ifc files, and must hold one`);
}
