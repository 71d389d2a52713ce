export { HelioError, type HelioErrorCode } from './base/errors.ts';
export type { GeometryHandle, MaterialHandle, MeshHandle, NodeHandle, TextureHandle } from './base/handles.ts';
export {
  type EulerOrder,
  multiplyQuaternions,
  quaternionFromAxisAngle,
  quaternionFromEuler,
  quaternionFromLookAt,
} from './base/rotation.ts';
export type { Bounds, Color, Quat, Vec3 } from './base/vectors.ts';
export type { Camera, CameraOptions } from './graph/components/camera.ts';
export type { Chunk, ChunkOptions } from './graph/components/chunk-store.ts';
export type { ComponentStore } from './graph/components/component-store.ts';
export type { Light, LightOptions } from './graph/components/light.ts';
export type { MeshRenderer, MeshRendererOptions } from './graph/components/mesh-renderer.ts';
export type { NodeOptions } from './graph/create-node.ts';
export type { ParentOptions } from './graph/reparent.ts';
export type { Geometry, GeometryOptions } from './graph/resources/geometry.ts';
export type { Material, MaterialOptions } from './graph/resources/material.ts';
export type { Mesh, MeshOptions } from './graph/resources/mesh.ts';
export type { ResourceState, ResourceTable } from './graph/resources/resource-table.ts';
export type { Texture, TextureOptions } from './graph/resources/texture.ts';
export type { Asset } from './scene/asset.ts';
export type { InstantiateOptions } from './scene/instantiate.ts';
export { queryBox, queryFrustum, queryNearest, querySphere, raycastAll, raycastAny } from './scene/queries.ts';
export { Scene, type SceneOptions } from './scene/scene.ts';
export { type BoxOptions, boxGeometry } from './scene/shapes/box.ts';
export { type CylinderOptions, cylinderGeometry } from './scene/shapes/cylinder.ts';
export { type PlaneOptions, planeGeometry } from './scene/shapes/plane.ts';
export { type SphereOptions, sphereGeometry } from './scene/shapes/sphere.ts';
export type { UpdateStats } from './scene/stages.ts';
export type { NearestHit, NearestOptions, OverlapOptions } from './spatial/queries/overlap.ts';
export type { Ray, RayHit, RayOptions } from './spatial/queries/ray.ts';
export type { QueryOptions } from './spatial/queries/search.ts';
export type { Frustum } from './spatial/queries/volumes.ts';
export type { FreeCamera } from './view/camera-rig.ts';
export type { Draw, PassName } from './view/draws.ts';
export type { Explanation, Reason, Stage } from './view/explain/explanation.ts';
export type { View } from './view/view.ts';
export type { ViewOptions } from './view/view-options.ts';
export type { ViewStats } from './view/view-stats.ts';
export type { Pixel } from './view/viewpoint.ts';
