// The part of a render feed that is about light. All of it is as of the feed's last cull, and the scene must not have
// changed since. A light or a probe is known by an id, which stays the same from frame to frame.
import type { Vec3 } from '../base/vectors.ts';
import type { Light } from '../graph/components/light.ts';
import type { Probe } from '../graph/components/probe.ts';
import type { DrawList, RenderFeed } from './render-feed.ts';

/** A stretch of the view's depth, and all that can throw a sun's shadow on it. */
export interface Cascade {
  readonly near: number;
  readonly far: number;
  readonly casters: DrawList;
}

export interface PlacedProbe {
  readonly id: number;
  readonly position: Vec3;
  /** Replaced whenever the probe is set. */
  readonly probe: Probe;
}

/** A second look at the view's scene, with the view's layers, from wherever a probe is. */
export interface ProbeView {
  readonly feed: RenderFeed;
  /** Points a square picture of 90° along `forward`. */
  aim(probe: PlacedProbe, forward: Readonly<Vec3>, up: Readonly<Vec3>): void;
  dispose(): void;
}

export interface LightingFeed {
  /** The lights that reach into the view. */
  readonly lightCount: number;
  /** How many of them cast shadows. */
  readonly shadowCount: number;
  idOf(index: number): number;
  /** Writes the light's position, and then the unit axis that it shines against, into `pose`. */
  lightOf(index: number, pose: Float64Array): Light;
  /** For a point or spot that casts shadows. */
  castersOf(id: number): DrawList;
  /** For a directional light that casts shadows. Near to far. */
  cascadesOf(id: number): readonly Cascade[];
  /** In the whole scene. */
  readonly probeCount: number;
  /** The probes that reach into the view. */
  listProbes(): PlacedProbe[];
  createProbeView(): ProbeView;
}
