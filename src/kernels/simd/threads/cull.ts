import { STACK_ITEM, WALK_CUT_LANES, WALK_STACK, WALK_TESTED } from '../../layout';
import {
  DESK_WALK,
  JOB_KEYS,
  JOB_PAGES,
  JOB_REFS,
  JOB_SHIFT,
  JOB_STAGED,
  JOB_TASKS,
  JOB_WALK,
  SUBTREE_FOUND,
  SUBTREE_START,
  SUBTREE_TESTED,
} from '../../threads/layout';
import { walkDown } from '../cull';
import { field } from './job';

export function findSubtrees(
  pages: usize,
  root: u32,
  rootLevel: u32,
  walk: usize,
  planeCount: u32,
  frontier: i32,
  items: usize,
): u32 {
  v128.store(walk, i32x4(root, (1 << planeCount) - 1, rootLevel, 0), WALK_STACK * 4);
  return walkDown(pages, root, walk, items, 0, 0, 0, frontier);
}

export function cullSubtree(job: usize, task: u32, desk: usize): void {
  const walk = desk + DESK_WALK * 4;
  const record = field(job, JOB_TASKS) + task * (STACK_ITEM * 4);
  const room: u32 = 1 << field(job, JOB_SHIFT);
  const refs = field(job, JOB_STAGED) + task * room * 8;
  memory.copy(walk, field(job, JOB_WALK), WALK_CUT_LANES * 4);
  store<u32>(walk, 0, WALK_TESTED * 4);
  v128.store(walk, v128.load(record), WALK_STACK * 4);
  // No page of a subtree is the root, and there is room for all its entries.
  const found = inline.always(walkDown(field(job, JOB_PAGES), 0, walk, refs, refs + room * 4, 0, room, -1));
  store<u32>(record, found, SUBTREE_FOUND * 4);
  store<u32>(record, load<u32>(walk, WALK_TESTED * 4), SUBTREE_TESTED * 4);
}

export function joinFound(job: usize, task: u32): void {
  const record = field(job, JOB_TASKS) + task * (STACK_ITEM * 4);
  const room: u32 = 1 << field(job, JOB_SHIFT);
  const refs = field(job, JOB_STAGED) + task * room * 8;
  const start = load<u32>(record, SUBTREE_START * 4) * 4;
  const bytes = load<u32>(record, SUBTREE_FOUND * 4) * 4;
  copy(field(job, JOB_REFS) + start, refs, bytes);
  copy(field(job, JOB_KEYS) + start, refs + room * 4, bytes);
}

/** In a shared memory, V8's `memory.copy` goes byte by byte unless both ends are aligned alike. */
function copy(to: usize, from: usize, bytes: usize): void {
  let at: usize = 0;
  for (; at + 16 <= bytes; at += 16) v128.store(to + at, v128.load(from + at));
  for (; at < bytes; at += 4) store<u32>(to + at, load<u32>(from + at));
}
