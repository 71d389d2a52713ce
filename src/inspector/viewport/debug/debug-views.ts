import { signal } from '@preact/signals';
import type { Scene } from 'helio-scene';
import { type Coat, getCamera, getLevels, getSubtrees, paintNodes } from 'helio-scene/debug';
import type { InspectorState } from '../../state/inspector-state.ts';
import { linearColor } from '../../ui/css-color.ts';
import type { Cameras, Frozen } from '../camera/cameras.ts';
import { Lens } from '../lens.ts';
import { Pacer } from '../pacer.ts';
import type { ViewportSettings } from '../settings.ts';
import { loopThrough, shapeBetween, windowAt } from '../shapes.ts';
import type { Sketch } from '../sketch.ts';
import {
  COLORINGS,
  type Colored,
  type Coloring,
  type ColoringName,
  counted,
  type Group,
  makeColoring,
} from './colorings.ts';
import { HUES, type Legend } from './legend.ts';
import { findOutline, type Outline } from './outlines.ts';

/** The share of a colour that takes no light, so that it can be told in the dark too. */
const GLOW = 0.25;
/** How often a colouring that changes by itself is looked at again, in milliseconds. */
const FADE_MS = 200;

/** The debug views that are on. Each is worked out again when what it shows has changed, as often as time allows. */
export class DebugViews {
  readonly legends = signal<readonly Legend[]>([]);
  /** How many levels the spatial index has, while its cells show. */
  readonly cellLevels = signal(1);
  /** Whether they are refreshed less often than the picture. */
  readonly lags = signal(false);
  /** Whether a view colours the surfaces. */
  paints = false;
  private readonly scene: Scene;
  private readonly settings: ViewportSettings;
  private readonly cameras: Cameras;
  private readonly pacer = new Pacer(1 / 5);
  private choices: unknown[] = [];
  private coloring: (Coloring & { name: ColoringName }) | null = null;
  private outlines: Outline[] = [];
  private colorLegends: Legend[] = [];
  private colorsWanted = false;
  private fadesAt = Infinity;

  constructor(state: InspectorState, settings: ViewportSettings, cameras: Cameras) {
    this.scene = state.scene;
    this.settings = settings;
    this.cameras = cameras;
  }

  get hasLines(): boolean {
    return this.outlines.length > 0 || this.cameras.frozen.value !== null;
  }

  /** With `isBlind`, nothing draws the scene, so its boxes stand in for it. Returns whether the lines have changed. */
  update(lens: Lens | null, sceneChanged: boolean, cameraMoved: boolean, isBlind: boolean): boolean {
    const { scene, settings, cameras, pacer } = this;
    const [name, chosen, cellLevel] = [settings.coloring.value, settings.outlines.value, settings.cellLevel.value];
    const frozen = cameras.frozen.value;
    const choices = [name, chosen, cellLevel, frozen, isBlind];
    const rechosen = choices.some((choice, i) => choice !== this.choices[i]);
    this.choices = choices;
    if (rechosen) pacer.hurry();
    if (name !== (this.coloring?.name ?? null)) {
      this.coloring?.dispose?.();
      this.coloring = name && { ...makeColoring(name, scene), name };
    }
    const { coloring } = this;
    const faded = performance.now() > this.fadesAt;
    const turned = cameraMoved && !frozen && coloring?.followsCamera === true;
    this.colorsWanted ||= rechosen || ((coloring || frozen) !== null && (sceneChanged || faded || turned));
    const names = isBlind && !chosen.includes('bounds') ? (['bounds', ...chosen] as const) : chosen;

    this.lags.value = pacer.lags;
    return pacer.run(this.colorsWanted || (names.length > 0 && (sceneChanged || cameraMoved)), cameraMoved, () => {
      if (this.colorsWanted) this.color(frozen);
      this.outlines = lens
        ? names.map((each) => findOutline(each, { scene, view: cameras.culling, lens, cellLevel }))
        : [];
      const levels = this.outlines.find((outline) => outline.levels)?.levels;
      if (levels) this.cellLevels.value = levels;
      // Boxes that only stand in for the picture need no key, unless some are left out.
      const outlined = this.outlines
        .map(({ legend }) => legend)
        .filter(({ note }, i) => note || chosen.includes(names[i]));
      const legends = [...this.colorLegends, ...outlined];
      if (JSON.stringify(legends) !== JSON.stringify(this.legends.peek())) this.legends.value = legends;
    });
  }

  draw(sketch: Sketch): void {
    for (const outline of this.outlines) outline.draw(sketch);
    const frozen = this.cameras.frozen.value;
    if (frozen) drawFrustum(sketch, frozen);
  }

  dispose(): void {
    this.coloring?.dispose?.();
  }

  private color(frozen: Frozen | null): void {
    const { scene, coloring } = this;
    const groups: Group[] = [];
    this.fadesAt = Infinity;
    const legends: Legend[] = [];
    const add = (title: string, found: Colored) => {
      if (found.fades) this.fadesAt = performance.now() + FADE_MS;
      const entries = found.groups.flatMap(({ label, color, count }) => (label ? [{ label, color, count }] : []));
      legends.push({ title, entries, note: found.note });
      for (const group of found.groups) groups.push(group);
    };
    const kept = frozen && getLevels(frozen.view).nodes;
    if (kept) {
      const count = Math.max(scene.meshRenderers.count - kept.length, 0);
      const culled = { label: 'Culled', color: HUES.wine, nodes: getSubtrees(scene), count };
      add('Frozen camera', { groups: coloring ? [culled] : [culled, counted('Kept', HUES.green, kept)] });
    }
    if (coloring)
      add(
        COLORINGS[coloring.name],
        coloring.groups(this.cameras.culling, () => kept ?? getSubtrees(scene)),
      );
    const coats = groups.map(({ nodes, color }): Coat => ({ nodes, color: linearColor(color, GLOW), lit: true }));
    if (this.paints || legends.length > 0) paintNodes(scene, coats);
    this.paints = legends.length > 0;
    this.colorLegends = legends;
    this.colorsWanted = false;
  }
}

/** Solid as far as the camera was looking, and dashed from there to its far plane. */
function drawFrustum(sketch: Sketch, { view, distance }: Frozen): void {
  const camera = getCamera(view);
  const lens = new Lens(camera, 1, 1);
  const depth = Math.min(distance, camera.far);
  const [near, ahead] = [Math.max(camera.near, 0), depth].map((at) => windowAt(lens, at));
  const beyond = windowAt(lens, Math.min(camera.far, depth * 1000));
  const pen = { color: HUES.violet, width: 2, halo: true };
  const rest = [
    ...ahead.flatMap((corner, i) => [...corner, ...beyond[i]]),
    ...(camera.far < Infinity ? loopThrough(beyond) : []),
  ];
  sketch.segments(rest, { color: pen.color, width: 1.5, dashed: true });
  sketch.segments(shapeBetween(near, ahead), pen);
  const eye = sketch.lens.project(camera.position);
  if (!eye) return;
  sketch.dot(eye, 3.5, pen.color);
  sketch.label([eye[0], eye[1] - 20], 'Frozen camera');
}
