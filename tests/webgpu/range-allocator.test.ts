import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RangeAllocator } from '../../src/webgpu/tables/range-allocator.ts';

test('ranges never overlap, fill holes, and merge back into nothing', () => {
  const CAPACITY = 200;
  const step = fc.oneof(fc.record({ size: fc.integer({ min: 1, max: 40 }) }), fc.record({ free: fc.nat() }));
  const property = fc.property(fc.array(step, { maxLength: 150, size: 'max' }), (steps) => {
    const allocator = new RangeAllocator(CAPACITY);
    const taken = new Uint8Array(CAPACITY);
    const ranges = [];
    for (const { size, free } of steps) {
      if (size) {
        const start = allocator.allocate(size);
        // A hole of twice the size is always found.
        if (start < 0) expect(taken.join('')).not.toContain('0'.repeat(2 * size));
        if (start < 0) continue;
        expect(taken.subarray(start, start + size).join('')).toBe('0'.repeat(size));
        taken.fill(1, start, start + size);
        ranges.push([start, size]);
      } else if (ranges.length > 0) {
        const [[start, length]] = ranges.splice(free % ranges.length, 1);
        allocator.free(start, length);
        taken.fill(0, start, start + length);
      }
      expect(allocator.end).toBe(taken.lastIndexOf(1) + 1);
    }
    for (const [start, size] of ranges) allocator.free(start, size);
    expect(allocator.allocate(CAPACITY)).toBe(0);
  });
  fc.assert(property);
});
