import { Group, type Intersection, type Object3D, type Plane, type Raycaster } from 'three';
import { HelioError, invalid } from '../base/errors.ts';
import type { NodeHandle } from '../base/handles.ts';
import { checkScene } from '../scene/graph-of.ts';
import type { Scene } from '../scene/scene.ts';
import type { View } from '../view/view.ts';
import { cameraOfViewpoint } from '../view/viewpoint-camera.ts';
import type { Originals } from './adopt/originals.ts';
import { ThreeLights } from './convert/lights.ts';
import { Passes } from './draw/passes.ts';
import { Stage } from './draw/stage.ts';
import { Followers } from './followers.ts';
import { getOmissions, type Omission } from './omissions.ts';
import { type BridgeSettings, makeBridgeSettings, type ToThreeOptions } from './options.ts';
import { raycastNodes } from './raycast.ts';
import { followSections } from './sections.ts';

/** A three.js object that draws a helio scene, for whichever camera is rendering. Its own transform places the scene. */
export class SceneObject extends Group {
  /** The scene that it draws. */
  readonly scene: Scene;
  /**
   * The planes of the scene's sections, kept up to date. Give the list to a `WebGLRenderer`, its materials or a
   * `ClippingGroup`, to have three.js cut by them.
   */
  readonly sectionPlanes: Plane[] = [];
  /** @internal */
  originals: Originals | null = null;
  private readonly ownView: View;
  private aimedUse = 0;
  private readonly settings: BridgeSettings;
  private readonly stage: Stage;
  private readonly passes: Passes;
  private readonly lights: ThreeLights;
  private readonly followers: Followers;
  private readonly leaveScene: () => void;
  private isDisposed = false;

  /** @internal */
  constructor(scene: Scene, settings: BridgeSettings) {
    super();
    this.scene = scene;
    this.settings = settings;
    this.ownView = scene.createView();
    const culler = this.ownView.culler;
    const { graph } = culler.workshop;
    this.stage = new Stage({
      forCamera: (camera) => {
        // A scene that updates no matrices by itself has not called `updateMatrixWorld`.
        this.originals?.pullAnimated();
        const objects = this.passes.forCamera(camera, this.matrixWorld);
        if (this.followers.follow()) this.followers.updateMatrixWorld();
        this.lights.follow(this.passes.sights[0], camera.layers.mask & culler.settings.layers, culler.settings);
        return objects;
      },
      forShadow: (volume, layers) => this.passes.forShadow(volume, layers),
      bounds: () => scene.getWorldBounds(null),
    });
    this.passes = new Passes(culler, settings, this.stage);
    this.lights = new ThreeLights(culler.workshop, settings);
    this.followers = new Followers(graph);
    // As in three.js, what counts is the layers of each node.
    this.layers.enableAll();
    this.add(...this.stage.crew, this.lights, this.followers);
    this.leaveScene = graph.disposal.add(() => this.dispose());
  }

  /**
   * A view through the camera that last rendered the object, for `explain`, `pick` and `visibleNodes`. Its options,
   * such as `lodBias` and `minPixelSize`, hold for every camera.
   */
  get view(): View {
    const { ownView, passes } = this;
    if (this.aimedUse !== passes.uses && !this.isDisposed) {
      const [sight] = passes.sights;
      ownView.setCamera(cameraOfViewpoint(sight.eye));
      ownView.setViewport(sight.eye.width, sight.eye.height);
      this.aimedUse = passes.uses;
    }
    return ownView;
  }

  /** The node that `fromThree` made of an object; null if it made none, or the node was destroyed. */
  nodeOf(object: Object3D): NodeHandle | null {
    const node = this.originals?.nodes.get(object);
    return node !== undefined && this.scene.has(node) ? node : null;
  }

  /** The object that `fromThree` made a node of, or null. */
  objectOf(node: NodeHandle): Object3D | null {
    return this.originals?.objects.get(node) ?? null;
  }

  /**
   * Gives the node of an adopted object that object's transform, visibility, geometry, material, layers, render order
   * and shadow flags, as they are now.
   */
  pull(object: Object3D): void {
    this.assertLive();
    const node = this.nodeOf(object);
    if (node === null)
      throw invalid('object', 'one that was adopted, and whose node is still there', object?.name || object);
    this.originals?.pull(object, node);
  }

  /** A group that has the node's place and visibility, to add three.js objects to. It is the same one each time. */
  groupAt(node: NodeHandle): Group {
    this.assertLive();
    this.scene.stages.graph.handles.row(node);
    return this.followers.of(node);
  }

  /** Decodes the scene's images. Without it, a material shows some frames after it is first in view. */
  async prepare(): Promise<void> {
    this.assertLive();
    const { textures } = this.scene.stages.graph.library;
    const values = textures.handles().flatMap((handle) => textures.resource(handle).value ?? []);
    await Promise.all(values.map((value) => this.passes.surfaces.materials.textures.decode(value).pending));
  }

  /** What the scene has that three.js does not draw, with the nodes concerned. It looks at every node. */
  getOmissions(): Omission[] {
    this.assertLive();
    return getOmissions(this.scene.stages.graph, this.passes.surfaces.materials.textures);
  }

  /**
   * Leaves its parent, frees all that drawing it put on the GPU, and gives an adopted tree back its kept objects.
   * The helio scene goes on; disposing of that disposes of this too.
   */
  override dispose(): void {
    if (this.isDisposed) return;
    this.isDisposed = true;
    this.leaveScene();
    this.passes.dispose();
    this.stage.strike();
    this.lights.release();
    // A renderer that was given the list would else go on cutting by it.
    this.sectionPlanes.length = 0;
    this.originals?.release(this);
    this.originals = null;
    this.ownView.dispose();
    this.clear().removeFromParent();
  }

  /** three.js calls it before each frame. */
  override updateMatrixWorld(force?: boolean): void {
    if (!this.isDisposed) {
      this.originals?.pullAnimated();
      this.followers.follow();
    }
    super.updateMatrixWorld(force);
    if (!this.isDisposed) followSections(this.scene.stages.graph, this.matrixWorld, this.sectionPlanes);
  }

  /** A `Raycaster` calls it. Each hit that it adds is a `NodeIntersection`. */
  override raycast(raycaster: Raycaster, hits: Intersection[]): void {
    if (!this.isDisposed) raycastNodes(this, raycaster, hits);
  }

  /** Another object that draws the same scene, without the three.js objects that hang from this one. */
  override clone(): this {
    this.assertLive();
    const copy = new SceneObject(this.scene, this.settings).copy(this, false);
    copy.ownView.setOptions(this.ownView.getOptions());
    return copy as this;
  }

  private assertLive(): void {
    if (this.isDisposed) throw new HelioError('DISPOSED', "the scene's three.js object was disposed of");
  }
}

/** An `Object3D` that draws the scene with `WebGLRenderer` or `WebGPURenderer`. */
export function toThree(scene: Scene, options: ToThreeOptions = {}): SceneObject {
  return new SceneObject(checkScene(scene), makeBridgeSettings(options));
}
