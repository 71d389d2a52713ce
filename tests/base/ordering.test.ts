import { expect, test } from 'vitest';
import { PriorityQueue } from '../../src/base/priority-queue.ts';
import { keyOfFloat, RadixSort } from '../../src/base/radix-sort.ts';
import { Random } from '../support/model-math.ts';

test.each([0, 1, 48, 49, 3000])('a radix sort of %d floats agrees with a stable comparison sort', (count) => {
  const random = new Random(count);
  const some = () => random.pick([1, -1, Infinity, -Infinity, random.between(-1, 1) * 10 ** random.between(-30, 30)]);
  const floats = Float32Array.from({ length: count }, some);
  const sorter = new RadixSort();
  for (const [i, value] of floats.entries()) sorter.add(keyOfFloat(value), i);
  sorter.sort();
  const expected = [...floats.keys()].sort((a, b) => +(floats[a] > floats[b]) - +(floats[a] < floats[b]));
  expect(Array.from(sorter.values.array.subarray(0, count))).toEqual(expected);
});

test('a priority queue gives the least first, through any mix of pushes and pops', () => {
  const random = new Random(1);
  const queue = new PriorityQueue();
  const plain = [];
  for (let step = 0; step < 2000; step++) {
    if (plain.length === 0 || random.chance(step < 1000 ? 0.7 : 0.3)) {
      const value = random.below(100);
      queue.push(value, value);
      plain.push(value);
    } else {
      expect(queue.pop()).toBe(plain.sort((a, b) => b - a).pop());
    }
    expect(queue.leastPriority).toBe(Math.min(...plain));
  }
});
