import { LINKS, PARENT } from '../../layout';
import {
  DESK_ANCESTORS,
  DESK_MARKS,
  DESK_ROWS,
  JOB_DIRTY,
  JOB_DRAWABLES,
  JOB_ENTRIES,
  JOB_FLAGS,
  JOB_LIMIT,
  JOB_LINKS,
  JOB_ORIGIN,
  JOB_PAGES,
  JOB_POSITIONS,
  JOB_QUATERNIONS,
  JOB_SCALES,
  JOB_SHAPES,
  JOB_SHEARS,
  JOB_SHIFT,
  JOB_TASKS,
  JOB_TICK,
  JOB_WORLDS,
} from '../../threads/layout';
import { writeBoxes } from '../bounds';
import { takeRows } from '../dirty';
import { worldMatrices } from '../matrices';
import { field } from './job';

export function countBits(bits: usize, words: u32): u32 {
  let count: u64 = 0;
  for (const end = bits + words * 4; bits < end; bits += 16) {
    count += popcnt(load<u64>(bits)) + popcnt(load<u64>(bits, 8));
  }
  return <u32>count;
}

function has(bits: usize, row: u32): bool {
  return ((load<u32>(bits + (row >> 5) * 4) >> row) & 1) !== 0;
}

function computeMatrices(job: usize, rows: usize, count: u32): void {
  worldMatrices(
    rows,
    count,
    field(job, JOB_LINKS),
    field(job, JOB_POSITIONS),
    field(job, JOB_QUATERNIONS),
    field(job, JOB_SCALES),
    field(job, JOB_SHEARS),
    field(job, JOB_FLAGS),
    field(job, JOB_WORLDS),
  );
}

/** Marks the dirty ancestors of some rows that lie before `first`, in tasks not yet done. Returns the lowest, or `first`. */
function markAncestors(job: usize, rows: usize, count: u32, first: u32, marks: usize): u32 {
  const links = field(job, JOB_LINKS);
  const dirty = field(job, JOB_DIRTY);
  const tasks = field(job, JOB_TASKS);
  const shift = field(job, JOB_SHIFT);
  let lowest = first;
  let last: u32 = 0;
  for (const end = rows + count * 4; rows < end; rows += 4) {
    let row = load<u32>(links + load<u32>(rows) * (LINKS * 4), PARENT * 4);
    if (row >= first || row === last) continue;
    last = row;
    while (has(dirty, row) && !has(marks, row) && atomic.load<u32>(tasks + (row >> shift) * 4) === 0) {
      const word = marks + (row >> 5) * 4;
      store<u32>(word, load<u32>(word) | (1 << row));
      lowest = min(lowest, row);
      row = load<u32>(links + row * (LINKS * 4), PARENT * 4);
    }
  }
  return lowest;
}

/**
 * It never waits for an earlier task, but computes the ancestors that it needs from there, in place. Two threads may
 * then write one matrix at once, but both write the same bytes, and each reads it only after its own write.
 */
export function updateRows(job: usize, task: u32, desk: usize): void {
  const rows = desk + DESK_ROWS * 4;
  const ancestors = desk + DESK_ANCESTORS * 4;
  const marks = desk + DESK_MARKS * 4;
  const shift = field(job, JOB_SHIFT) - 5;
  const from = task << shift;
  const to = min((task + 1) << shift, field(job, JOB_LIMIT));
  const tasks = field(job, JOB_TASKS);
  let firstUndone: u32 = 0;
  // Taking rows clears their bits, and the other tasks still read those of the dirty set.
  memory.copy(marks + from * 4, field(job, JOB_DIRTY) + from * 4, (to - from) * 4);
  for (let count = takeRows(marks, from, to, rows); count > 0; count = takeRows(marks, from, to, rows)) {
    while (firstUndone < task && atomic.load<u32>(tasks + firstUndone * 4) !== 0) firstUndone++;
    const lowest = firstUndone < task ? markAncestors(job, rows, count, from << 5, marks) >> 5 : from;
    for (
      let some = takeRows(marks, lowest, from, ancestors);
      some > 0;
      some = takeRows(marks, lowest, from, ancestors)
    ) {
      computeMatrices(job, ancestors, some);
    }
    computeMatrices(job, rows, count);
    writeBoxes(
      rows,
      count,
      field(job, JOB_WORLDS),
      field(job, JOB_FLAGS),
      field(job, JOB_DRAWABLES),
      field(job, JOB_SHAPES),
      field(job, JOB_ORIGIN),
      field(job, JOB_ENTRIES),
      field(job, JOB_PAGES),
      0,
      field(job, JOB_TICK),
      false,
    );
  }
  atomic.store<u32>(tasks + task * 4, 1);
}
