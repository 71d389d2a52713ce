import { effect, type Signal, signal } from '@preact/signals';
import { HelioError, type Scene } from 'helio-scene';
import { sectionsOf } from 'helio-scene/cad';
import { type Coat, createProfiler, getCamera, type Profiler, paintNodes } from 'helio-scene/debug';
import type { FrameOptions } from 'helio-scene/webgpu';
import type { InspectorState } from '../state/inspector-state.ts';
import { Cameras } from './camera/cameras.ts';
import { areAlike } from './camera/shot.ts';
import { DebugViews } from './debug/debug-views.ts';
import { Manipulator } from './gizmo/manipulator.ts';
import { drawCompass, drawCrosshair, drawGate } from './guides.ts';
import { listenForInput } from './input.ts';
import type { Layer } from './layer.ts';
import { Lens } from './lens.ts';
import { Pacer } from './pacer.ts';
import { drawMarquee, type Marquee } from './picking.ts';
import type { Picture } from './picture.ts';
import { SelectionMarks } from './selection-marks.ts';
import { type ViewportSettings, viewportOf } from './settings.ts';
import type { Vec2 } from './space.ts';
import { Measuring } from './tools/measuring.ts';
import { drawSections } from './tools/sections.ts';

/** After a stall, an animation goes on from where it was. */
const LONGEST_STEP = 0.1;

/** The viewport's work on one scene and view, for as long as the inspector is open. It leaves nothing behind in them. */
export class Session {
  readonly state: InspectorState;
  readonly settings: ViewportSettings;
  readonly surface: HTMLElement;
  readonly cameras: Cameras;
  readonly manipulator: Manipulator;
  readonly marks: SelectionMarks;
  readonly measuring: Measuring;
  readonly debug: DebugViews;
  /** As of the last frame; null while there is no picture. */
  lens: Lens | null = null;
  marquee: Marquee | null = null;
  /** Whether the keys were used last, which aim with the middle of the picture. */
  aimsByKeys = false;
  private readonly scene: Scene;
  private readonly picture: Picture;
  /** The lines of the debug views, and all else over them. */
  private readonly lines: Layer;
  private readonly overlay: Layer;
  private readonly profiler: Profiler;
  private readonly stops: (() => void)[];
  private readonly culls = new Pacer(1 / 10);
  private rect = new DOMRect();
  private layout = '';
  private pointer: Vec2 | null = null;
  private revision = -1;
  /** Whether the overlay showed anything that moves with the scene. */
  private followedScene = false;
  /** The selection's, as last painted; null while a debug view has the paint. */
  private tint: Coat | null;

  constructor(state: InspectorState, picture: Picture, surface: HTMLElement, [lines, overlay]: Layer[]) {
    const settings = viewportOf(state);
    this.state = state;
    this.scene = state.scene;
    this.settings = settings;
    this.picture = picture;
    this.surface = surface;
    this.lines = lines;
    this.overlay = overlay;
    this.profiler = createProfiler(this.scene);
    this.cameras = new Cameras(state, settings, surface);
    this.manipulator = new Manipulator(state, settings);
    this.marks = new SelectionMarks(state);
    this.tint = this.marks.coat;
    this.measuring = new Measuring(state);
    this.debug = new DebugViews(state, settings, this.cameras);
    this.stops = [
      listenForInput(this),
      state.frames.add('input', (seconds) => this.steer(seconds)),
      state.frames.add('draw', (seconds) => this.draw(seconds)),
      effect(() => {
        const { measuring, manipulator, cameras } = this;
        for (const each of [
          settings.tool,
          measuring.kind,
          measuring.picked,
          measuring.all,
          manipulator.readout,
          cameras.following,
        ])
          each.value;
        this.redraw();
      }),
    ];
  }

  /** Has the overlay drawn again in the next frame. */
  redraw(): void {
    this.overlay.stale = true;
  }

  /** The gizmo, at the selection and in the mode of now, which may have changed since the last frame. */
  currentGizmo(): Manipulator {
    this.marks.update(false, true);
    this.manipulator.follow(this.marks.tops, false, true);
    this.redraw();
    return this.manipulator;
  }

  pixelOf({ clientX, clientY }: MouseEvent): Vec2 {
    return [clientX - this.rect.left, clientY - this.rect.top];
  }

  /** Null when the pointer is off the picture. */
  hover(pointer: Vec2 | null): void {
    const { lens, manipulator } = this;
    if (!lens || (!pointer && !this.pointer)) return;
    this.pointer = pointer;
    const wasOnHandle = this.surface.classList.contains('on-handle');
    const isOnHandle = this.surface.classList.toggle('on-handle', manipulator.hover(pointer, lens));
    if (wasOnHandle || isOnHandle || this.settings.tool.value === 'measure') this.redraw();
  }

  dispose(): void {
    for (const stop of this.stops) stop();
    for (const part of [this.marks, this.profiler, this.debug, this.cameras]) part.dispose();
    this.picture.rest();
    this.manipulator.cancel();
    try {
      if (this.tint?.nodes.length !== 0) paintNodes(this.scene, []);
    } catch (error) {
      // An application may let go of its scene first.
      if (!(error instanceof HelioError && error.code === 'DISPOSED')) throw error;
    }
  }

