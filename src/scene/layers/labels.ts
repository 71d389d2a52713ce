import { type Affine, mapPoint } from '../../base/affine.ts';
import type { IntList } from '../../base/int-list.ts';
import type { LabelFeed } from '../../view/bulk-feed.ts';
import type { Eye } from '../../view/render-feed.ts';
import type { NodeBulk } from '../bulk/node-bulk.ts';
import type { DataLayer } from './data-layer.ts';
import { TakenPixels } from './taken-pixels.ts';

/** Chooses the labels of a layer that a view has room for: each in turn, unless it would touch one that came before. */
export class Labels implements LabelFeed {
  private readonly bulk: NodeBulk;
  private readonly taken = new TakenPixels();
  /** The places of the table, most important first, and what that was worked out from. */
  private ranking: { places: Int32Array; order: Int32Array; priorities: DataLayer['priorities'] } | null = null;

  constructor(bulk: NodeBulk) {
    this.bulk = bulk;
  }

  get look(): LabelFeed['look'] {
    return this.bulk.rows as DataLayer as LabelFeed['look'];
  }

  choose(world: Affine, eye: Eye, height: number, widthOf: (row: number) => number, out: IntList): void {
    const { bulk, taken } = this;
    const { sieve, tree } = bulk;
    const { positions, texts, offset } = bulk.rows as DataLayer;
    if (!tree || !texts) return;
    const { order } = tree;
    const map = bulk.fromOrigin(world);
    const [right, up, back] = [eye.right, eye.up, eye.back].map((axis) => alongAxis(map, eye.position, axis));
    const across = eye.width / (eye.maxX - eye.minX);
    const down = eye.height / (eye.maxY - eye.minY);
    taken.clear(eye.width, eye.height);
    const places = this.rank(order);
    for (let i = 0; i < places.length; i++) {
      const row = order[places[i]];
      const depth = -measure(back, positions, row * 3);
      if (depth <= eye.near || depth >= eye.far) continue;
      const spread = eye.orthographic ? 1 : depth;
      const x = (measure(right, positions, row * 3) / spread - eye.minX) * across;
      const y = (eye.maxY - measure(up, positions, row * 3) / spread) * down;
      if (x < 0 || y < 0 || x >= eye.width || y >= eye.height || !sieve.passes(row)) continue;
      if (eye.cuts && !eye.cuts.keeps(boxAt(mapPoint(map, positions.subarray(row * 3))))) continue;
      const top = Math.round(y + offset[1] - height / 2);
      // No label is narrower than it is high, so most are turned away with no text measured.
      if (taken.touches(Math.round(x + offset[0] - height / 2), top, height, height) || texts[row] === '') continue;
      const width = widthOf(row);
      const left = Math.round(x + offset[0] - width / 2);
      if (taken.touches(left, top, width, height) || !taken.take(left, top, width, height)) continue;
      out.push(places[i]);
      out.push(left);
      out.push(top);
    }
  }

  private rank(order: Int32Array): Int32Array {
    const { priorities } = this.bulk.rows as DataLayer;
    if (this.ranking?.order === order && this.ranking.priorities === priorities) return this.ranking.places;
    const places = new Int32Array(order.length);
    for (let place = 0; place < order.length; place++) places[order[place]] = place;
    if (priorities) places.sort((a, b) => priorities[order[b]] - priorities[order[a]] || order[a] - order[b]);
    this.ranking = { places, order, priorities };
    return places;
  }
}

/** The four factors that tell how far along an axis of the camera a position of the table lies. */
function alongAxis(map: Affine, eye: Float64Array, axis: Float64Array): Float64Array {
  const factors = new Float64Array(4);
  for (let i = 0; i < 12; i++) factors[i & 3] += axis[i >> 2] * (map[i] - ((i & 3) === 3 ? eye[i >> 2] : 0));
  return factors;
}

const measure = (factors: Float64Array, positions: Float32Array, at: number): number =>
  factors[0] * positions[at] + factors[1] * positions[at + 1] + factors[2] * positions[at + 2] + factors[3];

const boxAt = (point: number[]): number[] => [...point, ...point];
