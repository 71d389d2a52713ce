import { checkArray, checkBoolean, checkInteger, checkNumber, checkObject } from '../../base/arguments.ts';
import type { ClipHandle, NodeHandle } from '../../base/handles.ts';
import { SparseStore } from '../../graph/components/sparse-store.ts';
import type { Graph } from '../../graph/graph.ts';
import { nodeOrNull } from '../../graph/references.ts';
import { type Clip, widthOf } from '../../graph/resources/clip.ts';
import { isDisabled } from '../../graph/visibility.ts';
import { sampleTrack } from './sample-track.ts';
import { TreeOrder } from './tree-order.ts';

/** Plays a clip in `scene.update(dt)`, while the node is enabled and the clip is ready. */
export interface AnimationOptions {
  clip: ClipHandle;
  /** The node for each `target` of the clip's tracks. Default: none, which makes the component's own node target 0. */
  targets?: readonly (NodeHandle | null)[];
  /** In seconds. It runs on as the clip plays. Default: 0. */
  time?: number;
  /** Default: 1. Below 0, the clip plays backwards. */
  speed?: number;
  /** Default: true. Without it, `playing` turns false at the clip's end. */
  loop?: boolean;
  /** Default: true. A paused animation poses its targets once each time that it is set. */
  playing?: boolean;
}

export type Animation = Readonly<Required<AnimationOptions>>;

function makeAnimation(options: AnimationOptions): Animation {
  const { clip, targets = [], time = 0, speed = 1, loop = true, playing = true } = checkObject('animation', options);
  const nodes = checkArray('targets', targets).map((node, i) =>
    node === null ? null : checkInteger(`targets[${i}]`, node),
  );
  return {
    clip,
    targets: Object.freeze(nodes),
    time: checkNumber('time', time),
    speed: checkNumber('speed', speed),
    loop: checkBoolean('loop', loop),
    playing: checkBoolean('playing', playing),
  };
}

export class Animator extends SparseStore<AnimationOptions, Animation> {
  /** Nodes whose animation was set since it last posed its targets. */
  private readonly unposed = new Set<NodeHandle>();
  private readonly order: TreeOrder;
  private readonly vector = new Float64Array(3);
  private readonly quaternion = new Float64Array(4);

  constructor(graph: Graph) {
    super(graph, {
      name: 'helio.animation',
      make: makeAnimation,
      mapReferences: (animation, to) => ({
        ...animation,
        clip: to.resource(animation.clip, 'clip'),
        targets: animation.targets.map((node) => nodeOrNull(to, node)),
      }),
      changed: (node, animation) => (animation ? this.unposed.add(node) : this.unposed.delete(node)),
    });
    this.order = new TreeOrder(graph, this);
  }

  playAll(dt: number): void {
    if (this.count === 0) return;
    const { graph } = this;
    for (const node of this.order.nodes()) {
      let animation = this.values.get(node) as Animation;
      const clip = graph.library.clips.resource(animation.clip).value;
      if (!clip || isDisabled(graph, graph.handles.rowOfLive(node))) continue;
      if (animation.playing && dt * animation.speed !== 0) {
        animation = advanced(animation, dt, clip.duration);
        this.adopt(node, animation);
      }
      if (this.unposed.delete(node)) this.pose(node, animation, clip);
    }
  }

  private pose(node: NodeHandle, { targets, time }: Animation, clip: Clip): void {
    const { handles, writer } = this.graph;
    for (const track of clip.tracks) {
      const target = targets.length === 0 && track.target === 0 ? node : (targets[track.target] ?? 0);
      if (handles.find(target) === 0) continue;
      const value = widthOf(track) === 4 ? this.quaternion : this.vector;
      sampleTrack(track, time, value);
      if (track.property === 'position') writer.setPosition(target, value);
      else if (track.property === 'scale') writer.setScale(target, value);
      // A cubic curve can pass through zero, which is no rotation.
      else if (value.some((part) => part !== 0)) writer.setQuaternion(target, value);
    }
  }
}

function advanced(animation: Animation, dt: number, duration: number): Animation {
  const { speed, loop } = animation;
  const time = animation.time + dt * speed;
  if (loop) return { ...animation, time: duration > 0 ? ((time % duration) + duration) % duration || 0 : 0 };
  return { ...animation, time: Math.min(Math.max(time, 0), duration), playing: speed > 0 ? time < duration : time > 0 };
}
