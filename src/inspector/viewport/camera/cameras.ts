import { computed, type ReadonlySignal, signal } from '@preact/signals';
import type { NodeHandle, Scene, View } from 'helio-scene';
import { fitView } from 'helio-scene/controls';
import { getCamera, getSubtrees } from 'helio-scene/debug';
import type { InspectorState } from '../../state/inspector-state.ts';
import { extentOf } from '../extent.ts';
import type { Start, ViewportSettings } from '../settings.ts';
import { addScaled, axesOfTurn, length, subtract, type Vector } from '../space.ts';
import { Pilot } from './pilot.ts';
import {
  areAlike,
  cameraOfNode,
  framing,
  PORTRAIT_FOV,
  type Shot,
  seenFrom,
  withDepthRange,
  withProjection,
} from './shot.ts';

/** From a new document towards the camera. A glTF model's front faces +Z. */
const THREE_QUARTERS = [0.55, 0.45, 1];
/** Of the picture, at each side of what is framed. */
const MARGIN = 0.12;
/** More nodes are framed by the box around them, which is some seven times as quick to find. */
const MOST_FITTED = 200_000;

/** A copy of the camera that stays where it was, and goes on culling the scene. */
export interface Frozen {
  readonly view: View;
  /** How far ahead it was looking. */
  readonly distance: number;
}

/** Which view shows, and whose camera it has. An application's view is only ever read. */
export class Cameras {
  /** The camera node that the picture follows. */
  readonly following = signal<NodeHandle | null>(null);
  readonly frozen = signal<Frozen | null>(null);
  readonly orthographic = signal(false);
  /** Whether the camera of the inspected view is the inspector's to move. */
  readonly ownsView: ReadonlySignal<boolean>;
  /** The inspector's own view, while that shows in place of the inspected one. */
  readonly outside = signal<View | null>(null);
  private readonly scene: Scene;
  private readonly inspected: View;
  private readonly settings: ViewportSettings;
  private readonly pilot: Pilot;
  private started: boolean;
  /** Those of the inspected view, which the inspector's own views follow. */
  private options: object | null = null;

  constructor(state: InspectorState, settings: ViewportSettings, surface: HTMLElement) {
    this.scene = state.scene;
    this.inspected = state.view;
    this.settings = settings;
    this.started = state.hosted;
    this.ownsView = computed(() => !state.hosted && settings.steering.value);
    this.pilot = new Pilot(this.inspected, surface);
    this.pilot.setMode(null);
  }

  get shown(): View {
    return this.outside.value ?? this.inspected;
  }

  /** The view whose cull the debug views describe. */
  get culling(): View {
    return this.frozen.value?.view ?? this.shown;
  }

  get isSteered(): boolean {
    return this.ownsView.value || this.outside.value !== null;
  }

  step(seconds: number): void {
    const start = this.settings.takeStart();
    if (start || !this.started) this.begin(start ?? {});
    this.pilot.setMode(this.isSteered ? this.settings.navigation.value : null);
    if (this.isSteered && this.pilot.step(seconds)) this.following.value = null;
    const options = this.inspected.getOptions();
    if (options !== this.options)
      for (const view of [this.outside.value, this.frozen.value?.view]) view?.setOptions(options);
    this.options = options;
  }

  /** After the scene's update, which may have moved the camera node. */
  follow(): void {
    const { shown, following } = this;
    const now = getCamera(shown);
    this.orthographic.value = now.projection === 'orthographic';
    if (following.value === null) return;
    const wanted = this.isSteered ? cameraOfNode(this.scene, following.value, now.viewport) : null;
    if (!wanted) following.value = null;
    else if (!areAlike(wanted, now)) shown.setCamera({ ...wanted, aspect: null });
  }

  lookThrough(node: NodeHandle): void {
    this.pilot.jumpTo(this.takeOver());
    this.following.value = node;
  }

