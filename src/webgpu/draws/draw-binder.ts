import type { GeometryPage } from '../geometry/geometry-page.ts';
import type { Lane, SceneDraws } from '../paths/scene-draws.ts';
import type { DrawState, Painter } from './draw-state.ts';

export type DrawCommands = GPURenderPassEncoder | GPURenderBundleEncoder;

const Group = { VERTICES: 0, PASS: 1, MATERIAL: 2 } as const;

/** Sets the state of one run of draws, each part of it only where it differs from the last draw's. */
export class DrawBinder {
  private readonly scene: SceneDraws;
  private readonly commands: DrawCommands;
  private readonly painter: Painter;
  private state: DrawState | null = null;
  private drawable = false;
  private pipeline: GPURenderPipeline | null = null;
  private material: GPUBindGroup | null = null;
  private list: GPUBuffer | null = null;
  private page: GeometryPage | null = null;
  private indexPage: GeometryPage | null = null;
  private indexFormat: GPUIndexFormat | null = null;

  constructor(scene: SceneDraws, commands: DrawCommands, painter: Painter) {
    this.scene = scene;
    this.commands = commands;
    this.painter = painter;
    commands.setBindGroup(Group.PASS, painter.passGroup);
  }

  /** Returns false if the painter leaves the lane's draws out. */
  bind({ state, page }: Lane, list: GPUBuffer, indexFormat: GPUIndexFormat | null): boolean {
    if (state !== this.state) this.enter(state);
    if (!this.drawable) return false;
    const { commands } = this;
    if (list !== this.list || page !== this.page) {
      commands.setBindGroup(Group.VERTICES, this.scene.groupOf(list, page));
      this.list = list;
      this.page = page;
    }
    return this.bindIndices(page, indexFormat);
  }

  /** `bind` for a draw of rows, which has a bind group of its own. */
  bindRows({ state, page }: Lane, group: GPUBindGroup, indexFormat: GPUIndexFormat | null): boolean {
    if (state !== this.state) this.enter(state);
    if (!this.drawable) return false;
    this.commands.setBindGroup(Group.VERTICES, group);
    this.list = null;
    return this.bindIndices(page, indexFormat);
  }

  private bindIndices(page: GeometryPage, indexFormat: GPUIndexFormat | null): true {
    const { commands } = this;
    if (indexFormat && (page !== this.indexPage || indexFormat !== this.indexFormat)) {
      commands.setIndexBuffer(page.buffer, indexFormat);
      this.indexPage = page;
      this.indexFormat = indexFormat;
    }
    return true;
  }

  private enter(state: DrawState): void {
    const { commands, painter } = this;
    const pipeline = painter.pipelineOf(state);
    this.state = state;
    this.drawable = pipeline !== null;
    if (!pipeline) return;
    const material = painter.materialOf(state);
    commands.insertDebugMarker(state.label);
    if (pipeline !== this.pipeline) commands.setPipeline(pipeline);
    if (material && material !== this.material) commands.setBindGroup(Group.MATERIAL, material);
    this.pipeline = pipeline;
    this.material = material ?? this.material;
  }
}
