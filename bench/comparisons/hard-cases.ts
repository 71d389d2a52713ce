import type { SetupName } from '../engines/setups.ts';
import type { Twist } from '../worlds/twists.ts';
import { aged } from './aged.ts';
import type { Comparison } from './comparison.ts';
import { engines } from './engines.ts';

/** ez:bvh is left out: in the `engines` comparison one of the other two beats it in nearly every workload. */
const RIVALS: SetupName[] = ['helio', 'three:tuned', 'ez:linear', 'ez:split'];

function hardCase(twist: Twist, rest: Omit<Comparison, 'entrants' | 'tables'>, setups = RIVALS): Comparison {
  return {
    ...rest,
    entrants: (chosen) => setups.filter((setup) => chosen.includes(setup)).map((setup) => ({ setup, twist })),
    tables: engines.tables,
  };
}

export const HARD_CASES = {
  // InstancedMesh2 would need a batch for each node.
  unique: hardCase('unique', { title: 'A mesh for each node', workloads: ['static', 'move1'] }, [
    'helio',
    'three:tuned',
  ]),
  deep: hardCase('deep', { title: 'Chains 1,024 deep', world: { scene: 'chains' }, workloads: ['static', 'move1'] }),
  // A BVH is of no use to InstancedMesh2 when everything moves.
  swarm: hardCase('swarm', { title: 'Everything moves far', world: { scene: 'flat' }, workloads: ['move100'] }, [
    'helio',
    'helio:bulk',
    'three:tuned',
    'ez:linear',
  ]),
  aged,
  'four-views': hardCase('four-views', { title: 'Four views', workloads: ['static', 'move1'] }),
  earth: hardCase('earth', { title: "On the Earth's surface", workloads: ['static', 'raycast', 'move1'] }),
  small: hardCase(
    'small',
    { title: 'A small scene', world: { nodes: 100 }, workloads: ['static', 'move1', 'move100'] },
    ['helio', 'three', 'three:tuned', 'ez:linear'],
  ),
};
