import type { Vec3 } from '../worlds/rotation.ts';
import type { CameraPose, World } from '../worlds/world.ts';

/** A world as one engine holds it. A workload is skipped where its method is missing. */
export interface Engine {
  /**
   * World matrices, culling, and a sorted or batched draw list. Returns how many meshes are visible. A frame with
   * several views calls it for each in turn, from 0.
   */
  frame(camera: CameraPose, view?: number): number;
  /** Sets packed local poses through the engine's public setters. */
  move(nodes: Int32Array, positions: Float64Array, quaternions: Float32Array): void;
  /** Untimed notice of the next calls to `move`, so that a tuned peer can split what moves from what does not. */
  willMove?(nodes: Int32Array): void;
  /** The distance to the nearest hit, or `Infinity`. */
  raycast?(origin: Vec3, direction: Vec3): number;
  /** Destroys these leaves and creates them again. */
  replace?(nodes: Int32Array): void;
  /** Untimed: the engine's own times and counts for the last frame. */
  stages?(): Record<string, number>;
  /** Untimed, after a workload: further figures, from the medians of `stages`. */
  afterStages?(medians: Record<string, number>): Record<string, number>;
  /** The whole world in the engine's own format. */
  save?(): Promise<SavedFile>;
  /** A second world, from what `save` gave. */
  load?(file: SavedFile): Promise<LoadedWorld>;
}

export type SavedFile = Uint8Array | string;

export interface LoadedWorld {
  /** Untimed: calls `visit` for each node, depth first. */
  walk(visit: (world: ArrayLike<number>, hasMesh: boolean) => void): void;
  dispose(): void;
}

export interface Adapter {
  /** `variant` is what follows the colon in a set-up's name. */
  build(world: World, variant?: string): Engine;
}
