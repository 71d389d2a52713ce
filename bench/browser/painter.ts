import type { Poses } from '../worlds/motion.ts';
import { type CameraPose, MATERIALS, type World } from '../worlds/world.ts';

/** A world as one engine draws it to a canvas: unlit, with no antialiasing, on black. */
export interface Painter {
  /** Untimed notice of the nodes that `move` will be given. */
  willMove(nodes: Int32Array): void;
  /** Sets local poses through the engine's public setters. */
  move(poses: Poses): void;
  /** All that an application would call for one frame, up to the submitted commands. */
  draw(camera: CameraPose): void;
  /** Resolves once the GPU has finished. It must not keep the thread busy meanwhile. */
  finish(): Promise<unknown>;
  /** Of the last frame. */
  counts(): { draws: number; triangles: number };
  dispose(): void;
}

/** `isRehearsal` marks the small world that warms up the code for the real one. */
export type CreatePainter = (world: World, canvas: HTMLCanvasElement, isRehearsal: boolean) => Promise<Painter>;

/** Linear, and far enough apart that a picture tells the materials from each other. */
export const COLORS = Array.from({ length: MATERIALS }, (_, m): [number, number, number] => [
  ((m % 3) + 1) / 3,
  ((Math.floor(m / 3) % 3) + 1) / 3,
  (Math.floor(m / 9) + 1) / 3,
]);
