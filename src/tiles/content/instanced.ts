import { type Affine, affineFromAxes, IDENTITY, multiplyAffines } from '../../base/affine.ts';
import { MAX_NODES } from '../../base/limits.ts';
import { type Frame, frameFromQuaternion } from '../../base/rotation.ts';
import { addScaled, cross, normalized, type Vec3 } from '../../base/vectors.ts';
import { localOf, setLocal } from '../../formats/draft-nodes.ts';
import type { Budget } from '../../formats/gltf/budget.ts';
import { INSTANCE_BYTES } from '../../formats/gltf/instancing.ts';
import { fitFloats } from '../../formats/gltf/json.ts';
import { eastNorthUp } from '../tileset/earth.ts';
import type { Model } from './content.ts';
import type { FeatureTable } from './feature-table.ts';

const vectorAt = (values: ArrayLike<number>, at: number): Vec3 => [values[at], values[at + 1], values[at + 2]];

/** The copies that an `i3dm` tile makes of a model, relative to its centre: one node for each mesh of each. */
export function readInstanced(table: FeatureTable, model: Model, budget: Budget): Model {
  const count = table.count('INSTANCES_LENGTH');
  const placeOf = readPlaces(table, count);
  const pieces = meshNodesOf(model);
  if (!pieces.every(({ world }) => fitFloats(world)))
    throw table.json.error('', 'its model has a transform beyond 32-bit floats');
  const total = count * pieces.length;
  if (total > MAX_NODES) {
    throw table.json.error('', `its instances need ${total} nodes, and a scene holds ${MAX_NODES}`, 'LIMIT_EXCEEDED');
  }
  budget.spend(total * INSTANCE_BYTES, table.json);
  if (model.skeletons.length + model.clips.length > 0)
    table.json.warn('', 'instances are drawn without skins and animations');

  const poses = new Float64Array(total * 10);
  const mesh = new Int32Array(total);
  const colors = model.colors && new Float32Array(total * 4);
  const matrices = new Map<number, ArrayLike<number>>();
  for (let instance = 0, node = 0; node < total; instance++) {
    const place = placeOf(instance);
    for (const { index, world } of pieces) {
      setLocal({ poses, matrices }, node, multiplyAffines(place, world));
      if (model.colors) colors?.set(model.colors.subarray(index * 4, index * 4 + 4), node * 4);
      mesh[node++] = model.mesh[index];
    }
  }
  const parent = new Int32Array(total).fill(-1);
  const dropped = { names: new Map(), components: new Map(), hidden: [], skeletons: [], clips: [] };
  return { ...model, ...dropped, transform: IDENTITY, parent, poses, mesh, matrices, colors };
}

function readPlaces(table: FeatureTable, count: number): (instance: number) => Affine {
  const positions = table.positions(count);
  const ups = table.directions('NORMAL_UP', 32, count);
  const rights = table.directions('NORMAL_RIGHT', 32, count);
  if (!ups !== !rights) throw table.json.error('NORMAL_UP', 'must come together with NORMAL_RIGHT');
  const sizes = table.column('SCALE', Float32Array, count);
  const stretches = table.column('SCALE_NON_UNIFORM', Float32Array, count * 3);
  const standsOnEarth = table.json.boolean('EAST_NORTH_UP', false);
  const { centre } = table;
  const frameOf = (i: number, position: Vec3): Frame => {
    if (!ups || !rights) {
      return standsOnEarth ? eastNorthUp(addScaled(centre, position, 1)) : frameFromQuaternion([0, 0, 0, 1]);
    }
    // Rounding leaves the two off a right angle, which would make every instance sheared.
    const up = normalized(vectorAt(ups, i * 3));
    const forward = normalized(cross(vectorAt(rights, i * 3), up));
    return [cross(up, forward), up, forward];
  };
  return (i) => {
    const position = vectorAt(positions, i * 3);
    const scale = (stretches ? vectorAt(stretches, i * 3) : [1, 1, 1]).map((value) => value * (sizes?.[i] ?? 1));
    return affineFromAxes(position, frameOf(i, position), scale);
  };
}

/** The visible nodes that have a mesh, each with its place in the tile's axes. */
function meshNodesOf(model: Model): { index: number; world: Affine }[] {
  const { parent, mesh, transform, hidden } = model;
  const worlds: Affine[] = [];
  const unseen = new Set(hidden);
  parent.forEach((above, i) => {
    worlds.push(multiplyAffines(worlds[above] ?? transform, localOf(model, i)));
    if (unseen.has(above)) unseen.add(i);
  });
  return worlds.flatMap((world, index) => (mesh[index] < 0 || unseen.has(index) ? [] : { index, world }));
}
