// The scene, its resources, views and `explain`. It needs no DOM and no GPU.

export { HelioError, type HelioErrorCode } from './base/errors.ts';
export type {
  ClipHandle,
  GeometryHandle,
  Handle,
  MaterialHandle,
  MeshHandle,
  NodeHandle,
  PrefabHandle,
  SkeletonHandle,
  TextureHandle,
} from './base/handles.ts';
export type { Json, JsonObject } from './base/json.ts';
export type { Bounds, BoundsLike, Color, NumberArray, Quat, SphereLike, Vec2, Vec3 } from './base/vectors.ts';
export type { Camera, CameraOptions, OrthographicOptions, PerspectiveOptions } from './graph/components/camera.ts';
export type { ComponentStore } from './graph/components/component-store.ts';
export type { Light, LightOptions } from './graph/components/light.ts';
export type { MeshRenderer, MeshRendererOptions } from './graph/components/mesh-renderer.ts';
export type { Probe, ProbeOptions } from './graph/components/probe.ts';
export type { NodeOptions } from './graph/create-node.ts';
export type { InstantiateOptions } from './graph/fragments/copy.ts';
export type { StreamReason } from './graph/plugs.ts';
export type { ParentOptions } from './graph/reparent.ts';
export type { Clip, ClipOptions, Track, TrackOptions, TrackProperty } from './graph/resources/clip.ts';
export type { Geometry, GeometryOptions, Topology } from './graph/resources/geometry.ts';
export type { MorphTarget, MorphTargetOptions } from './graph/resources/geometry-deformation.ts';
export type {
  AlphaMode,
  Material,
  MaterialExtension,
  MaterialExtensionOptions,
  MaterialOptions,
  SpecularGlossiness,
  SpecularGlossinessOptions,
} from './graph/resources/material.ts';
export type { MaterialShader, MaterialShaderOptions } from './graph/resources/material-shader.ts';
export type {
  Lod,
  LodOptions,
  Mesh,
  MeshOptions,
  MeshVariant,
  Primitive,
  PrimitiveOptions,
} from './graph/resources/mesh.ts';
export type { ResourceState } from './graph/resources/resource.ts';
export type {
  ResourceIdentity,
  ResourceTable,
} from './graph/resources/resource-table.ts';
export type { Skeleton, SkeletonOptions } from './graph/resources/skeleton.ts';
export type {
  EncodedImage,
  PixelImage,
  Texture,
  TextureFilter,
  TextureOptions,
  TextureWrap,
} from './graph/resources/texture.ts';
export type { TextureSlot, TextureSlotOptions } from './graph/resources/texture-slot.ts';
export type { KernelPath } from './kernels/machine.ts';
export type { Asset } from './scene/asset.ts';
export { Scene, type SceneOptions } from './scene/scene.ts';
export { type BoxOptions, boxGeometry } from './scene/shapes/box.ts';
export type { UpdateStats } from './scene/stages.ts';
export type { Ray, RayHit, RayOptions } from './spatial/queries/ray.ts';
export type { QueryOptions } from './spatial/queries/search.ts';
export type { FreeCamera } from './view/camera-rig.ts';
export type {
  DrawPlace,
  DrawSplit,
  ExplainEvidence,
  ExplainReason,
  ExplainStage,
  ExplainStep,
  Explanation,
} from './view/explain/explanation.ts';
export type { ColorPass } from './view/render-feed.ts';
export type { View } from './view/view.ts';
export type { ViewOptions } from './view/view-options.ts';
export type { ViewStats } from './view/view-stats.ts';
export type { Pixel } from './view/viewpoint.ts';
