import { checkBoolean, checkColor, checkObject, checkString } from '../base/arguments.ts';
import type {
  ClipHandle,
  GeometryHandle,
  MaterialHandle,
  MeshHandle,
  NodeHandle,
  PrefabHandle,
  SkeletonHandle,
  TextureHandle,
} from '../base/handles.ts';
import type { JsonObject } from '../base/json.ts';
import type { Color } from '../base/vectors.ts';
import type { Camera, CameraOptions } from '../graph/components/camera.ts';
import type { ComponentStore } from '../graph/components/component-store.ts';
import type { Light, LightOptions } from '../graph/components/light.ts';
import type { MeshRenderer, MeshRendererOptions } from '../graph/components/mesh-renderer.ts';
import type { Probe, ProbeOptions } from '../graph/components/probe.ts';
import { createNode, type NodeOptions } from '../graph/create-node.ts';
import { recordCreation } from '../graph/destroy-node.ts';
import type { InstantiateOptions } from '../graph/fragments/copy.ts';
import { getHighlight, setHighlight } from '../graph/highlights.ts';
import { findPath, pathOf } from '../graph/paths.ts';
import { rename } from '../graph/rename.ts';
import { type ParentOptions, setParent } from '../graph/reparent.ts';
import type { Clip, ClipOptions } from '../graph/resources/clip.ts';
import type { Geometry, GeometryOptions } from '../graph/resources/geometry.ts';
import type { Material, MaterialOptions } from '../graph/resources/material.ts';
import type { Mesh, MeshOptions } from '../graph/resources/mesh.ts';
import type { ResourceTable } from '../graph/resources/resource-table.ts';
import type { Skeleton, SkeletonOptions } from '../graph/resources/skeleton.ts';
import type { Texture, TextureOptions } from '../graph/resources/texture.ts';
import { getEnabled, getVisible, isDisabled, isHidden, setEnabled, setVisible } from '../graph/visibility.ts';
import { type KernelPath, Machine } from '../kernels/machine.ts';
import { castRay, type Ray, type RayHit, type RayOptions } from '../spatial/queries/ray.ts';
import { View } from '../view/view.ts';
import type { ViewOptions } from '../view/view-options.ts';
import { Workshop } from '../view/workshop.ts';
import type { Asset } from './asset.ts';
import { Behaviour } from './behaviour.ts';
import { instantiate } from './instantiate.ts';
import { SceneTransforms } from './scene-transforms.ts';
import { Stages, type UpdateStats } from './stages.ts';

/** The settings of a new scene. */
export interface SceneOptions {
  /** `'auto'` (default) runs WebAssembly SIMD where it can, and the plain twins elsewhere. The others force one. */
  kernels?: KernelPath | 'auto';
}

/** A tree of nodes in flat columns, with its resources. Setters copy what they are given, and reads are never stale. */
export class Scene extends SceneTransforms {
  // Resources
  /** Vertices and indices. */
  readonly geometries: ResourceTable<GeometryHandle, GeometryOptions, Geometry>;
  /** How surfaces look. */
  readonly materials: ResourceTable<MaterialHandle, MaterialOptions, Material>;
  /** Images, with how each is sampled. */
  readonly textures: ResourceTable<TextureHandle, TextureOptions, Texture>;
  /** Lists of geometries with their materials, which nodes draw. */
  readonly meshes: ResourceTable<MeshHandle, MeshOptions, Mesh>;
  /** The bind poses of skins. */
  readonly skeletons: ResourceTable<SkeletonHandle, SkeletonOptions, Skeleton>;
  /** Keyframes, which `helio-scene/animation` plays. */
  readonly clips: ResourceTable<ClipHandle, ClipOptions, Clip>;

  // Components
  /** The mesh of each node that has one, and how it is drawn. */
  readonly meshRenderers: ComponentStore<MeshRendererOptions, MeshRenderer>;
  /** The nodes that a view can look through. */
  readonly cameras: ComponentStore<CameraOptions, Camera>;
  /** The nodes that shine. */
  readonly lights: ComponentStore<LightOptions, Light>;
  /** The points from which a renderer captures reflections. */
  readonly probes: ComponentStore<ProbeOptions, Probe>;
  /** Any JSON object, for the application's own use. */
  readonly metadata: ComponentStore<JsonObject, JsonObject>;

