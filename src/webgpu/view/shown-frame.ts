import type { RenderFeed } from '../../view/render-feed.ts';
import { areAlike, type FrameSettings } from '../settings.ts';
import type { Destination } from './targets.ts';

/** Rises with all that changes the picture of a feed that is up to date. */
const revisionOf = ({ cullCount, instances }: RenderFeed) =>
  cullCount + instances.colorRevision + instances.highlightRevision;

const placeOf = ({ width, height, format, viewport }: Destination) =>
  [width, height, format, viewport?.x, viewport?.y].join();

/** What `render` last drew of a view, to tell whether another frame would differ. */
export class ShownFrame {
  /** False if the frame did without something, or was outdated from outside. */
  isWhole: boolean;
  private readonly feed: RenderFeed;
  private readonly revision: number;
  private readonly destination: Destination;
  private readonly settings: FrameSettings;
  private readonly target: GPUTexture | undefined;

  constructor(
    feed: RenderFeed,
    destination: Destination,
    settings: FrameSettings,
    target: GPUTexture | undefined,
    isWhole: boolean,
  ) {
    this.feed = feed;
    this.revision = revisionOf(feed);
    this.destination = destination;
    this.settings = settings;
    this.target = target;
    this.isWhole = isWhole;
  }

  wasAskedWith(destination: Destination, settings: FrameSettings, target: GPUTexture | undefined): boolean {
    const isInPlace =
      placeOf(this.destination) === placeOf(destination) && this.destination.depth === destination.depth;
    return isInPlace && this.target === target && areAlike(this.settings, settings);
  }

  /** `feed` is up to date. */
  isOf(feed: RenderFeed): boolean {
    return feed === this.feed && revisionOf(feed) === this.revision;
  }
}
