/** What takes less than this many milliseconds is done in every frame that asks for it. */
const NEGLIGIBLE = 3;
/** A job of more milliseconds than this drops frames. */
const NOTICEABLE = 30;
/** Such a job waits for the camera to stop, but no longer than this. */
const LONGEST_WAIT = 2000;

/** Keeps a job whose cost grows with the scene from slowing the picture: in a large scene it runs less often. */
export class Pacer {
  /** Whether the job has to rest for so long that it shows. */
  lags = false;
  private readonly share: number;
  private wanted = true;
  private notBefore = 0;
  private runs = 0;

  /** `share` is how much of the time the job may take. */
  constructor(share: number) {
    this.share = share;
  }

  /** For a change that the user made, and is waiting to see. */
  hurry(): void {
    this.wanted = true;
    this.notBefore = -Infinity;
  }

  /** Runs the job if it was wanted, now or since it last ran, and has rested. Returns whether it ran. */
  run(wanted: boolean, cameraMoves: boolean, job: () => void): boolean {
    this.wanted ||= wanted;
    const start = performance.now();
    if (!this.wanted || start < this.notBefore + (cameraMoves && this.lags ? LONGEST_WAIT : 0)) return false;
    this.wanted = false;
    job();
    const cost = performance.now() - start;
    this.notBefore = cost > NEGLIGIBLE ? start + cost / this.share : start;
    // The first run is slow in any scene, and a note that came and went would flicker.
    this.lags = this.runs++ > 0 && cost > NOTICEABLE / (this.lags ? 3 : 1);
    return true;
  }
}
