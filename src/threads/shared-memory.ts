import { type Machine, moveHeap } from '../kernels/machine.ts';

/** Moves the heap to a new memory, shared or not. If it throws, nothing has changed. */
export function moveToMemory(machine: Machine, kind: 'shared' | 'own'): void {
  const before = machine.isThreaded;
  machine.isThreaded = kind === 'shared';
  try {
    moveHeap(machine, new Map());
  } catch (error) {
    machine.isThreaded = before;
    throw error;
  }
}