  /** Whether the picture is the inspector's own, and not an application's canvas. */
  get drawsItself(): boolean {
    return !this.state.hosted || this.cameras.outside.value !== null;
  }

  /** Over an application it holds only what the user has asked for, and the rest is the application's. */
  get look(): FrameOptions {
    const { look, edges } = this.settings;
    return edges.value === null ? look.value : { edgeWidth: devicePixelRatio, ...look.value, edges: edges.value };
  }

  private steer(seconds: number): void {
    const { cameras, surface } = this;
    const size = [surface.clientWidth, surface.clientHeight].map((side) => Math.round(side * devicePixelRatio));
    if (size.includes(0)) return;
    const isResized = () => getCamera(cameras.shown).viewport.some((side, i) => side !== size[i]);
    if (this.drawsItself && isResized()) cameras.shown.setViewport(size[0], size[1]);
    cameras.step(seconds);
  }

  private draw(seconds: number): void {
    const { state, scene, cameras, marks, debug, picture } = this;
    if (!state.hosted) scene.update(Math.min(seconds, LONGEST_STEP));
    cameras.follow();
    const cameraMoved = this.measure();
    const { lens } = this;
    const revision = state.revision.peek();
    const { transformsUpdated, boundsUpdated } = this.profiler.take();
    const sceneChanged = transformsUpdated + boundsUpdated > 0 || revision !== this.revision;
    this.revision = revision;

    const isBlind = this.drawsItself && picture.fault.value !== null;
    const changes = [
      marks.update(sceneChanged, cameraMoved),
      this.manipulator.follow(marks.tops, sceneChanged, cameraMoved),
    ];
    if (debug.update(lens, sceneChanged, cameraMoved, isBlind)) this.lines.stale = true;
    const followsScene =
      state.selection.size > 0 || sectionsOf(scene).count > 0 || this.settings.tool.value === 'measure';
    this.overlay.stale ||= (sceneChanged && (followsScene || this.followedScene)) || changes.includes(true);
    this.followedScene = followsScene;
    // A tint over a debug view's colours would make them lie.
    const tint = debug.paints ? null : marks.coat;
    if (tint && tint !== this.tint) paintNodes(scene, [tint]);
    this.tint = tint;

    if (!this.drawsItself) picture.rest();
    else if (lens) picture.draw(cameras.shown, this.look);
    // Explain and the statistics read the inspected view's last cull.
    const isOutside = cameras.outside.value !== null;
    const isUnculled = isOutside ? sceneChanged : !state.renderer && (sceneChanged || cameraMoved);
    if (!state.hosted) this.culls.run(isUnculled, cameraMoved, () => state.view.cull());
    const sketch = this.lines.stale && this.lines.begin(debug.hasLines ? lens : null, this.rect);
    if (sketch) debug.draw(sketch);
    if (this.overlay.stale) this.drawOverlay();
  }

  /** Finds where the picture is on the page. Returns whether the lens has changed. */
  private measure(): boolean {
    const { surface, lens: last } = this;
    const rect = (this.drawsItself ? surface : this.state.canvas)?.getBoundingClientRect() ?? new DOMRect();
    const camera = getCamera(this.cameras.shown);
    const aims = surface.classList.toggle('aiming', this.aimsByKeys && surface.matches(':focus'));
    const layout = JSON.stringify([
      this.cameras.shown.getOptions(),
      rect,
      surface.getBoundingClientRect(),
      devicePixelRatio,
      aims,
    ]);
    if (layout === this.layout && (!last || areAlike(last.camera, camera))) return false;
    this.layout = layout;
    this.rect = rect;
    this.lens = rect.width * rect.height > 0 ? new Lens(camera, rect.width, rect.height) : null;
    this.lines.stale = this.overlay.stale = true;
    return true;
  }

  private drawOverlay(): void {
    const { rect, cameras, measuring } = this;
    const sketch = this.overlay.begin(this.lens, rect);
    if (!sketch) return;
    const { lens } = sketch;
    const stage = this.surface.getBoundingClientRect();
    const following = cameras.following.value;
    const middle: Vec2 | null = this.surface.classList.contains('aiming') ? [lens.width / 2, lens.height / 2] : null;
    if (following !== null) drawGate(sketch, this.scene.cameras.get(following)?.aspect ?? null);
    drawSections(sketch, this.state);
    this.marks.draw(sketch, following);
    measuring.hover(cameras.shown, lens, this.settings.tool.value === 'measure' ? (middle ?? this.pointer) : null);
    measuring.draw(sketch);
    this.manipulator.draw(sketch);
    if (this.marquee) drawMarquee(sketch, this.marquee);
    if (middle) drawCrosshair(sketch, middle);
    drawCompass(sketch, [Math.min(stage.right, rect.right) - rect.left, Math.max(stage.top - rect.top, 0)]);
  }
}

const sessions = new WeakMap<InspectorState, Signal<Session | null>>();

/** The session of an inspector that is open, for the toolbar and the panels. */
export function sessionOf(state: InspectorState) {
  const known = sessions.get(state) ?? signal<Session | null>(null);
  sessions.set(state, known);
  return known;
}
