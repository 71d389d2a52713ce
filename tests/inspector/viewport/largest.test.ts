import { Scene } from 'helio-scene';
import { getCamera } from 'helio-scene/debug';
import { expect, test } from 'vitest';
import { largestInSight } from '../../../src/inspector/viewport/debug/largest.ts';
import { Lens } from '../../../src/inspector/viewport/lens.ts';
import { squareView } from '../../support/cube-scene.ts';

const FAR = 6e6;
const cube = (x, z, half = 0.5) => [FAR + x - half, -half, z - half, FAR + x + half, half, z + half];
const empty = [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];

test('of the boxes in the picture, those that look largest are chosen', () => {
  const boxes = [
    cube(0, -80),
    cube(0, 9),
    cube(0, -5),
    cube(30, -10),
    empty,
    cube(0, -300, 20),
    cube(9, -10),
    cube(0, -9, 0),
  ].flat();
  const choose = (most, camera = {}) => {
    const view = squareView(new Scene(), { position: [FAR, 0, 0], ...camera });
    return largestInSight(boxes, new Lens(getCamera(view), 300, 300), most);
  };
  expect(choose(9)).toEqual({ chosen: [0, 2, 5, 6, 7], count: 5 });
  expect(choose(2)).toEqual({ chosen: [2, 5], count: 5 });
  expect(choose(1, { projection: 'orthographic', height: 10 }).chosen).toEqual([5]);
});
