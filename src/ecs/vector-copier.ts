import { checkVec3, isList } from '../base/arguments.ts';
import { invalid } from '../base/errors.ts';
import { grown } from '../base/grown.ts';
import { IntList } from '../base/int-list.ts';
import { checkQuaternion } from '../base/rotation.ts';
import { areFinite, isUnit } from '../kernels/twins/bulk.ts';

/** A vector for each entity: one array with each entity's numbers side by side, or an array for each axis. */
export type VectorColumn = ArrayLike<number> | readonly ArrayLike<number>[];

/** Finds which entities' positions, quaternions or scales differ from what was last copied, and hands them over packed. */
export class VectorCopier {
  readonly name: 'position' | 'quaternion' | 'scale';
  /** Those that `findChanges` found. */
  readonly changed = new IntList();
  private readonly width: number;
  /** By entity. Comparing with the scene would undo what its scripts and animations did. */
  private copied = new Float64Array(0);
  private values = new Float64Array(0);

  constructor(name: VectorCopier['name']) {
    this.name = name;
    this.width = name === 'quaternion' ? 4 : 3;
  }

  /** The entity's vector will count as changed. */
  forget(entity: number, capacity: number): void {
    if (this.copied.length < capacity * this.width) this.copied = grown(this.copied, capacity * this.width);
    this.copied[entity * this.width] = Number.NaN;
  }

  /** Throws if a changed vector is not one that a node can take. Only `commit` has an effect. */
  findChanges(entities: ArrayLike<number>, column: VectorColumn | undefined): void {
    const { width, copied, changed } = this;
    changed.length = 0;
    if (column === undefined) return;
    if (this.values.length < entities.length * width) this.values = new Float64Array(entities.length * width * 2);
    const { values } = this;
    const hasAxes = isList(column) && isList(column[0]);
    if (!isList(column) || (hasAxes && (column.length !== width || !Array.from(column).every(isList)))) {
      throw invalid(this.name, `an array of numbers, or ${width} of them`, column);
    }
    const [xs, ys, zs, ws] = (hasAxes ? column : [column, column, column, column]) as ArrayLike<number>[];
    const [stride, step] = hasAxes ? [1, 0] : [width, 1];
    for (let i = 0; i < entities.length; i++) {
      const entity = entities[i];
      const from = entity * stride;
      const at = entity * width;
      const x = xs[from];
      const y = ys[from + step];
      const z = zs[from + 2 * step];
      const w = width === 4 ? ws[from + 3 * step] : 0;
      if (x === copied[at] && y === copied[at + 1] && z === copied[at + 2] && (width === 3 || w === copied[at + 3]))
        continue;
      if (width === 3 && !areFinite(x, y, z)) checkVec3(`the ${this.name} of entity ${entity}`, [x, y, z]);
      if (width === 4 && !isUnit(x, y, z, w)) checkQuaternion(`the quaternion of entity ${entity}`, [x, y, z, w]);
      const to = changed.length * width;
      values[to] = x;
      values[to + 1] = y;
      values[to + 2] = z;
      if (width === 4) values[to + 3] = w;
      changed.push(entity);
    }
  }

  /** Calls a bulk setter with the changes, if there are any. */
  commit(nodeOfEntity: Int32Array, set: (nodes: Int32Array, values: Float64Array) => void): void {
    const { width, copied, changed, values } = this;
    if (changed.length === 0) return;
    const nodes = new Int32Array(changed.length);
    for (let i = 0; i < nodes.length; i++) {
      const entity = changed.array[i];
      nodes[i] = nodeOfEntity[entity];
      for (let k = 0; k < width; k++) copied[entity * width + k] = values[i * width + k];
    }
    set(nodes, values.subarray(0, nodes.length * width));
  }
}
