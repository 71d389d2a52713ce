import type { NodeHandle, Scene } from 'helio-scene';
import { type Coat, getLinks, getSubtrees } from 'helio-scene/debug';
import { topmost } from '../editing/walk.ts';
import type { InspectorState } from '../state/inspector-state.ts';
import { linearColor } from '../ui/css-color.ts';
import { cameraOfNode } from './camera/shot.ts';
import { extentOf } from './extent.ts';
import { Lens } from './lens.ts';
import { Pacer } from './pacer.ts';
import { shapeBetween, shapeOfLight, windowAt } from './shapes.ts';
import { INK, type Sketch } from './sketch.ts';

/** More boxes than this would hide what they are around, so they become one. */
const MOST_BOXES = 24;
/** The size of the sign for a camera, or for a light with no range. */
export const SIGN_PIXELS = 70;
/**
 * The tint's alpha in each fifth of a second after selecting. It fades, or it would mislead whoever edits a colour.
 * Where one box stands for many nodes, nothing else tells them, and it stays.
 */
const TINTS = [0.35, 0.35, 0.35, 0.35, 0.24, 0.13, 0.05].map((alpha) => linearColor(INK.selection, alpha));
const TINT_STEP_MS = 200;

/** Shows the selection in the picture: a tint over its subtrees, the corners of their boxes, and signs for the rest. */
export class SelectionMarks {
  /** The selected nodes that have no selected ancestor. A new list only when it differs. */
  tops: readonly NodeHandle[] = [];
  coat: Coat = { nodes: [], color: TINTS[0] };
  private readonly state: InspectorState;
  private readonly scene: Scene;
  private readonly members = new Pacer(1 / 20);
  private readonly extent = new Pacer(1 / 20);
  private readonly stopListening: () => void;
  private selected: readonly NodeHandle[] = [];
  private selectedAt = 0;
  private edits = 0;
  private linksRevision = 0;
  private restructured = false;
  private boxes: number[] = [];

  constructor(state: InspectorState) {
    this.state = state;
    this.scene = state.scene;
    this.stopListening = state.onChanges(({ created, destroyed }) => {
      this.restructured ||= created.length + destroyed.length > 0;
    });
  }

  /** Returns whether the marks have changed. */
  update(sceneChanged: boolean, cameraMoved: boolean): boolean {
    const { scene, members, extent } = this;
    const { nodes } = this.state.selection;
    const edits = this.state.edits.peek();
    const [isNew, isEdited] = [nodes !== this.selected, edits !== this.edits];
    if (!isNew && nodes.length === 0) return false;
    const { revision } = getLinks(scene);
    this.restructured ||= revision !== this.linksRevision;
    if (isNew || isEdited) extent.hurry();
    if (isNew || (isEdited && this.restructured)) members.hurry();
    if (isNew) this.selectedAt = performance.now();
    this.linksRevision = revision;
    this.selected = nodes;
    this.edits = edits;
    members.run(this.restructured, cameraMoved, () => {
      const tops = topmost(scene, nodes);
      if (!areSame(tops, this.tops)) this.tops = tops;
      const all = tops.length > 0 ? getSubtrees(scene, tops) : [];
      if (!areSame(all, this.coat.nodes)) this.coat = { ...this.coat, nodes: all };
    });
    this.restructured = false;
    const age = this.tops.length > MOST_BOXES ? 0 : performance.now() - this.selectedAt;
    const color = TINTS[Math.min(Math.floor(age / TINT_STEP_MS), TINTS.length - 1)];
    if (color[3] !== this.coat.color[3] && nodes.length > 0) this.coat = { ...this.coat, color };
    return extent.run(sceneChanged, cameraMoved, () => {
      const groups = this.tops.length > MOST_BOXES ? [this.tops] : this.tops.map((node) => [node]);
      const boxes = groups.map((group) => extentOf(scene, group, 'meshes'));
      this.boxes = boxes.flatMap((box) => (box ? [...box.min, ...box.max] : []));
    });
  }

  /** `camera` is the node that the picture is seen through, which gets no sign. */
  draw(sketch: Sketch, camera: NodeHandle | null): void {
    const { scene } = this;
    const { lens } = sketch;
    const pen = { color: INK.selection, width: 1.5, halo: true };
    sketch.boxes(this.boxes, pen, 0.18);
    for (const node of this.selected.slice(-MOST_BOXES)) {
      if (!scene.has(node) || node === camera) continue;
      const origin = scene.getWorldPosition(node);
      const size = Math.abs(lens.unitsPerPixel(origin)) * SIGN_PIXELS;
      sketch.segments(shapeOfLight(scene, node, size), pen);
      const own = cameraOfNode(scene, node, [(scene.cameras.get(node)?.aspect ?? lens.camera.aspect) * 100, 100]);
      const seen = own && new Lens(own, 1, 1);
      if (seen) sketch.segments(shapeBetween(windowAt(seen, 0), windowAt(seen, size)), pen);
      const pixel = scene.meshRenderers.has(node) ? null : lens.project(origin);
      if (pixel) sketch.dot(pixel, 2.5, INK.selection);
    }
  }

  dispose(): void {
    this.stopListening();
  }
}

function areSame(a: ArrayLike<number>, b: ArrayLike<number>): boolean {
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}
