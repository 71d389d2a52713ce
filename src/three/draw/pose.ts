// Gives three.js the joint matrices and morph weights that helio has computed, as kernels/animation/layout.ts draws them.
import {
  Bone,
  type BufferGeometry,
  DetachedBindMode,
  type Material,
  Matrix4,
  type Mesh,
  Skeleton,
  SkinnedMesh,
} from 'three';
import { JOINT_MATRIX, POSE_HEADER, POSE_JOINTS, POSE_TARGETS } from '../../kernels/animation/layout.ts';
import { NO_BOX } from './instances.ts';

const sceneFromCell = /* @__PURE__ */ new Matrix4();
const word = /* @__PURE__ */ new Int32Array(1);
const float = /* @__PURE__ */ new Float32Array(word.buffer);

/** A mesh whose skeleton has no bones of its own to follow. */
export function makeSkinned(geometry: BufferGeometry, material: Material | Material[], joints: number): SkinnedMesh {
  const mesh = new SkinnedMesh(geometry, material);
  mesh.skeleton = new Skeleton(Array(joints).fill(new Bone()), Array(joints).fill(mesh.bindMatrix));
  mesh.skeleton.update = () => {};
  mesh.bindMode = DetachedBindMode;
  mesh.boundingBox = NO_BOX;
  mesh.boundingSphere = geometry.boundingSphere as SkinnedMesh['boundingSphere'];
  return mesh;
}

export function writeJoints(mesh: SkinnedMesh, sceneFromMesh: Matrix4, words: Int32Array, start: number): void {
  const { boneTexture } = mesh.skeleton;
  const bones = mesh.skeleton.boneMatrices as Float32Array;
  for (let joint = 0, from = start + POSE_HEADER; joint < words[start + POSE_JOINTS]; joint++) {
    for (let i = 0; i < JOINT_MATRIX; i++) bones[joint * 16 + (i & 3) * 4 + (i >> 2)] = floatAt(words, from++);
    bones[joint * 16 + 15] = 1;
  }
  if (boneTexture) boneTexture.needsUpdate = true;
  sceneFromCell.makeTranslation(floatAt(words, start), floatAt(words, start + 1), floatAt(words, start + 2));
  mesh.bindMatrixInverse.copy(sceneFromMesh).invert().multiply(sceneFromCell);
}

export function writeWeights({ morphTargetInfluences: weights }: Mesh, words: Int32Array | null, start: number): void {
  if (!weights) return;
  weights.fill(0);
  if (!words) return;
  let from = start + POSE_HEADER + words[start + POSE_JOINTS] * JOINT_MATRIX;
  for (let i = 0; i < words[start + POSE_TARGETS]; i++, from += 2) {
    // Another primitive of the mesh may have more targets.
    if (words[from] < weights.length) weights[words[from]] = floatAt(words, from + 1);
  }
}

function floatAt(words: Int32Array, at: number): number {
  word[0] = words[at];
  return float[0];
}
