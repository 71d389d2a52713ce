import type { HelioErrorCode } from '../../base/errors.ts';

/**
 * Why some bytes could not be had. The message follows their name, as in `"car.bin" was not found`:
 * the importer knows where the name stood, and whether it can go on without them.
 */
export class ReadFailure extends Error {
  readonly code: HelioErrorCode;
  /** Whether the caller's options stood in the way. */
  isForbidden = false;

  constructor(message: string, code: HelioErrorCode = 'INVALID_FILE', cause?: unknown) {
    super(message, { cause });
    this.code = code;
  }
}

export const notFound = (): ReadFailure => new ReadFailure('was not found beside the file');

const forbidden = (message: string): ReadFailure => Object.assign(new ReadFailure(message), { isForbidden: true });

export const outsideFolder = (): ReadFailure =>
  forbidden("is outside the file's folder; if you trust the file, set allowOutsideFolder");

export const onNetwork = (): ReadFailure => forbidden('is on another server; if you trust the file, set allowNetwork');

export const tooLarge = (): ReadFailure => new ReadFailure('is larger than the limit of 2 GiB', 'LIMIT_EXCEEDED');
