// The records that the SIMD kernels, their twins and their callers agree on. Both compilers read this file.

// A node's handle. The table of rows holds the same, with the node's row in place of the index.
//   31        23 22          0
//  | generation |    index    |
export const INDEX_BITS = 23;
export const INDEX_MASK = 0x7fffff;

// Links: 4 rows per row. Row 0 is the parent of the roots, and elsewhere means "none".
// The first child's previous sibling is the last child.
export const LINKS = 4;
export const PARENT = 0;
export const FIRST_CHILD = 1;
export const NEXT = 2;
export const PREVIOUS = 3;

// Positions, quaternions and scales are columns of 3, 4 and 3 doubles per row.
/** A quaternion of floats is this near to length 1, squared. Those are stored as given; the kernel divides by the norm. */
export const UNIT_TOLERANCE = 1e-6;

// Shear: 5 doubles per row, the unit X and Y axes in the frame of the rotation, whose Z axis is the node's.
//   x.x x.y x.z y.y y.z
export const SHEAR = 5;

// World matrix: 12 doubles per row, the three rows of the matrix, each with its translation last.
export const WORLD = 12;

// Flags: 2 bytes per row, the node's own and then those it has with its ancestors.
export const MIRRORED = 1;
/** In the own byte: `INVISIBLE` or `DISABLED`. */
export const HIDDEN = 2;
/** Scaled to zero on two axes, which leaves a triangle no area. */
export const NO_AREA = 4;
/** Scaled to zero on all three axes. */
export const NO_SIZE = 8;
/** Inherited by every node from row 0, so that a stop mask with this bit always stops. */
export const ALWAYS = 16;
/** Own byte only, where `ALWAYS` has no meaning: hidden by `setVisible`. */
export const INVISIBLE = 16;
/** Own byte only. */
export const SHEARED = 32;
/** Own byte only: some store of components may hold the node. */
export const HAS_COMPONENT = 64;
export const DISABLED = 128;
/** `HIDDEN | NO_AREA | NO_SIZE | DISABLED` */
export const INHERITED_BY_OR = 142;

// Shape: 8 doubles per drawable. Its local box as (centre, half size) along x, y and z, then a
// 32-bit mask of the world flags that stop it from being drawn.
export const SHAPE = 8;
export const SHAPE_STOP_WORD = 12;

// A page of an index holds 16 entries in 4 blocks. A block is 8 vectors of 4 lanes, an entry being
// one lane. Entry = page · 16 + lane. Offsets are in 32-bit words.
//  | min x | min y | min z | max x | max y | max z | ref | key |
// The ref is a node in a leaf and a page above it. An unused lane has an empty box and key 0.
export const PAGE_ENTRIES = 16;
export const PAGE_WORDS = 128;
export const BLOCK_WORDS = 32;
export const MAX_OFFSET = 12;
export const REF_OFFSET = 24;
export const KEY_OFFSET = 28;

// An entry's key. Its low 24 bits are 0 if nothing in or below the entry is drawn.
//   31              24 23            1      0
//  | tick of last move |   drawable   | mirrored |
export const KEY_MASK = 0xffffff;
export const TICK_SHIFT = 24;

// An entry outside any page is 8 words in a row, in the order of a block's vectors.
export const LOOSE_WORDS = 8;

// Page header: 8 words per page.
export const HEADER = 8;
/** The entry that stands for the page one level up; 0 for a root. */
export const ABOVE = 0;
/** The next page in the refit queue; 0 if the page is not queued, −1 if it is the last. */
export const QUEUE_NEXT = 1;
export const COUNT = 2;
/** 0 for a leaf. */
export const LEVEL = 3;
export const TREE = 4;
/** A float: how large the page's box was when it was formed; 0 if not yet known. */
export const FORMED_SIZE = 5;
// Page 0 is no page. Its header holds the ends of the refit queue: QUEUE_NEXT is the first page.
export const QUEUE_LAST = 2;

// The state of one frustum walk, in words: a direction that orders pages near to far, the count of
// boxes tested, the planes, scratch, and the stack. A plane is a normal that points inwards and a distance.
export const WALK_FORWARD = 0;
export const WALK_TESTED = 3;
export const WALK_PLANES = 4;
export const MAX_PLANES = 16;
/** For each plane, the lanes of the current page that it cuts. */
export const WALK_CUT_LANES = 68;
export const WALK_STACK = 84;
/** Page, mask of planes still to test, level, depth. */
export const STACK_ITEM = 4;
/** A stack holds up to 16 items for each level; no tree reaches 32 levels. */
export const WALK_WORDS = 2132;

/**
 * Rows go through the kernels this many at a time, so that the second finds the first's output in the cache.
 * Shorter runs hinder the prefetcher: with 256, a full update of 100,000 nodes takes a tenth longer.
 */
export const BATCH = 2048;

/**
 * Boxes are padded by this share of their coordinates. It covers 8 roundings of a float: 2 in making
 * a box, and 5 in testing it against a plane.
 */
export const BOX_PADDING = 4.76837158203125e-7;
/** A box that reaches further is treated as not finite, so that no sum of its coordinates overflows. */
export const BOX_LIMIT = 1e30;
/**
 * In choosing a page for a new entry, growth counts this many times as much as the distance between
 * centres. Growth alone would send every entry to the page that holds the ground.
 */
export const GROWTH_WEIGHT = 16;
