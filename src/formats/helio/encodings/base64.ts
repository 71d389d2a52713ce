import { checkString } from '../../../base/arguments.ts';
import { invalidFile } from '../faults.ts';

/** A multiple of 3, so that the pieces join with no padding, and few enough to pass as arguments. */
const PIECE = 3 * 4096;

export function toBase64(bytes: Uint8Array): string {
  let text = '';
  for (let at = 0; at < bytes.length; at += PIECE) {
    text += btoa(Reflect.apply(String.fromCharCode, null, bytes.subarray(at, at + PIECE)));
  }
  return text;
}

export function fromBase64(text: unknown): Uint8Array<ArrayBuffer> {
  const binary = decode(checkString('an array', text as string));
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

function decode(text: string): string {
  try {
    return atob(text);
  } catch {
    throw invalidFile('an array is not valid base64');
  }
}
