import type { Drawable } from '../graph/drawable.ts';
import { MIRRORED } from '../kernels/layout.ts';
import { FoundList } from '../spatial/frustum-walk.ts';
import { Planes } from '../spatial/planes.ts';
import type { Region } from '../spatial/region.ts';
import { Apparent, LevelChooser } from './detail.ts';
import type { QueueKind } from './render-queue.ts';
import type { ViewSettings } from './view-options.ts';
import type { Viewpoint } from './viewpoint.ts';
import type { Workshop } from './workshop.ts';

/** The mesh nodes that one pass sees, each with the key of the drawable to draw it with. */
export class VisibilityList extends FoundList {
  levels = new LevelChooser();
  /** Level 1 is a chunk's proxy, and level 0 its content. */
  proxies = new LevelChooser();
  /** What it was last gathered from. */
  readonly volume = new Planes();
  boxesTested = 0;
  chunksEntered = 0;
  proxiesUsed = 0;
  /** Whether it was filled from the few nodes that are isolated or ghosted, and not from the index. */
  isListed = false;
  /** Listing one of those costs about as much as walking and sifting this many: 32 ns against 14, among 500,000. */
  listingCost = 3;
  readonly castersOnly: boolean;
  readonly ghostsOnly: boolean;
  private readonly apparent = new Apparent();
  readonly workshop: Workshop;

  constructor(workshop: Workshop, kind: QueueKind) {
    super(workshop.graph.machine.heap);
    this.workshop = workshop;
    this.castersOnly = kind === 'shadow';
    this.ghostsOnly = kind === 'ghost';
  }

  get tolerance(): number {
    return this.levels.tolerance;
  }

  /** Fills the list with what is in the volume and passes the settings, and leaves it tallied in the workshop. */
  gather(volume: Planes, back: ArrayLike<number>, eye: Viewpoint, settings: ViewSettings): void {
    const { display, tally } = this.workshop;
    this.tune(settings);
    this.volume.count = volume.count;
    this.volume.values.set(volume.values);
    eye.cuts?.narrow(this.volume);
    this.count = this.boxesTested = this.chunksEntered = this.proxiesUsed = 0;
    this.isListed = display?.listFew(this, this.workshop) ?? false;
    if (!this.isListed) this.walkIndex(back, eye, settings);
    eye.cuts?.sift(this, this.workshop.scene);

    tally.count(this);
    if (!this.needsSifting(settings)) return;
    this.sift(eye, settings);
    tally.count(this);
  }

  /** Takes the settings by which levels and proxies are chosen. */
  tune({ lodBias, shadowLodBias, lodHysteresis }: ViewSettings): void {
    const { levels, proxies } = this;
    levels.tolerance = proxies.tolerance = 1 / (lodBias * (this.castersOnly ? shadowLodBias : 1));
    levels.hysteresis = proxies.hysteresis = lodHysteresis;
  }

  /** Gives each node with LOD the key of its level, and returns how many there were. The list must be tallied, and stays so. */
  chooseLevels(eye: Viewpoint): number {
    const { graph, tally } = this.workshop;
    const { drawables, handles } = graph;
    let some = false;
    for (let i = 0; i < tally.size && !some; i++) some = drawables.get(tally.keys.array[i] >> 1).levels.length > 0;
    if (!some) return 0;

    const refs = this.refs.array;
    const keys = this.keys.array;
    const worlds = graph.worlds.values.array;
    let chosen = 0;
    for (let i = 0; i < this.count; i++) {
      const drawable = drawables.get(keys[i] >> 1);
      if (drawable.levels.length === 0) continue;
      const apparent = this.apparent.measure(eye, worlds, handles.rowOfLive(refs[i]), drawable);
      const level = this.levels.choose(refs[i], drawable.levels, apparent);
      if (level > 0) keys[i] = (drawable.levels[level - 1].id << 1) | (keys[i] & MIRRORED);
      chosen++;
    }
    tally.count(this);
    return chosen;
  }

  admits({ renderer }: Drawable, settings: ViewSettings): boolean {
    return (renderer.layers & settings.layers) !== 0 && (renderer.castShadow || !this.castersOnly);
  }

  collectMeshes(region: Region): void {
    this.workshop.walk.collect(region.still, this);
    this.workshop.walk.collect(region.moving, this);
  }

  private walkIndex(back: ArrayLike<number>, eye: Viewpoint, settings: ViewSettings): void {
    const { walk, index, chunks, display } = this.workshop;
    walk.aim(this.volume, back);
    this.collectMeshes(index.regions.outermost);
    chunks?.gather(this, eye, settings);
    this.boxesTested = walk.boxesTested;
    display?.sift(this);
  }

  private needsSifting(settings: ViewSettings): boolean {
    const { graph, tally } = this.workshop;
    for (let i = 0; i < tally.size; i++) {
      if (!this.admits(graph.drawables.get(tally.keys.array[i] >> 1), settings)) return true;
    }
    return settings.minPixelSize > 0;
  }

  private sift(eye: Viewpoint, settings: ViewSettings): void {
    const { drawables, handles, worlds } = this.workshop.graph;
    const { minPixelSize } = settings;
    const refs = this.refs.array;
    const keys = this.keys.array;
    let kept = 0;
    for (let i = 0; i < this.count; i++) {
      const drawable = drawables.get(keys[i] >> 1);
      if (!this.admits(drawable, settings)) continue;
      if (minPixelSize > 0) {
        const { diameter } = this.apparent.measure(eye, worlds.values.array, handles.rowOfLive(refs[i]), drawable);
        // A lone point has no size, and is drawn a pixel wide all the same.
        if (diameter < minPixelSize && diameter > 0) continue;
      }
      refs[kept] = refs[i];
      keys[kept++] = keys[i];
    }
    this.count = kept;
  }
}
