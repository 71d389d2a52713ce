import { MAX_RESOURCES, MAX_VERTICES } from '../../base/limits.ts';
import { type Geometry, type GeometryOptions, makeGeometry } from '../../graph/resources/geometry.ts';
import type { Accessor, Accessors, AccessorType } from './accessors.ts';
import type { Budget } from './budget.ts';
import type { JsonObject } from './json.ts';
import type { UvSets } from './materials.ts';
import { MODES, type Mode, TRIANGLES } from './modes.ts';
import { type DeformationPlan, decodeDeformation, planDeformation, type TargetNames } from './vertex-deformation.ts';

type Field = 'positions' | 'normals' | 'uvs' | 'uvs1' | 'colors';

interface Plan {
  readonly name: string;
  readonly primitive: JsonObject;
  readonly mode: Mode;
  readonly indices: Accessor | null;
  readonly positions: Accessor;
  /** The positions too. */
  readonly attributes: readonly (readonly [Field, Accessor])[];
  readonly deformation: DeformationPlan | null;
}

/** Turns primitives into geometries. Those with the same mode and accessors get the same one. */
export class Geometries {
  readonly plans: Plan[] = [];
  private readonly accessors: Accessors;
  private readonly budget: Budget;
  private readonly indexByKey = new Map<string, number>();
  /** How many geometries use each attribute's accessor. */
  private readonly uses = new Map<Accessor, number>();
  /** The numbers of the accessors that several use. */
  private readonly shared = new Map<Accessor, Float32Array>();
  /** For each old vertex, its new number plus 1. All zeros between calls. */
  private renumbering = new Uint32Array();

  constructor(accessors: Accessors, budget: Budget) {
    this.accessors = accessors;
    this.budget = budget;
  }

  /** Returns the index that the geometry will have in the asset. */
  plan(primitive: JsonObject, uvSets: UvSets, name: string, targetNames: TargetNames): number {
    const json = primitive.object('attributes');
    const triangles = this.accessors.draco.plan(primitive);
    const positions = this.accessors.plan(json, 'POSITION', ['VEC3']);
    if (positions.count > MAX_VERTICES) {
      throw positions.json.error('count', `a geometry holds up to ${MAX_VERTICES} vertices`, 'LIMIT_EXCEEDED');
    }
    const attributes: [Field, Accessor][] = [['positions', positions]];
    const add = (field: Field, semantic: string, ...types: AccessorType[]) => {
      if (!json.has(semantic)) return;
      const accessor = this.accessors.plan(json, semantic, types);
      if (accessor.count !== positions.count) {
        throw json.error(semantic, `has ${accessor.count} elements, but POSITION has ${positions.count}`);
      }
      attributes.push([field, accessor]);
    };
    add('normals', 'NORMAL', 'VEC3');
    add('uvs', `TEXCOORD_${uvSets[0]}`, 'VEC2');
    add('uvs1', `TEXCOORD_${uvSets[1]}`, 'VEC2');
    add('colors', 'COLOR_0', 'VEC3', 'VEC4');
    const deformation = planDeformation(this.accessors, primitive, positions, uvSets, targetNames);
    // Draco gives a list of triangles, even for a strip.
    const mode = triangles ? MODES[TRIANGLES] : primitive.choice('mode', MODES, TRIANGLES);
    const indices = triangles ?? (primitive.has('indices') ? this.accessors.planIndices(primitive, 'indices') : null);

    let key = `${primitive.whole('mode', TRIANGLES)} ${indices?.index} ${deformation?.key}`;
    for (const [field, accessor] of attributes) key += ` ${field} ${accessor.index}`;
    const known = this.indexByKey.get(key);
    if (known !== undefined) return known;
    if (this.plans.length === MAX_RESOURCES) {
      throw primitive.error('', `a scene holds up to ${MAX_RESOURCES} geometries`, 'LIMIT_EXCEEDED');
    }
    for (const accessor of [...attributes.map(([, each]) => each), ...(deformation?.accessors ?? [])]) {
      this.uses.set(accessor, (this.uses.get(accessor) ?? 0) + 1);
    }
    this.indexByKey.set(key, this.plans.length);
    return this.plans.push({ name, primitive, mode, indices, positions, attributes, deformation }) - 1;
  }

