declare const kind: unique symbol;

/** A 32-bit integer, never 0 or −1, that stands for one thing of one scene until that thing is destroyed. */
export type Handle<Kind extends string> = number & { readonly [kind]?: Kind };

// The brand is optional, so a handle read back from an `Int32Array` needs no cast, while a mesh
// given in place of a node is still a type error.
export type NodeHandle = Handle<'node'>;
export type GeometryHandle = Handle<'geometry'>;
export type MaterialHandle = Handle<'material'>;
export type TextureHandle = Handle<'texture'>;
export type MeshHandle = Handle<'mesh'>;
export type SkeletonHandle = Handle<'skeleton'>;
export type ClipHandle = Handle<'clip'>;
export type PrefabHandle = Handle<'prefab'>;
