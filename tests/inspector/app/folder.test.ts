import { expect, test } from 'vitest';
import { candidatesOf } from '../../../src/inspector/app/files/folder.ts';

test.each([
  ['one file, whatever its name', ['download'], ['download']],
  ['a model among what it refers to', ['a.bin', 'a.GLTF', 'maps/a.png', 'notes.json'], ['a.GLTF']],
  ['several, the shallowest first', ['x/a.usd', 'p10.ifc', 'p2.ifc'], ['p2.ifc', 'p10.ifc', 'x/a.usd']],
  [
    'a tileset, and not its tiles',
    ['t/0.glb', 't/tileset.json', 't/sub/tileset.json', 't/sub/1.glb'],
    ['t/tileset.json'],
  ],
  [
    'a tileset and a model beside its folder',
    ['t/tileset.json', 't/0.glb', 'tree.glb'],
    ['tree.glb', 't/tileset.json'],
  ],
  ['nothing', ['a.png', 'b.bin'], []],
])('what a folder offers to open: %s', (_, paths, expected) => {
  expect(candidatesOf(paths)).toEqual(expected);
});
