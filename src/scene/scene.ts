import { affineFromMatrix, columnOf, writeMatrix } from '../base/affine.ts';
import { checkBoolean, checkColor, checkObject, checkOut, checkString, checkVec3 } from '../base/arguments.ts';
import { decompose } from '../base/decompose.ts';
import type { GeometryHandle, MaterialHandle, MeshHandle, NodeHandle, TextureHandle } from '../base/handles.ts';
import { checkQuaternion, quaternionFromFrame, quaternionFromLookAt } from '../base/rotation.ts';
import { type Bounds, type Color, copyOut, type NumberArray, type Quat, type Vec3 } from '../base/vectors.ts';
import type { Camera, CameraOptions } from '../graph/components/camera.ts';
import type { Chunk, ChunkOptions } from '../graph/components/chunk-store.ts';
import type { ComponentStore } from '../graph/components/component-store.ts';
import type { Light, LightOptions } from '../graph/components/light.ts';
import type { MeshRenderer, MeshRendererOptions } from '../graph/components/mesh-renderer.ts';
import { createNode, type NodeOptions } from '../graph/create-node.ts';
import { destroySubtree } from '../graph/destroy-node.ts';
import type { Graph } from '../graph/graph.ts';
import { findPath, pathOf } from '../graph/paths.ts';
import type { PoseWriter } from '../graph/pose-writer.ts';
import { type ParentOptions, setParent } from '../graph/reparent.ts';
import type { Geometry, GeometryOptions } from '../graph/resources/geometry.ts';
import type { Material, MaterialOptions } from '../graph/resources/material.ts';
import type { Mesh, MeshOptions } from '../graph/resources/mesh.ts';
import type { ResourceTable } from '../graph/resources/resource-table.ts';
import type { Texture, TextureOptions } from '../graph/resources/texture.ts';
import { hidesItself, isHidden, setVisible } from '../graph/visibility.ts';
import {
  getWorldMatrices,
  rigidPose,
  setWorldMatrix,
  setWorldPosition,
  setWorldQuaternion,
} from '../graph/world-space.ts';
import { type KernelPath, Machine } from '../kernels/machine.ts';
import type { Column } from '../memory/column.ts';
import { castRay, type Ray, type RayHit, type RayOptions } from '../spatial/queries/ray.ts';
import { View } from '../view/view.ts';
import type { ViewOptions } from '../view/view-options.ts';
import { Workshop } from '../view/workshop.ts';
import type { Asset } from './asset.ts';
import { type InstantiateOptions, Instantiator } from './instantiate.ts';
import { Stages, type UpdateStats } from './stages.ts';

export interface SceneOptions {
  /** `'auto'` (default) runs WebAssembly SIMD where it can, and the plain twins elsewhere. The others force one. */
  kernels?: KernelPath | 'auto';
}

/**
 * A tree of nodes in flat columns, with its resources. Setters copy what they are given, and reads
 * are never stale. A getter fills `out` if it is given one, and makes a new array otherwise.
 */
export class Scene {
  readonly geometries: ResourceTable<GeometryHandle, GeometryOptions, Geometry>;
  readonly materials: ResourceTable<MaterialHandle, MaterialOptions, Material>;
  readonly textures: ResourceTable<TextureHandle, TextureOptions, Texture>;
  readonly meshes: ResourceTable<MeshHandle, MeshOptions, Mesh>;
  readonly meshRenderers: ComponentStore<MeshRendererOptions, MeshRenderer>;
  readonly cameras: ComponentStore<CameraOptions, Camera>;
  readonly lights: ComponentStore<LightOptions, Light>;
  readonly chunks: ComponentStore<ChunkOptions, Chunk>;
  /** @internal */
  readonly stages: Stages;
  private readonly graph: Graph;
  private readonly writer: PoseWriter;
  private readonly instantiator: Instantiator;
  private workshop: Workshop | null = null;

