import type { CapDraws } from '../caps/cap-draws.ts';
import type { DrawSet, Painter } from '../draws/draw-state.ts';
import type { EdgePass } from '../edges/edge-pass.ts';
import type { FrameSettings } from '../settings.ts';
import type { Supplies } from '../supplies.ts';
import type { Attachments } from '../view/attachments.ts';
import type { Destination } from '../view/targets.ts';
import type { GhostPass } from './ghost-pass.ts';

/** All that a view's colour passes are encoded from. */
export interface ColorWork {
  readonly set: DrawSet;
  readonly painter: Painter;
  readonly caps: CapDraws | null;
  readonly ghosts: GhostPass | null;
  readonly edges: EdgePass | null;
  readonly attachments: Attachments;
  readonly destination: Destination;
  readonly settings: FrameSettings;
}

/** Opaque and masked, edges, the sky, blended, caps, then ghosts. Occlusion culling splits the first in two, around its test of the depth. */
export function encodeColor(supplies: Supplies, encoder: GPUCommandEncoder, work: ColorWork): void {
  const { set, painter, caps, ghosts, edges, attachments, destination, settings } = work;
  const { depth, samples, inset } = attachments;
  const [r, g, b, a] = settings.clearColor;
  const clearValue = [r * a, g * a, b * a, a];
  const output = destination.texture().createView({ format: destination.format, ...oneLayer(destination.layer) });
  const picture = inset ?? output;
  const begin = (label: string, loadOp: GPULoadOp, last: boolean) => {
    const resolveTarget = samples && last ? picture : undefined;
    const storeOp = resolveTarget ? 'discard' : 'store';
    const depthStoreOp = last && !destination.depth ? 'discard' : 'store';
    return encoder.beginRenderPass({
      label,
      colorAttachments: [{ view: samples ?? picture, resolveTarget, clearValue, loadOp, storeOp }],
      depthStencilAttachment: { view: depth, depthClearValue: 0, depthLoadOp: loadOp, depthStoreOp },
    });
  };

  // The caller's depth is that of solid things, so ghosts wait until it is copied.
  const ghostsWait = ghosts !== null && Boolean(destination.depth);
  set.cull(encoder);
  edges?.follow(encoder);
  ghosts?.cull(encoder);
  let pass = begin('colour', 'clear', !set.occludes && !ghostsWait);
  const group = (label: string, draw: () => void) => {
    pass.pushDebugGroup(label);
    draw();
    pass.popDebugGroup();
  };
  group('opaque and masked', () => set.drawOpaque(pass, painter));
  if (edges) group('edges', () => edges.draw(pass));
  if (set.occludes) {
    pass.end();
    set.cullOccluded(encoder, attachments.depthTexture);
    edges?.follow(encoder);
    pass = begin('colour, after occlusion culling', 'load', !ghostsWait);
    group('newly in sight', () => set.drawRevealed(pass, painter));
    if (edges) group('their edges', () => edges.drawCulled(pass));
  }
  if (settings.sky) {
    group('sky', () => {
      pass.setPipeline(supplies.screen.sky(destination.format, attachments.depthTexture.sampleCount));
      pass.setBindGroup(0, supplies.screen.emptyGroup);
      pass.setBindGroup(1, painter.passGroup);
      pass.draw(3);
    });
  }
  group('blended', () => set.drawBlended(pass, painter));
  if (caps) group('caps', () => caps.draw(pass, painter));
  if (ghosts && !ghostsWait) group('ghosts', () => ghosts.draw(pass, painter.passGroup));
  pass.end();

  if (destination.depth) {
    const view = destination.depth.createView(oneLayer(0));
    const depthStencilAttachment = { view, depthLoadOp: 'load', depthStoreOp: 'store' } as const;
    const depthPass = encoder.beginRenderPass({ label: 'depth target', colorAttachments: [], depthStencilAttachment });
    copy(supplies, depthPass, supplies.screen.copyDepth(attachments.depthTexture.sampleCount), depth, destination);
  }
  if (ghosts && ghostsWait) {
    pass = begin('ghosts', 'load', true);
    ghosts.draw(pass, painter.passGroup);
    pass.end();
  }
  if (inset) {
    const colorAttachments = [{ view: output, loadOp: 'load', storeOp: 'store' } as const];
    const pipeline = supplies.screen.copyColor(destination.format);
    copy(supplies, encoder.beginRenderPass({ label: 'viewport', colorAttachments }), pipeline, inset, destination);
  }
}

const oneLayer = (baseArrayLayer: number): GPUTextureViewDescriptor => ({
  dimension: '2d',
  mipLevelCount: 1,
  baseArrayLayer,
  arrayLayerCount: 1,
});

/** What lies beyond the destination's edge is left out. */
function copy(
  { gpu }: Supplies,
  pass: GPURenderPassEncoder,
  pipeline: GPURenderPipeline,
  source: GPUTextureView,
  { viewport, width, height, texture }: Destination,
): void {
  const { x, y } = viewport ?? { x: 0, y: 0 };
  const whole = texture();
  if (x < whole.width && y < whole.height) {
    pass.setScissorRect(x, y, Math.min(width, whole.width - x), Math.min(height, whole.height - y));
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, gpu.createBindGroup(pipeline.label, pipeline.getBindGroupLayout(0), [source]));
    pass.draw(3, 1, 0, x + y * 0x10000);
  }
  pass.end();
}
