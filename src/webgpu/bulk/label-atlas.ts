import { TextureUsage } from '../device/flags.ts';
import type { GpuContext } from '../device/gpu-context.ts';
import type { Typesetter } from './typesetter.ts';

/** As wide as the widest label. */
const WIDTH = 2048;
const FIRST_SHELVES = 4;

/**
 * The pictures of the labels that one view has lately shown, on shelves of one line each. Those that it shows at once
 * never overlap, so the atlas follows the size of the picture, not the number of labels.
 */
export class LabelAtlas {
  readonly typesetter: Typesetter;
  view!: GPUTextureView;
  private texture: GPUTexture | null = null;
  /** By text: x in the low 16 bits, and y in the high. */
  private readonly corners = new Map<string, number>();
  private shelves = 0;
  private x = 0;
  private shelf = 0;
  private readonly gpu: GpuContext;

  constructor(gpu: GpuContext, typesetter: Typesetter) {
    this.gpu = gpu;
    this.typesetter = typesetter;
    this.startOver(FIRST_SHELVES);
  }

  /** Makes sure of the pictures of these rows, and gives their corners. Past the largest texture, the last get none. */
  hold(rows: readonly number[]): number[] {
    const { typesetter } = this;
    const { texts } = typesetter.look;
    const spanOf = (some: readonly number[]) => some.reduce((sum, row) => sum + typesetter.widthOf(row), 0);
    // A shelf is left for a label that does not fit, so two in a row hold more than one's width.
    const shelvesFor = (some: readonly number[]) => Math.ceil(spanOf(some) / WIDTH) * 2 + 1;
    const missing = rows.filter((row) => !this.corners.has(texts[row]));
    if (missing.length > 0 && this.shelf + shelvesFor(missing) > this.shelves) this.startOver(shelvesFor(rows) + 1);
    const corners: number[] = [];
    for (const row of rows) {
      const corner = this.corners.get(texts[row]) ?? this.add(row);
      if (corner === null) break;
      corners.push(corner);
    }
    return corners;
  }

  dispose(): void {
    this.gpu.free(this.texture);
  }

  private add(row: number): number | null {
    const { gpu, typesetter } = this;
    const { height } = typesetter;
    const width = typesetter.widthOf(row);
    if (this.x + width > WIDTH) [this.x, this.shelf] = [0, this.shelf + 1];
    if (this.shelf >= this.shelves) return null;
    const origin = [this.x, this.shelf * height];
    const pixels = typesetter.paint(row);
    const target = { texture: this.texture as GPUTexture, origin };
    gpu.device.queue.writeTexture(target, pixels, { bytesPerRow: width * 4 }, [width, height]);
    gpu.stats.bytesUploaded += pixels.length;
    this.x += width;
    const corner = origin[0] | (origin[1] << 16);
    this.corners.set(typesetter.look.texts[row], corner);
    return corner;
  }

  private startOver(shelves: number): void {
    const { gpu } = this;
    const { height } = this.typesetter;
    const wanted = Math.min(shelves, Math.floor(gpu.device.limits.maxTextureDimension2D / height));
    this.corners.clear();
    this.x = this.shelf = 0;
    if (wanted <= this.shelves) return;
    gpu.free(this.texture);
    this.shelves = wanted;
    const usage = TextureUsage.TEXTURE_BINDING | TextureUsage.COPY_DST;
    const size: [number, number] = [WIDTH, wanted * height];
    this.texture = gpu.createTexture({ label: 'labels', size, format: 'rgba8unorm-srgb', usage });
    this.view = this.texture.createView();
  }
}
