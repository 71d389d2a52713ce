import { DynamicDrawUsage, Group, Line, LineSegments, Mesh, Object3D, Points, Scene } from 'three';
import type { Kind } from '../sources.ts';

/** Why an object stays with three.js. */
export type KeptReason =
  | 'asked'
  | 'light'
  | 'camera'
  | 'skin'
  | 'morph'
  | 'instanced'
  | 'lod'
  | 'sprite'
  | 'subclass'
  | 'callback'
  | 'unculled'
  | 'manual-matrix'
  | 'dynamic-geometry'
  | 'invalid';

const BY_FLAG: readonly (readonly [flag: string, reason: KeptReason])[] = [
  ['isLight', 'light'],
  ['isCamera', 'camera'],
  ['isBone', 'skin'],
  ['isSkinnedMesh', 'skin'],
  ['isInstancedMesh', 'instanced'],
  ['isBatchedMesh', 'instanced'],
  ['isLOD', 'lod'],
  ['isSprite', 'sprite'],
];
const CALLBACKS = ['onBeforeRender', 'onAfterRender', 'onBeforeShadow', 'onAfterShadow'] as const;
const METHODS = ['updateMatrix', 'updateMatrixWorld', 'updateWorldMatrix'] as const;
const PLAIN = { Object3D, Group, Scene, Mesh, LineSegments, Line, Points };
/** `CSS2DObject`, `ClippingGroup` and the like tell the renderers what they are by a flag alone. */
const PLAIN_FLAGS = new Set(Object.keys(PLAIN).map((name) => `is${name}`));

const isOtherFlag = (name: string) => name.startsWith('is') && !PLAIN_FLAGS.has(name) && /^is[A-Z]/.test(name);

/** Null if the object draws nothing. */
export function kindOf(object: Object3D): Kind | null {
  if ('isMesh' in object) return 'Mesh';
  if ('isLine' in object) return 'isLineSegments' in object ? 'LineSegments' : 'Line';
  return 'isPoints' in object ? 'Points' : null;
}

/** Null if a node can do all that the object does. */
export function keptReason(object: Object3D): KeptReason | null {
  for (const [flag, reason] of BY_FLAG) if (flag in object) return reason;
  const plain = Object3D.prototype;
  if (!Object.hasOwn(PLAIN, object.type) || METHODS.some((name) => object[name] !== plain[name])) return 'subclass';
  if (Object.keys(object).some((name) => isOtherFlag(name) && object[name as 'visible'] === true)) return 'subclass';
  const kind = kindOf(object);
  const hasOwnRaycast = object.raycast !== (kind ? PLAIN[kind].prototype : plain).raycast;
  if (hasOwnRaycast || CALLBACKS.some((name) => object[name] !== plain[name])) return 'callback';
  if (!object.matrixWorldAutoUpdate && !('isScene' in object)) return 'manual-matrix';
  if (!kind) return null;

  const { geometry, count = 1 } = object as Mesh;
  const { position } = geometry.attributes;
  if (!object.frustumCulled) return 'unculled';
  if (Object.values(geometry.morphAttributes).some((targets) => targets.length > 0)) return 'morph';
  if ('isInstancedBufferGeometry' in geometry || count !== 1) return 'instanced';
  if (!position || !('getX' in position) || position.itemSize < 3) return 'invalid';
  return ('data' in position ? position.data : position).usage === DynamicDrawUsage ? 'dynamic-geometry' : null;
}
