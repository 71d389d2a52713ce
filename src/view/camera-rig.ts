import { checkObject, checkPositive } from '../base/arguments.ts';
import { HelioError } from '../base/errors.ts';
import type { NodeHandle } from '../base/handles.ts';
import { type Camera, type CameraOptions, describesCamera, makeCamera } from '../graph/components/camera.ts';
import type { Graph } from '../graph/graph.ts';
import { Stance } from './stance.ts';
import type { Viewpoint } from './viewpoint.ts';

/** A camera that belongs to no node. */
export type FreeCamera = CameraOptions & {
  /** In world space. Default: the origin. */
  position?: ArrayLike<number>;
  /** Default: looking down −Z. */
  quaternion?: ArrayLike<number>;
  /** A point to look at, in place of a quaternion. */
  target?: ArrayLike<number>;
  /** With `target`. Default: +Y. */
  up?: ArrayLike<number>;
};

const ORIGIN = [0, 0, 0];
const UNTURNED = [0, 0, 0, 1];

/** Where a view gets its viewpoint from: a camera of its own or a node's, and a viewport. */
export class CameraRig {
  width = 1920;
  height = 1080;
  /** Until the user gives one, a renderer may. */
  viewportGiven = false;
  node: NodeHandle | null = null;
  lens: Camera = makeCamera();
  pose = new Stance();
  /** Takes the next pose, and the place of `pose` once nothing can throw. */
  private spare = new Stance();
  private readonly graph: Graph;

  constructor(graph: Graph) {
    this.graph = graph;
  }

  setCamera(camera: FreeCamera | NodeHandle): void {
    if (typeof camera === 'number') {
      this.lensOf(camera);
      this.node = camera;
      return;
    }
    const { position = ORIGIN, quaternion, target, up } = checkObject('camera', camera);
    if (quaternion !== undefined && target !== undefined) {
      throw new HelioError('INVALID_ARGUMENT', 'a camera takes a quaternion or a target, not both');
    }
    const { spare } = this;
    spare.moveTo(position);
    if (target === undefined) spare.turnTo(quaternion ?? UNTURNED);
    else spare.lookAt(target, up);
    if (!describesCamera(camera, this.lens)) this.lens = makeCamera(camera);
    this.spare = this.pose;
    this.pose = spare;
    this.node = null;
  }

  setViewport(width: number, height: number): void {
    checkPositive('width', width);
    this.height = checkPositive('height', height);
    this.width = width;
    this.viewportGiven = true;
  }

  /** Whether the camera is a node that has since been destroyed, or lost its camera. */
  get isBroken(): boolean {
    return this.node !== null && !this.graph.cameras.has(this.node);
  }

  /** Writes the viewpoint as it is now. */
  read(out: Viewpoint): Viewpoint {
    const { graph, node } = this;
    out.setLens(node === null ? this.lens : this.lensOf(node), this.width, this.height);
    out.setPose(node === null ? this.pose : this.spare.follow(graph, graph.handles.rowOfLive(node)));
    return out;
  }

  private lensOf(node: NodeHandle): Camera {
    const row = this.graph.handles.row(node, 'the camera node');
    const lens = this.graph.cameras.values.get(node);
    if (lens) return lens;
    throw new HelioError(
      'INVALID_ARGUMENT',
      `${this.graph.label(row)} has no camera; give it one with scene.cameras.set`,
    );
  }
}