  /** Frames what is drawn of some subtrees, or for null of the scene. Returns whether there was anything. */
  frame(nodes: readonly NodeHandle[] | null): boolean {
    const { scene } = this;
    const shot = this.takeOver();
    const count = nodes ? getSubtrees(scene, nodes).length : scene.nodeCount;
    let framed = count <= MOST_FITTED ? this.fitted(shot, nodes) : null;
    if (!framed) {
      const extent = nodes ? extentOf(scene, nodes, 'either') : scene.getWorldBounds(null);
      framed = extent && framing(shot, extent);
    }
    if (framed) this.pilot.glideTo(framed);
    return framed !== null;
  }

  lookFrom(side: Vector): void {
    this.pilot.glideTo(seenFrom(this.takeOver(), side));
  }

  toggleProjection(): void {
    const shot = this.takeOver();
    this.pilot.jumpTo(withProjection(shot, shot.camera.projection === 'orthographic' ? 'perspective' : 'orthographic'));
  }

  /** Leaves a node's or an application's camera for a free one in the same place. */
  takeOver(): Shot {
    this.following.value = null;
    if (!this.isSteered) this.stepOutside();
    return this.pilot.shot;
  }

  /** Keeps the camera as it is for culling, and backs away to where it can be seen. */
  freeze(): void {
    const shot = this.pilot.shot;
    const view = this.copyOfShown();
    view.setCamera(shot.camera);
    this.frozen.value = { view, distance: shot.distance };
    this.following.value = null;
    if (!this.outside.value) this.stepOutside();
    const [right, , back] = axesOfTurn(shot.camera.quaternion);
    const side = addScaled(addScaled(back, right, 0.8), [0, 1, 0], 0.6);
    const wide = { ...this.pilot.shot.camera, far: Infinity };
    this.pilot.glideTo(seenFrom({ ...shot, camera: wide }, side, 3));
  }

  /** Thaws the camera too. */
  stepInside(): void {
    for (const view of [this.frozen.peek()?.view, this.outside.peek()]) view?.dispose();
    this.frozen.value = this.outside.value = this.following.value = null;
    this.pilot.setView(this.inspected);
  }

  dispose(): void {
    this.pilot.dispose();
    this.stepInside();
  }

  /** Null if the nodes have no mesh, or it has no size. */
  private fitted({ camera: now }: Shot, nodes: readonly NodeHandle[] | null): Shot | null {
    const trial = this.copyOfShown();
    // The near plane of now would keep the camera from a small part.
    trial.setCamera({ ...now, shift: [0, 0], near: now.projection === 'orthographic' ? 0 : Number.EPSILON });
    const target = fitView(trial, nodes, { margin: MARGIN });
    const camera = getCamera(trial);
    trial.dispose();
    const distance = target ? length(subtract(target, camera.position)) : 0;
    return distance > 2 * Number.EPSILON ? withDepthRange({ camera, distance }) : null;
  }

  private stepOutside(): void {
    const shot = this.pilot.shot;
    this.outside.value = this.copyOfShown();
    this.pilot.setView(this.shown);
    this.pilot.jumpTo(shot);
  }

  private copyOfShown(): View {
    const view = this.scene.createView(this.shown.getOptions());
    view.setViewport(...getCamera(this.shown).viewport);
    return view;
  }

  private begin({ target, bounds, camera: node }: Start): void {
    this.started = true;
    if (!this.ownsView.value) return;
    const camera = getCamera(this.inspected);
    const unplaced = length(camera.position) === 0 && camera.quaternion[3] === 1;
    const wanted = bounds ?? (unplaced && !target ? this.scene.getWorldBounds(null) : null);
    if (wanted) {
      const portrait = { ...camera, projection: 'perspective', fovY: PORTRAIT_FOV, far: Infinity } as const;
      this.pilot.jumpTo(framing(seenFrom({ camera: portrait, distance: 1 }, THREE_QUARTERS), wanted));
    } else if (target) {
      this.pilot.jumpTo({ camera, distance: length(subtract(target, camera.position)) || 1 });
    }
    this.following.value = node ?? null;
    this.settings.suggestStep(this.pilot.shot.distance);
  }
}
