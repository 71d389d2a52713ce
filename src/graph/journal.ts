import { Listeners } from '../base/listeners.ts';
import type { Resource } from './resources/resource.ts';

/**
 * One edit that can be taken back. `undo` makes ordinary edits, which are recorded in their turn,
 * so the steps that redo an edit are those of undoing it.
 */
export interface Step {
  undo(): void;
  /** Lets go of the handles and resources that the step keeps in reach. */
  drop?(): void;
}

/** Turns the edits of one transaction into steps. Each call comes before its edit. */
export interface Recorder {
  readonly steps: Step[];
  /** The step holds `uses`. It does nothing if the node was destroyed since, outside any transaction. */
  willEdit(row: number, undo: (row: number) => void, uses?: readonly Resource[]): void;
  willFlip(row: number, bit: number, on: boolean): void;
  willMove(row: number): void;
  willDestroy(row: number): void;
}

/** Where edits find the transaction that they are in. Outside one, an edit pays for one comparison. */
export class Journal {
  /** Called when `recording` has changed. */
  readonly switches = new Listeners();
  recorder: Recorder | null = null;

  get recording(): boolean {
    return this.recorder !== null;
  }

  record(step: Step): void {
    this.recorder?.steps.push(step);
  }

  /** For the parts of an edit that is recorded as one step. */
  unrecorded<T>(edit: () => T): T {
    return this.using(null, edit);
  }

  using<T>(recorder: Recorder | null, edit: () => T): T {
    const outer = this.recorder;
    this.switchTo(recorder);
    try {
      return edit();
    } finally {
      this.switchTo(outer);
    }
  }

  private switchTo(recorder: Recorder | null): void {
    const wasRecording = this.recording;
    this.recorder = recorder;
    if (this.recording !== wasRecording) this.switches.call();
  }
}
