import { type Color, Line, LineSegments, type Material, Matrix4, Mesh, Points, type SkinnedMesh } from 'three';
import { POSE_JOINTS } from '../../kernels/animation/layout.ts';
import { WORLD } from '../../kernels/layout.ts';
import type { Shape } from '../sources.ts';
import { colorOf, type Members, type PassContext } from './members.ts';
import { writeMatrix } from './placement.ts';
import { makeSkinned, writeJoints, writeWeights } from './pose.ts';
import { copyOf, materialsFor, outfit, type Surface } from './surfaces.ts';

const CLASSES = { Mesh, LineSegments, Line, Points };

const NO_ORIGIN = /* @__PURE__ */ new Float64Array(3);
const sceneFromMesh = /* @__PURE__ */ new Matrix4();

type Colored = Material & { color: Color };

/** Lines and points have all of a mesh that is used here. */
export function makeSingle({ kind, geometry }: Shape, material: Material | Material[]): Mesh {
  return new (CLASSES[kind] as typeof Mesh)(geometry, material);
}

/** An ordinary object for each member of a batch, for a surface that cannot be instanced. They are kept for reuse. */
export class Singles {
  readonly objects: Mesh[] = [];
  /** By place, a copy of the material for a node that has a colour. */
  private readonly tinted: (Colored | undefined)[] = [];
  private copiedVersion: number;
  private readonly surface: Surface;
  private readonly context: PassContext;

  constructor(context: PassContext, surface: Surface) {
    this.context = context;
    this.surface = surface;
    this.copiedVersion = surface.material.version;
  }

  write(members: Members): void {
    const { holes, holeCount, tail, count } = members;
    for (let i = 0; i < holeCount; i++) this.writePlace(members, holes[i]);
    for (let place = tail; place < count; place++) this.writePlace(members, place);
  }

  /** For each pass, since the colour and opacity of a three.js material change without notice. */
  tint(members: Members): void {
    const { graph, kind } = this.context;
    const { surface, tinted, objects } = this;
    const base = surface.material as Colored;
    if (!graph.colors.inUse || kind !== 'color' || surface.isCoat || !base.color) return;
    if (base.version !== this.copiedVersion) {
      for (const copy of tinted) if (copy) copy.copy(base).needsUpdate = true;
      this.copiedVersion = base.version;
    }
    for (let place = 0; place < members.count; place++) {
      const color = colorOf(graph, members.rowAt(place, graph.handles.rowOfIndex.array));
      let copy = tinted[place];
      if (!copy) {
        if (color[0] === 1 && color[1] === 1 && color[2] === 1 && color[3] === 1) continue;
        copy = tinted[place] = copyOf(base);
        objects[place].material = materialsFor(surface, copy);
      }
      copy.color.fromArray(color).multiply(base.color);
      copy.opacity = base.opacity * color[3];
      copy.visible = base.visible;
    }
  }

  dispose(): void {
    for (const object of this.objects) release(object);
    for (const copy of this.tinted) copy?.dispose();
  }

  private writePlace(members: Members, place: number): void {
    const { graph, worldFromScene } = this.context;
    const row = members.rowAt(place, graph.handles.rowOfIndex.array);
    const deformer = graph.plugs.deformers && graph.meshRenderers.drawableAt(row)?.deformer;
    const words = deformer?.poseWords ? (graph.plugs.deformers?.poseWords ?? null) : null;
    const start = deformer?.poseStart ?? 0;
    const isSkinned = this.surface.kind === 'Mesh' && this.surface.geometry.hasAttribute('skinIndex');
    const joints = words && isSkinned ? words[start + POSE_JOINTS] : 0;
    const object = this.objectAt(place, joints);
    writeMatrix(graph.worlds.values.array, row * WORLD, members, NO_ORIGIN, 1, sceneFromMesh.elements, 0);
    object.matrixWorld.multiplyMatrices(worldFromScene, sceneFromMesh);
    if (joints > 0) writeJoints(object as SkinnedMesh, sceneFromMesh, words as Int32Array, start);
    writeWeights(object, words, start);
  }

  private objectAt(place: number, joints: number): Mesh {
    const { surface, context, objects } = this;
    const known = objects[place] as SkinnedMesh | undefined;
    if (known && (known.skeleton?.bones.length ?? 0) === joints) return known;
    if (known) release(known);
    const material = materialsFor(surface, this.tinted[place] ?? surface.material);
    const object = joints > 0 ? makeSkinned(surface.geometry, material, joints) : makeSingle(surface, material);
    object.parent = context.stage;
    objects[place] = outfit(object, surface, context.onBeforeRender);
    return object;
  }
}

function release(object: Mesh): void {
  (object as SkinnedMesh).skeleton?.dispose();
  // `WebGPURenderer` frees what it keeps for an object at this event. Older objects have no `dispose` that sends it.
  object.dispatchEvent({ type: 'dispose' } as never);
}
