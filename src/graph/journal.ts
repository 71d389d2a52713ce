import { Listeners } from '../base/listeners.ts';

/**
 * One edit that can be taken back. `undo` makes ordinary edits, which are recorded in their turn,
 * so the steps that redo an edit are those of undoing it.
 */
export interface Step {
  undo(): void;
  /** Lets go of the handles and resources that the step keeps in reach. */
  drop?(): void;
}

export function dropSteps(steps: readonly Step[]): void {
  for (const step of steps) step.drop?.();
}

/** Collects the steps of the edits made inside a transaction. Outside one, an edit pays for one comparison. */
export class Journal {
  /** Called when `recording` has changed. */
  readonly switches = new Listeners();
  private steps: Step[] | null = null;
  private closed = false;

  get recording(): boolean {
    return this.steps !== null;
  }

  /** Only while `recording`. */
  record(step: Step): void {
    this.steps?.push(step);
  }

  /** Runs `edit`, and returns its steps. If it throws, they are undone. */
  capture(edit: () => void): Step[] {
    const steps: Step[] = [];
    try {
      this.using(steps, edit);
    } catch (error) {
      if (!this.closed) this.unrecorded(() => undoSteps(steps));
      dropSteps(steps);
      throw error;
    }
    return steps;
  }

  /** Runs `edit` whole or not at all, as part of the transaction around it if there is one. */
  atomically<T>(edit: () => T): T {
    let result: T | undefined;
    const steps = this.capture(() => {
      result = edit();
    });
    if (this.steps) for (const step of steps) this.steps.push(step);
    else dropSteps(steps);
    return result as T;
  }

  /** Undoes all the steps or none, and returns those that redo them. */
  reverse(steps: readonly Step[]): Step[] {
    const reversed = this.capture(() => undoSteps(steps));
    dropSteps(steps);
    return reversed;
  }

  /** For the parts of an edit that is recorded as one step. */
  unrecorded<T>(edit: () => T): T {
    return this.using(null, edit);
  }

  /** The scene is gone, and there is nothing left to roll back. */
  close(): void {
    this.closed = true;
  }

  private using<T>(steps: Step[] | null, edit: () => T): T {
    const outer = this.steps;
    this.switchTo(steps);
    try {
      return edit();
    } finally {
      this.switchTo(outer);
    }
  }

  private switchTo(steps: Step[] | null): void {
    const wasRecording = this.recording;
    this.steps = steps;
    if (this.recording !== wasRecording) this.switches.call();
  }
}

function undoSteps(steps: readonly Step[]): void {
  for (let i = steps.length - 1; i >= 0; i--) steps[i].undo();
}