  /** Call it once the buffers are fetched, and Draco's streams decoded. */
  decode(plan: Plan): Geometry {
    const { name, primitive, mode, positions } = plan;
    // Integer colours can only be normalised, and some writers forget to say so.
    const decoded = plan.attributes.map(([field, accessor]) =>
      this.floats(accessor, accessor.normalized || field === 'colors'),
    );
    let indices = this.listIndices(plan);
    // CAD exporters give thousands of primitives one pool of vertices. Each keeps only those that it draws.
    let kept: Uint32Array | null = null;
    if (indices && this.shared.has(positions)) ({ indices, kept } = this.dropUnused(indices, positions.count));

    const options: GeometryOptions = { name, topology: mode.topology, indices, positions: [] };
    plan.attributes.forEach(([field, { width, count }], i) => {
      this.budget.spend((kept?.length ?? count) * width * 4, primitive);
      options[field] = kept ? gather(decoded[i], width, kept) : decoded[i];
    });
    const read = (accessor: Accessor, normalized: boolean): Float32Array => {
      // Sparse morph targets are large when decoded, so only a further copy is counted again.
      if (this.shared.has(accessor))
        this.budget.spend((kept?.length ?? accessor.count) * accessor.width * 4, primitive);
      const values = this.floats(accessor, normalized);
      return kept ? gather(values, accessor.width, kept) : values;
    };
    if (plan.deformation) Object.assign(options, decodeDeformation(plan.deformation, read));
    return primitive.blame('', () => makeGeometry(options));
  }

  private floats(accessor: Accessor, normalized: boolean): Float32Array {
    const values = this.shared.get(accessor) ?? this.accessors.floats(accessor, normalized);
    if (this.uses.get(accessor) !== 1) this.shared.set(accessor, values);
    return values;
  }

  /** The corners of the plain list that the primitive draws; null if they are its vertices in order. */
  private listIndices({ primitive, mode, indices, positions }: Plan): Uint32Array | null {
    const given = indices && this.accessors.integers(indices);
    for (let i = 0; given && i < given.length; i++) {
      if (given[i] < positions.count) continue;
      throw primitive.error('indices', `index ${i} is ${given[i]}, but there are only ${positions.count} vertices`);
    }
    const count = given?.length ?? positions.count;
    const corners = mode.cornerCount(count);
    if (corners < count) primitive.warn('', 'vertices that complete no triangle or segment are not drawn');
    if (!mode.vertexAt && corners === count) return given;

    this.budget.spend(corners * 4, primitive);
    const list = new Uint32Array(corners);
    for (let corner = 0; corner < corners; corner++) {
      const vertex = mode.vertexAt ? mode.vertexAt(corner, count) : corner;
      list[corner] = given ? given[vertex] : vertex;
    }
    return list;
  }

  /** Renumbers the vertices in the order of their first use, unless all are used. Costs only as much as the indices. */
  private dropUnused(given: Uint32Array, vertexCount: number): { indices: Uint32Array; kept: Uint32Array | null } {
    if (this.renumbering.length < vertexCount) this.renumbering = new Uint32Array(vertexCount);
    const { renumbering } = this;
    const indices = new Uint32Array(given.length);
    const kept = new Uint32Array(Math.min(given.length, vertexCount));
    let count = 0;
    for (let i = 0; i < given.length; i++) {
      const vertex = given[i];
      if (renumbering[vertex] === 0) {
        kept[count++] = vertex;
        renumbering[vertex] = count;
      }
      indices[i] = renumbering[vertex] - 1;
    }
    for (let i = 0; i < count; i++) renumbering[kept[i]] = 0;
    return count === vertexCount ? { indices: given, kept: null } : { indices, kept: kept.subarray(0, count) };
  }
}

function gather(values: Float32Array, width: number, vertices: Uint32Array): Float32Array {
  const gathered = new Float32Array(vertices.length * width);
  for (let i = 0; i < vertices.length; i++) {
    for (let part = 0; part < width; part++) gathered[i * width + part] = values[vertices[i] * width + part];
  }
  return gathered;
}
