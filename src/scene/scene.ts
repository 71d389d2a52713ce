import { checkBoolean, checkColor, checkObject, checkString } from '../base/arguments.ts';
import type {
  ClipHandle,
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
import { findPath, pathOf } from '../graph/paths.ts';
import { rename } from '../graph/rename.ts';
import { type ParentOptions, setParent } from '../graph/reparent.ts';
import type { Clip, ClipOptions } from '../graph/resources/clip.ts';
import type { GeometryTable } from '../graph/resources/geometry-table.ts';
import type { Material, MaterialOptions } from '../graph/resources/material.ts';
import type { Mesh, MeshOptions } from '../graph/resources/mesh.ts';
import type { ResourceTable } from '../graph/resources/resource-table.ts';
import type { Skeleton, SkeletonOptions } from '../graph/resources/skeleton.ts';
import type { Texture, TextureOptions } from '../graph/resources/texture.ts';
import { isDisabled, isHidden, setEnabled, setVisible, switchesOf } from '../graph/visibility.ts';
import { DISABLED, INVISIBLE } from '../kernels/layout.ts';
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

export interface SceneOptions {
  /** `'auto'` (default) runs WebAssembly SIMD where it can, and the plain twins elsewhere. The others force one. */
  kernels?: KernelPath | 'auto';
}

/** A tree of nodes in flat columns, with its resources. Setters copy what they are given, and reads are never stale. */
export class Scene extends SceneTransforms {
  // Resources
  readonly geometries: GeometryTable;
  readonly materials: ResourceTable<MaterialHandle, MaterialOptions, Material>;
  readonly textures: ResourceTable<TextureHandle, TextureOptions, Texture>;
  readonly meshes: ResourceTable<MeshHandle, MeshOptions, Mesh>;
  readonly skeletons: ResourceTable<SkeletonHandle, SkeletonOptions, Skeleton>;
  readonly clips: ResourceTable<ClipHandle, ClipOptions, Clip>;

  // Components
  readonly meshRenderers: ComponentStore<MeshRendererOptions, MeshRenderer>;
  readonly cameras: ComponentStore<CameraOptions, Camera>;
  readonly lights: ComponentStore<LightOptions, Light>;
  readonly probes: ComponentStore<ProbeOptions, Probe>;
  /** Any JSON object, for the application's own use. */
  readonly metadata: ComponentStore<JsonObject, JsonObject>;

  /** @internal */
  readonly stages: Stages;
  private readonly behaviour: Behaviour;
  private workshop: Workshop | null = null;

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

  createNode(options: NodeOptions = {}): NodeHandle {
    const node = createNode(this.graph, options);
    recordCreation(this.graph, node);
    return node;
  }

  /** Makes one copy of an asset under a new root, or an instance of a prefab, and returns the root. */
  instantiate(source: Asset | PrefabHandle, options: InstantiateOptions = {}): NodeHandle {
    return instantiate(this.graph, source, options);
  }

  /** Destroys the node with its subtree. */
  destroyNode(node: NodeHandle): void {
    this.behaviour.destroyNode(node);
  }

  /** Never throws. */
  has(node: NodeHandle): boolean {
    return this.graph.handles.find(node) !== 0;
  }

  /** A string that names the node for good, whatever is renamed or moved. */
  getId(node: NodeHandle): string {
    this.graph.handles.row(node);
    return this.graph.ids.get(node);
  }

  findById(id: string): NodeHandle | null {
    return this.graph.ids.find(checkString('id', id));
  }

  /** `''` for a node with no name. */
  getName(node: NodeHandle): string {
    return this.graph.names.get(this.graph.handles.row(node));
  }

  setName(node: NodeHandle, name: string): void {
    rename(this.graph, this.graph.handles.row(node), checkString('name', name));
  }

  /** The names from the root down, joined by `/`. `Wheel[1]` is the second sibling of that name. */
  getPath(node: NodeHandle): string {
    return pathOf(this.graph.hierarchy, this.graph.names, this.graph.handles.row(node));
  }

  /** The node at a path, which starts at the roots, or at the children of `from`. */
  find(path: string, from: NodeHandle | null = null): NodeHandle | null {
    const { graph } = this;
    return graph.nodeAt(
      findPath(graph.names, from === null ? 0 : graph.handles.row(from, 'from'), checkString('path', path)),
    );
  }

  // Hierarchy

  getParent(node: NodeHandle): NodeHandle | null {
    return this.graph.nodeAt(this.graph.hierarchy.parent(this.graph.handles.row(node)));
  }

  /** Null makes a root. Refused with `CYCLE` if `parent` is in the node's subtree. */
  setParent(node: NodeHandle, parent: NodeHandle | null, options: ParentOptions = {}): void {
    setParent(this.graph, node, parent, options);
  }

  /** A copy, in order, so the scene may be edited while it is walked. */
  getChildren(node: NodeHandle): NodeHandle[] {
    return this.graph.childrenOf(this.graph.handles.row(node));
  }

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
    return (switchesOf(this.graph, this.graph.handles.row(node)) & INVISIBLE) === 0;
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
    return (switchesOf(this.graph, this.graph.handles.row(node)) & DISABLED) === 0;
  }

  /** Disabling a node hides its subtree, and stops the scripts, animations, bodies and triggers in it. */
  setEnabled(node: NodeHandle, enabled: boolean): void {
    setEnabled(this.graph, this.graph.handles.row(node), checkBoolean('enabled', enabled));
  }

  getMesh(node: NodeHandle): MeshHandle | null {
    return this.meshRenderers.get(node)?.mesh ?? null;
  }

  /** Keeps the node's other settings in `meshRenderers`. Null takes the mesh away, and those with it. */
  setMesh(node: NodeHandle, mesh: MeshHandle | null): void {
    this.graph.meshRenderers.setMesh(node, mesh);
  }

  getColor(node: NodeHandle): Color {
    return this.graph.colors.get(this.graph.handles.row(node));
  }

  /** A linear colour that multiplies the base colour of the node's materials, without splitting a draw. */
  setColor(node: NodeHandle, color: ArrayLike<number>): void {
    this.graph.colors.set(this.graph.handles.row(node), checkColor('color', color));
  }

  getHighlight(node: NodeHandle): Color | null {
    const color = this.graph.highlights.get(this.graph.handles.row(node));
    return color[3] > 0 ? color : null;
  }

  /** A linear colour that is mixed over the node's shaded one by its alpha, without splitting a draw. */
  setHighlight(node: NodeHandle, color: ArrayLike<number> | null): void {
    const { handles, highlights } = this.graph;
    const row = handles.row(node);
    if (color !== null || highlights.inUse)
      highlights.set(row, color === null ? [0, 0, 0, 0] : checkColor('color', color));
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
