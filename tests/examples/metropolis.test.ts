import { expect, test } from 'vitest';
import { buildMetropolis } from '../../examples/metropolis.ts';

test('a district has 10,000 nodes, and its cars drive forwards, stay in town and never meet', async () => {
  const scene = await buildMetropolis(1);
  expect(scene.nodeCount).toBe(10_000);
  const streets = scene.getChildren(scene.find('City/Traffic'));
  scene.destroyNode(scene.getChildren(streets[0])[0]);
  const cars = streets.flatMap((street) => scene.getChildren(street));

  for (const car of [cars[45], cars[46], cars[65], cars[66]]) {
    const before = scene.getWorldMatrix(car);
    scene.update(0.25);
    const ahead = [0, 1, 2].map((axis) => expect.closeTo(before[12 + axis] + before[8 + axis] * 3));
    expect(scene.getWorldPosition(car)).toEqual(ahead);
  }
  let [nearest, farthest] = [Infinity, 0];
  for (let step = 0; step < 30; step++) {
    scene.update(0.2);
    const places = cars.map((car) => scene.getWorldPosition(car));
    for (const [i, [x, , z]] of places.entries()) {
      farthest = Math.max(farthest, Math.abs(x), Math.abs(z));
      for (let j = 0; j < i; j++) nearest = Math.min(nearest, Math.hypot(x - places[j][0], z - places[j][2]));
    }
  }
  expect(nearest).toBeGreaterThan(4.2);
  expect(farthest).toBeLessThan(300);
});
