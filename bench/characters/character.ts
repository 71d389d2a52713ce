// A figure of 22 joints with two clips, as plain numbers, and where its vertices are at any time.
import { random } from '../worlds/random.ts';
import { multiply, type Quat, rotate, type Vec3 } from '../worlds/rotation.ts';

export const FRAME = 1 / 60;
const KEYS_PER_SECOND = 30;
const RING = 8;

const limb = (parent: number, first: number, offsets: Vec3[]) =>
  offsets.map((offset, i) => ({ parent: i === 0 ? parent : first + i - 1, offset }));

// biome-ignore format: a table
export const JOINTS = [
  ...limb(-1, 0, [[0, 1, 0], [0, 0.12, 0], [0, 0.12, 0], [0, 0.14, 0], [0, 0.16, 0], [0, 0.1, 0]]),
  ...[1, -1].flatMap((side, i) => [
    ...limb(3, 6 + i * 8, [[0.06 * side, 0.1, 0], [0.12 * side, 0, 0], [0.28 * side, 0, 0], [0.26 * side, 0, 0]]),
    ...limb(0, 10 + i * 8, [[0.1 * side, -0.05, 0], [0, -0.44, 0], [0, -0.42, 0], [0, -0.08, 0.12]]),
  ]),
];

const plus = (a: Vec3, b: Vec3, share = 1): Vec3 => [a[0] + b[0] * share, a[1] + b[1] * share, a[2] + b[2] * share];

/** Where each joint is in the bind pose, in which none is turned. */
export const BIND: Vec3[] = [];
for (const { parent, offset } of JOINTS) BIND.push(plus(BIND[parent] ?? [0, 0, 0], offset));

/** A ring of vertices around each joint, which follows the joint and its parent. */
const VERTICES = JOINTS.flatMap(({ parent }, joint) =>
  Array.from({ length: RING }, (_, i) => ({
    position: plus(BIND[joint], [Math.cos((i * Math.PI) / 4), 0, Math.sin((i * Math.PI) / 4)], 0.05),
    joints: [joint, Math.max(parent, 0), 0, 0],
    weights: [0.75, 0.25, 0, 0],
  })),
);

export const GEOMETRY = {
  positions: Float32Array.from(VERTICES.flatMap(({ position }) => position)),
  joints: Uint16Array.from(VERTICES.flatMap(({ joints }) => joints)),
  weights: Float32Array.from(VERTICES.flatMap(({ weights }) => weights)),
  indices: JOINTS.flatMap(({ parent }, joint) =>
    Array.from({ length: parent < 0 ? 0 : RING }, (_, i) => {
      const [a, b, c, d] = [parent, joint].flatMap((ring) => [ring * RING + i, ring * RING + ((i + 1) % RING)]);
      return [a, c, b, b, c, d];
    }).flat(),
  ),
};

/** Each joint turns about an axis of its own, so the right mix of two turns is the mix of their angles. */
const AXES = JOINTS.map((_, joint): Vec3 => [Math.cos(joint) * 0.8, 0.6, Math.sin(joint) * 0.8]);
const turn = (joint: number, angle: number): Quat => [
  ...plus([0, 0, 0], AXES[joint], Math.sin(angle / 2)),
  Math.cos(angle / 2),
];

/** As motion capture has it: a turn for every joint and a position for the hips, 30 times a second. */
export const CLIPS = [2, 1].map((seconds, clip) => {
  const times = Array.from({ length: seconds * KEYS_PER_SECOND + 1 }, (_, key) => key / KEYS_PER_SECOND);
  const wave = (phase: number, size: number) =>
    times.map((time) => size * Math.sin((2 * Math.PI * time) / seconds + phase));
  const angles = JOINTS.map((_, joint) => wave(joint * (1 + clip), 0.4 + 0.3 * clip));
  const bobs = wave(clip, 0.05);
  return {
    seconds,
    times,
    angles,
    bobs,
    turns: angles.map((list, joint) => list.flatMap((angle) => turn(joint, angle))),
    hips: bobs.flatMap((bob) => plus(JOINTS[0].offset, [0, bob, 0])),
  };
});

/** One of the crowd. No two are at the same moment of a clip. */
export interface Member {
  readonly position: Vec3;
  readonly start: number;
  readonly speed: number;
  /** Of each clip that it plays. */
  readonly weights: readonly number[];
}

export function makeCrowd(count: number, clipCount: number, seed: number): Member[] {
  const next = random(seed);
  const side = Math.ceil(Math.sqrt(count));
  return Array.from({ length: count }, (_, i) => {
    const share = 0.1 + 0.8 * next();
    const position: Vec3 = [(i % side) * 2, 0, Math.floor(i / side) * 2];
    return { position, start: next(), speed: 0.75 + next() / 2, weights: clipCount === 1 ? [1] : [share, 1 - share] };
  });
}

/** x, y, z of each vertex in the world, after some frames. */
export function verticesOf({ position, start, speed, weights }: Member, frames: number): number[] {
  const mixed = (keysOf: (clip: (typeof CLIPS)[number]) => number[]): number =>
    weights.reduce((sum, weight, clip) => {
      const at = ((start + frames * FRAME * speed) % CLIPS[clip].seconds) * KEYS_PER_SECOND;
      const [from, to] = keysOf(CLIPS[clip]).slice(Math.floor(at));
      return sum + weight * (from + (to - from) * (at % 1));
    }, 0);
  const poses: { at: Vec3; turn: Quat }[] = [];
  for (const [joint, { parent, offset }] of JOINTS.entries()) {
    const above = poses[parent] ?? { at: plus(position, [0, mixed(({ bobs }) => bobs), 0]), turn: [0, 0, 0, 1] };
    const own = turn(
      joint,
      mixed(({ angles }) => angles[joint]),
    );
    poses.push({ at: plus(above.at, rotate(above.turn, offset)), turn: multiply(above.turn, own) });
  }
  return VERTICES.flatMap((vertex) =>
    vertex.joints.reduce<Vec3>(
      (sum, joint, i) =>
        plus(
          sum,
          plus(poses[joint].at, rotate(poses[joint].turn, plus(vertex.position, BIND[joint], -1))),
          vertex.weights[i],
        ),
      [0, 0, 0],
    ),
  );
}

/** A crowd as one engine holds it. */
export interface Crowd {
  /** Samples and mixes the clips, and computes every world matrix and every matrix that the GPU skins by. */
  update(dt: number): void;
  /** Untimed: x, y, z of each vertex of one member, in the world. */
  verticesOf(member: number): ArrayLike<number>;
}
