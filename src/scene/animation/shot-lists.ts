import { checkArray, checkInteger, checkNumber, checkObject, checkPositive } from '../../base/arguments.ts';
import { HelioError, invalid } from '../../base/errors.ts';
import type { NodeHandle } from '../../base/handles.ts';
import type { ComponentStore } from '../../graph/components/component-store.ts';
import type { Graph } from '../../graph/graph.ts';
import { perGraph } from '../../graph/per-graph.ts';
import { nodeOrNull } from '../../graph/references.ts';
import { isDisabled } from '../../graph/visibility.ts';
import { animationStore } from './animator.ts';
import { makeConstraint } from './constraint.ts';
import { LiveStore } from './live-store.ts';
import { type Rules, rulesOf, Solver } from './solver.ts';

/** One camera, from a time until the next shot starts. */
export interface Shot {
  /** In seconds. */
  readonly start: number;
  /** While it is null, destroyed or without a camera, the picture stays as it last was. */
  readonly camera: NodeHandle | null;
}

/** Makes a node a camera that takes the place and the lens of each shot's camera in turn. Give that node to a view. */
export interface ShotListOptions {
  /** One or more, by rising `start`. The first also covers the time before it. */
  shots: readonly Shot[];
  /** In seconds. It runs on in `scene.update(dt)`, while the node is enabled. Default: 0. */
  time?: number;
  /** 0 pauses it. Default: 1. */
  speed?: number;
  /** After this long, the list starts again. Default: `Infinity`. */
  duration?: number;
  /** A node whose animation gives the time, so that the cuts pause, seek and loop with its clip. Default: null. */
  clock?: NodeHandle | null;
}

/** A list of shots with every default filled in. */
export type ShotList = Readonly<Required<ShotListOptions>>;

/** The lists of shots of a scene. */
export interface ShotListStore extends ComponentStore<ShotListOptions, ShotList> {
  /** The index of the shot that the node shows; −1 if it has no list. It changes at each cut. */
  getShotIndex(node: NodeHandle): number;
}

function makeShotList(options: ShotListOptions): ShotList {
  const { time = 0, speed = 1, duration = Infinity, clock = null } = checkObject('shot list', options);
  const shots = checkArray('shots', options.shots).map((shot, i, all) => {
    const { start, camera } = checkObject(`shots[${i}]`, shot);
    checkNumber(`shots[${i}].start`, start, all[i - 1]?.start);
    return Object.freeze({ start, camera: camera === null ? null : checkInteger(`shots[${i}].camera`, camera) });
  });
  if (shots.length === 0) throw invalid('shots', 'one or more', shots);
  return {
    shots: Object.freeze(shots),
    time: checkNumber('time', time),
    speed: checkNumber('speed', speed),
    duration: duration === Infinity ? duration : checkPositive('duration', duration),
    clock: clock === null ? null : checkInteger('clock', clock),
  };
}

/** A list as it plays. */
interface Reel {
  readonly node: NodeHandle;
  readonly list: ShotList;
  readonly rules: Rules;
  time: number;
}

class ShotLists extends LiveStore<ShotListOptions, ShotList> implements ShotListStore {
  private readonly byNode = new Map<NodeHandle, Reel>();
  /** For a frame to walk without allocating; null after a change. */
  private reels: readonly Reel[] | null = null;
  private readonly solver: Solver;

  constructor(graph: Graph) {
    super(graph, {
      name: 'helio.shotList',
      make: makeShotList,
      mapReferences: (list, to) => ({
        ...list,
        shots: list.shots.map(({ start, camera }) => ({ start, camera: nodeOrNull(to, camera) })),
        clock: nodeOrNull(to, list.clock),
      }),
      changed: (node, list) => this.follow(node, list),
    });
    this.solver = new Solver(graph);
    graph.plugs.shots = this;
  }

  /** The node shows its shot at once, so that a view can take it. */
  override set(node: NodeHandle, options: ShotListOptions): void {
    const { graph } = this;
    const row = graph.handles.row(node);
    const list = makeShotList(options);
    for (const { camera } of list.shots) {
      const cameraRow = graph.handles.find(camera ?? 0);
      if (cameraRow === 0 || !graph.hierarchy.contains(row, cameraRow)) continue;
      throw new HelioError('CYCLE', `${graph.label(row)} cannot cut to ${graph.label(cameraRow)}, which moves with it`);
    }
    super.set(node, list);
    this.show(this.byNode.get(node) as Reel);
  }

  getShotIndex(node: NodeHandle): number {
    this.graph.handles.row(node);
    const reel = this.byNode.get(node);
    return reel ? shotOf(reel) : -1;
  }

  run(dt: number): void {
    this.reels ??= [...this.byNode.values()];
    const { graph, reels } = this;
    for (let i = 0; i < reels.length; i++) {
      const reel = reels[i];
      if (isDisabled(graph, graph.handles.rowOfLive(reel.node))) continue;
      const { clock, speed, duration } = reel.list;
      let time = reel.time + dt * speed;
      if (clock !== null) time = animationStore(graph).leadingClock(clock)?.time ?? reel.time;
      if (duration < Infinity && (time < 0 || time >= duration)) time = ((time % duration) + duration) % duration;
      if (time !== reel.time && time * 0 === 0) {
        this.willChange(reel.node);
        reel.time = time;
      }
      this.show(reel);
    }
  }

  protected takeNewer(node: NodeHandle): ShotList | null {
    const reel = this.has(node) ? this.byNode.get(node) : undefined;
    return reel && reel.time !== this.values.get(node)?.time ? { ...reel.list, time: reel.time } : null;
  }

  private follow(node: NodeHandle, list: ShotList | null): void {
    const rules = rulesOf(makeConstraint({ copyPosition: node, copyRotation: node }));
    this.byNode.delete(node);
    if (list) this.byNode.set(node, { node, list, rules, time: list.time });
    this.reels = null;
  }

  private show(reel: Reel): void {
    const { cameras } = this.graph;
    const { node, rules, list } = reel;
    const camera = list.shots[shotOf(reel)].camera ?? 0;
    const lens = cameras.peek(camera);
    if (!lens) return;
    if (cameras.peek(node) !== lens) cameras.adopt(node, lens);
    for (let i = 0; i < rules.targets.length; i++) if (rules.targets[i] !== 0) rules.targets[i] = camera;
    this.solver.solve(node, rules);
  }
}

function shotOf(reel: Reel): number {
  const { shots } = reel.list;
  let low = 0;
  for (let left = shots.length; left > 1; left -= left >> 1)
    if (shots[low + (left >> 1)].start <= reel.time) low += left >> 1;
  return low;
}

export const shotListStore = /* @__PURE__ */ perGraph((graph) => new ShotLists(graph));
