import { performance } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { Scene } from 'helio-scene';
import { chunksOf } from 'helio-scene/chunks';
import { createStreamer } from 'helio-scene/tiles';
import { watchMemory } from '../measure/memory.ts';
import { LEAF_LEVEL, LEAF_OBJECTS, PARENT_OBJECTS } from './world.ts';

export interface FlightJob {
  /** Of each lap. */
  flightFrames: number;
  memoryBudget: number;
}

/** Bytes as the streamer counts them, and as the main thread retains them after a collection. */
export interface Memory {
  counted: number;
  retained: number;
  nodes: number;
}

export interface FlightResult {
  /** The main thread's time for streaming, in each frame. */
  frameMs: number[];
  /** Settled at the starting place: before the flight, and after each lap. */
  rests: Memory[];
  peak: Memory;
  /** Settled after the flight, with the layer disabled. */
  unloaded: Memory;
  objectsLoaded: number;
  /** How many wanted tiles had yet to come, as a mean over the frames. */
  pending: number;
  faults: string[];
}

const FRAME_MS = 1000 / 60;
/** 240 m/s. */
const METRES_A_FRAME = 4;
const ALTITUDE = 150;
const LAPS = 2;
const COLLECTIONS_A_LAP = 6;
const KEEP_MS = 2000;
/** Compiled code and the handles of the fullest moment stay, and the heap differs by some megabytes from rest to rest. */
const MOST_GROWTH = 12e6;
/** A query brings the index up to date, as the cull of a frame would. This one meets nothing. */
const UPWARDS = { origin: [0, 1e6, 0], direction: [0, 1, 0] };

export async function fly(url: string, { flightFrames, memoryBudget }: FlightJob): Promise<FlightResult> {
  const retained = watchMemory();
  const scene = new Scene();
  const view = scene.createView();
  const faults = new Set<string>();
  let [objectsLoaded, pending] = [0, 0];
  const streamer = createStreamer(scene, {
    memoryBudget,
    keepForMs: KEEP_MS,
    onError: (error) => faults.add(error.message),
  });
  const levels = new Map<number, number>();
  const layer = await streamer.addTileset(url, {
    onLoad(cell) {
      const level = Number(scene.getName(cell)[0]);
      objectsLoaded += level === LEAF_LEVEL ? LEAF_OBJECTS : PARENT_OBJECTS;
      levels.set(cell, level);
    },
  });

  const radius = (flightFrames * METRES_A_FRAME) / (2 * Math.PI);
  const placeCamera = (frame: number): void => {
    const angle = (2 * Math.PI * frame) / flightFrames;
    const [x, z] = [radius * Math.cos(angle), radius * Math.sin(angle)];
    const target = [x - 500 * Math.sin(angle), 0, z + 500 * Math.cos(angle)];
    view.setCamera({ position: [x, ALTITUDE, z], target });
  };
  const measure = (): Memory => ({ counted: streamer.stats.bytesUsed, retained: retained(), nodes: scene.nodeCount });
  const rest = async (): Promise<Memory> => {
    // One frame with no view, so that what is chosen does not depend on where the camera came from.
    streamer.update([]);
    placeCamera(0);
    await streamer.settle(view);
    await sleep(KEEP_MS);
    for (let [nodes, still] = [0, 0]; still < 3; nodes = scene.nodeCount) {
      await streamer.settle(view);
      scene.update();
      still = nodes === scene.nodeCount ? still + 1 : 0;
    }
    view.cull();
    checkCover();
    return measure();
  };
  /** The tiles that are drawn must cover the world once. */
  const checkCover = (): void => {
    let leaves = 0;
    levels.forEach((level, cell) => {
      if (!scene.has(cell)) levels.delete(cell);
      else if (chunksOf(scene).get(cell)?.attached) leaves += 1 << (2 * (LEAF_LEVEL - level));
    });
    if (leaves !== 4 ** LEAF_LEVEL) faults.add('the tiles of a frame left a hole, or overlapped');
  };

  const rests = [await rest()];
  const peak = { ...rests[0] };
  const frameMs: number[] = [];
  for (let lap = 0; lap < LAPS; lap++) {
    for (let frame = 0, due = performance.now(); frame < flightFrames; frame++) {
      placeCamera(frame);
      // All that the thread does from here on is for streaming: the workers' messages, collections and the index too.
      const before = performance.eventLoopUtilization();
      await sleep(Math.max(0, due - performance.now()));
      due = Math.max(due, performance.now() - FRAME_MS) + FRAME_MS;
      scene.update();
      streamer.update(view);
      scene.raycast(UPWARDS);
      frameMs.push(performance.eventLoopUtilization(before).active);

      checkCover();
      pending += streamer.stats.cellsPending / (LAPS * flightFrames);
      peak.counted = Math.max(peak.counted, streamer.stats.bytesUsed);
      peak.nodes = Math.max(peak.nodes, scene.nodeCount);
      if (frame % Math.ceil(flightFrames / COLLECTIONS_A_LAP) > 0) continue;
      view.cull();
      peak.retained = Math.max(peak.retained, retained());
    }
    rests.push(await rest());
  }
  if (streamer.stats.workerCount === 0) faults.add('no worker started');
  if (Math.max(peak.counted, peak.retained) > memoryBudget) faults.add('the memory budget was passed');
  if (rests.some(({ nodes }) => nodes !== rests[0].nodes)) faults.add('the scene did not return to its first nodes');
  if (rests.some((each) => each.retained > rests[0].retained + MOST_GROWTH)) {
    faults.add('the memory did not return to what it was at the start');
  }
  scene.setEnabled(layer.node, false);
  await sleep(KEEP_MS);
  while (scene.nodeCount > 1) await streamer.settle(view);
  const unloaded = measure();
  scene.dispose();
  return { frameMs, rests, peak, unloaded, objectsLoaded, pending, faults: [...faults] };
}
