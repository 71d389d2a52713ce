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
export type { Changes } from './graph/change-logs.ts';
export type { Camera, CameraOptions } from './graph/components/camera.ts';
export type { Chunk, ChunkOptions } from './graph/components/chunk-store.ts';
export type { ComponentStore } from './graph/components/component-store.ts';
export type { CustomStore } from './graph/components/dense-store.ts';
export type { Fields } from './graph/components/fields.ts';
export type { Light, LightOptions } from './graph/components/light.ts';
export type { MeshRenderer, MeshRendererOptions } from './graph/components/mesh-renderer.ts';
export type { Probe, ProbeOptions } from './graph/components/probe.ts';
export type { Trigger, TriggerOptions } from './graph/components/trigger.ts';
export type { NodeOptions } from './graph/create-node.ts';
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
export { type ReimportOptions, type ReimportReport, reimport } from './scene/assets/reimport.ts';
export type { BodyPose, PhysicsEngine, PhysicsProxy, PhysicsProxyOptions } from './scene/behaviour/physics.ts';
export type { Script, ScriptContext, Scripts, ScriptsOptions } from './scene/behaviour/scripts.ts';
export type { ChangeTracker } from './scene/change-tracker.ts';
export type { InstantiateOptions } from './scene/copy.ts';
export type { TransactionOptions } from './scene/history.ts';
export type { Override } from './scene/prefabs/instance.ts';
export type { Prefab, PrefabOptions } from './scene/prefabs/prefab.ts';
export { queryTrigger } from './scene/queries/scene-queries.ts';
export { Scene, type SceneOptions } from './scene/scene.ts';
export { type BoxOptions, boxGeometry } from './scene/shapes/box.ts';
export { type CylinderOptions, cylinderGeometry } from './scene/shapes/cylinder.ts';
export { type PlaneOptions, planeGeometry } from './scene/shapes/plane.ts';
export { type SphereOptions, sphereGeometry } from './scene/shapes/sphere.ts';
export type { UpdateStats } from './scene/stages.ts';
export { trimMemory } from './scene/trim.ts';
export { getVariants, setVariant } from './scene/variants.ts';
export type { Ray, RayHit, RayOptions } from './spatial/queries/ray.ts';
export type { QueryOptions } from './spatial/queries/search.ts';
export type { FreeCamera } from './view/camera-rig.ts';
export type { ExplainReason, ExplainStage, Explanation } from './view/explain/explanation.ts';
export type { View } from './view/view.ts';
export type { ViewOptions } from './view/view-options.ts';
export type { ViewStats } from './view/view-stats.ts';
export type { Pixel } from './view/viewpoint.ts';
