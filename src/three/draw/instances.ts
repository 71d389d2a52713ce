import { Box3, InstancedMesh, Matrix4, Sphere } from 'three';
import { WORLD } from '../../kernels/layout.ts';
import { colorOf, type Members, type PassContext } from './members.ts';
import { type Placement, writeMatrix } from './placement.ts';
import { RangedAttribute } from './ranged-attribute.ts';
import { materialsFor, outfit, type Surface } from './surfaces.ts';

const LEAST_CAPACITY = 16;
/** The object's box is that of the whole scene, and its batches add nothing to it. */
export const NO_BOX = /* @__PURE__ */ new Box3();

const sceneFromBatch = /* @__PURE__ */ new Matrix4();

/** The matrices and colours of a batch's members, and an `InstancedMesh` over them for each surface that asks. */
export class Instances {
  readonly capacity: number;
  private readonly matrices: RangedAttribute;
  private readonly colors: RangedAttribute | null;
  private readonly meshes: (InstancedMesh | undefined)[] = [];
  /** `WebGLRenderer` sorts by its centre, which is the first member's. */
  private readonly sphere = new Sphere();
  private readonly hasOwnColors: boolean;
  private readonly signX: number;
  private readonly context: PassContext;

  /**
   * three.js takes the winding from the mesh's matrix alone. So a batch of mirrored nodes is mirrored along X, and
   * each of its instances is mirrored back.
   */
  constructor(context: PassContext, count: number, isMirrored: boolean, hasOwnColors = false) {
    this.hasOwnColors = hasOwnColors;
    this.context = context;
    this.signX = isMirrored ? -1 : 1;
    this.capacity = Math.max(LEAST_CAPACITY, Math.ceil(count * 1.5));
    this.matrices = new RangedAttribute(this.capacity, 16);
    for (let at = 15; at < this.capacity * 16; at += 16) this.matrices.array[at] = 1;
    this.colors = this.wantsColors ? new RangedAttribute(this.capacity, 3) : null;
  }

  private get wantsColors(): boolean {
    return this.context.kind === 'color' && (this.hasOwnColors || this.context.graph.colors.inUse);
  }

  fits(count: number): boolean {
    return count <= this.capacity && this.wantsColors === (this.colors !== null);
  }

  write(members: Members): void {
    const { holes, holeCount, tail, count } = members;
    for (let i = 0; i < holeCount; i++) this.writePlace(members, holes[i]);
    for (let place = tail; place < count; place++) this.writePlace(members, place);
    this.send(members, 1);
  }

  /** `color` is null if it keeps none. */
  put(place: number, worlds: Float64Array, from: number, placement: Placement, color: Float32Array | null): void {
    const { colors, matrices } = this;
    writeMatrix(worlds, from, placement, this.context.origin, this.signX, matrices.array, place * 16);
    for (let channel = 0; colors && color && channel < 3; channel++) colors.array[place * 3 + channel] = color[channel];
  }

  /** Has the members' news uploaded. Each stands for `size` instances. */
  send(members: Members, size: number): void {
    this.sphere.center.fromArray(this.matrices.array, 12);
    this.matrices.send(members, size, !this.context.takesRanges);
    this.colors?.send(members, size, !this.context.takesRanges);
  }

  /** Follows the origin, and the object's place in the three.js scene. */
  place(): void {
    for (let i = 0; i < this.meshes.length; i++) {
      const mesh = this.meshes[i];
      if (mesh) this.placeMesh(mesh);
    }
  }

  meshFor(index: number, surface: Surface): InstancedMesh {
    this.meshes[index] ??= this.makeMesh(surface);
    return this.meshes[index];
  }

  dispose(): void {
    for (const mesh of this.meshes) mesh?.dispose();
  }

  private writePlace(members: Members, place: number): void {
    const { graph } = this.context;
    const row = members.rowAt(place, graph.handles.rowOfIndex.array);
    this.put(place, graph.worlds.values.array, row * WORLD, members, this.colors && colorOf(graph, row));
  }

  private makeMesh(surface: Surface): InstancedMesh {
    const { onBeforeRender, stage } = this.context;
    const mesh = new InstancedMesh(surface.geometry, materialsFor(surface, surface.material), 0);
    mesh.instanceMatrix = this.matrices.attribute;
    mesh.instanceColor = surface.isCoat ? null : (this.colors?.attribute ?? null);
    mesh.boundingSphere = this.sphere;
    mesh.boundingBox = NO_BOX;
    mesh.parent = stage;
    // three.js has no class for instanced lines or points, but both renderers go by these flags.
    if (surface.kind !== 'Mesh')
      Object.assign(mesh, { isMesh: false, isLine: surface.kind !== 'Points', [`is${surface.kind}`]: true });
    this.placeMesh(mesh);
    return outfit(mesh, surface, onBeforeRender);
  }

  private placeMesh(mesh: InstancedMesh): void {
    const { worldFromScene, origin } = this.context;
    sceneFromBatch.makeScale(this.signX, 1, 1).setPosition(origin[0], origin[1], origin[2]);
    mesh.matrixWorld.multiplyMatrices(worldFromScene, sceneFromBatch);
  }
}
