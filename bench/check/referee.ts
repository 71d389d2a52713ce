import type { Setup } from '../engines/setups.ts';
import { type Ray, viewsFrom } from '../worlds/motion.ts';
import type { CameraPose, World } from '../worlds/world.ts';
import { Model, type Range } from './model.ts';

/** Holds one engine's answers against the model. Engines that all pass agree with each other. */
export class Referee {
  /** Every edit made to the engine is made here too. */
  readonly model: Model;
  readonly #world: World;
  readonly #setup: Setup;
  readonly #faults: string[] = [];

  constructor(world: World, setup: Setup) {
    this.model = new Model(world);
    this.#world = world;
    this.#setup = setup;
  }

  /** `count` is the sum over the world's views. */
  checkVisible(camera: CameraPose, count: number): void {
    const ranges = viewsFrom(this.#world, camera).map((pose) => this.model.visibleCount(pose, this.#setup.cullsBy));
    const sum = ranges.reduce((a, b) => ({ low: a.low + b.low, high: a.high + b.high }));
    this.#check('the visible count', count, sum);
  }

  checkDistances(rays: readonly Ray[], distances: readonly number[]): void {
    for (const [i, range] of this.model.distances(rays, this.#setup.hits).entries()) {
      this.#check(`the distance of ray ${i}`, distances[i], range);
    }
  }

  /** The wrong answers since the last call. */
  takeFaults(): string[] {
    return this.#faults.splice(0);
  }

  #check(what: string, answer: number, { low, high }: Range): void {
    if (answer >= low && answer <= high) return;
    this.#faults.push(`${what} is ${answer}, but should be ${low === high ? low : `from ${low} to ${high}`}`);
  }
}
