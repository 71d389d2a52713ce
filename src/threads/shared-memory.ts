import { MAX_HEAP_BYTES } from '../base/limits.ts';
import type { Machine, Sharing } from '../kernels/machine.ts';
import { bytesFromText, textFromBytes } from '../kernels/simd-text.ts';
import { WASM_PAGE } from '../memory/heap.ts';

// The import section of each binary: its id, its length, one import of a memory, and that memory's limits.
const IMPORT = '\x01\x03env\x06memory\x02';
/** No maximum. The minimum follows, in one byte. */
const OWN = `\x02\x0f${IMPORT}\x00`;
/** Shared, with a maximum after the minimum. */
const SHARED = `\x02\x14${IMPORT}\x03`;
/** 65,536 pages, in a padded LEB128: a memory with any lower maximum links to it. */
const ANY_MAXIMUM = '\x80\x80\x84\x80\x00';

const SHARING: Sharing = {
  limits: { shared: true, maximum: MAX_HEAP_BYTES / WASM_PAGE },
  adapt(binary) {
    const bytes = String.fromCharCode(...bytesFromText(binary));
    const start = bytes.indexOf(OWN);
    const minimum = start + OWN.length;
    const patched = bytes.slice(0, start) + SHARED + bytes[minimum] + ANY_MAXIMUM + bytes.slice(minimum + 1);
    return textFromBytes(Array.from(patched, (byte) => byte.charCodeAt(0)));
  },
};

/** Moves the heap to a new memory, shared or not. If it throws, nothing has changed. */
export function moveToMemory(machine: Machine, kind: 'shared' | 'own'): void {
  const before = machine.sharing;
  machine.sharing = kind === 'shared' ? SHARING : null;
  try {
    machine.moveHeap(new Map());
  } catch (error) {
    machine.sharing = before;
    throw error;
  }
}
