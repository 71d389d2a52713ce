// A small game: run through the meadow, and light five beacons by reaching them.
import { type NodeHandle, Scene } from 'helio-scene';
import { animationsOf } from 'helio-scene/animation';
import { defineComponent } from 'helio-scene/components';
import { createPool, trackTriggers } from 'helio-scene/game';
import { quaternionFromAxisAngle } from 'helio-scene/math';
import { createStreamer } from 'helio-scene/tiles';
import { buildKnight } from './knight.ts';
import { addMeadow } from './meadow.ts';
import { box, model } from './parts.ts';

export const GOAL = 5;
/** In metres a second. */
const SPEED = 7;
const GRAVITY = 9;

/** What the player does in one frame. */
export interface Input {
  /** From −1 to 1. */
  east: number;
  south: number;
  strike: boolean;
}

/** A longer frame slows the game, so that the knight never leaps over a trigger. */
export const LONGEST_STEP = 0.2;

/** From the codes of the keys that are down. */
export function inputOf(keys: ReadonlySet<string>): Input {
  const held = (...codes: string[]) => Number(codes.some((code) => keys.has(code)));
  return {
    east: held('KeyD', 'ArrowRight') - held('KeyA', 'ArrowLeft'),
    south: held('KeyS', 'ArrowDown') - held('KeyW', 'ArrowUp'),
    strike: keys.has('Space'),
  };
}

/** Sparks fly from a pool, each with its velocity in a component. */
function createSparks(scene: Scene) {
  const mesh = model(scene, [], [box([0.1, 0.1, 0.1], [0, 0, 0], [1, 0.75, 0.2])]);
  const motions = defineComponent(scene, 'motion', { velocity: 'vec3' });
  const parent = scene.createNode({ name: 'Sparks' });
  const pool = createPool(scene, {
    create: () => scene.createNode({ name: 'Spark', parent, mesh }),
    size: 64,
    limit: 64,
  });
  const position = [0, 0, 0];
  return {
    pool,
    burst(from: NodeHandle, count: number): void {
      for (let i = 0; i < count; i++) {
        const spark = pool.acquire(0.9);
        if (spark === null) return;
        scene.setPosition(spark, scene.getWorldPosition(from, position));
        motions.set(spark, { velocity: [2.5 * Math.cos(i * 2.4), 4 + (i % 4), 2.5 * Math.sin(i * 2.4)] });
      }
    },
    update(dt: number): void {
      pool.update(dt);
      motions.each(({ velocity }, nodes) => {
        for (let i = 0; i < nodes.length; i++) {
          if (!scene.isEnabled(nodes[i])) continue;
          velocity[i * 3 + 1] -= GRAVITY * dt;
          scene.getPosition(nodes[i], position);
          for (let axis = 0; axis < 3; axis++) position[axis] += velocity[i * 3 + axis] * dt;
          scene.setPosition(nodes[i], position);
        }
      });
    },
  };
}

/** `range` is how far from the camera cells are loaded. */
export function createGame(range = 45) {
  const scene = new Scene();
  const sun = scene.createNode({
    name: 'Sun',
    position: [-5, 4, 3],
    light: { type: 'directional', intensity: 2, castShadow: true },
  });
  scene.lookAt(sun, [0, 0, 0]);
  const streamer = createStreamer(scene, { workers: 0, keepForMs: 1000 });
  const meadow = addMeadow(scene, streamer, range);
  const { knight, sword } = buildKnight(scene);
  const sparks = createSparks(scene);
  const triggers = trackTriggers(scene, { by: 'bounds' });
  const animations = animationsOf(scene);
  const view = scene.createView({ shadowDistance: 35 });
  let [x, z] = [8, 13];

  function move({ east, south, strike }: Input, dt: number): void {
    const push = Math.hypot(east, south);
    if (push > 0) {
      x += (east / push) * SPEED * dt;
      z += (south / push) * SPEED * dt;
      scene.setQuaternion(knight, quaternionFromAxisAngle([0, 1, 0], Math.atan2(east, south)));
    }
    scene.setPosition(knight, [x, 0, z]);
    animations.play(knight, push > 0 ? 'Run' : 'Stand', { fade: 0.15 });
    if (strike && !animations.isPlaying(knight, 'Strike')) {
      animations.play(knight, 'Strike', { layer: 1, loop: false });
      sparks.burst(sword, 8);
    } else if (!animations.isPlaying(knight, 'Strike')) animations.stop(knight, 'Strike');
    view.setCamera({ position: [x, 7, z + 9], target: [x, 0.5, z - 1], fovY: 0.8 });
  }

  /** What comes before the scene's update. */
  function play(input: Input, dt: number): void {
    move(input, dt);
    sparks.update(dt);
  }

  /** What comes after it. It tells how the game stands. */
  function settle() {
    for (const { type, trigger } of triggers.poll()) {
      if (type !== 'enter') continue;
      meadow.kindle(trigger);
      sparks.burst(trigger, 24);
    }
    const { cellsShown } = streamer.update(view);
    return { x, z, beacons: meadow.lit.size, sparks: sparks.pool.count, cells: cellsShown };
  }

  return {
    scene,
    view,
    knight,
    play,
    settle,
    /** One whole frame. */
    step(input: Input, dt: number) {
      play(input, dt);
      scene.update(dt);
      return settle();
    },
  };
}
