import type { LoadedWorld } from '../engines/engine.ts';
import { type Quat, rotate, type Vec3 } from '../worlds/rotation.ts';
import type { World } from '../worlds/world.ts';

/** In metres. The worlds' quaternions are of length 1 only as nearly as 32-bit floats allow. */
const TOLERANCE = 1e-3;
const PROBE: Vec3 = [1, 2, 3];

/** Each node must be there, with its mesh, and take a point to where its pose and its parent's matrix do. */
export function checkLoaded(world: World, loaded: LoadedWorld): string[] {
  const { count, parent, position, quaternion, scale, mesh } = world;
  const path: { node: number; matrix: number[] }[] = [];
  const apply = (m: ArrayLike<number>, [x, y, z]: number[]) =>
    [0, 1, 2].map((k) => m[k] * x + m[4 + k] * y + m[8 + k] * z + m[12 + k]);
  let node = 0;
  let fault: string | undefined;
  loaded.walk((matrix, hasMesh) => {
    while (path.length > 0 && path[path.length - 1].node !== parent[node]) path.pop();
    const turn = Array.from(quaternion.subarray(node * 4, node * 4 + 4)) as Quat;
    const turned = rotate(turn, PROBE.map((value, k) => value * scale[node * 3 + k]) as Vec3);
    const local = turned.map((value, k) => value + position[node * 3 + k]);
    const wanted = path.length > 0 ? apply(path[path.length - 1].matrix, local) : local;
    if (!apply(matrix, PROBE).every((value, k) => Math.abs(value - wanted[k]) < TOLERANCE))
      fault ??= `node ${node} is misplaced`;
    if (hasMesh !== mesh[node] >= 0) fault ??= `node ${node} has gained or lost its mesh`;
    path.push({ node: node++, matrix: Array.from(matrix) });
  });
  if (node !== count) return [`${node} nodes were loaded, not ${count}`];
  return fault ? [fault] : [];
}