  constructor(options: SceneOptions = {}) {
    this.stages = new Stages(new Machine(checkObject('options', options).kernels));
    const { graph } = this.stages;
    this.graph = graph;
    this.writer = graph.writer;
    this.instantiator = new Instantiator(graph);
    this.geometries = graph.library.geometries;
    this.materials = graph.library.materials;
    this.textures = graph.library.textures;
    this.meshes = graph.library.meshes;
    this.meshRenderers = graph.meshRenderers;
    this.cameras = graph.cameras;
    this.lights = graph.lights;
    this.chunks = graph.chunks;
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
    return createNode(this.graph, options);
  }

  /** Makes one copy of an asset under a new root, and returns that root. */
  instantiate(asset: Asset, options: InstantiateOptions = {}): NodeHandle {
    return this.instantiator.instantiate(asset, checkObject('options', options));
  }

  /** Destroys the node with its subtree. */
  destroyNode(node: NodeHandle): void {
    destroySubtree(this.graph, this.graph.handles.row(node));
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
    this.graph.names.rename(this.graph.handles.row(node), checkString('name', name));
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

  // Local transform

  getPosition(node: NodeHandle): Vec3;
  getPosition<T extends NumberArray>(node: NodeHandle, out: T): T;
  getPosition(node: NodeHandle, out: NumberArray = []): NumberArray {
    return this.readPose(node, this.graph.poses.positions, out);
  }

  setPosition(node: NodeHandle, position: ArrayLike<number>): void {
    this.writer.setPosition(node, position);
  }

  getQuaternion(node: NodeHandle): Quat;
  getQuaternion<T extends NumberArray>(node: NodeHandle, out: T): T;
  getQuaternion(node: NodeHandle, out: NumberArray = []): NumberArray {
    return this.readPose(node, this.graph.poses.quaternions, out);
  }

  /** A quaternion of any length but zero is brought to length 1. */
  setQuaternion(node: NodeHandle, quaternion: ArrayLike<number>): void {
    this.writer.setQuaternion(node, quaternion);
  }

  getScale(node: NodeHandle): Vec3;
  getScale<T extends NumberArray>(node: NodeHandle, out: T): T;
  getScale(node: NodeHandle, out: NumberArray = []): NumberArray {
    return this.readPose(node, this.graph.poses.scales, out);
  }

  setScale(node: NodeHandle, scale: ArrayLike<number>): void {
    this.writer.setScale(node, scale);
  }

  getLocalMatrix(node: NodeHandle): Float64Array;
  getLocalMatrix<T extends NumberArray>(node: NodeHandle, out: T): T;
  getLocalMatrix(node: NodeHandle, out: NumberArray = new Float64Array(16)): NumberArray {
    writeMatrix(this.graph.poses.affine(this.graph.handles.row(node)), 0, checkOut(out, 16), 0);
    return out;
  }

  /** Takes any affine matrix. A shear is kept, through the other setters too, until the next matrix. */
  setLocalMatrix(node: NodeHandle, matrix: ArrayLike<number>): void {
    this.writer.setPose(this.graph.handles.row(node), decompose(affineFromMatrix('matrix', matrix)));
  }

  /** x, y, z for each node. */
  setPositions(nodes: ArrayLike<NodeHandle>, positions: ArrayLike<number>): void {
    this.writer.setPositions(nodes, positions);
  }

  /** x, y, z, w for each node. */
  setQuaternions(nodes: ArrayLike<NodeHandle>, quaternions: ArrayLike<number>): void {
    this.writer.setQuaternions(nodes, quaternions);
  }

  /** x, y, z for each node. */
  setScales(nodes: ArrayLike<NodeHandle>, scales: ArrayLike<number>): void {
    this.writer.setScales(nodes, scales);
  }

  // World space

  getWorldMatrix(node: NodeHandle): Float64Array;
  getWorldMatrix<T extends NumberArray>(node: NodeHandle, out: T): T;
  getWorldMatrix(node: NodeHandle, out: NumberArray = new Float64Array(16)): NumberArray {
    const { handles, worlds } = this.graph;
    const at = worlds.resolve(handles.row(node));
    writeMatrix(worlds.values.array, at, checkOut(out, 16), 0);
    return out;
  }

  /** 16 numbers for each node. */
  getWorldMatrices(nodes: ArrayLike<NodeHandle>): Float64Array;
  getWorldMatrices<T extends NumberArray>(nodes: ArrayLike<NodeHandle>, out: T): T;
  getWorldMatrices(nodes: ArrayLike<NodeHandle>, out?: NumberArray): NumberArray {
    return getWorldMatrices(this.graph, nodes, out);
  }

  /** Like the other world-space setters, it is refused under a parent of zero scale. */
  setWorldMatrix(node: NodeHandle, matrix: ArrayLike<number>): void {
    setWorldMatrix(this.graph, this.graph.handles.row(node), affineFromMatrix('matrix', matrix));
  }

  getWorldPosition(node: NodeHandle): Vec3;
  getWorldPosition<T extends NumberArray>(node: NodeHandle, out: T): T;
  getWorldPosition(node: NodeHandle, out: NumberArray = []): NumberArray {
    return copyOut(columnOf(this.graph.worlds.affine(this.graph.handles.row(node)), 3), 0, 3, checkOut(out, 3));
  }

  setWorldPosition(node: NodeHandle, position: ArrayLike<number>): void {
    setWorldPosition(this.graph, this.graph.handles.row(node), checkVec3('position', position));
  }

  /** The turn whose Z axis is the node's in the world, with its Y axis as near to the node's as a shear allows. */
  getWorldQuaternion(node: NodeHandle): Quat;
  getWorldQuaternion<T extends NumberArray>(node: NodeHandle, out: T): T;
  getWorldQuaternion(node: NodeHandle, out: NumberArray = []): NumberArray {
    const { frame } = rigidPose(this.graph, this.graph.handles.row(node));
    return copyOut(quaternionFromFrame(frame), 0, 4, checkOut(out, 4));
  }

  setWorldQuaternion(node: NodeHandle, quaternion: ArrayLike<number>): void {
    setWorldQuaternion(this.graph, this.graph.handles.row(node), checkQuaternion('quaternion', quaternion));
  }

  /** Turns the node's −Z, along which cameras and lights point, to a point of the world. `up` defaults to +Y. */
  lookAt(node: NodeHandle, target: ArrayLike<number>, up?: ArrayLike<number>): void {
    this.setWorldQuaternion(node, quaternionFromLookAt(this.getWorldPosition(node), target, up));
  }

  /** Around the boxes of the subtree's meshes, hidden ones too, or of the whole scene for null. Null if there is none. */
  getWorldBounds(node: NodeHandle | null): Bounds | null {
    return this.graph.subtreeBounds.get(node === null ? 0 : this.graph.handles.row(node));
  }

  // Looks

  /** Whether neither the node nor an ancestor is hidden. */
  isVisible(node: NodeHandle): boolean {
    return !isHidden(this.graph, this.graph.handles.row(node));
  }

  /** What `setVisible` last gave the node itself. */
  getVisible(node: NodeHandle): boolean {
    return !hidesItself(this.graph, this.graph.handles.row(node));
  }

  /** Hiding a node hides its subtree. */
  setVisible(node: NodeHandle, visible: boolean): void {
    setVisible(this.graph, this.graph.handles.row(node), checkBoolean('visible', visible));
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
    const row = this.graph.handles.row(node);
    this.graph.colors.set(row, checkColor('color', color));
    this.graph.changeSets.publishRow(row);
  }

  // Frames and queries

  /** Brings matrices, bounds and the index up to date, once for all views. The statistics object is reused. */
  update(): Readonly<UpdateStats> {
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
    this.graph.dispose();
    this.workshop = null;
  }

  private readPose(node: NodeHandle, { array, width }: Column, out: NumberArray): NumberArray {
    const row = this.graph.handles.row(node);
    return copyOut(array, row * width, width, checkOut(out, width));
  }
}
