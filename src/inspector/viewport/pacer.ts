/** A job rests for this many times as long as it took, which leaves four fifths of the time to the frames. */
const REST = 4;
/** What takes less than this many milliseconds is done in every frame that asks for it. */
const NEGLIGIBLE = 3;
const NOTICEABLE = 150;

/** Keeps a job whose cost grows with the scene from slowing the picture: in a large scene it runs less often. */
export class Pacer {
  /** Whether the job has to rest for so long that it shows. */
  lags = false;
  private wanted = true;
  private notBefore = 0;
  private runs = 0;

  /** For a change that the user made, and is waiting to see. */
  hurry(): void {
    this.wanted = true;
    this.notBefore = 0;
  }

  /** Runs the job if it was wanted, now or since it last ran, and has rested. Returns whether it ran. */
  run(wanted: boolean, job: () => void): boolean {
    this.wanted ||= wanted;
    const start = performance.now();
    if (!this.wanted || start < this.notBefore) return false;
    this.wanted = false;
    job();
    const end = performance.now();
    const rest = end - start > NEGLIGIBLE ? (end - start) * REST : 0;
    this.notBefore = end + rest;
    // The first run is slow in any scene, and a note that came and went would flicker.
    this.lags = rest > NOTICEABLE / (this.lags ? 3 : 1) && this.runs++ > 0;
    return true;
  }
}
