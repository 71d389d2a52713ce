import { ReadFailure } from './read-failure.ts';

/** The repairs that the glTF specification recommends: no stray white space, and only forward slashes. */
export function cleanUri(uri: string): string {
  const clean = uri
    .replace(/[\t\n\r]/g, '')
    .trim()
    .replaceAll('\\', '/');
  // Maya's namespaces put colons in file names, as in `car:paint.png`.
  return /^(?!(?:https?|file|blob|data):)[\w+.-]{2,}:(?!\/)/i.test(clean) ? `./${clean}` : clean;
}

/** In lower case and without the colon. A single letter is a Windows drive, not a scheme. */
export function schemeOf(uri: string): string | undefined {
  return /^([a-z][a-z\d+.-]+):/i.exec(uri)?.[1].toLowerCase();
}

/** Decodes what can be decoded, so that `100%.png` stays as it is. */
export function decodePercents(text: string): string {
  return text.replace(/(?:%[\da-f]{2})+/gi, (escapes) => {
    try {
      return decodeURIComponent(escapes);
    } catch {
      return escapes;
    }
  });
}

/** A path with no `.` or empty steps, and with `..` only at its start. */
export function normalizePath(path: string): string {
  const steps: string[] = [];
  for (const step of path.split(/[/\\]/)) {
    if (step === '..' && steps.length > 0 && steps.at(-1) !== '..') steps.pop();
    else if (step !== '' && step !== '.') steps.push(step);
  }
  return (/^[/\\]{0,2}/.exec(path)?.[0].replaceAll('\\', '/') ?? '') + steps.join('/');
}

/** Whether a normalised path is absolute or climbs out of the folder that it starts in. */
export function leavesFolder(path: string): boolean {
  return /^(\/|[a-z]:|\.\.(\/|$))/i.test(path);
}

/** The paths that a URI may mean, the right one first. Tools write `%`, `#` and `?` both escaped and bare. */
export function spellingsOf(uri: string): string[] {
  return [...new Set([decodePercents(uri), uri, decodePercents(uri.split(/[?#]/, 1)[0])].map(normalizePath))];
}

/** Decoded here because `fetch` would need a content security policy that allows `data:`. */
export function decodeDataUri(uri: string): Uint8Array {
  const comma = uri.indexOf(',');
  if (comma < 0) throw new ReadFailure('is a data URI with no comma');
  const text = uri
    .slice(comma + 1)
    .replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
  const binary = /;\s*base64\s*$/i.test(uri.slice(0, comma)) ? decodeBase64(text) : text;
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

function decodeBase64(text: string): string {
  try {
    return atob(text.replaceAll('-', '+').replaceAll('_', '/'));
  } catch {
    throw new ReadFailure('is not valid base64');
  }
}
