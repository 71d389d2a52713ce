// Edits that happen whole or not at all, and the steps that take them back.
import type { Graph } from './graph.ts';
import type { Step } from './journal.ts';
import { StepRecorder } from './step-recorder.ts';

/** Runs `edit`, and returns its steps. If it throws, they are undone. */
export function captureSteps(graph: Graph, edit: () => void): Step[] {
  const { journal } = graph;
  const recorder = new StepRecorder(graph);
  const { steps } = recorder;
  try {
    journal.using(recorder, edit);
  } catch (error) {
    if (!graph.disposed) journal.unrecorded(() => undoSteps(steps));
    dropSteps(steps);
    throw error;
  }
  return steps;
}

/** Runs `edit` whole or not at all, as part of the transaction around it if there is one. */
export function atomically<T>(graph: Graph, edit: () => T): T {
  let result: T | undefined;
  const steps = captureSteps(graph, () => {
    result = edit();
  });
  if (graph.journal.recording) for (const step of steps) graph.journal.record(step);
  else dropSteps(steps);
  return result as T;
}

/** Undoes all the steps or none, and returns those that redo them. */
export function reverseSteps(graph: Graph, steps: readonly Step[]): Step[] {
  const reversed = captureSteps(graph, () => undoSteps(steps));
  dropSteps(steps);
  return reversed;
}

export function dropSteps(steps: readonly Step[]): void {
  for (const step of steps) step.drop?.();
}

function undoSteps(steps: readonly Step[]): void {
  for (let i = steps.length - 1; i >= 0; i--) steps[i].undo();
}
