import { signal } from '@preact/signals';
import type { NodeHandle, Vec3 } from 'helio-scene';
import type { InspectorState } from '../../state/inspector-state.ts';
import { countOf, formatNumber } from '../../ui/format.ts';
import type { Lens } from '../lens.ts';
import { Pacer } from '../pacer.ts';
import type { ViewportSettings } from '../settings.ts';
import type { Sketch } from '../sketch.ts';
import { addScaled, type Vec2 } from '../space.ts';
import { type Drag, LEAST_FACTOR, startDrag } from './drag.ts';
import { drawGuides, drawHandles } from './draw-gizmo.ts';
import { type GizmoMode, type GizmoPose, type Grip, handleAt, layOutHandles } from './handles.ts';
import { isStill, type Motion, mapOf } from './motion.ts';
import { poseOf, Transformer } from './transformer.ts';

const LABELS = { move: 'Move', rotate: 'Rotate', scale: 'Scale' } as const;
const DEGREE = Math.PI / 180;
const ARROWS: Record<string, number> = { ArrowUp: 1, ArrowRight: 1, ArrowDown: -1, ArrowLeft: -1 };

/** A drag, or its like from the keyboard. It shows in the scene at once, and enters the history when it ends. */
interface Edit {
  readonly mode: GizmoMode;
  readonly pose: GizmoPose;
  readonly transformer: Transformer;
  /** Null for the keyboard. */
  readonly drag: Drag | null;
  grip: Grip;
  motion: Motion | null;
  typed: string;
}

/** The gizmo: where it stands, and the edit that is under way. */
export class Manipulator {
  /** What the edit under way amounts to, in words. */
  readonly readout = signal<{ text: string; hint: string } | null>(null);
  private readonly state: InspectorState;
  private readonly settings: ViewportSettings;
  private readonly pacer = new Pacer(1 / 10);
  private nodes: readonly NodeHandle[] = [];
  private pose: GizmoPose | null = null;
  private choices = '';
  private edits = 0;
  private hovered: Grip | null = null;
  private edit: Edit | null = null;

  constructor(state: InspectorState, settings: ViewportSettings) {
    this.state = state;
    this.settings = settings;
  }

  get mode(): GizmoMode | null {
    const tool = this.settings.tool.value;
    return tool in LABELS ? (tool as GizmoMode) : null;
  }

  get isEditing(): boolean {
    return this.edit !== null;
  }

  /** Stands the gizmo at the selection's top nodes. Returns whether it may have moved. */
  follow(nodes: readonly NodeHandle[], sceneChanged: boolean, cameraMoved: boolean): boolean {
    const choices = [this.mode, this.settings.space.value, this.settings.pivot.value].join();
    if (nodes !== this.nodes || choices !== this.choices) {
      this.cancel();
      this.pacer.hurry();
    }
    this.nodes = nodes;
    this.choices = choices;
    if (this.edits !== this.state.edits.peek()) this.pacer.hurry();
    this.edits = this.state.edits.peek();
    return !this.edit && this.pacer.run(sceneChanged, cameraMoved, () => this.place());
  }

  /** Returns whether the pointer is on a handle. */
  hover(pointer: Vec2 | null, lens: Lens): boolean {
    const { mode, pose } = this;
    this.hovered = mode && pose && pointer && handleAt(layOutHandles(mode, pose, lens), pointer);
    return this.hovered !== null;
  }

  /** Starts a drag, if the pointer is on a handle. */
  press(pointer: Vec2, lens: Lens): boolean {
    this.hover(pointer, lens);
    const { mode, pose, hovered } = this;
    const drag = mode && pose && hovered && startDrag(mode, hovered, pose, pointer, lens);
    if (drag) this.begin(hovered, drag);
    return this.edit !== null;
  }

  /** `otherwise` turns snapping on if it is off, and off if it is on. */
  dragTo(pointer: Vec2, lens: Lens, otherwise: boolean): void {
    const { edit, settings } = this;
    const motion = edit?.drag?.(
      pointer,
      lens,
      settings.snaps.value !== otherwise ? settings.steps.value[edit.mode] : 0,
    );
    if (edit && motion) this.show(edit, motion);
  }

  /** Starts an edit along an axis, or a scale along all, that the keys then give an amount. */
  startTyping(grip: Grip): void {
    this.cancel();
    this.place();
    this.begin(grip, null);
    if (this.edit) this.showTyped(this.edit);
  }

