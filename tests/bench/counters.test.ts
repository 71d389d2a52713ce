// What the benchmark's speed rests on, as counts, on its own scenes and workloads.
import { Scene } from 'helio-scene';
import { describe, expect, test } from 'vitest';
import { Referee } from '../../bench/check/referee.ts';
import { buildIn } from '../../bench/engines/helio.ts';
import { SETUPS } from '../../bench/engines/setups.ts';
import { age } from '../../bench/measure/aging.ts';
import { cameraAt, makePoses, pick, poseAt, subtrees } from '../../bench/worlds/motion.ts';
import { makeWorld } from '../../bench/worlds/scenes.ts';
import { MESHES, surround } from '../../bench/worlds/world.ts';
import { useRenderer } from '../support/gpu.ts';

const NODES = 10_000;

function stage(world, variant = '') {
  const scene = new Scene();
  const view = scene.createView();
  const { engine } = buildIn(scene, view, world, variant);
  engine.frame(cameraAt(world, 0));
  function move(poses, frame) {
    poseAt(world, frame, poses);
    engine.willMove(poses.nodes);
    engine.move(poses.nodes, poses.positions, poses.quaternions);
  }
  return { scene, view, engine, move };
}
const meshesAmong = (world, nodes) => nodes.filter((node) => world.mesh[node] >= 0).length;

describe.each(['city', 'cad', 'flat', 'chains'])('%s', (name) => {
  const world = makeWorld(name, NODES);

  test.each(['', 'bulk'])('an update computes what moved and no more, and a cull tests few boxes (%s)', (variant) => {
    const { scene, view, engine, move } = stage(world, variant);
    const referee = new Referee(world, SETUPS.helio);
    for (const share of [0, 0.01, 0.3, 1]) {
      const poses = makePoses(pick(world, share));
      const moved = subtrees(world, poses.nodes);
      for (let frame = 0; frame < 40; frame++) {
        move(poses, frame);
        expect(scene.update()).toMatchObject({
          transformsUpdated: moved.length,
          boundsUpdated: meshesAmong(world, moved),
        });
      }
      referee.model.move(poses);
      referee.checkVisible(cameraAt(world, 40), engine.frame(cameraAt(world, 40)));
      // Only pages that the frustum's faces cut are opened.
      expect(view.stats.boxesTested, `${share} moves`).toBeLessThan(NODES * 0.3);
      expect(view.drawCount).toBeLessThanOrEqual(MESHES);
    }
    expect(referee.takeFaults()).toEqual([]);
    scene.dispose();
  });

  test('churn computes only the new nodes, and 200 frames of it add under 30% to box tests and bytes', () => {
    const { scene, view, engine } = stage(world);
    const fresh = { boxes: view.stats.boxesTested, bytes: scene.byteLength };
    age(engine, world, 200);
    const nodes = pick(world, 0.01, { leaves: true });
    engine.replace(nodes);
    expect(scene.update()).toMatchObject({ transformsUpdated: nodes.length, boundsUpdated: nodes.length });
    engine.frame(cameraAt(world, 0));
    expect(view.stats.boxesTested).toBeLessThan(fresh.boxes * 1.3);
    expect(scene.byteLength).toBeLessThan(fresh.bytes * 1.3);
    scene.dispose();
  });
});

test('in a city of 100,000, what is out of sight adds few box tests, and a node takes under 290 bytes', () => {
  const world = makeWorld('city', NODES);
  const [small, large] = [world, surround(world, 10)].map((each) => stage(each));
  expect(large.view.visibleCount).toBe(small.view.visibleCount);
  expect(large.view.stats.boxesTested).toBeLessThan(small.view.stats.boxesTested * 1.25);
  // A seventh of what a node takes in three.js.
  expect(large.scene.byteLength / large.scene.nodeCount).toBeLessThan(290);
});

describe.each(['cpu', 'gpu'])('culled by the %s', (culling) => {
  const gpu = useRenderer();

  test('a frame of the city uploads the instances that moved, and no others', async () => {
    const world = makeWorld('city', NODES);
    const { scene, view, move } = stage(world);
    const draw = () => gpu.renderer.renderToImage(view, { width: 16, height: 9, culling });
    await draw();
    for (const share of [0, 0.01]) {
      const poses = makePoses(pick(world, share));
      const moved = meshesAmong(world, subtrees(world, poses.nodes));
      move(poses, 1);
      view.setCamera({ ...world.camera, ...cameraAt(world, 1 + share) });
      await draw();
      const { instancesUploaded, bytesUploaded, drawCount: draws } = gpu.renderer.stats;
      expect(instancesUploaded).toBe(moved);
      // An instance is 64 bytes. The CPU also sends a word for each that is visible; 4 KB are for the camera and lists.
      expect(bytesUploaded).toBeLessThan(moved * 64 * 1.2 + (culling === 'cpu' ? 4 * view.visibleCount : 0) + 4096);
      // The GPU draws mirrored instances apart.
      expect(draws).toBeLessThanOrEqual(culling === 'cpu' ? MESHES : 2 * MESHES);
    }
    scene.dispose();
  });
});
