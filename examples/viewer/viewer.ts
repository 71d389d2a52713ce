// What the panels share. They keep no copy of the scene: after any change, each reads what it shows anew.
import type { NodeHandle, Scene, View } from 'helio-scene';
import { getType, highlight } from 'helio-scene/cad';
import { createOrbitControls, type FitViewOptions, fitView, type OrbitControls } from 'helio-scene/controls';
import { historyOf } from 'helio-scene/edit';

const SELECTED = [1, 0.72, 0.05, 0.45];

/** One open model. */
export interface Model {
  readonly scene: Scene;
  readonly view: View;
  readonly controls: OrbitControls;
  /** The box around it, as it was opened. */
  readonly min: number[];
  readonly size: number[];
}

export class Viewer extends EventTarget {
  readonly canvas = document.getElementsByTagName('canvas')[0];
  model!: Model;
  private chosen: NodeHandle[] = [];

  /** `'open'` is followed by `'select'`, and that by `'change'`. */
  on(type: 'open' | 'select' | 'change' | 'draw', listener: () => void): void {
    this.addEventListener(type, listener);
  }

  get scene(): Scene {
    return this.model.scene;
  }

  get selection(): readonly NodeHandle[] {
    return this.chosen;
  }

  open(scene: Scene, direction: number[]): void {
    const { min, max } = scene.getWorldBounds(null) ?? { min: [0, 0, 0], max: [0, 0, 0] };
    const size = max.map((value, axis) => Math.max(value - min[axis], 1e-3));
    const view = scene.createView();
    view.setCamera({ fovY: 0.5, near: Math.hypot(...size) / 1000 });
    this.model?.controls.dispose();
    this.model?.scene.dispose();
    this.model = { scene, view, controls: createOrbitControls(view, this.canvas), min, size };
    this.chosen = [];
    this.fit({ direction });
    this.dispatchEvent(new Event('open'));
    this.select([]);
  }

  /** With `toggles`, those that were selected are no longer, and the others stay. */
  select(nodes: Iterable<NodeHandle>, toggles = false): void {
    const chosen = new Set(toggles ? this.chosen : []);
    for (const node of nodes) if (!chosen.delete(node)) chosen.add(node);
    this.chosen = [...chosen];
    this.dispatchEvent(new Event('select'));
    this.changed();
  }

  /** One step of the history. With `merge`, the moves of a slider are one. */
  edit(label: string, edit: (scene: Scene) => void, merge = false): void {
    historyOf(this.scene).transaction(() => edit(this.scene), { label, merge });
    this.changed();
  }

  changed(): void {
    this.chosen = this.chosen.filter((node) => this.scene.has(node));
    highlight(this.scene, this.chosen, { name: 'selection', color: SELECTED });
    this.dispatchEvent(new Event('change'));
  }

  /** To the selection, or else to all that shows. */
  fit(options?: FitViewOptions): void {
    const { view, controls } = this.model;
    this.sizeView();
    const target = fitView(view, this.chosen.length > 0 ? this.chosen : null, options);
    if (target) controls.setTarget(target);
  }

  /** In the page's pixels, so that a pointer's place is the view's. */
  sizeView(): void {
    this.model.view.setViewport(this.canvas.clientWidth || 1, this.canvas.clientHeight || 1);
  }

  nameOf(node: NodeHandle): string {
    return this.scene.getName(node) || getType(this.scene, node) || 'Unnamed';
  }
}
