import { IDENTITY } from '../base/affine.ts';
import { checkNumbers } from '../base/arguments.ts';
import type { Decomposed } from '../base/decompose.ts';
import { checkQuaternion } from '../base/rotation.ts';
import { MIRRORED, NO_AREA, NO_SIZE, SHEAR, SHEARED, WORLD } from '../kernels/layout.ts';
import { areFinite, isUnit, scaleFlags } from '../kernels/twins/bulk.ts';
import { composeWorld } from '../kernels/twins/matrices.ts';
import { Column } from '../memory/column.ts';
import type { Heap } from '../memory/heap.ts';
import type { Rows } from './rows.ts';

/** Throws unless `v` is three finite numbers. Unlike `checkVec3`, it copies nothing. */
export function assertVec3(name: string, v: ArrayLike<number>): void {
  if (v != null && v.length === 3 && areFinite(v[0], v[1], v[2])) return;
  checkNumbers(name, v, 3);
}

/** `q` itself if it has length 1, or else a copy that has. Throws if it is no rotation. */
export function unitQuaternion(name: string, q: ArrayLike<number>): ArrayLike<number> {
  return q != null && q.length === 4 && isUnit(q[0], q[1], q[2], q[3]) ? q : checkQuaternion(name, q);
}

/** Each row's transform relative to its parent. Values arrive checked. */
export class Poses {
  readonly quaternions: Column<Float64Array>;
  readonly positions: Column<Float64Array>;
  readonly scales: Column<Float64Array>;
  readonly flags: Column<Uint8Array>;
  /** Empty until some node is sheared. */
  readonly shears: Column<Float64Array>;
  private readonly rows: Rows;

  constructor(heap: Heap, rows: Rows) {
    this.rows = rows;
    this.quaternions = rows.attach(new Column(heap, Float64Array, 4));
    this.positions = rows.attach(new Column(heap, Float64Array, 3));
    this.scales = rows.attach(new Column(heap, Float64Array, 3));
    this.flags = rows.attach(new Column(heap, Uint8Array, 2));
    this.shears = new Column(heap, Float64Array, SHEAR);
  }

  setPosition(row: number, from: ArrayLike<number>, at: number): void {
    const values = this.positions.array;
    const to = row * 3;
    values[to] = from[at];
    values[to + 1] = from[at + 1];
    values[to + 2] = from[at + 2];
  }

  setQuaternion(row: number, from: ArrayLike<number>, at: number): void {
    const values = this.quaternions.array;
    const to = row * 4;
    values[to] = from[at];
    values[to + 1] = from[at + 1];
    values[to + 2] = from[at + 2];
    values[to + 3] = from[at + 3];
  }

  setScale(row: number, from: ArrayLike<number>, at: number): void {
    const values = this.scales.array;
    const flags = this.flags.array;
    const to = row * 3;
    const x = from[at];
    const y = from[at + 1];
    const z = from[at + 2];
    values[to] = x;
    values[to + 1] = y;
    values[to + 2] = z;
    const kept = flags[row * 2] & ~(MIRRORED | NO_AREA | NO_SIZE);
    flags[row * 2] = x > 0 && y > 0 && z > 0 ? kept : kept | scaleFlags(x, y, z);
  }

  /** Makes sure that `set` cannot run out of memory. */
  reserveShears(): void {
    if (this.shears.bytes === 0) this.rows.attach(this.shears);
  }

  set(row: number, { position, quaternion, scale, shear }: Decomposed): void {
    if (shear) {
      this.reserveShears();
      this.shears.array.set(shear, row * SHEAR);
      this.flags.array[row * 2] |= SHEARED;
    } else {
      this.flags.array[row * 2] &= ~SHEARED;
    }
    this.setPosition(row, position, 0);
    this.setQuaternion(row, quaternion, 0);
    this.setScale(row, scale, 0);
  }

  /** A copy that `set` takes back without loss. */
  get(row: number): Decomposed {
    return {
      position: this.positions.item(row),
      quaternion: this.quaternions.item(row),
      scale: this.scales.item(row),
      shear: this.flags.array[row * 2] & SHEARED ? this.shears.item(row) : null,
    };
  }

  /** The row's local transform as an affine map. */
  affine(row: number): Float64Array {
    const { position, quaternion, scale, shear } = this.get(row);
    const work = new Float64Array(
      [position, quaternion, scale, IDENTITY, IDENTITY, shear ?? []].flatMap((part) => Array.from(part)),
    );
    composeWorld(work, 0, 3, 7, shear ? 10 + WORLD * 2 : -1, 10, 10 + WORLD);
    return work.subarray(10 + WORLD, 10 + WORLD * 2);
  }
}
