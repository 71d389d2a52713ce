import { signal } from '@preact/signals';
import type { View } from 'helio-scene';
import { createRenderer, type FrameOptions, type Renderer } from 'helio-scene/webgpu';
import type { InspectorState } from '../state/inspector-state.ts';
import { plainWords } from '../state/notices.ts';
import { linearColor } from '../ui/css-color.ts';

/** The inspector's own canvas: all of the picture in `helio view`, and the free camera's over an application. */
export class Picture {
  /** Why nothing can be drawn; null while something can, or may yet. */
  readonly fault = signal<string | null>(null);
  private readonly state: InspectorState;
  private readonly canvas: HTMLCanvasElement;
  private own: Renderer | null = null;
  private asked = false;
  private disposed = false;
  private borrowed: { device: GPUDevice; texture: GPUTexture } | null = null;

  constructor(state: InspectorState, canvas: HTMLCanvasElement) {
    this.state = state;
    this.canvas = canvas;
    if (!state.hosted) this.createOwn();
  }

  /** Draws the view, if it has changed. */
  draw(view: View, look: FrameOptions): void {
    const { state } = this;
    if (state.hosted && state.renderer && !this.asked) {
      this.drawWith(state.renderer, view, look);
      return;
    }
    if (!this.asked) this.createOwn();
    if (!this.own) return;
    const options = { ...look, clearColor: look.clearColor ?? linearColor(getComputedStyle(this.canvas).color) };
    if (this.own.needsRender(view, options)) this.own.render(view, options);
  }

  /** Frees what the free camera took of an application's device. */
  rest(): void {
    this.borrowed?.texture.destroy();
    this.borrowed = null;
  }

  dispose(): void {
    this.disposed = true;
    this.rest();
    if (!this.state.hosted && this.own) this.state.setTarget({ renderer: null, canvas: null });
    this.own?.dispose();
  }

  private async createOwn(): Promise<void> {
    const { state, canvas } = this;
    this.asked = true;
    try {
      const renderer = await createRenderer({
        canvas,
        pixelRatio: 'device',
        onError: (error) => state.notices.error(error),
      });
      if (this.disposed) return renderer.dispose();
      this.own = renderer;
      if (!state.hosted) state.setTarget({ renderer, canvas });
    } catch (error) {
      this.fault.value = plainWords(error);
    }
  }

  /**
   * The application's renderer has the scene on the GPU already, and its look. It draws into a texture that stays,
   * since a canvas gives a new one in each frame, and `needsRender` would never be false.
   */
  private drawWith(renderer: Renderer, view: View, look: FrameOptions): void {
    const { canvas } = this;
    const { device } = renderer;
    const { RENDER_ATTACHMENT, COPY_SRC, COPY_DST } = GPUTextureUsage;
    const context = canvas.getContext('webgpu') as GPUCanvasContext;
    const stored = navigator.gpu.getPreferredCanvasFormat();
    const format = `${stored}-srgb` as GPUTextureFormat;
    const size = [canvas.clientWidth, canvas.clientHeight].map((side) =>
      Math.min(Math.round(side * devicePixelRatio), device.limits.maxTextureDimension2D),
    );
    const last = this.borrowed;
    if (last?.device !== device || last.texture.width !== size[0] || last.texture.height !== size[1]) {
      this.rest();
      [canvas.width, canvas.height] = size;
      context.configure({ device, format: stored, usage: COPY_DST, alphaMode: 'premultiplied' });
    }
    const usage = RENDER_ATTACHMENT | COPY_SRC;
    this.borrowed ??= {
      device,
      texture: device.createTexture({ label: 'free camera', size, format: stored, viewFormats: [format], usage }),
    };
    const { texture } = this.borrowed;
    if (!renderer.needsRender(view, { ...look, target: texture, format })) return;
    renderer.render(view, { ...look, target: texture, format });
    const encoder = device.createCommandEncoder({ label: 'free camera' });
    encoder.copyTextureToTexture({ texture }, { texture: context.getCurrentTexture() }, size);
    device.queue.submit([encoder.finish()]);
  }
}
