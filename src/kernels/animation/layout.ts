// The records that the animation kernels, their twins and their callers agree on. Both compilers read this file.

// A clip is a list of lanes, followed by times and values as doubles. A lane is a track, or one
// morph weight of a track, and always yields 4 doubles, of which those past its own are of no meaning.
// Its 4 words: where its times start, how many there are, where its first value starts, and its form.
// Places are in doubles, from the start of the clip. Lanes with the same times follow each other.
export const LANE = 4;
export const LANE_TIMES = 0;
export const LANE_KEYS = 1;
export const LANE_VALUES = 2;
//   31                  3     2       1      0
//  | doubles in a value  | turns | cubic | step |
export const LANE_FORM = 3;
export const STEP = 1;
export const CUBIC = 2;
export const TURNS = 4;
export const WIDTH_SHIFT = 3;

// A slot is one property of one target: 2 words, the target and a channel. Its value is 4 doubles.
export const SLOT = 2;
export const POSITION = 0;
export const QUATERNION = 1;
export const SCALE = 2;
/** No part of a pose. */
export const OTHER = 3;

/** The series for a turn's weights stops at terms that are smaller. */
export const SLERP_ERROR = 1e-10;

// A skin's joint: 2 words, its node and the row that it last had. Row 0: the node is gone, or there is none.
export const JOINT = 2;

// A bone is what the skins of one mesh share about a joint. Its 16 doubles are the three rows of
// the map from a vertex to the joint's space, then as floats, the centre (x, y, z, 1) and the half
// size (x, y, z, 0) of the joint's vertices. A half size below zero marks a joint that moves none.
export const BONE = 16;
export const BONE_BOX = 12;

/** Floats in a joint's matrix: the three rows of the map from a vertex to the world, less the skin's cell. */
export const JOINT_MATRIX = 12;

// A pose is all that a renderer needs of one deformed node, in rows of four 32-bit words.
//   | cell x, y, z                 | number of joints |
//   | number of active targets     |                  |
//   | 3 rows for each joint's matrix                  |
//   | target | weight | target | weight |               for each morph target whose weight is not 0
export const POSE_JOINTS = 3;
export const POSE_TARGETS = 4;
export const POSE_HEADER = 8;

// What `poseSkin` takes and gives, in doubles.
/** x, y, z of the point that translations start from. */
export const FIT_CELL = 0;
/** A bone's map, for a joint that is missing and so follows the mesh's own node. */
export const FIT_LOOSE = 4;
/** As floats: three rows of 4, the turn and scale from the world to the node. */
export const FIT_BASIS = 16;
/** As floats: what morph targets add to each bone's centre, then to its half size. */
export const FIT_MORPH = 22;
/** As floats: the box's minimum, then its maximum, along the node's axes from the cell. */
export const FIT_BOX = 26;
export const FIT = 30;
