import { HelioError } from '../../base/errors.ts';
import type { Fault, Frame } from './frame.ts';
import type { RenderStats } from './render-stats.ts';

/** A chunk of the renderer that a page fetches when a frame first needs it. */
export class LazyCode<Code> {
  /** Null until it has arrived. */
  code: Code | null = null;
  private readonly subject: string;
  private readonly load: () => Promise<Code>;
  /** By renderer, so that each counts its own wait and reports its own fault. */
  private readonly requests = new WeakMap<RenderStats, Promise<void> | Fault>();

  /** `subject` is what the code draws. */
  constructor(subject: string, load: () => Promise<Code>) {
    this.subject = subject;
    this.load = load;
  }

  /** For what runs only once it has arrived. */
  get loaded(): Code {
    return this.code as Code;
  }

  /** Null if the frame has to do without, which it is then told. A wait counts among the `pipelinesPending`. */
  for(frame: Frame, stats: RenderStats): Code | null {
    if (this.code) return this.code;
    const request = this.requests.get(stats) ?? this.fetch(stats);
    this.requests.set(stats, request);
    if (request instanceof Promise) frame.miss(request);
    else frame.fail(request);
    return null;
  }

  private async fetch(stats: RenderStats): Promise<void> {
    stats.pipelinesPending++;
    try {
      this.code = await this.load();
    } catch (cause) {
      const error = new HelioError('UNSUPPORTED', `the code that draws ${this.subject} did not load`, { cause });
      this.requests.set(stats, { error, reported: false });
    }
    stats.pipelinesPending--;
  }
}
