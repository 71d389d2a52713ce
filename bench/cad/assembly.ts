// A plant of many parts in nested subassemblies, and a plain model of what is in each and of what a ray hits.
import { random } from '../worlds/random.ts';
import { type Quat, rotate, type Vec3, yawPitch } from '../worlds/rotation.ts';
import type { Camera } from '../worlds/world.ts';

export interface Shape {
  positions: Float32Array;
  indices: Uint16Array;
}

export interface AssemblyNode {
  parent: number;
  /** Parts at or below it. */
  size: number;
  position: Vec3;
  /** Only parts are turned, and have a shape and a material. */
  part?: { quaternion: Quat; shape: number; material: number };
}

export interface Assembly {
  /** Depth first. */
  nodes: AssemblyNode[];
  /** It sees every part. */
  camera: Camera;
}

/** What a viewer does. `isolate` and `showAll` end when the next frame's draw list is ready. */
export interface Viewer {
  isolate(node: number): void;
  showAll(): void;
  /** The nearest part and its distance. `within` is the isolated subassembly, or the root. */
  pick(origin: Vec3, direction: Vec3, within: number): { node: number; distance: number } | null;
  /** The parts in that draw list. */
  drawn(): number[];
}

export const MATERIALS = 8;
/** Prisms of 4 to 62 sides, which have 12 to 244 triangles. Each fits a ball of radius 0.5. */
export const SHAPES = Array.from({ length: 30 }, (_, i) => prism(4 + 2 * i, 0.1 + (i % 5) * 0.08));
const PARTS_IN_SMALLEST = 10;

function prism(sides: number, radius: number): Shape {
  const half = Math.sqrt(0.25 - radius ** 2);
  const positions: number[] = [];
  const indices: number[] = [];
  for (let side = 0; side < sides; side++) {
    const [x, z] = [Math.sin, Math.cos].map((wave) => radius * wave((side / sides) * 2 * Math.PI));
    const [at, next] = [side * 2, ((side + 1) % sides) * 2];
    positions.push(x, -half, z, x, half, z);
    indices.push(at, next, next + 1, at, next + 1, at + 1);
    if (side > 0 && side < sides - 1) indices.push(0, next, at, 1, at + 1, next + 1);
  }
  return { positions: Float32Array.from(positions), indices: Uint16Array.from(indices) };
}

/** Each assembly shares its box among 5 and 2 others in turn, so at 500,000 parts the tree is 11 deep. */
export function makeAssembly(parts: number, seed: number): Assembly {
  const next = random(seed);
  const nodes: AssemblyNode[] = [];
  const add = (parent: number, size: number, position: Vec3, box: Vec3, ways: number): void => {
    const index = nodes.push({ parent, size, position }) - 1;
    for (let i = 0; size <= PARTS_IN_SMALLEST && i < size; i++) {
      const quaternion = yawPitch(next() * 2 * Math.PI, next() * Math.PI);
      const part = { quaternion, shape: Math.floor(next() * SHAPES.length), material: Math.floor(next() * MATERIALS) };
      nodes.push({ parent: index, size: 1, position: box.map((side) => (next() - 0.5) * side) as Vec3, part });
    }
    const longest = box.indexOf(Math.max(...box));
    for (let i = 0; size > PARTS_IN_SMALLEST && i < ways; i++) {
      const cell = box.with(longest, box[longest] / ways) as Vec3;
      const place = [0, 0, 0].with(longest, (i - (ways - 1) / 2) * cell[longest]) as Vec3;
      add(index, Math.floor((size + i) / ways), place, cell, 7 - ways);
    }
  };
  // Two cubic metres for each part.
  const side = Math.cbrt(parts);
  add(-1, parts, [0, 0, 0], [2 * side, side, side], 5);
  const quaternion = yawPitch(0.5, -0.4);
  const position = rotate(quaternion, [0, 0, 3 * side]);
  return { nodes, camera: { position, quaternion, fovY: Math.PI / 3, aspect: 16 / 9, near: 0.1, far: 10 * side } };
}

export function worldPositions({ nodes }: Assembly): Vec3[] {
  const positions: Vec3[] = [];
  for (const { parent, position } of nodes) {
    positions.push(position.map((value, axis) => value + (positions[parent]?.[axis] ?? 0)) as Vec3);
  }
  return positions;
}

export function partsBelow({ nodes }: Assembly, top: number): number[] {
  const parts: number[] = [];
  for (let i = top; parts.length < nodes[top].size; i++) if (nodes[i].part) parts.push(i);
  return parts;
}

const minus = (a: ArrayLike<number>, b: ArrayLike<number>): Vec3 => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
const dot = (a: Vec3, b: Vec3): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** Tries every part. A prism is convex, so the ray is in it between the last plane that it enters and the first that it leaves. */
export function nearestHit({ nodes }: Assembly, centres: Vec3[], parts: number[], origin: Vec3, direction: Vec3) {
  let nearest = { node: -1, distance: Infinity };
  for (const node of parts) {
    const offset = minus(origin, centres[node]);
    const { part } = nodes[node];
    if (!part || dot(offset, offset) - dot(offset, direction) ** 2 > 0.26) continue;
    const [x, y, z, w] = part.quaternion;
    const [from, along] = [offset, direction].map((vector) => rotate([-x, -y, -z, w], vector));
    const { positions, indices } = SHAPES[part.shape];
    let [enters, leaves] = [0, Infinity];
    for (let i = 0; i < indices.length; i += 3) {
      const [a, b, c] = [0, 1, 2].map((corner) => positions.subarray(indices[i + corner] * 3));
      const [p, q] = [minus(b, a), minus(c, a)];
      const normal: Vec3 = [p[1] * q[2] - p[2] * q[1], p[2] * q[0] - p[0] * q[2], p[0] * q[1] - p[1] * q[0]];
      const distance = dot(normal, minus(a, from)) / dot(normal, along);
      if (dot(normal, along) < 0) enters = Math.max(enters, distance);
      else leaves = Math.min(leaves, distance);
    }
    if (enters <= leaves && enters < nearest.distance) nearest = { node, distance: enters };
  }
  return nearest;
}
