import type { HelioErrorCode } from '../../base/errors.ts';

/**
 * Why some bytes could not be had. The message follows their name, as in `"car.bin" was not found`:
 * the importer knows where the name stood, and whether it can go on without them.
 */
export class ReadFailure extends Error {
  readonly code: HelioErrorCode;

  constructor(message: string, code: HelioErrorCode = 'INVALID_FILE', cause?: unknown) {
    super(message, { cause });
    this.code = code;
  }
}

export const notFound = (): ReadFailure => new ReadFailure('was not found beside the file');

export const outsideFolder = (): ReadFailure =>
  new ReadFailure("is outside the file's folder; if you trust the file, set allowOutsideFolder");

export const onNetwork = (): ReadFailure =>
  new ReadFailure('is on another server; if you trust the file, set allowNetwork');
