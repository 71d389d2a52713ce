import { Box3, DynamicDrawUsage, InstancedBufferAttribute, InstancedMesh, Matrix4, REVISION, Sphere } from 'three';
import { WORLD } from '../../kernels/layout.ts';
import type { Members, PassContext } from './members.ts';
import { writeMatrix } from './placement.ts';
import { materialsFor, outfit, type Surface } from './surfaces.ts';

const LEAST_CAPACITY = 16;
/** Changed places with no more between them are sent as one range: 2 kB cost less to copy than a call does. */
const LARGEST_GAP = 32;
/** Before 0.188, `WebGPURenderer` uploads the instances of a large mesh a frame late unless they are marked so. */
const NEEDS_DYNAMIC_USAGE = Number.parseInt(REVISION, 10) < 188;
/** The object's box is that of the whole scene, and its batches add nothing to it. */
export const NO_BOX = /* @__PURE__ */ new Box3();

const sceneFromBatch = /* @__PURE__ */ new Matrix4();

/** An attribute that is sent in ranges, with no allocation. */
class Column {
  readonly attribute: InstancedBufferAttribute;
  readonly array: Float32Array;
  private readonly ranges: { start: number; count: number }[] = [];

  constructor(capacity: number, width: number) {
    this.array = new Float32Array(capacity * width);
    this.attribute = new InstancedBufferAttribute(this.array, width);
    if (NEEDS_DYNAMIC_USAGE) this.attribute.setUsage(DynamicDrawUsage);
  }

  send({ holes, holeCount, tail, count }: Members, isShared: boolean): void {
    const { attribute } = this;
    // Ranges that are still here were not uploaded: the mesh was not drawn, or its buffer was made in that pass.
    const isBehind = attribute.updateRanges.length > 0;
    attribute.needsUpdate = true;
    if (isBehind) attribute.updateRanges.length = 0;
    if (isShared) return;
    if (isBehind) {
      this.cover(0, count);
      return;
    }
    for (let i = 0; i < holeCount; i++) this.cover(holes[i], holes[i] + 1);
    if (tail < count) this.cover(tail, count);
  }

  private cover(first: number, end: number): void {
    const { updateRanges, itemSize } = this.attribute;
    const used = updateRanges.length;
    let range = used > 0 ? updateRanges[used - 1] : null;
    if (!range || (first - LARGEST_GAP) * itemSize > range.start + range.count) {
      if (used === this.ranges.length) this.ranges.push({ start: 0, count: 0 });
      range = this.ranges[used];
      range.start = first * itemSize;
      updateRanges.push(range);
    }
    range.count = end * itemSize - range.start;
  }
}

/** The matrices and colours of a batch's members, and an `InstancedMesh` over them for each surface that asks. */
export class Instances {
  readonly capacity: number;
  private readonly matrices: Column;
  private readonly colors: Column | null;
  private readonly meshes: (InstancedMesh | undefined)[] = [];
  /** `WebGLRenderer` sorts by its centre, which is the first member's. */
  private readonly sphere = new Sphere();
  private readonly signX: number;
  private readonly context: PassContext;

  /**
   * three.js takes the winding from the mesh's matrix alone. So a batch of mirrored nodes is mirrored along X, and
   * each of its instances is mirrored back.
   */
  constructor(context: PassContext, count: number, isMirrored: boolean) {
    this.context = context;
    this.signX = isMirrored ? -1 : 1;
    this.capacity = Math.max(LEAST_CAPACITY, Math.ceil(count * 1.5));
    this.matrices = new Column(this.capacity, 16);
    for (let at = 15; at < this.capacity * 16; at += 16) this.matrices.array[at] = 1;
    this.colors = this.wantsColors ? new Column(this.capacity, 3) : null;
  }

  private get wantsColors(): boolean {
    return this.context.kind === 'color' && this.context.graph.colors.inUse;
  }

  fits(count: number): boolean {
    return count <= this.capacity && this.wantsColors === (this.colors !== null);
  }

  write(members: Members): void {
    const { holes, holeCount, tail, count } = members;
    for (let i = 0; i < holeCount; i++) this.writePlace(members, holes[i]);
    for (let place = tail; place < count; place++) this.writePlace(members, place);
    this.sphere.center.fromArray(this.matrices.array, 12);
    this.matrices.send(members, this.context.isShared);
    this.colors?.send(members, this.context.isShared);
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
    const { graph, origin } = this.context;
    const row = members.rowAt(place, graph.handles.rowOfIndex.array);
    writeMatrix(graph.worlds.values.array, row * WORLD, members, origin, this.signX, this.matrices.array, place * 16);
    if (!this.colors) return;
    const colors = graph.colors.values.array;
    for (let channel = 0; channel < 3; channel++) this.colors.array[place * 3 + channel] = colors[row * 4 + channel];
  }

  private makeMesh(surface: Surface): InstancedMesh {
    const { onBeforeRender, stage } = this.context;
    const mesh = new InstancedMesh(surface.geometry, materialsFor(surface, surface.material), 0);
    mesh.instanceMatrix = this.matrices.attribute;
    mesh.instanceColor = surface.isCoat ? null : (this.colors?.attribute ?? null);
    mesh.boundingSphere = this.sphere;
    mesh.boundingBox = NO_BOX;
    mesh.parent = stage;
    // three.js has no class for instanced lines, but both renderers go by these flags.
    if (surface.kind !== 'Mesh') {
      Object.assign(mesh, { isMesh: false, isLine: true, isLineSegments: surface.kind === 'LineSegments' });
    }
    this.placeMesh(mesh);
    return outfit(mesh, surface, onBeforeRender);
  }

  private placeMesh(mesh: InstancedMesh): void {
    const { worldFromScene, origin } = this.context;
    sceneFromBatch.makeScale(this.signX, 1, 1).setPosition(origin[0], origin[1], origin[2]);
    mesh.matrixWorld.multiplyMatrices(worldFromScene, sceneFromBatch);
  }
}
