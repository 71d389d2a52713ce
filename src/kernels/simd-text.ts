// How a WebAssembly binary is written in a string. Unlike base64, equal bytes are always equal characters, so gzip finds
// their repeats: the core's kernels take 3.7 KB of a download, against 5.2.
//
// With 3 added, which makes the prefix of SIMD instructions 0, a byte is `high · 86 + low`. It is written as
// the character 40 + `low`, after "#" if `high` is 1 and "$" if it is 2.
const SHIFT = 3;
const BASE = 86;
const LOW_ZERO = 40;
const HIGH_ZERO = 34;

export function textFromBytes(bytes: Iterable<number>): string {
  let text = '';
  for (const byte of bytes) {
    const value = (byte + SHIFT) & 0xff;
    if (value >= BASE) text += String.fromCharCode(HIGH_ZERO + Math.floor(value / BASE));
    text += String.fromCharCode(LOW_ZERO + (value % BASE));
  }
  return text;
}

export function bytesFromText(text: string): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(text.length);
  let length = 0;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (code < LOW_ZERO) bytes[length] = (code - HIGH_ZERO) * BASE;
    else bytes[length++] += code - LOW_ZERO - SHIFT;
  }
  return bytes.subarray(0, length);
}
