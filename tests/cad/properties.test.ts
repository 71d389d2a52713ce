import { Scene } from 'helio-scene';
import { expect, test } from 'vitest';
import { getProperties, getType } from '../../src/cad/properties.ts';

test.each([
  [undefined, null, {}],
  [{ type: 'IfcWall', properties: { Common: { IsExternal: true } } }, 'IfcWall', { Common: { IsExternal: true } }],
  [
    { kind: 'component', customData: { mass: 2 } },
    'component',
    { customData: { mass: 2 }, Attributes: { kind: 'component' } },
  ],
  [
    { type: 3, sizes: [1, 2], properties: { mass: 2, Attributes: { Tag: 'a' } } },
    null,
    { Attributes: { Tag: 'a', type: 3, sizes: [1, 2], mass: 2 } },
  ],
  [{ properties: 'none' }, null, { Attributes: { properties: 'none' } }],
])('the metadata %j is read as a type and sets of properties', (metadata, type, properties) => {
  const scene = new Scene();
  const node = scene.createNode({ metadata });
  expect([getType(scene, node), getProperties(scene, node)]).toEqual([type, properties]);
});
