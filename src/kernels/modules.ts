import { bytesFromText } from './simd-text.ts';

// The import section of each binary: its id, its length, one import of a memory, and that memory's limits.
const IMPORT = '\x01\x03env\x06memory\x02';
/** No maximum. The minimum follows, in one byte. */
const OWN = `\x02\x0f${IMPORT}\x00`;
/** Shared, with a maximum after the minimum. */
const SHARED = `\x02\x14${IMPORT}\x03`;
/** 65,536 pages, in a padded LEB128: a memory with any lower maximum links to it. */
const ANY_MAXIMUM = '\x80\x80\x84\x80\x00';

let compiled: Map<string, WebAssembly.Module | Error> | undefined;

function importShared(binary: Uint8Array): Uint8Array<ArrayBuffer> {
  const bytes = String.fromCharCode(...binary);
  const start = bytes.indexOf(OWN);
  const minimum = start + OWN.length;
  const patched = bytes.slice(0, start) + SHARED + bytes[minimum] + ANY_MAXIMUM + bytes.slice(minimum + 1);
  return Uint8Array.from(patched, (byte) => byte.charCodeAt(0));
}

/**
 * The module of an embedded binary, for a memory that is shared or one that is not. Each is compiled at most once:
 * under a content security policy, each try is reported as a violation.
 */
export function moduleOf(binary: string, shared: boolean): WebAssembly.Module {
  const key = `${shared} ${binary}`;
  compiled ??= new Map();
  let module = compiled.get(key);
  try {
    module ??= new WebAssembly.Module(shared ? importShared(bytesFromText(binary)) : bytesFromText(binary));
  } catch (error) {
    module = new Error(String(error), { cause: error });
  }
  compiled.set(key, module);
  if (module instanceof Error) throw module;
  return module;
}
