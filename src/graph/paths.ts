// A path is names joined by "/". "Wheel[2]" is the third sibling named "Wheel", and "[0]" the first
// with no name. A backslash comes before each "/" and "\" of a name, and before a "[" that would
// otherwise read as such an ordinal.
import type { Hierarchy } from './hierarchy.ts';
import type { Names } from './names.ts';

export function pathOf(hierarchy: Hierarchy, names: Names, row: number): string {
  const segments: string[] = [];
  for (let at = row; at !== 0; at = hierarchy.parent(at)) segments.push(segmentOf(names, at));
  return segments.reverse().join('/');
}

/** The last part of a row's path. */
export function segmentOf(names: Names, row: number): string {
  const name = names.get(row).replace(/[\\/]|\[(?=\d+\]$)/g, '\\$&');
  const ordinal = names.ordinal(row);
  return ordinal > 0 || name === '' ? `${name}[${ordinal}]` : name;
}

/** The row at `path` below `from`, or 0. */
export function findPath(names: Names, from: number, path: string): number {
  const ordinalAt = /\[(\d+)\](?=\/|$)/y;
  let row = from;
  for (let at = 0; at <= path.length; at++) {
    let name = '';
    let ordinal = -1;
    while (at < path.length && path[at] !== '/') {
      ordinalAt.lastIndex = at;
      const match = path[at] === '[' ? ordinalAt.exec(path) : null;
      if (match) {
        ordinal = Number(match[1]);
        at = ordinalAt.lastIndex;
      } else {
        if (path[at] === '\\' && at + 1 < path.length && '\\/['.includes(path[at + 1])) at++;
        name += path[at++];
      }
    }
    row = name === '' && ordinal < 0 ? 0 : names.child(row, name, Math.max(ordinal, 0));
    if (row === 0) return 0;
  }
  return row;
}
