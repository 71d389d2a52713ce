import type { EncodedImage } from '../graph/resources/texture.ts';

/** Straight alpha; and as glTF requires, a colour profile in the file is ignored. */
export const AS_STORED: ImageBitmapOptions = { premultiplyAlpha: 'none', colorSpaceConversion: 'none' };

/** Has the browser decode an image. A `Blob` takes no shared memory, hence the copy. */
export const decodeBitmap = (bytes: Uint8Array, type?: string): Promise<ImageBitmap> =>
  createImageBitmap(new Blob([new Uint8Array(bytes)], { type }), AS_STORED);

/** Whether an image's bitmap can still be uploaded. One that its owner has closed has a width of 0. */
export const isOpenBitmap = (bitmap: EncodedImage['bitmap']): bitmap is ImageBitmap =>
  typeof ImageBitmap !== 'undefined' && bitmap instanceof ImageBitmap && bitmap.width > 0;
