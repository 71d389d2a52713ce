// A level of streamed cells, 20 km across. Each has trees, grass as one instance set, and a beacon in a trigger.
import type { NodeHandle, Scene } from 'helio-scene';
import { instanceSetsOf, triggersOf } from 'helio-scene/game';
import { quaternionFromAxisAngle } from 'helio-scene/math';
import { gridCells, type Streamer } from 'helio-scene/tiles';
import { PLAYER } from './knight.ts';
import { box, model, pillow, times } from './parts.ts';

const CELL = 16;
const REACH = 10_000;
const TREES = 3;
const BLADES = 500;

/** A number from 0 to 1 that depends on these alone, so that a cell is the same each time that it loads. */
const noise = (x: number, z: number, n: number) => Math.abs(Math.sin(x * 127.1 + z * 311.7 + n * 74.7) * 43758.5) % 1;

const scatter = (x: number, z: number, count: number, seed: number) =>
  times(count, (i) => [(x + noise(x, z, seed + i)) * CELL, 0, (z + noise(x, z, seed + i + 0.5)) * CELL]);

export function addMeadow(scene: Scene, streamer: Streamer, range: number) {
  const ground = model(scene, [box([CELL, 0.2, CELL], [CELL / 2, -0.1, CELL / 2], [0.07, 0.17, 0.04])]);
  const tree = model(scene, [
    box([0.3, 2, 0.3], [0, 1, 0], [0.15, 0.08, 0.04]),
    box([1.8, 1.2, 1.8], [0, 2.4, 0], [0.04, 0.2, 0.06]),
    box([1.1, 0.9, 1.1], [0, 3.4, 0], [0.06, 0.26, 0.07]),
  ]);
  const blade = model(scene, [box([0.06, 0.35, 0.02], [0, 0.17, 0], [0.2, 0.4, 0.07])]);
  const pillar = model(scene, [box([0.6, 1.2, 0.6], [0, 0.6, 0], [0.35, 0.33, 0.3])]);
  const flame = model(scene, [], [pillow([0.5, 0.8, 0.5], 1, [0, 0, 0], [1, 0.45, 0.05])]);
  /** The names of the cells whose beacon burns. It outlives the cells. */
  const lit = new Set<string>();

  const addFlame = (beacon: NodeHandle) => {
    const light = { type: 'point', color: [1, 0.5, 0.15], intensity: 25, range: 9 } as const;
    scene.createNode({ name: 'Flame', parent: beacon, position: [0, 1.6, 0], mesh: flame, light });
    triggersOf(scene).destroy(beacon);
  };

  /** What hangs below a cell's node goes with it. */
  function furnish(cell: NodeHandle): void {
    const name = scene.getName(cell);
    const [x, z] = name.split(',').map(Number);
    const grass = scene.createNode({ name: 'Grass', parent: cell });
    scene.meshRenderers.set(grass, { mesh: blade, castShadow: false });
    instanceSetsOf(scene).set(grass, {
      positions: scatter(x, z, BLADES, 100),
      quaternions: times(BLADES, (i) => quaternionFromAxisAngle([1, 4, 0], i)),
    });
    const position = [(x + 0.5) * CELL, 0, (z + 0.5) * CELL];
    const beacon = scene.createNode({ name: 'Beacon', parent: cell, mesh: pillar, position });
    triggersOf(scene).set(beacon, { shape: 'sphere', radius: 1.5, layers: PLAYER });
    if (lit.has(name)) addFlame(beacon);
  }

  const bounds = { min: [-REACH, -1, -REACH], max: [REACH, 5, REACH] };
  const content = (x: number, z: number) => [
    { mesh: ground, positions: [x * CELL, 0, z * CELL] },
    { mesh: tree, positions: scatter(x, z, TREES, 3) },
  ];
  streamer.addCells(gridCells({ bounds, size: CELL, range, content }), { name: 'Meadow', onLoad: furnish });

  return {
    lit,
    kindle(beacon: NodeHandle): void {
      lit.add(scene.getName(scene.getParent(beacon) as NodeHandle));
      addFlame(beacon);
    },
  };
}
