import { affineFromMatrix, columnOf, invertAffine, largestScale, mapPoint } from '../../base/affine.ts';
import { checkFunction, checkNumber, checkPositive } from '../../base/arguments.ts';
import type { NodeHandle } from '../../base/handles.ts';
import { dot } from '../../base/vectors.ts';
import type { Scene } from '../../scene/scene.ts';
import { addPlane, Planes } from '../../spatial/planes.ts';
import { pixelsPerUnit, type Viewpoint } from '../../view/viewpoint.ts';
import type { StreamLayerOptions } from '../options.ts';
import type { Volume } from '../volume.ts';
import { Tile, type TileSource } from './tile.ts';

/** A camera in a layer's space, so that no volume is ever mapped. */
interface Viewer {
  readonly viewpoint: Viewpoint;
  readonly position: Float64Array;
  readonly planes: Planes;
}

/** Of two cells in range, the one in view goes first unless it is this many times further away. */
const IN_VIEW_LEAD = 4;

export type LayerSettings = Required<Pick<StreamLayerOptions, 'pixelError' | 'offscreenDetail'>> &
  Pick<StreamLayerOptions, 'onLoad'>;

export function makeLayerSettings({
  pixelError = 16,
  offscreenDetail = 0.25,
  onLoad,
}: StreamLayerOptions): LayerSettings {
  return {
    pixelError: checkPositive('pixelError', pixelError),
    offscreenDetail: checkNumber('offscreenDetail', offscreenDetail, 0, 1),
    onLoad: onLoad === undefined ? undefined : checkFunction('onLoad', onLoad),
  };
}

/** One tree of tiles under one node, and how much the cameras need each part of it. A need above 1 is to be met. */
export class Layer {
  readonly node: NodeHandle;
  readonly root: Tile;
  readonly settings: LayerSettings;
  /** Null while the layer is flattened. */
  localFromWorld: number[] | null = null;
  viewers: readonly Viewer[] = [];
  private scale = 1;
  private loadedBytes = 0;
  private loadedCount = 0;

  constructor(node: NodeHandle, root: TileSource, settings: LayerSettings) {
    this.node = node;
    this.root = new Tile(root, this, null);
    this.settings = settings;
  }

  /** The mean size of the contents so far; 0 before the first. */
  get usualBytes(): number {
    return this.loadedCount && Math.ceil(this.loadedBytes / this.loadedCount);
  }

  noteSize(bytes: number): void {
    this.loadedBytes += bytes;
    this.loadedCount++;
  }

  watch(scene: Scene, viewpoints: readonly Viewpoint[]): void {
    const world = affineFromMatrix('the world matrix of a layer', scene.getWorldMatrix(this.node));
    const inverse = invertAffine(world);
    this.localFromWorld = inverse;
    this.scale = largestScale(world, 0);
    this.viewers =
      inverse && scene.isEnabled(this.node)
        ? viewpoints.map((viewpoint) => ({
            viewpoint,
            position: Float64Array.from(mapPoint(inverse, viewpoint.position)),
            planes: pullBack(viewpoint.frustum(new Planes()), world),
          }))
        : [];
  }

  /** The pixels that an error covers at the near side of a volume, over those that are allowed. */
  needForDetail(volume: Volume, error: number): number {
    const { scale, settings } = this;
    let most = 0;
    for (const viewer of this.viewers) {
      const share = volume.touches(viewer.planes) ? 1 : settings.offscreenDetail;
      const pixels = error * scale * pixelsPerUnit(viewer.viewpoint, volume.distanceTo(viewer.position) * scale);
      if (pixels * share > most) most = pixels * share;
    }
    return most / settings.pixelError;
  }

  /** 0 beyond the range. */
  needInRange(volume: Volume, range: number): number {
    let most = 0;
    for (const viewer of this.viewers) {
      const distance = volume.distanceTo(viewer.position);
      if (distance < range)
        most = Math.max(most, (range / distance) * (volume.touches(viewer.planes) ? IN_VIEW_LEAD : 1));
    }
    return most;
  }

  admits({ requestVolume }: TileSource): boolean {
    return !requestVolume || this.viewers.some(({ position }) => requestVolume.distanceTo(position) === 0);
  }
}

/** The planes in the space that `map` leads from. */
function pullBack({ count, values }: Planes, map: readonly number[]): Planes {
  const planes = new Planes();
  for (let at = 0; at < count * 4; at += 4) {
    const normal = values.subarray(at);
    const [x, y, z, shift] = [0, 1, 2, 3].map((column) => dot(normal, columnOf(map, column)));
    addPlane(planes, x, y, z, shift + normal[3]);
  }
  return planes;
}
