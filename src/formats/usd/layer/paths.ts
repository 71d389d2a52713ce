// Paths of prims, such as "/World/Car", and of properties, such as "/World/Car.color".

/** Looser than USD's rule, but it keeps out all that a path could misread. */
export const isPrimName = (name: string): boolean => /^[^/.{}[\]]+$/.test(name);

export const childPath = (parent: string, name: string): string => (parent === '/' ? `/${name}` : `${parent}/${name}`);

export const namesOf = (path: string): string[] => path.split('/').filter((name) => name !== '');

export function hasPrefix(path: string, prefix: string): boolean {
  return prefix === '/' || (path.startsWith(prefix) && '/.'.includes(path.charAt(prefix.length)));
}

/** The path with `to` in place of its prefix `from`; null if it has no such prefix. */
export function movePath(path: string, from: string, to: string): string | null {
  return hasPrefix(path, from) ? to + path.slice(from.length) : null;
}

/** With its last slash. */
export const folderOf = (file: string): string => file.slice(0, file.lastIndexOf('/') + 1);

/** A property's path as that of its prim, and its name; `''` for the path of a prim. */
export function splitProperty(path: string): [prim: string, property: string] {
  const dot = path.indexOf('.');
  return dot < 0 ? [path, ''] : [path.slice(0, dot), path.slice(dot + 1)];
}

/** Resolves a path that is relative to a prim. Variant selections go: they are no part of a stage's paths. */
export function absolutePath(written: string, prim: string): string {
  const path = written.includes('{')
    ? written.replace(/(\{[^{}]*\})+(?=([^/.])?)/g, (...m) => (m[2] ? '/' : ''))
    : written;
  if (path.startsWith('/') || path === '') return path;
  // Slices and sums of strings share their characters, so a long `prim` is not copied.
  let start = prim === '/' ? '' : prim;
  const names: string[] = [];
  let property = '';
  for (const name of namesOf(path)) {
    if (!name.startsWith('.')) names.push(`/${name}`);
    else if (name !== '..') property = name === '.' ? property : name;
    else if (!names.pop()) start = start.slice(0, Math.max(start.lastIndexOf('/'), 0));
  }
  return (start + names.join('') || '/') + property;
}
