// Closed solids, as a machine shop makes them: cut from plate, or turned. Each lies along Z.
import earcut from 'earcut';
import type { GeometryOptions } from 'helio-scene';

export type Point = readonly [number, number];
/** Anticlockwise. */
export type Loop = readonly Point[];

/** Sides that meet at less than 35° are shaded as one curve. */
const SMOOTH = Math.cos((35 * Math.PI) / 180);

export const polar = (radius: number, angle: number): Point => [radius * Math.cos(angle), radius * Math.sin(angle)];

/** What `make` gives for each of `count` angles around a circle. */
export const around = <T>(count: number, make: (angle: number, i: number) => T): T[] =>
  Array.from({ length: count }, (_, i) => make((i / count) * 2 * Math.PI, i));

export const circle = (radius: number, [x, y]: Point = [0, 0], sides = radius > 30 ? 72 : 24): Loop =>
  around(sides, (angle) => [x + radius * Math.cos(angle), y + radius * Math.sin(angle)]);

/** An involute gear of 20°, with a tooth on +X. As a hole, with `internal`, it leaves a ring gear. */
export function gear(teeth: number, module: number, { internal = false, turn = 0 } = {}): Loop {
  const pitch = (teeth * module) / 2;
  const base = pitch * Math.cos(Math.PI / 9);
  const involute = (radius: number) => {
    const angle = Math.acos(Math.min(base / radius, 1));
    return Math.tan(angle) - angle;
  };
  const [root, tip] = internal
    ? [pitch - 0.8 * module, pitch + 1.25 * module]
    : [pitch - 1.25 * module, pitch + module];
  const backlash = ((internal ? 0.04 : -0.04) * module) / pitch;
  const radii = [0, 1, 2, 3, 4].map((step) => root + ((tip - root) * step) / 4);
  const half = (radius: number) => Math.PI / (2 * teeth) + backlash + involute(pitch) - involute(radius);
  return around(teeth, (angle) => [
    ...radii.map((radius) => polar(radius, turn + angle - half(radius))),
    ...radii.toReversed().map((radius) => polar(radius, turn + angle + half(radius))),
  ]).flat();
}

/** Each side of a loop, with the outward normal at its start and at its end. */
function sidesOf(loop: Loop) {
  const at = (i: number) => loop[(i + loop.length) % loop.length];
  const unit = (x: number, y: number): Point => [x / Math.hypot(x, y), y / Math.hypot(x, y)];
  const normalOf = (i: number) => unit(at(i + 1)[1] - at(i)[1], at(i)[0] - at(i + 1)[0]);
  const blend = (own: Point, other: Point) =>
    own[0] * other[0] + own[1] * other[1] > SMOOTH ? unit(own[0] + other[0], own[1] + other[1]) : own;
  return loop.map((point, i) => [
    { point, normal: blend(normalOf(i), normalOf(i - 1)) },
    { point: at(i + 1), normal: blend(normalOf(i), normalOf(i + 1)) },
  ]);
}

function startSolid() {
  const solid = { positions: [] as number[], normals: [] as number[], indices: [] as number[] };
  const vertex = (position: number[], normal: number[]) => {
    solid.normals.push(...normal);
    return solid.positions.push(...position) / 3 - 1;
  };
  return { solid, vertex };
}

/** From z = 0 to `depth`. */
export function plate(outline: Loop, holes: readonly Loop[], depth: number): GeometryOptions {
  const { solid, vertex } = startSolid();
  const loops = [outline, ...holes.map((hole) => hole.toReversed())];
  const points = loops.flat();
  const starts = holes.map((_, i) => loops.slice(0, i + 1).flat().length);
  const triangles = earcut(points.flat(), starts);
  for (const z of [0, depth]) {
    const corners = points.map((point) => vertex([...point, z], [0, 0, z > 0 ? 1 : -1]));
    for (const index of z > 0 ? triangles : triangles.toReversed()) solid.indices.push(corners[index]);
  }
  for (const ends of loops.flatMap(sidesOf)) {
    const [a, d, b, c] = ends.flatMap(({ point, normal }) =>
      [0, depth].map((z) => vertex([...point, z], [...normal, 0])),
    );
    solid.indices.push(a, b, c, a, c, d);
  }
  return solid;
}

/** `profile` is a loop of radius and z. With six `sides`, it is a hexagon with flat faces. */
export function turned(profile: Loop, sides = 72): GeometryOptions {
  const { solid, vertex } = startSolid();
  for (const ends of sidesOf(profile)) {
    const [inner, outer] = ends.map(({ point: [radius, z], normal }) =>
      around(sides, (angle) => vertex([...polar(radius, angle), z], [...polar(normal[0], angle), normal[1]])),
    );
    for (let i = 0; i < sides; i++) {
      const next = (i + 1) % sides;
      if (ends[0].point[0] > 0) solid.indices.push(inner[i], inner[next], outer[next]);
      if (ends[1].point[0] > 0) solid.indices.push(inner[i], outer[next], outer[i]);
    }
  }
  return sides > 6 ? solid : { ...solid, normals: null };
}

/** A loop from x, y, x, y and so on. */
export const path = (...numbers: number[]): Loop =>
  Array.from({ length: numbers.length / 2 }, (_, i) => [numbers[i * 2], numbers[i * 2 + 1]]);

/** A bar if `bore` is 0. Its outer edges are chamfered. */
export function tube(bore: number, radius: number, length: number, sides = radius > 30 ? 72 : 24): GeometryOptions {
  const cut = Math.min((radius - bore) / 6, length / 6, 2);
  const [inset, end] = [radius - cut, length - cut];
  return turned(path(bore, 0, inset, 0, radius, cut, radius, end, inset, length, bore, length), sides);
}
