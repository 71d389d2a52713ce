import type { FrameProfile } from 'helio-scene/debug';
import type { RenderStats } from 'helio-scene/webgpu';
import { countOf, formatCount } from '../ui/format.ts';

export const LOG_SECONDS = 6;

export interface Sample {
  /** In seconds, on the log's own clock, which stands still while it is paused. */
  readonly time: number;
  readonly profile: FrameProfile;
  /** The renderer's counts for its last frame. */
  readonly gpu: RenderStats | null;
}

export interface FrameStage {
  readonly title: string;
  readonly field: Extract<keyof FrameProfile, `${string}Ms`>;
  /** The kinds of component that it runs. A scene that has none of them does not have the stage. */
  readonly runs?: readonly string[];
  work?(sample: Sample): string;
}

/** In the order in which they run. */
export const STAGES: readonly FrameStage[] = [
  { title: 'Scripts', field: 'scriptsMs', runs: ['helio.scripts'] },
  { title: 'Animation', field: 'animationMs', runs: ['helio.animation'] },
  { title: 'Physics', field: 'physicsMs', runs: ['helio.physicsProxy'] },
  { title: 'Constraints', field: 'constraintsMs', runs: ['helio.constraint', 'helio.shotList'] },
  { title: 'Transforms', field: 'transformMs', work: ({ profile }) => countOf(profile.transformsUpdated, 'node') },
  { title: 'Index', field: 'indexMs', work: ({ profile }) => countOf(profile.boundsUpdated, 'box', 'boxes') },
  {
    title: 'Visibility',
    field: 'visibilityMs',
    work: ({ profile }) => (profile.culling === 'gpu' ? 'on the GPU' : `${formatCount(profile.visibleCount)} visible`),
  },
  { title: 'Detail', field: 'lodMs', work: ({ profile }) => `${formatCount(profile.lodCount)} with levels` },
  { title: 'Queue', field: 'queueMs', work: ({ profile }) => countOf(profile.drawCount, 'draw') },
  { title: 'Lights', field: 'lightMs', work: ({ profile }) => countOf(profile.lightCount, 'light') },
  { title: 'Shadows', field: 'shadowMs', work: ({ profile }) => countOf(profile.shadowDrawCount, 'draw') },
  { title: 'Commands', field: 'renderMs', work: ({ gpu }) => (gpu ? countOf(gpu.drawCount, 'draw') : 'no renderer') },
];

export const totalMs = ({ profile }: Sample): number => STAGES.reduce((sum, { field }) => sum + profile[field], 0);

/** The frames of the last seconds in which anything was done. */
export class FrameLog {
  readonly samples: Sample[] = [];
  now = 0;

  add(seconds: number, profile: FrameProfile, gpu: RenderStats | null): void {
    const { samples } = this;
    this.now += seconds;
    if (profile.updateCount + profile.cullCount + profile.renderCount > 0)
      samples.push({ time: this.now, profile, gpu: gpu && { ...gpu } });
    while (samples.length > 0 && samples[0].time <= this.now - LOG_SECONDS) samples.shift();
  }

  measure(ms: (sample: Sample) => number): { mean: number; worst: number } {
    const times = this.samples.map(ms);
    return { mean: times.reduce((sum, time) => sum + time, 0) / (times.length || 1), worst: Math.max(0, ...times) };
  }

  /** The rate of frames; or for a picture that is drawn only when it changes, their number. */
  pace(field: 'renderCount' | 'updateCount'): string {
    const [name, seconds] = [field === 'renderCount' ? 'frame' : 'update', Math.min(this.now, LOG_SECONDS)];
    const count = this.samples.reduce((sum, { profile }) => sum + profile[field], 0);
    if (count === 0) return 'Idle';
    if (count < this.samples.length / 2 || count < seconds) return `${countOf(count, name)} in ${Math.ceil(seconds)} s`;
    return `${Math.round(count / (seconds || 1))} ${name}s/s`;
  }

  /** The slowest frame of each equal span of time, oldest first. The spans are fixed on the clock, so a spike keeps its shape. */
  slowest(spans: number): (Sample | null)[] {
    const spanOf = (time: number) => Math.floor((time * spans) / LOG_SECONDS);
    const columns = new Array<Sample | null>(spans).fill(null);
    for (const sample of this.samples) {
      const at = spans - 1 - spanOf(this.now) + spanOf(sample.time);
      const rival = columns[at];
      if (at >= 0 && (!rival || totalMs(sample) > totalMs(rival))) columns[at] = sample;
    }
    return columns;
  }
}
