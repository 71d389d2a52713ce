import { decodeHdr } from 'helio-scene/webgpu';
import { expect, test } from 'vitest';

const fileOf = (size, body, header = 'FORMAT=32-bit_rle_rgbe\n') =>
  Buffer.concat([Buffer.from(`#?RADIANCE\n${header}\n${size}\n`), Buffer.from(body)]);

/** A row of 8: red is one run, green is spelled out, blue is both, and the exponent is that of 1. */
const CODED = [2, 2, 0, 8, 136, 128, 8, 0, 16, 32, 48, 64, 80, 96, 112, 134, 0, 2, 64, 192, 136, 129];

test('reads plain pixels: each is its bytes times 2 to the exponent less 136, and black at an exponent of 0', () => {
  const file = fileOf('-Y 2 +X 1', [128, 64, 32, 131, 9, 9, 9, 0]);
  expect(decodeHdr(file)).toEqual({ width: 1, height: 2, pixels: Float32Array.of(4, 2, 1, 0, 0, 0) });
  expect(decodeHdr(Uint8Array.from(file).buffer).height).toBe(2);
});

test('reads run-length coded rows', () => {
  const expected = [0, 0, 0, 0, 0, 0, 0.5, 1.5].flatMap((blue, x) => [1, x / 8, blue]);
  expect(Array.from(decodeHdr(fileOf('-Y 2 +X 8', [...CODED, ...CODED])).pixels)).toEqual([...expected, ...expected]);
});

test('turns a bottom-up file over, and undoes its exposures', () => {
  const file = fileOf('+Y 2 +X 1', [128, 0, 0, 132, 0, 128, 0, 132], 'EXPOSURE=2\nEXPOSURE=4\n');
  expect(Array.from(decodeHdr(file).pixels)).toEqual([0, 1, 0, 1, 0, 0]);
});

test('refuses every truncation of a file', () => {
  const file = fileOf('-Y 2 +X 8', [...CODED, ...CODED]);
  for (let end = 0; end < file.length; end++) expect(() => decodeHdr(file.subarray(0, end))).toThrow(/^INVALID_FILE/);
});

test.each([
  [/^INVALID_ARGUMENT/, 'sky.hdr'],
  [/^UNSUPPORTED.*xyze/, fileOf('-Y 1 +X 1', [0, 0, 0, 0], 'FORMAT=32-bit_rle_xyze\n')],
  [/^INVALID_FILE.*gives its size as/, fileOf('+X 1 -Y 1', [0, 0, 0, 0])],
  [/^LIMIT_EXCEEDED/, fileOf('-Y 99999 +X 99999', [])],
  [/^INVALID_FILE.*cut short/, fileOf('-Y 8000 +X 16000', CODED)],
  [/^INVALID_FILE.*wrong width/, fileOf('-Y 1 +X 9', CODED)],
  [/^INVALID_FILE.*does not fit/, fileOf('-Y 1 +X 8', CODED.with(4, 137))],
])('refuses with %s', (message, file) => {
  expect(() => decodeHdr(file)).toThrow(message);
});

test('no exposure makes a pixel negative or infinite', () => {
  const brightest = (by) => decodeHdr(fileOf('-Y 1 +X 1', [255, 0, 0, 255], `EXPOSURE=${by}\n`)).pixels;
  for (const by of ['-2', '1e999']) expect(() => brightest(by)).toThrow(/INVALID_FILE.*exposure/);
  expect(Array.from(brightest('1e-320'))).toEqual([255 * 2 ** 119, 0, 0]);
});
