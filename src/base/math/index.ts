// Quaternions from axes, Euler angles and directions.

export {
  type EulerOrder,
  multiplyQuaternions,
  quaternionFromAxisAngle,
  quaternionFromEuler,
  quaternionFromLookAt,
} from '../rotation.ts';
