// The records of work that threads share. Both compilers read this file.
import { BATCH, WALK_WORDS } from '../layout';

// A job, in words. It does not change while any of its tasks runs. All but the counts are addresses.
export const JOB_KIND = 0;
/** A task has 2 to this power of rows or pages, or room for as many found entries. */
export const JOB_SHIFT = 1;
/** The words of the dirty set, or the pages, that all the tasks cover. */
export const JOB_LIMIT = 2;
/** One desk after another, by thread. */
export const JOB_DESKS = 3;
export const JOB_DESK_BYTES = 4;
/** The records of the tasks. */
export const JOB_TASKS = 5;
export const JOB_PAGES = 6;
export const JOB_HEADERS = 7;

/** Computes the matrices and boxes of the dirty rows in a range. Its record is a word, set to 1 when it is done. */
export const UPDATE_ROWS = 0;
export const JOB_DIRTY = 8;
export const JOB_LINKS = 9;
export const JOB_POSITIONS = 10;
export const JOB_QUATERNIONS = 11;
export const JOB_SCALES = 12;
export const JOB_SHEARS = 13;
export const JOB_FLAGS = 14;
export const JOB_WORLDS = 15;
export const JOB_DRAWABLES = 16;
export const JOB_SHAPES = 17;
export const JOB_ORIGIN = 18;
export const JOB_ENTRIES = 19;
export const JOB_TICK = 20;

/** Fits the entries above the queued leaves in a range of pages. */
export const FIT_LEAVES = 1;

/** Culls one subtree into the task's own stretch of `JOB_STAGED`: refs, then keys. */
export const CULL_SUBTREE = 2;
/** Copies that stretch to its place in `JOB_REFS` and `JOB_KEYS`. */
export const JOIN_FOUND = 3;
export const JOB_WALK = 21;
export const JOB_STAGED = 22;
export const JOB_REFS = 23;
export const JOB_KEYS = 24;
export const JOB_WORDS = 32;

// The record of a subtree starts as an item of a walk's stack, and is overwritten with these.
export const SUBTREE_FOUND = 0;
export const SUBTREE_TESTED = 1;
/** How many entries come before its own in the joined list. */
export const SUBTREE_START = 2;

// A desk is one thread's scratch, in words: two batches of rows, a walk, and a bit for each row, all 0 between tasks.
export const DESK_ROWS = 0;
export const DESK_ANCESTORS = BATCH;
export const DESK_WALK = BATCH * 2;
export const DESK_MARKS = DESK_WALK + WALK_WORDS;
