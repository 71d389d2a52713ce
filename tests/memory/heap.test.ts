import { expect, test } from 'vitest';
import { Column } from '../../src/memory/column.ts';
import { Heap } from '../../src/memory/heap.ts';
import { OrderedBitSet } from '../../src/memory/ordered-bit-set.ts';
import { codeOf } from '../support/cube-scene.ts';
import { must, mustBeNear, Random } from '../support/model-math.ts';
import { validateHeap } from '../support/model-validators.ts';

test.each(['a plain buffer', 'a WebAssembly memory'])(
  'in %s, columns keep their content and grow with zeros',
  (kind) => {
    const random = new Random(1);
    const heap = new Heap();
    const types = [Uint8Array, Int32Array, Float32Array, Float64Array];
    const columns = Array.from({ length: 10 }, (_, i) => ({
      column: new Column(heap, types[i % 4], 1 + (i % 3)),
      plain: [],
    }));
    let mostBytes = 0;
    for (let step = 0; step < 400; step++) {
      if (step === 50 && kind !== 'a plain buffer')
        heap.move(new Map(), (bytes) => new WebAssembly.Memory({ initial: Math.ceil(bytes / 65536) }));
      const chosen = random.pick(columns);
      const capacity = random.pick([0, random.below(20), random.below(2000)]);
      chosen.column.resize(capacity);
      chosen.plain = Array.from({ length: capacity * chosen.column.width }, (_, i) => chosen.plain[i] ?? 0);
      for (const { column, plain } of columns) mustBeNear(column.array, plain, 0, 'a column');
      chosen.plain = chosen.plain.map(() => 1 + random.below(255));
      chosen.column.array.set(chosen.plain);
      validateHeap(heap);
      mostBytes = Math.max(
        mostBytes,
        columns.reduce((sum, { column }) => sum + column.bytes, 0),
      );
    }
    expect(heap.byteLength).toBeLessThan(mostBytes * 1.3 + 65536);
  },
);

test('a size that cannot be had is refused, and changes nothing', () => {
  const column = new Column(new Heap(), Float64Array);
  column.resize(2);
  column.array.set([1, 2]);
  expect(codeOf(() => column.resize(2 ** 29))).toBe('LIMIT_EXCEEDED');
  expect(Array.from(column.array)).toEqual([1, 2]);
});

test('an ordered bit set finds the next member as a scan does', () => {
  const random = new Random(1);
  const set = new OrderedBitSet();
  const plain = new Set();
  const some = () => random.below(2 ** random.pick([6, 12, 22]));
  for (let step = 0; step < 2000; step++) {
    const item = random.chance(0.45) ? (random.pick([...plain]) ?? 0) : some();
    if (plain.delete(item)) {
      set.delete(item);
    } else {
      plain.add(item);
      set.add(item);
    }
    const start = some();
    const least = Math.min(...[...plain].filter((member) => member >= start));
    must(set.next(start) === (least === Infinity ? -1 : least), 'the next member from', start);
  }
});
