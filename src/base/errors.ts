/**
 * Why a call was refused. Codes are stable; messages may be reworded.
 *
 * - `INVALID_ARGUMENT`: a value is of the wrong kind, or out of range.
 * - `STALE_HANDLE`: the node or resource was destroyed, or never was.
 * - `CYCLE`: something would contain, or depend on, itself.
 * - `IN_USE`: the thing still has a user.
 * - `NOT_READY`: the resource is pending or failed, or a streamed file did not arrive in time.
 * - `CONFLICT`: the call does not fit what is going on, such as an `update` from a script.
 * - `DISPOSED`: the object was disposed of.
 * - `INVALID_FILE`: the file is damaged, or breaks its format's rules.
 * - `UNSUPPORTED`: the file or the call needs something that is not there.
 * - `LIMIT_EXCEEDED`: a limit of the scene, of a format or of the GPU.
 */
export type HelioErrorCode =
  | 'CYCLE'
  | 'STALE_HANDLE'
  | 'INVALID_ARGUMENT'
  | 'INVALID_FILE'
  | 'UNSUPPORTED'
  | 'LIMIT_EXCEEDED'
  | 'IN_USE'
  | 'NOT_READY'
  | 'CONFLICT'
  | 'DISPOSED';

/** Every refusal. A call that throws one has changed nothing. */
export class HelioError extends Error {
  /** Tells it from other errors where `instanceof` cannot, as with two copies of the package. */
  override readonly name = 'HelioError';
  /** Stable, so a program may test it. */
  readonly code: HelioErrorCode;
  /** The message without the code in front. */
  readonly detail: string;

  /** The message is `code: detail`. `options` may give a `cause`. */
  constructor(code: HelioErrorCode, detail: string, options?: ErrorOptions) {
    super(`${code}: ${detail}`, options);
    this.code = code;
    this.detail = detail;
  }
}

const LONGEST_QUOTE = 200;

/** Text from a user or a file, made safe and short enough for a message. A path keeps both its ends. */
export function quote(text: string): string {
  const half = LONGEST_QUOTE / 2;
  const short = text.length > LONGEST_QUOTE ? `${text.slice(0, half)}…${text.slice(-half)}` : text;
  // JSON escapes the C0 controls. Terminals also obey the C1 controls and the marks that reorder text.
  return JSON.stringify(short).replace(
    /[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g,
    (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** Any value, as a message shows it. */
export function show(value: unknown): string {
  if (typeof value === 'string') return quote(value);
  if (typeof value === 'function') return 'a function';
  if (typeof value !== 'object' || value === null) return String(value);
  const list = value as ArrayLike<unknown>;
  if (typeof list.length !== 'number') return 'an object';
  if (list.length > 16) return `a list of ${list.length}`;
  return `[${Array.from(list, (item) => (typeof item === 'object' && item !== null ? '…' : show(item))).join(', ')}]`;
}

/** The error for an argument `name` that is `value` and should be `expected`. */
export function invalid(name: string, expected: string, value: unknown): HelioError {
  return new HelioError('INVALID_ARGUMENT', `${name} must be ${expected}, but is ${show(value)}`);
}
