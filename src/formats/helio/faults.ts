import { HelioError, type HelioErrorCode } from '../../base/errors.ts';
import { retell } from '../report.ts';

const KEPT_CODES: readonly HelioErrorCode[] = ['UNSUPPORTED', 'LIMIT_EXCEEDED'];

export const invalidFile = (detail: string): HelioError => new HelioError('INVALID_FILE', detail);

/** Safe to print: the JSON parser quotes the file as it is. */
export const messageOf = (error: unknown): string =>
  error instanceof HelioError ? error.detail : retell(error instanceof Error ? error.message : String(error));

/**
 * Runs `read`, and blames what it throws on that place in the file. So a file's values go through the
 * same checks as a program's arguments. A place that is a function is worded only for a fault.
 */
export function at<T>(place: string | (() => string), read: () => T): T {
  try {
    return read();
  } catch (error) {
    const code = error instanceof HelioError && KEPT_CODES.includes(error.code) ? error.code : 'INVALID_FILE';
    const cause = error instanceof HelioError ? error.cause : error;
    throw new HelioError(code, `${typeof place === 'string' ? place : place()}: ${messageOf(error)}`, { cause });
  }
}
