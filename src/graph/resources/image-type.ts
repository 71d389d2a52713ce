/** Media types, each with what only such a file starts with. */
const SIGNATURES: Readonly<Record<string, RegExp>> = {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are in the signature
  'image/png': /^\x89PNG\r\n\x1a\n/,
  'image/jpeg': /^\xff\xd8\xff/,
  'image/webp': /^RIFF.{4}WEBP/s,
  'image/avif': /^.{4}ftypavi/s,
  'image/gif': /^GIF8/,
  'image/ktx2': /^\xabKTX 20\xbb\r\n/,
};

/** The kinds of file that a texture may hold, for a message. */
export const IMAGE_KINDS = 'PNG, JPEG, WebP, KTX2, AVIF or GIF';

/** A file's media type by its content, as declared types are often wrong; null if a texture cannot hold it. */
export function imageTypeOf(bytes: Uint8Array): string | null {
  const head = String.fromCharCode(...bytes.subarray(0, 16));
  return Object.keys(SIGNATURES).find((type) => SIGNATURES[type].test(head)) ?? null;
}