  /** While an edit is under way, every key is the gizmo's. */
  key({ key, shiftKey }: KeyboardEvent): void {
    const { edit } = this;
    if (key === 'Escape') this.cancel();
    else if (key === 'Enter' || key === 'Tab') this.commit();
    else if (edit && !edit.drag) {
      const axis = ['x', 'y', 'z'].indexOf(key.toLowerCase());
      const step = this.settings.steps.value[edit.mode] / (edit.mode === 'rotate' ? DEGREE : 1);
      if (axis >= 0) edit.grip = { kind: 'axis', axis };
      else if (key === 'Backspace') edit.typed = edit.typed.slice(0, -1);
      else if (key in ARROWS) edit.typed = formatNumber(amountOf(edit) + ARROWS[key] * step * (shiftKey ? 10 : 1));
      else if (/^-?\d{0,12}[.,]?\d{0,12}$/.test(edit.typed + key)) edit.typed += key;
      this.showTyped(edit);
    }
  }

  commit(): void {
    const { edit } = this;
    this.cancel();
    const motion = edit?.motion;
    if (motion && !isStill(motion)) this.state.edit(LABELS[edit.mode], () => edit.transformer.apply(motion));
  }

  cancel(): void {
    const { edit } = this;
    if (!edit) return;
    this.edit = this.readout.value = null;
    if (edit.motion) edit.transformer.restore();
    this.pacer.hurry();
  }

  draw(sketch: Sketch): void {
    const { mode, pose, edit } = this;
    if (!mode || !pose) return;
    const pivot = edit?.motion ? addScaled(pose.pivot, mapOf(edit.motion, pose.axes).offset, 1) : pose.pivot;
    if (edit) drawGuides(sketch, edit.pose, edit.grip, edit.motion);
    drawHandles(sketch, mode, { ...pose, pivot }, edit?.grip ?? this.hovered, edit !== null);
  }

  private liveNodes(): NodeHandle[] {
    const { scene } = this.state;
    return this.nodes.filter((node) => scene.has(node));
  }

  private place(): void {
    const { mode, settings } = this;
    this.pose =
      mode &&
      poseOf(this.state.scene, this.liveNodes(), { mode, space: settings.space.value, pivot: settings.pivot.value });
  }

  private begin(grip: Grip, drag: Drag | null): void {
    const { mode, pose, state } = this;
    if (!mode || !pose) return;
    const transformer = new Transformer(state.scene, this.liveNodes(), pose);
    const { length } = transformer.stuck;
    if (length > 0) {
      const text = `${countOf(length, 'node')} cannot follow the gizmo under a parent that is scaled to zero.`;
      state.notices.show({ kind: 'warning', text });
    }
    this.edit = { mode, pose, transformer, drag, grip, motion: null, typed: '' };
  }

  private showTyped(edit: Edit): void {
    const { mode, grip, pose } = edit;
    const amount = amountOf(edit);
    const along = (value: number, otherwise: number) =>
      [0, 1, 2].map((axis) => (grip.kind === 'free' || axis === grip.axis ? value : otherwise)) as Vec3;
    if (mode === 'move') this.show(edit, { mode, along: along(amount, 0) });
    else if (mode === 'rotate') this.show(edit, { mode, about: pose.axes[grip.axis], angle: amount * DEGREE });
    else this.show(edit, { mode, factors: along(amount || LEAST_FACTOR, 1) });
  }

  private show(edit: Edit, motion: Motion): void {
    edit.motion = motion;
    edit.transformer.apply(motion);
    const hint = edit.drag
      ? 'Ctrl switches snapping · Esc cancels'
      : 'Type an amount or use the arrows · Enter applies · Esc cancels';
    this.readout.value = { text: `${LABELS[edit.mode]} ${describe(motion, edit)}`, hint };
  }
}

function amountOf({ typed, mode }: Edit): number {
  const amount = Number.parseFloat(typed.replace(',', '.'));
  return Number.isNaN(amount) ? +(mode === 'scale') : amount;
}

function describe(motion: Motion, { grip: { kind, axis }, typed }: Edit): string {
  const named = (i: number, value: number, unit = '') => `${'XYZ'[i]} ${typed || formatNumber(value)}${unit}`;
  if (motion.mode === 'rotate') {
    const degrees = Math.round((motion.angle / DEGREE) * 10) / 10;
    return kind === 'free' ? `${degrees}°` : named(axis, degrees, '°');
  }
  if (motion.mode === 'scale' && kind === 'free') return `${typed || formatNumber(motion.factors[0])}×`;
  return [0, 1, 2]
    .filter((i) => kind === 'free' || (kind === 'axis') === (i === axis))
    .map((i) => (motion.mode === 'move' ? named(i, motion.along[i]) : named(i, motion.factors[i], '×')))
    .join(', ');
}
