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
  const names = namesOf(prim);
  let property = '';
  for (const name of namesOf(path)) {
    if (name === '..') names.pop();
    else if (!name.startsWith('.')) names.push(name);
    else if (name !== '.') property = name;
  }
  return `/${names.join('/')}${property}`;
}
