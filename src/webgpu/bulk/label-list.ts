import type { Affine } from '../../base/affine.ts';
import { IntList } from '../../base/int-list.ts';
import type { LabelFeed, RowTable } from '../../view/bulk-feed.ts';
import type { Eye } from '../../view/render-feed.ts';
import type { GpuContext } from '../device/gpu-context.ts';
import { LabelAtlas } from './label-atlas.ts';
import type { Typesetter } from './typesetter.ts';

/** Of what `LabelFeed.choose` lists for each label. */
const CHOICE = 3;

/** The labels of one layer that one pass draws, as rows.wgsl reads them. */
export class LabelList {
  atlas: LabelAtlas | null = null;
  private readonly chosen = new IntList();
  private readonly gpu: GpuContext;

  constructor(gpu: GpuContext) {
    this.gpu = gpu;
  }

  /** Chooses them, and has their pictures painted if the pass `paints`. It adds their places to `places`. */
  write(
    { labels, table, typesetter }: { labels: LabelFeed; table: RowTable; typesetter: Typesetter },
    { world, eye, paints }: { world: Affine; eye: Eye; paints: boolean },
    list: IntList,
    places: IntList,
  ): void {
    const { chosen } = this;
    const { height } = typesetter;
    chosen.length = 0;
    labels.choose(world, eye, height, (row) => typesetter.widthOf(row), chosen);
    const rows = Array.from({ length: chosen.length / CHOICE }, (_, i) => table.order[chosen.array[i * CHOICE]]);
    if (paints && this.atlas?.typesetter !== typesetter) {
      this.atlas?.dispose();
      this.atlas = new LabelAtlas(this.gpu, typesetter);
    }
    const corners = this.atlas?.hold(rows) ?? rows.map(() => 0);
    for (const [i, corner] of corners.entries()) {
      const [place, left, top] = chosen.array.subarray(i * CHOICE, (i + 1) * CHOICE);
      places.push(place);
      list.push(place);
      list.push((left & 0xffff) | (top << 16));
      list.push(typesetter.widthOf(rows[i]) | (height << 16));
      list.push(corner);
    }
  }

  dispose(): void {
    this.atlas?.dispose();
  }
}
