import type { NodeHandle } from '../../base/handles.ts';
import { addScaled, length, type Vec3 } from '../../base/vectors.ts';
import { Planes } from '../../spatial/planes.ts';
import type { Eye, RenderFeed } from '../../view/render-feed.ts';
import { frustumOfRect, type Viewpoint } from '../../view/viewpoint.ts';
import { CAMERA_FLOATS, packCamera } from '../camera/camera-uniform.ts';
import { FIRST_CAP_ID } from '../caps/cap-draws.ts';
import { TextureUsage } from '../device/flags.ts';
import { DEPTH_FORMAT, formatsOf } from '../device/formats.ts';
import type { Frame } from '../device/frame.ts';
import { readRows } from '../device/read-image.ts';
import { Uniform } from '../device/uniform.ts';
import type { QueuedDraws } from '../draws/queued-draws.ts';
import type { GpuScene } from '../gpu-scene.ts';
import { ViewDraws } from '../paths/view-draws.ts';
import type { Supplies } from '../supplies.ts';
import { cutFeature, SurfacePainter } from './surface-painter.ts';

/** What is drawn at a pixel. */
export interface PixelHit {
  /** It may have been destroyed while the answer was on its way. */
  node: NodeHandle;
  /** In world space. */
  point: Vec3;
  /** From the camera's position. */
  distance: number;
  /** The row of an instance set or a data layer; else 0. */
  instance: number;
  /** Only on a cap: the section that made it. */
  section?: NodeHandle;
}

const FORMAT = 'rgba32uint';

/** Draws a view's picking queue into a single pixel, through a camera that sees only that pixel. */
export class PickPass {
  private readonly supplies: Supplies;
  private readonly draws: ViewDraws;
  private readonly painter: SurfacePainter;
  private readonly camera: Uniform;
  private readonly ids: GPUTexture;
  private readonly depth: GPUTexture;

  constructor(supplies: Supplies, scene: GpuScene, feed: RenderFeed) {
    const { gpu, layouts } = supplies;
    const usage = TextureUsage.RENDER_ATTACHMENT | TextureUsage.COPY_SRC;
    this.supplies = supplies;
    this.draws = new ViewDraws(scene.draws, feed);
    this.camera = new Uniform(gpu, 'picking camera', CAMERA_FLOATS);
    this.ids = gpu.createTexture({ label: 'picked pixel', size: [1, 1], format: FORMAT, usage });
    this.depth = gpu.createTexture({ label: 'picked depth', size: [1, 1], format: DEPTH_FORMAT, usage });
    this.painter = new SurfacePainter(scene.surfaces, 'picking', false);
    this.painter.passGroup = gpu.createBindGroup('picking', layouts.camera, [this.camera.buffer]);
  }

  /** All commands are submitted before the first wait. Null also if the frame is abandoned. */
  async pick(frame: Frame, x: number, y: number): Promise<PixelHit | null> {
    const { draws, painter, camera } = this;
    const { gpu } = this.supplies;
    const feed = draws.refresh('cpu', false);
    const { eye } = feed;
    if (x < 0 || y < 0 || x >= eye.width || y >= eye.height) return null;
    const queue = feed.pickingQueue();
    const set = draws.prepare(queue) as QueuedDraws;
    const [left, top] = [Math.floor(x), Math.floor(y)];
    const volume = frustumOfRect(eye as Viewpoint, new Planes(), left, top, left + 1, top + 1);
    set.aimRows({ volume, tolerance: queue.outlook.tolerance }, eye, false);
    painter.begin(frame, formatsOf(FORMAT, 1), cutFeature(feed));
    painter.request(set);
    const caps = draws.prepareCaps(frame, true);
    if (caps) painter.request(caps);
    if (frame.misses > 0) return null;

    packCamera(narrowed(eye, left, top), camera.floats);
    camera.send();
    const encoder = gpu.device.createCommandEncoder({ label: 'pick' });
    set.cull(encoder);
    const depth = this.depth.createView();
    const pass = encoder.beginRenderPass({
      label: 'picking',
      colorAttachments: [{ view: this.ids.createView(), loadOp: 'clear', storeOp: 'store' }],
      depthStencilAttachment: { view: depth, depthClearValue: 0, depthLoadOp: 'clear', depthStoreOp: 'discard' },
    });
    set.drawOpaque(pass, painter);
    set.drawBlended(pass, painter);
    caps?.draw(pass, painter);
    pass.end();
    gpu.device.queue.submit([encoder.finish()]);
    draws.submitted();

    // Slots and the eye may change before the GPU answers.
    const nodes = feed.copyNodesBySlot();
    const nameRow = set.rowNamer();
    const capList = caps?.caps.entries;
    const origin = eye.position.slice();
    const { buffer } = await readRows(gpu, this.ids, 16);
    const id = new Uint32Array(buffer)[0] - 1;
    if (id < 0) return null;
    const fromEye = new Float32Array(buffer, 4, 3);
    const place = { point: addScaled(origin, fromEye, 1), distance: length(fromEye) };
    const cap = capList?.[id - FIRST_CAP_ID]?.cap;
    if (cap) return { node: cap.node, ...place, instance: cap.instance ?? 0, section: cap.face.section };
    const { slot, row } = nameRow(id) ?? { slot: id, row: 0 };
    return { node: nodes[slot], ...place, instance: row };
  }

  dispose(): void {
    this.draws.dispose();
    this.camera.dispose();
    this.supplies.gpu.free(this.ids);
    this.supplies.gpu.free(this.depth);
  }
}

function narrowed(eye: Eye, x: number, y: number): Eye {
  const wide = (eye.maxX - eye.minX) / eye.width;
  const tall = (eye.maxY - eye.minY) / eye.height;
  const [minX, maxY] = [eye.minX + x * wide, eye.maxY - y * tall];
  return { ...eye, minX, maxX: minX + wide, minY: maxY - tall, maxY };
}
