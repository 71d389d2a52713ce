// Textbook maths for the model, sharing nothing with the source. A matrix is 16 column-major numbers.
export const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
export const AXES = [0, 1, 2];

export const plus = (a, b) => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
export const minus = (a, b) => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
export const times = (a, by) => [a[0] * by, a[1] * by, a[2] * by];
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
export const norm = (a) => Math.sqrt(dot(a, a));
export const unit = (a) => times(a, 1 / norm(a));
export const column = (m, i) => [m[i * 4], m[i * 4 + 1], m[i * 4 + 2]];
export const fromColumns = (x, y, z, t = [0, 0, 0]) => [...x, 0, ...y, 0, ...z, 0, ...t, 1];
export const determinant = (m) => dot(column(m, 0), cross(column(m, 1), column(m, 2)));
export const largestAxis = (m) => Math.max(norm(column(m, 0)), norm(column(m, 1)), norm(column(m, 2)));

export function multiply(a, b) {
  const product = new Array(16);
  for (let i = 0; i < 16; i++) {
    const row = i & 3;
    const at = i & 12;
    product[i] = a[row] * b[at] + a[row + 4] * b[at + 1] + a[row + 8] * b[at + 2] + a[row + 12] * b[at + 3];
  }
  return product;
}

export const transform = (m, p) => [
  m[0] * p[0] + m[4] * p[1] + m[8] * p[2] + m[12],
  m[1] * p[0] + m[5] * p[1] + m[9] * p[2] + m[13],
  m[2] * p[0] + m[6] * p[1] + m[10] * p[2] + m[14],
];

export function rotate(quaternion, v) {
  const size = Math.hypot(...quaternion);
  const axis = times(quaternion, 1 / size);
  const twice = times(cross(axis, v), 2);
  return plus(plus(v, times(twice, quaternion[3] / size)), cross(axis, twice));
}

/** `shear` is three columns, between the rotation and the scale. */
export function compose(position, quaternion, scale, shear = AXES.map((i) => column(IDENTITY, i))) {
  return fromColumns(...AXES.map((i) => times(rotate(quaternion, shear[i]), scale[i])), position);
}

export function boxAround(points) {
  const box = { min: [Infinity, Infinity, Infinity], max: [-Infinity, -Infinity, -Infinity] };
  for (const point of points) {
    for (let i = 0; i < 3; i++) {
      box.min[i] = Math.min(box.min[i], point[i]);
      box.max[i] = Math.max(box.max[i], point[i]);
    }
  }
  return points.length > 0 ? box : null;
}

export const cornersOf = ({ min, max }) =>
  [0, 1, 2, 3, 4, 5, 6, 7].map((i) => [(i & 1 ? max : min)[0], (i & 2 ? max : min)[1], (i & 4 ? max : min)[2]]);
export const unite = (boxes) => boxAround(boxes.flatMap((box) => (box ? [box.min, box.max] : [])));
export const mapBox = (m, box) => boxAround(cornersOf(box).map((corner) => transform(m, corner)));
export const centreOf = ({ min, max }) => times(plus(min, max), 0.5);
export const radiusOf = ({ min, max }) => norm(minus(max, min)) / 2;
export const distanceToBox = (p, { min, max }) => norm(AXES.map((i) => Math.max(min[i] - p[i], p[i] - max[i], 0)));

/** Mulberry32, and the draws that tests make from it. */
export class Random {
  constructor(seed) {
    this.state = seed;
  }

  next() {
    this.state = (this.state + 0x6d2b79f5) | 0;
    let t = Math.imul(this.state ^ (this.state >>> 15), this.state | 1);
    t ^= t + Math.imul(t ^ (t >>> 7), t | 61);
    return ((t ^ (t >>> 14)) >>> 0) / 2 ** 32;
  }

  between = (low, high) => low + this.next() * (high - low);
  below = (count) => Math.floor(this.next() * count);
  chance = (share) => this.next() < share;
  pick = (list) => list[this.below(list.length)];
  vector = (reach) => AXES.map(() => this.between(-reach, reach));

  quaternion() {
    const q = [...this.vector(1), this.between(-1, 1)];
    return q.map((value) => value / Math.hypot(...q));
  }
}

/** Far quicker than `expect`, for checks that run millions of times. */
export function must(condition, what, ...details) {
  if (!condition) throw new Error(`${what} ${details.map((each) => JSON.stringify(each)).join(' ')}`);
}

export function mustBeNear(actual, expected, tolerance, what) {
  let near = actual.length === expected.length;
  for (let i = 0; i < expected.length; i++) near &&= Math.abs(actual[i] - expected[i]) <= tolerance;
  if (!near) must(false, what, Array.from(actual), 'should be', Array.from(expected));
}

export function mustEqual(actual, expected, what) {
  if (actual === expected || JSON.stringify(actual) === JSON.stringify(expected)) return;
  must(false, what, actual, 'should be', expected);
}