  /** @internal */
  readonly stages: Stages;
  /** @internal */
  private readonly behaviour: Behaviour;
  /** @internal */
  private workshop: Workshop | null = null;

  /** Makes an empty scene, which grows by itself. */
  constructor(options: SceneOptions = {}) {
    const stages = new Stages(new Machine(checkObject('options', options).kernels));
    const { graph } = stages;
    super(graph);
    this.stages = stages;
    this.behaviour = new Behaviour(graph);
    this.geometries = graph.library.geometries;
    this.materials = graph.library.materials;
    this.textures = graph.library.textures;
    this.meshes = graph.library.meshes;
    this.skeletons = graph.library.skeletons;
    this.clips = graph.library.clips;
    this.meshRenderers = graph.meshRenderers;
    this.cameras = graph.cameras;
    this.lights = graph.lights;
    this.probes = graph.probes;
    this.metadata = graph.metadata;
  }

  /** How many nodes are alive. */
  get nodeCount(): number {
    return this.graph.rows.count;
  }

  /** Which kernels run now. */
  get kernels(): KernelPath {
    return this.graph.machine.path;
  }

  /** The bytes of the columns, indexes and view lists. Resources and names are not counted. */
  get byteLength(): number {
    return this.graph.machine.heap.byteLength;
  }

  // Nodes and identity

  /** Makes a node, after its siblings. With no `parent` it is a root. */
  createNode(options: NodeOptions = {}): NodeHandle {
    return recordCreation(this.graph, createNode(this.graph, options));
  }

  /** Makes one copy of an asset under a new root, or an instance of a prefab, and returns the root. */
  instantiate(source: Asset | PrefabHandle, options: InstantiateOptions = {}): NodeHandle {
    return instantiate(this.graph, source, options);
  }

  /** Destroys the node with its subtree. */
  destroyNode(node: NodeHandle): void {
    this.behaviour.destroyNode(node);
  }

  /** Whether the handle is that of a live node of this scene. Never throws. */
  has(node: NodeHandle): boolean {
    return this.graph.handles.find(node) !== 0;
  }

  /** A string that names the node for good, whatever is renamed or moved. */
  getId(node: NodeHandle): string {
    this.graph.handles.row(node);
    return this.graph.ids.get(node);
  }

  /** The node for which `getId` gives this, or null. */
  findById(id: string): NodeHandle | null {
    return this.graph.ids.find(checkString('id', id));
  }

  /** The node's name; `''` if it has none. */
  getName(node: NodeHandle): string {
    return this.graph.names.get(this.graph.handles.row(node));
  }

  /** Any string will do, and siblings may share one. */
  setName(node: NodeHandle, name: string): void {
    rename(this.graph, this.graph.handles.row(node), checkString('name', name));
  }

  /** The names from the root down, joined by `/`. `Wheel[1]` is the second sibling of that name. */
  getPath(node: NodeHandle): string {
    return pathOf(this.graph.hierarchy, this.graph.names, this.graph.handles.row(node));
  }

  /** The node at a path, or null. The path starts at the roots, or at the children of `from`. */
  find(path: string, from: NodeHandle | null = null): NodeHandle | null {
    const { graph } = this;
    return graph.nodeAt(
      findPath(graph.names, from === null ? 0 : graph.handles.row(from, 'from'), checkString('path', path)),
    );
  }

  // Hierarchy

  /** The node's parent; null for a root. */
  getParent(node: NodeHandle): NodeHandle | null {
    return this.graph.nodeAt(this.graph.hierarchy.parent(this.graph.handles.row(node)));
  }

  /** Moves the node with its subtree. Null makes a root. Refused with `CYCLE` if `parent` is in the node's subtree. */
  setParent(node: NodeHandle, parent: NodeHandle | null, options: ParentOptions = {}): void {
    setParent(this.graph, node, parent, options);
  }

