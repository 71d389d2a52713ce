import { BufferAttribute, BufferGeometry } from 'three';
import { subtract, type Vec3 } from '../../base/vectors.ts';
import type { Geometry } from '../../graph/resources/geometry.ts';
import type { Library } from '../../graph/resources/library.ts';
import type { Shape } from '../sources.ts';

const KINDS = { triangles: 'Mesh', lines: 'LineSegments', points: 'Points' } as const;
/** Of each vertex, in three.js. */
export const INFLUENCES = 4;

/** A `BufferGeometry` over the arrays of each of a scene's geometries, for as long as the scene has it. */
export class ThreeGeometries {
  /** By the anchor that the vertices are relative to. */
  private readonly shapes = new Map<Geometry, Map<string, Shape>>();
  private readonly stopListening: () => void;

  constructor(library: Library) {
    this.stopListening = library.releases.add((value) => this.release(value as Geometry));
  }

  get(geometry: Geometry, anchor: Readonly<Vec3>): Shape {
    const shapes = this.shapes.get(geometry) ?? new Map<string, Shape>();
    const shape = shapes.get(`${anchor}`) ?? {
      geometry: convert(geometry, subtract(geometry.origin, anchor)),
      kind: KINDS[geometry.topology],
      materialIndex: null,
    };
    this.shapes.set(geometry, shapes.set(`${anchor}`, shape));
    return shape;
  }

  dispose(): void {
    this.stopListening();
    for (const geometry of this.shapes.keys()) this.release(geometry);
  }

  private release(value: Geometry): void {
    for (const { geometry } of this.shapes.get(value)?.values() ?? []) geometry.dispose();
    this.shapes.delete(value);
  }
}

function convert(from: Geometry, offset: Vec3): BufferGeometry {
  const { positions, morphTargets, vertexCount } = from;
  const geometry = new BufferGeometry();
  const set = (name: string, array: Float32Array | Uint16Array | null, width: number) =>
    array && geometry.setAttribute(name, new BufferAttribute(array, width));
  geometry.name = from.name;
  set('position', offset.some(Boolean) ? positions.map((value, i) => value + offset[i % 3]) : positions, 3);
  set('normal', from.normals, 3);
  set('uv', from.uvs, 2);
  set('uv1', from.uvs1, 2);
  set('color', from.colors, 4);
  if (from.indices) geometry.setIndex(new BufferAttribute(from.indices, 1));
  if (from.joints && from.weights) {
    const { joints, weights } = heaviest(from.joints, from.weights, vertexCount);
    set('skinIndex', joints, INFLUENCES);
    set('skinWeight', weights, INFLUENCES);
  }
  if (morphTargets.length > 0) {
    const targets = (name: 'positions' | 'normals') =>
      morphTargets.map((target) => new BufferAttribute(target[name] ?? new Float32Array(vertexCount * 3), 3));
    geometry.morphTargetsRelative = true;
    geometry.morphAttributes.position = targets('positions');
    if (from.normals && morphTargets.some(({ normals }) => normals))
      geometry.morphAttributes.normal = targets('normals');
  }
  geometry.computeBoundingSphere();
  return geometry;
}

function heaviest(joints: Uint16Array, weights: Float32Array, vertexCount: number) {
  const width = joints.length / vertexCount;
  if (width === INFLUENCES) return { joints, weights };
  const kept = {
    joints: new Uint16Array(vertexCount * INFLUENCES),
    weights: new Float32Array(vertexCount * INFLUENCES),
  };
  for (let vertex = 0; vertex < vertexCount; vertex++) {
    const places = Array.from({ length: width }, (_, i) => vertex * width + i)
      .sort((a, b) => weights[b] - weights[a])
      .slice(0, INFLUENCES);
    const sum = places.reduce((total, place) => total + weights[place], 0);
    places.forEach((place, i) => {
      kept.joints[vertex * INFLUENCES + i] = joints[place];
      kept.weights[vertex * INFLUENCES + i] = weights[place] / sum;
    });
  }
  return kept;
}
