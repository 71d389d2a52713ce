import { DynamicDrawUsage, InstancedBufferAttribute, REVISION } from 'three';
import type { Members } from './members.ts';

/** Changed places with no more between them are sent as one range: 2 kB of matrices cost less to copy than a call does. */
const LARGEST_GAP = 32;
/** Lists of up to this many ranges are kept. More come only in a frame that is not steady. */
const LONGEST_KEPT = 8;
/** Before 0.188, `WebGPURenderer` sees the version and the ranges of a large mesh's instances a frame late. */
export const WEBGPU_IS_LATE = Number.parseInt(REVISION, 10) < 188;

type Ranges = { start: number; count: number }[];

/** The first place and the end of each range. */
const spans: number[] = [];

/** An attribute of instances that is uploaded where its members have news. */
export class RangedAttribute {
  readonly attribute: InstancedBufferAttribute;
  readonly array: Float32Array;
  /** By length. three.js would empty the one list that it knows, and filling that again allocates. */
  private readonly lists: Ranges[] = [[]];

  constructor(capacity: number, width: number) {
    this.array = new Float32Array(capacity * width);
    this.attribute = new InstancedBufferAttribute(this.array, width);
    this.attribute.clearUpdateRanges = () => this.give(0);
    if (WEBGPU_IS_LATE) this.attribute.setUsage(DynamicDrawUsage);
  }

  /** Each member stands for `size` instances. With `inFull`, it gives no ranges, which has all of it sent. */
  send({ holes, holeCount, tail, count }: Members, size: number, inFull: boolean): void {
    let length = 0;
    if (this.attribute.updateRanges.length > 0) {
      // The last ones were not uploaded: the mesh was not drawn, or its buffer was made in that pass.
      length = cover(length, 0, count * size);
    } else {
      for (let i = 0; i < holeCount; i++) length = cover(length, holes[i] * size, (holes[i] + 1) * size);
      if (tail < count) length = cover(length, tail * size, count * size);
    }
    this.give(inFull ? 0 : length);
    this.attribute.needsUpdate = true;
  }

  private give(length: number): void {
    const { attribute, lists } = this;
    let ranges = lists[length];
    if (ranges?.length !== length) {
      ranges = Array.from({ length }, () => ({ start: 0, count: 0 }));
      if (length <= LONGEST_KEPT) lists[length] = ranges;
    }
    for (let i = 0; i < length; i++) {
      ranges[i].start = spans[i * 2] * attribute.itemSize;
      ranges[i].count = (spans[i * 2 + 1] - spans[i * 2]) * attribute.itemSize;
    }
    attribute.updateRanges = ranges;
  }
}

/** Adds to the first `length` spans, and returns how many there are then. */
function cover(length: number, first: number, end: number): number {
  const joins = length > 0 && first - spans[length * 2 - 1] <= LARGEST_GAP;
  if (!joins) spans[length * 2] = first;
  spans[joins ? length * 2 - 1 : length * 2 + 1] = end;
  return joins ? length : length + 1;
}
