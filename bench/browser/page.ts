// Runs in the browser. Each set-up gets a page of its own, which the comparison drives through `globalThis.bench`.
import { cameraAt, makePoses, type Poses, pick, poseAt } from '../worlds/motion.ts';
import { makeWorld, type SceneName } from '../worlds/scenes.ts';
import type { World } from '../worlds/world.ts';
import { application } from './bridge.ts';
import { helio } from './helio.ts';
import { babylonLite } from './lite.ts';
import type { CreatePainter, Painter } from './painter.ts';
import { three } from './three.ts';

const PAINTERS = {
  helio: helio('auto'),
  'helio:cpu': helio('cpu'),
  bridge: application('setters'),
  'bridge:pull': application('pull'),
  three: application('plain'),
  'three:tuned': three('tuned'),
  'three:batched': three('batched'),
  'three:instanced': three('instanced'),
  'ez:split': three('split'),
  'ez:linear': three('linear'),
  'lite:culled': babylonLite(true),
  'lite:instanced': babylonLite(false),
} satisfies Record<string, CreatePainter>;

export type BrowserSetup = keyof typeof PAINTERS;
export type Bench = typeof bench;

/** The main thread's work does not depend on the size, and a software GPU's does. */
const [WIDTH, HEIGHT] = [320, 180];
const REHEARSAL_NODES = 1000;

let stage: { world: World; canvas: HTMLCanvasElement; painter: Painter };
/** The poses of the frames to come, worked out beforehand. */
let script: Poses[] = [];
let frame = 0;

async function setStage(setup: BrowserSetup, world: World, isRehearsal: boolean): Promise<void> {
  const canvas = Object.assign(document.createElement('canvas'), { width: WIDTH, height: HEIGHT });
  document.body.replaceChildren(canvas);
  stage = { world, canvas, painter: await PAINTERS[setup](world, canvas, isRehearsal) };
  frame = 0;
}

function step(): void {
  const poses = script.shift();
  if (poses?.nodes.length) stage.painter.move(poses);
  stage.painter.draw(cameraAt(stage.world, frame++));
}

const bench = {
  /** A software GPU draws the real world too slowly for the compiler to warm up on, so a small one goes first. */
  async open(setup: BrowserSetup, scene: SceneName, nodes: number, seed: number, rehearsals: number): Promise<void> {
    await setStage(setup, makeWorld(scene, REHEARSAL_NODES, seed), true);
    bench.plan(0.1, rehearsals);
    await bench.run(rehearsals);
    stage.painter.dispose();
    await setStage(setup, makeWorld(scene, nodes, seed), false);
  },

  /** Has `share` of the nodes move in each of the next frames. */
  plan(share: number, frames: number): void {
    const nodes = pick(stage.world, share);
    if (nodes.length > 0) stage.painter.willMove(nodes);
    script = Array.from({ length: frames }, (_, i) => {
      const poses = makePoses(nodes);
      poseAt(stage.world, frame + i, poses);
      return poses;
    });
  },

  /** Gives the milliseconds that each frame's calls took. Each starts with the GPU idle. */
  async run(frames: number): Promise<number[]> {
    const times: number[] = [];
    for (let i = 0; i < frames; i++) {
      await new Promise(requestAnimationFrame);
      const start = performance.now();
      step();
      times.push(performance.now() - start);
      await stage.painter.finish();
    }
    return times;
  },

  /** Draws one more frame, and gives its picture as a PNG's data URL. */
  capture() {
    step();
    return { picture: stage.canvas.toDataURL(), ...stage.painter.counts() };
  },
};

Object.assign(globalThis, { bench });
