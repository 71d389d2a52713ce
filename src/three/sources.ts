// The three.js objects that adopted resources stand for. They go by the resource's value, which never changes: so an
// edit through the scene's tables takes over from the three.js object, and an undo gives it back.
import type { BufferGeometry, Material as ThreeMaterial } from 'three';
import type { Geometry } from '../graph/resources/geometry.ts';
import type { Material } from '../graph/resources/material.ts';
import type { Mesh } from '../graph/resources/mesh.ts';

/** The three.js class that draws a geometry. */
export type Kind = 'Mesh' | 'LineSegments' | 'Line' | 'Points';

export interface Shape {
  readonly geometry: BufferGeometry;
  readonly kind: Kind;
  /** Only the geometry's groups with this `materialIndex`; null for all of it. */
  readonly materialIndex: number | null;
}

/** What three.js can say of an object, and a mesh renderer cannot. */
export interface Traits {
  readonly receiveShadow: boolean;
  /** The `renderOrder` of the nearest `Group` around it. */
  readonly groupOrder: number;
  /** Added to the mesh renderer's, which is a 16-bit integer. */
  readonly extraOrder: number;
  readonly customDepthMaterial: ThreeMaterial | undefined;
  readonly customDistanceMaterial: ThreeMaterial | undefined;
}

export const PLAIN_TRAITS: Traits = {
  receiveShadow: true,
  groupOrder: 0,
  extraOrder: 0,
  customDepthMaterial: undefined,
  customDistanceMaterial: undefined,
};

export const sourceShapes = /* @__PURE__ */ new WeakMap<Geometry, Shape>();
export const sourceMaterials = /* @__PURE__ */ new WeakMap<Material, ThreeMaterial>();
export const sourceTraits = /* @__PURE__ */ new WeakMap<Mesh, Traits>();
