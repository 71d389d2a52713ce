declare const kind: unique symbol;

/** A 32-bit integer, never 0 or −1, that stands for one thing of one scene until that thing is destroyed. */
export type Handle<Kind extends string> = number & { readonly [kind]?: Kind };

// The brand is optional, so a handle read back from an `Int32Array` needs no cast, while a mesh
// given in place of a node is still a type error.
/** A node of a scene. Once it is destroyed, calls refuse it with `STALE_HANDLE`. */
export type NodeHandle = Handle<'node'>;
/** A resource of `scene.geometries`. */
export type GeometryHandle = Handle<'geometry'>;
/** A resource of `scene.materials`. */
export type MaterialHandle = Handle<'material'>;
/** A resource of `scene.textures`. */
export type TextureHandle = Handle<'texture'>;
/** A resource of `scene.meshes`. */
export type MeshHandle = Handle<'mesh'>;
/** A resource of `scene.skeletons`. */
export type SkeletonHandle = Handle<'skeleton'>;
/** A resource of `scene.clips`. */
export type ClipHandle = Handle<'clip'>;
/** A resource of `prefabsOf(scene)`. */
export type PrefabHandle = Handle<'prefab'>;
