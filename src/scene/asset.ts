import type { NodeHandle } from '../base/handles.ts';
import type { CameraOptions } from '../graph/components/camera.ts';
import type { Light } from '../graph/components/light.ts';
import type { AnyStore } from '../graph/components/store.ts';
import type { InstantiateOptions } from '../graph/fragments/copy.ts';
import type { Graph } from '../graph/graph.ts';
import type { Clip } from '../graph/resources/clip.ts';
import type { Geometry } from '../graph/resources/geometry.ts';
import type { Material } from '../graph/resources/material.ts';
import type { Mesh } from '../graph/resources/mesh.ts';
import type { Skeleton } from '../graph/resources/skeleton.ts';
import type { Texture } from '../graph/resources/texture.ts';
import { instantiatorOf } from './assets/instantiator.ts';

/** The nodes of an asset, as columns, in depth-first order. Each reference is an index, or −1 for none. */
export interface AssetNodes {
  readonly count: number;
  readonly parent: Int32Array;
  /** Each node's index in the file; −1 for one that stands for a GPU instance. */
  readonly sourceIndex: Int32Array;
  readonly names: readonly string[];
  /** 10 finite numbers a node: position, unit quaternion, scale. */
  readonly poses: Float64Array;
  /** Column-major affine matrices, for the nodes that have one in place of a pose. */
  readonly matrices: ReadonlyMap<number, ArrayLike<number>>;
  readonly mesh: Int32Array;
  readonly camera: Int32Array;
  /** The persistent ids that the file gives, all different; null if it gives none. A copy's nodes get those that are free. */
  readonly ids: readonly (string | undefined)[] | null;
  /** Linear r, g, b, a, for the nodes that have a colour. */
  readonly colors: ReadonlyMap<number, ArrayLike<number>>;
}

/** Stands for the root that each copy gets, wherever an asset refers to a node. */
export const ASSET_ROOT = -1;

/** The components of one kind that each copy gets. */
export interface AssetComponents {
  /** Finds the kind's store in a scene, or makes it. */
  store(graph: Graph): AnyStore;
  /**
   * By the node's index, or `ASSET_ROOT`. Each is as the kind's `make` returns it, with indices in
   * place of the handles that its `mapReferences` visits.
   */
  readonly values: ReadonlyMap<number, object>;
}

export const metadataStore: AssetComponents['store'] = (graph) => graph.metadata as AnyStore;

/**
 * What an importer read, checked and in the form that scenes keep, so that they share it without
 * a copy. Where a resource would hold a handle, it holds an index into these lists.
 */
export interface AssetContent {
  readonly nodes: AssetNodes;
  readonly geometries: readonly Geometry[];
  readonly textures: readonly Texture[];
  readonly materials: readonly Material[];
  readonly meshes: readonly Mesh[];
  readonly skeletons: readonly Skeleton[];
  readonly clips: readonly Clip[];
  readonly cameras: readonly CameraOptions[];
  /** By the node's index in `nodes`. */
  readonly lights: ReadonlyMap<number, Light>;
  readonly components: readonly AssetComponents[];
  /** The indices of the nodes that hide themselves. */
  readonly hidden: readonly number[];
}

/** A loaded file. It belongs to no scene: `scene.instantiate` makes copies of it, which share its resources. */
export class Asset {
  /** The name of each copy's root node. */
  readonly name: string;
  /** What the file holds that was left out or repaired, in plain words. */
  readonly warnings: readonly string[];
  /** @internal */
  readonly content: AssetContent;

  /** @internal */
  constructor(name: string, content: AssetContent, warnings: readonly string[]) {
    this.name = name;
    this.content = content;
    this.warnings = warnings;
  }

  /**
   * What `scene.instantiate` calls. The code comes with the asset, so a scene that loads no file carries none of it.
   * @internal
   */
  placeIn(graph: Graph, options: InstantiateOptions): NodeHandle {
    return instantiatorOf(graph).instantiate(this, options);
  }
}
