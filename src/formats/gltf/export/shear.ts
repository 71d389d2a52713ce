// glTF has no shear: even a node's matrix must be a translation, a rotation and a scale. But any linear map is a
// rotation, a scale and another rotation, its singular value decomposition. So a sheared node becomes three:
//
//   translation, rotation  >  U, Σ  >  Vᵀ, scale
//
// The last is the node itself, with its name and children. Each of its curves still has one of them to act on.
import { affineFromAxes, multiplyAffines, writeMatrix } from '../../../base/affine.ts';
import { affineFromPose, type Decomposed, decompose } from '../../../base/decompose.ts';
import { type Frame, quaternionFromFrame } from '../../../base/rotation.ts';
import { addScaled, dot, length, scaled } from '../../../base/vectors.ts';
import { type NodeDef, unless } from './draft.ts';

/** A matrix that was once rounded to floats is sheared by less. */
const ROUNDING_SHEAR = 1e-6;
/** Readers take a matrix whose numbers are this near to an unsheared one's; the Khronos validator allows 5e-5. */
const MATRIX_SLACK = 1e-5;
/** Beyond these scales, a reader's own rounding exceeds the slack, or its determinant is zero. */
const MATRIX_SCALES = [1e-6, 16];
/** What is left of a unit axis that a flat map loses. Its direction means nothing. */
const NOISE = 1e-14;
/** Jacobi's method doubles its right digits with each sweep. */
const SWEEPS = 8;

/** One node, or three from the outermost in, that together have this pose. An animated one may have no matrix. */
export function poseNodes({ position, quaternion, scale, shear }: Decomposed, animated: boolean): NodeDef[] {
  if (!shear) return [poseNode(position, quaternion, scale)];
  const axes: Frame = [
    [shear[0], shear[1], shear[2]],
    [0, shear[3], shear[4]],
    [0, 0, 1],
  ];
  const skew = Math.max(Math.abs(shear[1]), Math.abs(shear[2]), Math.abs(shear[4]));
  const fits = (size: number) => size > MATRIX_SCALES[0] && size <= MATRIX_SCALES[1] && size * skew <= MATRIX_SLACK;
  if (!animated && skew <= MATRIX_SLACK && Array.from(scale, Math.abs).every(fits)) {
    const matrix: number[] = [];
    const turned = affineFromPose(position, quaternion, [1, 1, 1]);
    writeMatrix(multiplyAffines(turned, affineFromAxes([0, 0, 0], axes, scale)), 0, matrix, 0);
    return [{ matrix }];
  }
  if (skew <= ROUNDING_SHEAR) return [poseNode(position, quaternion, scale)];

  const [x, y, z, w] = quaternionFromFrame(orthogonalize(axes));
  const kept = axes.map((axis) => (length(axis) < NOISE ? 0 : 1));
  const stretch = decompose(affineFromAxes([0, 0, 0], axes, kept));
  return [
    poseNode(position, quaternion, [1, 1, 1]),
    poseNode([0, 0, 0], stretch.quaternion, stretch.scale),
    poseNode([0, 0, 0], [-x, -y, -z, w], scale),
  ];
}

function poseNode(position: ArrayLike<number>, q: ArrayLike<number>, scale: ArrayLike<number>): NodeDef {
  // A quaternion of floats may have a part a hair over 1, which glTF forbids.
  const within = (part: number) => Math.max(-1, Math.min(part, 1));
  return {
    name: undefined,
    translation: unless([0, 0, 0], [position[0], position[1], position[2]]),
    rotation: unless([0, 0, 0, 1], [within(q[0]), within(q[1]), within(q[2]), within(q[3])]),
    scale: unless([1, 1, 1], [scale[0], scale[1], scale[2]]),
  };
}

/** One-sided Jacobi (Hestenes 1958): turns pairs of columns until all are at right angles, and returns the whole turn V. */
function orthogonalize(columns: Frame): Frame {
  const turn: Frame = [
    [1, 0, 0],
    [0, 1, 0],
    [0, 0, 1],
  ];
  for (let step = 0; step < SWEEPS * 3; step++) {
    const [i, j] = [step % 3, (step + 1) % 3];
    const [a, b] = [columns[i], columns[j]];
    const product = dot(a, b);
    if (product === 0) continue;
    const angle = Math.atan((2 * product) / (dot(a, a) - dot(b, b))) / 2;
    const [cosine, sine] = [Math.cos(angle), Math.sin(angle)];
    for (const frame of [columns, turn]) {
      [frame[i], frame[j]] = [
        addScaled(scaled(frame[i], cosine), frame[j], sine),
        addScaled(scaled(frame[j], cosine), frame[i], -sine),
      ];
    }
  }
  return turn;
}
