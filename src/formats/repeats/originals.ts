import type { Affine } from '../../base/affine.ts';
import type { Body } from './body.ts';
import { matchBodies } from './match.ts';

/** What keeps the cost linear where very many bodies differ by little: the originals looked at, and those fitted. */
const MAX_LOOKS = 256;
const MAX_FITS = 8;

/** The first body of each shape of one kind. Bodies must come in the order of their noise, so an original is the best copy. */
export class Originals {
  private readonly tolerance: number;
  private readonly all: Body[] = [];
  /** By the first spread, in cells that are at least as wide as a search. */
  private readonly cells = new Map<number, Body[]>();
  private width = 0;

  /** `tolerance` is allowed beyond the bodies' own noise. */
  constructor(tolerance: number) {
    this.tolerance = tolerance;
  }

  /** The original that `body` is a copy of. If there is none, it becomes one. */
  meet(body: Body): { original: Body; copyFromOriginal: Affine } | null {
    const reach = 2 * body.noise + this.tolerance;
    if (2 * reach >= this.width) {
      this.width = 4 * reach || Number.MIN_VALUE;
      this.cells.clear();
      for (const each of this.all) this.file(each);
    }
    const [low, high] = [-reach, reach].map((by) => Math.floor((body.spreads[0] + by) / this.width));
    const near: { original: Body; gap: number; tolerance: number }[] = [];
    for (const cell of low === high ? [low] : [low, high]) {
      for (const original of this.cells.get(cell)?.slice(-MAX_LOOKS) ?? []) {
        const tolerance = original.noise + body.noise + this.tolerance;
        const gap = original.spreads.reduce((most, spread, i) => Math.max(most, Math.abs(spread - body.spreads[i])), 0);
        if (Math.max(gap, Math.abs(original.radius - body.radius)) <= tolerance)
          near.push({ original, gap, tolerance });
      }
    }
    for (const { original, tolerance } of near.sort((a, b) => a.gap - b.gap).slice(0, MAX_FITS)) {
      const copyFromOriginal = matchBodies(original, body, tolerance);
      if (copyFromOriginal) return { original, copyFromOriginal };
    }
    this.all.push(body);
    this.file(body);
    return null;
  }

  private file(body: Body): void {
    const cell = Math.floor(body.spreads[0] / this.width);
    if (!this.cells.get(cell)?.push(body)) this.cells.set(cell, [body]);
  }
}
