export { HelioError, type HelioErrorCode } from './base/errors.ts';
export type {
  ClipHandle,
  GeometryHandle,
  MaterialHandle,
  MeshHandle,
  NodeHandle,
  PrefabHandle,
  SkeletonHandle,
  TextureHandle,
} from './base/handles.ts';
export type { Json, JsonObject } from './base/json.ts';
export {
  type EulerOrder,
  multiplyQuaternions,
  quaternionFromAxisAngle,
  quaternionFromEuler,
  quaternionFromLookAt,
} from './base/rotation.ts';
export type { Bounds, Color, Quat, Vec3 } from './base/vectors.ts';
export type { Camera, CameraOptions } from './graph/components/camera.ts';
export type { ComponentStore } from './graph/components/component-store.ts';
export type { Light, LightOptions } from './graph/components/light.ts';
export type { MeshRenderer, MeshRendererOptions } from './graph/components/mesh-renderer.ts';
export type { Probe, ProbeOptions } from './graph/components/probe.ts';
export type { NodeOptions } from './graph/create-node.ts';
export type { InstantiateOptions } from './graph/fragments/copy.ts';
export type { ParentOptions } from './graph/reparent.ts';
export type { Clip, ClipOptions, Track, TrackOptions, TrackProperty } from './graph/resources/clip.ts';
export type { Geometry, GeometryOptions } from './graph/resources/geometry.ts';
export type { MorphTarget, MorphTargetOptions } from './graph/resources/geometry-deformation.ts';
export type { Material, MaterialOptions } from './graph/resources/material.ts';
export type { Mesh, MeshOptions, MeshVariant } from './graph/resources/mesh.ts';
export type { ResourceState } from './graph/resources/resource.ts';
export type { LoadResult, ResourceIdentity, ResourceTable } from './graph/resources/resource-table.ts';
export type { Skeleton, SkeletonOptions } from './graph/resources/skeleton.ts';
export type { Texture, TextureOptions } from './graph/resources/texture.ts';
export type { Asset } from './scene/asset.ts';
export { Scene, type SceneOptions } from './scene/scene.ts';
export { type BoxOptions, boxGeometry } from './scene/shapes/box.ts';
export type { UpdateStats } from './scene/stages.ts';
export type { Ray, RayHit, RayOptions } from './spatial/queries/ray.ts';
export type { QueryOptions } from './spatial/queries/search.ts';
export type { FreeCamera } from './view/camera-rig.ts';
export type { ExplainReason, ExplainStage, Explanation } from './view/explain/explanation.ts';
export type { View } from './view/view.ts';
export type { ViewOptions } from './view/view-options.ts';
export type { ViewStats } from './view/view-stats.ts';
export type { Pixel } from './view/viewpoint.ts';
