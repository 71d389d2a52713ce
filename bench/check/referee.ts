import type { Setup } from '../engines/setups.ts';
import type { Ray } from '../worlds/motion.ts';
import type { CameraPose, World } from '../worlds/world.ts';
import { Model, type Range } from './model.ts';

/** Holds one engine's answers against the model. Engines that all pass agree with each other. */
export class Referee {
  /** Every edit made to the engine is made here too. */
  readonly model: Model;
  readonly #setup: Setup;
  readonly #faults: string[] = [];

  constructor(world: World, setup: Setup) {
    this.model = new Model(world);
    this.#setup = setup;
  }

  checkVisible(camera: CameraPose, count: number): void {
    this.#check('the visible count', count, this.model.visibleCount(camera, this.#setup.cullsBy));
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