  /** The node's children, in order. It is a copy, so the scene may be edited while it is walked. */
  getChildren(node: NodeHandle): NodeHandle[] {
    return this.graph.childrenOf(this.graph.handles.row(node));
  }

  /** The nodes that have no parent, in order. It is a copy. */
  getRoots(): NodeHandle[] {
    return this.graph.childrenOf(0);
  }

  // Switches and looks

  /** Whether neither the node nor an ancestor is hidden or disabled. */
  isVisible(node: NodeHandle): boolean {
    return !isHidden(this.graph, this.graph.handles.row(node));
  }

  /** What `setVisible` last gave the node itself. */
  getVisible(node: NodeHandle): boolean {
    return getVisible(this.graph, this.graph.handles.row(node));
  }

  /** Hiding a node hides its subtree. */
  setVisible(node: NodeHandle, visible: boolean): void {
    setVisible(this.graph, this.graph.handles.row(node), checkBoolean('visible', visible));
  }

  /** Whether neither the node nor an ancestor is disabled. */
  isEnabled(node: NodeHandle): boolean {
    return !isDisabled(this.graph, this.graph.handles.row(node));
  }

  /** What `setEnabled` last gave the node itself. */
  getEnabled(node: NodeHandle): boolean {
    return getEnabled(this.graph, this.graph.handles.row(node));
  }

  /** Disabling a node hides its subtree, and stops the scripts, animations, bodies and triggers in it. */
  setEnabled(node: NodeHandle, enabled: boolean): void {
    setEnabled(this.graph, this.graph.handles.row(node), checkBoolean('enabled', enabled));
  }

  /** The node's mesh, or null. */
  getMesh(node: NodeHandle): MeshHandle | null {
    return this.meshRenderers.get(node)?.mesh ?? null;
  }

  /** Gives the node a mesh, and keeps its other settings in `meshRenderers`. Null takes both away. */
  setMesh(node: NodeHandle, mesh: MeshHandle | null): void {
    this.graph.meshRenderers.setMesh(node, mesh);
  }

  /** What `setColor` last gave the node; white at first. */
  getColor(node: NodeHandle): Color {
    return this.graph.colors.get(this.graph.handles.row(node));
  }

  /** A linear colour that multiplies the base colour of the node's materials, without splitting a draw. */
  setColor(node: NodeHandle, color: ArrayLike<number>): void {
    this.graph.colors.set(this.graph.handles.row(node), checkColor('color', color));
  }

  /** What `setHighlight` last gave the node; null if that was none, or had an alpha of 0. */
  getHighlight(node: NodeHandle): Color | null {
    return getHighlight(this.graph, this.graph.handles.row(node));
  }

  /** A linear colour that is mixed over the node's shaded one by its alpha, without splitting a draw. */
  setHighlight(node: NodeHandle, color: ArrayLike<number> | null): void {
    setHighlight(this.graph, this.graph.handles.row(node), color);
  }

  // Frames and queries

  /**
   * Runs scripts, animations, physics and constraints for `dt` seconds, then brings matrices, bounds and the index
   * up to date, once for all views. The statistics object is reused.
   */
  update(dt = 0): Readonly<UpdateStats> {
    this.behaviour.run(dt);
    return this.stages.update();
  }

  /** Makes a camera with its own visibility list and render queue. A scene may have any number. */
  createView(options?: ViewOptions): View {
    this.graph.assertLive();
    this.workshop ??= new Workshop(this.stages);
    return new View(this.workshop, options);
  }

  /** The nearest hit on what would be drawn, or null. */
  raycast(ray: Ray, options: RayOptions = {}): RayHit | null {
    return castRay(this.stages, ray, options, 'nearest')[0] ?? null;
  }

  /** Frees the scene's memory, and that of its views. All its handles are stale from then on. */
  dispose(): void {
    this.workshop = null;
    this.behaviour.dispose();
  }
}
