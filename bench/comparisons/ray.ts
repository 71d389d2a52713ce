import type { Comparison } from './comparison.ts';
import { engines } from './engines.ts';

export const ray: Comparison = {
  title: "A ray, against InstancedMesh2's BVH",
  workloads: ['raycast'],
  // Both have a BVH. That of ez:split has no margin for movement, and so is the tighter.
  entrants: () => [{ setup: 'helio' }, { setup: 'ez:bvh' }, { setup: 'ez:split' }],
  tables: engines.tables,
};
