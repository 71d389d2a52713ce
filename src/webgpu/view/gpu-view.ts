import type { Bin, DrawList, RenderFeed } from '../../view/render-feed.ts';
import { BufferUsage } from '../device/flags.ts';
import type { GpuContext } from '../device/gpu-context.ts';
import { Attachments, type Target } from './attachments.ts';
import { CAMERA_FLOATS, packCamera } from './camera-uniform.ts';
import { MirroredBuffer } from './mirrored-buffer.ts';

/** `Anchoring` of instance.wgsl, and the spacing that every device accepts for a dynamic offset. */
const ANCHORING_BYTES = 32;
const ANCHORING_STRIDE_WORDS = 64;

/** The GPU's copy of one view: its camera, the slots that it draws, and its attachments. */
export class GpuView {
  /** A vertex buffer with one slot per instance. */
  readonly slots: MirroredBuffer;
  group!: GPUBindGroup;
  /** The dynamic offset of `group` for each draw. Nearly all are 0, where a row of zeros lies. */
  readonly anchoringOffsets: number[] = [];
  private readonly gpu: GpuContext;
  private readonly layout: GPUBindGroupLayout;
  private readonly camera: MirroredBuffer;
  private readonly cameraFloats = new Float32Array(CAMERA_FLOATS);
  private readonly cameraWords = new Int32Array(this.cameraFloats.buffer);
  private readonly anchorings: MirroredBuffer;
  private boundAnchorings: GPUBuffer | null = null;
  private attachments: Attachments | null = null;
  private cullCount = -1;

  constructor(gpu: GpuContext, layout: GPUBindGroupLayout) {
    this.gpu = gpu;
    this.layout = layout;
    this.slots = new MirroredBuffer(gpu, 'slots', BufferUsage.VERTEX);
    this.camera = new MirroredBuffer(gpu, 'camera', BufferUsage.UNIFORM);
    this.anchorings = new MirroredBuffer(gpu, 'anchorings', BufferUsage.UNIFORM);
  }

  sync(feed: RenderFeed): void {
    if (feed.cullCount === this.cullCount) return;
    const { draws } = feed;
    packCamera(feed.eye, this.cameraFloats);
    this.camera.set(this.cameraWords, CAMERA_FLOATS);
    this.slots.set(draws.slots, draws.slotCount);
    this.syncAnchorings(draws);
    if (this.boundAnchorings !== this.anchorings.buffer) {
      this.boundAnchorings = this.anchorings.buffer;
      const resources = [{ buffer: this.camera.buffer }, { buffer: this.boundAnchorings, size: ANCHORING_BYTES }];
      this.group = this.gpu.createBindGroup('view', this.layout, resources);
    }
    this.cullCount = feed.cullCount;
  }

  attachmentsFor(target: Target): Attachments {
    if (this.attachments?.fits(target)) return this.attachments;
    this.attachments?.dispose();
    this.attachments = new Attachments(this.gpu, target);
    return this.attachments;
  }

  dispose(): void {
    this.slots.dispose();
    this.camera.dispose();
    this.anchorings.dispose();
    this.attachments?.dispose();
  }

  private syncAnchorings({ bins, drawCount }: DrawList): void {
    let rows: Map<Bin, number> | undefined;
    for (let draw = 0; draw < drawCount; draw++) {
      const bin = bins[draw];
      let row = 0;
      if (needsAnchoring(bin)) {
        rows ??= new Map();
        row = rows.get(bin) ?? rows.size + 1;
        rows.set(bin, row);
      }
      this.anchoringOffsets[draw] = row * ANCHORING_STRIDE_WORDS * 4;
    }
    if (!rows) return;
    const floats = new Float32Array((rows.size + 1) * ANCHORING_STRIDE_WORDS);
    for (const [{ geometry, anchor }, row] of rows) {
      for (let axis = 0; axis < 3; axis++) {
        floats[row * ANCHORING_STRIDE_WORDS + axis] = geometry.origin[axis] - anchor[axis];
        floats[row * ANCHORING_STRIDE_WORDS + 4 + axis] = -anchor[axis];
      }
    }
    this.anchorings.set(new Int32Array(floats.buffer), floats.length);
  }
}

function needsAnchoring({ geometry: { origin }, anchor, billboard }: Bin): boolean {
  if (origin[0] !== anchor[0] || origin[1] !== anchor[1] || origin[2] !== anchor[2]) return true;
  return billboard && (anchor[0] !== 0 || anchor[1] !== 0 || anchor[2] !== 0);
}
