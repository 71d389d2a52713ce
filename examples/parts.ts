// Models the examples' props out of coloured shapes.
import { boxGeometry, type GeometryOptions, type MaterialOptions, type Scene } from 'helio-scene';
import { sphereGeometry } from 'helio-scene/shapes';

export type Triple = readonly [number, number, number];

export interface Part {
  shape: GeometryOptions;
  at: Triple;
  color: Triple;
}

export function box([width, height, depth]: Triple, at: Triple, color: Triple): Part {
  return { shape: boxGeometry({ width, height, depth }), at, color };
}

/** A superellipsoid: a `roundness` of 1 gives an ellipsoid, and one near 0 a box. */
export function pillow(size: Triple, roundness: number, at: Triple, color: Triple): Part {
  const sphere = sphereGeometry({ radius: 1, segments: 40 });
  const raised = (value: number, power: number) =>
    Math.abs(value) < 1e-6 ? 0 : Math.sign(value) * Math.abs(value) ** power;
  const positions = Array.from(sphere.positions, (value, i) => (raised(value, roundness) * size[i % 3]) / 2);
  const normals = Array.from(sphere.positions, (value, i) => raised(value, 2 - roundness) / size[i % 3]);
  return { shape: { ...sphere, positions, normals }, at, color };
}

export const times = <T>(count: number, make: (i: number) => T | T[]): T[] =>
  Array.from({ length: count }, (_, i) => i).flatMap(make);

/** Joins parts into one geometry with vertex colours, so that they are one draw. */
export function joined(scene: Scene, parts: Part[]) {
  const positions: number[] = [];
  const normals: number[] = [];
  const colors: number[] = [];
  const indices: number[] = [];
  for (const { shape, at, color } of parts) {
    const first = positions.length / 3;
    indices.push(...Array.from(shape.indices ?? [], (index) => first + index));
    positions.push(...Array.from(shape.positions, (value, i) => value + at[i % 3]));
    normals.push(...Array.from(shape.normals ?? []));
    colors.push(...Array.from(shape.positions, (_, i) => color[i % 3]));
  }
  return scene.geometries.create({ positions, normals, colors, indices });
}

export function primitive(scene: Scene, parts: Part[], material: MaterialOptions = {}) {
  return { geometry: joined(scene, parts), material: scene.materials.create(material) };
}

/** A mesh of lit parts, and of parts that glow. */
export function model(scene: Scene, lit: Part[], glowing: Part[] = []) {
  const primitives = [];
  if (lit.length > 0) primitives.push(primitive(scene, lit));
  if (glowing.length > 0) primitives.push(primitive(scene, glowing, { unlit: true }));
  return scene.meshes.create({ primitives });
}
