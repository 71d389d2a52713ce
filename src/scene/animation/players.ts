import type { ClipHandle, NodeHandle } from '../../base/handles.ts';
import { TreeOrder } from '../../graph/components/tree-order.ts';
import type { Graph } from '../../graph/graph.ts';
import { isDisabled } from '../../graph/visibility.ts';
import { type Animation, type AnimationOptions, makeAnimation, mapAnimation } from './animation.ts';
import type { Clock } from './clock.ts';
import { LiveStore } from './live-store.ts';
import { Mixer } from './mixer.ts';
import { ownMaterials, shareMaterials } from './own-materials.ts';
import { Player } from './player.ts';

/** Keeps the animations of a scene, and plays them, parents first. One that plays nothing costs nothing. */
export class Players extends LiveStore<AnimationOptions, Animation> {
  protected readonly players = new Map<NodeHandle, Player>();
  private readonly members = { revision: 0, nodes: () => Int32Array.from(this.players.keys()) };
  private readonly order: TreeOrder;
  private ordered: readonly NodeHandle[] = [];
  private orderedPlayers: readonly Player[] = [];
  private readonly mixer: Mixer;

  constructor(graph: Graph) {
    super(graph, {
      name: 'helio.animation',
      make: makeAnimation,
      mapReferences: mapAnimation,
      changed: (node, animation) => this.follow(node, animation),
    });
    this.order = new TreeOrder(graph, this.members);
    this.mixer = new Mixer(graph);
    graph.plugs.animations = this;
  }

  run(dt: number): void {
    const { graph } = this;
    const players = this.inOrder();
    for (let i = 0; i < players.length; i++) {
      const player = players[i];
      if (isDisabled(graph, graph.handles.rowOfLive(player.node))) continue;
      if (dt > 0 && player.runs()) {
        this.willChange(player.node);
        player.advance(dt);
      }
      if (player.needsBinding()) this.bind(player);
      if (player.unposed) player.pose();
    }
  }

  /** That of the node's lowest clip, leaving out those that are fading to a stop. */
  leadingClock(node: NodeHandle): Clock | null {
    const clocks = this.players.get(node)?.clocks;
    for (let i = 0; clocks && i < clocks.length; i++) if (!clocks[i].stops) return clocks[i];
    return null;
  }

  /** Puts the animations in these subtrees to rest, and returns the function that plays them on, by their clips' names if need be. */
  rest(roots: ReadonlySet<NodeHandle>): () => void {
    const { graph } = this;
    const { handles, hierarchy, library } = graph;
    const nameOf = (clip: ClipHandle) => library.clips.resource(clip).value?.name;
    const isWithin = ({ node }: Player): boolean => {
      let row = handles.rowOfLive(node);
      while (row !== 0 && !roots.has(handles.handleOfRow.array[row])) row = hierarchy.parent(row);
      return row !== 0;
    };
    const resting = [...this.players.values()].filter(isWithin).map((player) => {
      const { node } = player;
      const { playbacks, paused } = this.peek(node) as Animation;
      this.edit(node).clocks = [];
      player.bind();
      const materials = Object.freeze(shareMaterials(graph, player));
      this.adopt(node, { ...(this.peek(node) as Animation), materials, paused: false });
      return { node, playbacks, paused, names: playbacks.map(({ clip }) => nameOf(clip)) };
    });
    return () => {
      for (const { node, playbacks, paused, names } of resting) {
        const animation = handles.find(node) === 0 ? null : this.peek(node);
        const going = playbacks.flatMap((playback, i) => {
          const clips = animation?.clips ?? [];
          const clip = clips.includes(playback.clip) ? playback.clip : clips.find((each) => nameOf(each) === names[i]);
          return clip === undefined ? [] : [{ ...playback, clip }];
        });
        if (animation) this.adopt(node, makeAnimation({ ...animation, playbacks: going, paused }));
      }
    };
  }

  override clear(): void {
    super.clear();
    this.players.clear();
    this.orderedPlayers = [];
  }

  /** The player of a node that has an animation, for a change in place. */
  protected edit(node: NodeHandle): Player {
    this.willChange(node);
    const player = this.players.get(node) ?? this.start(node, this.peek(node) as Animation);
    player.hasChanged = player.unposed = true;
    return player;
  }

  protected takeNewer(node: NodeHandle): Animation | null {
    const player = this.players.get(node);
    if (!player?.hasChanged) return null;
    player.hasChanged = false;
    return player.toAnimation();
  }

  private inOrder(): readonly Player[] {
    const nodes = this.order.nodes();
    if (nodes !== this.ordered) this.listPlayers(nodes);
    return this.orderedPlayers;
  }

  private listPlayers(nodes: readonly NodeHandle[]): void {
    this.ordered = nodes;
    this.orderedPlayers = nodes.map((node) => this.players.get(node) as Player);
  }

  private bind(player: Player): void {
    const { node } = player;
    this.willChange(node);
    const materials = ownMaterials(this.graph, player);
    if (materials) this.adopt(node, { ...(this.peek(node) as Animation), materials: Object.freeze(materials) });
    player.bind();
    // It alone knows which materials are its own.
    if (player.clocks.length > 0 || player.ownMaterials.size > 0) return;
    this.peek(node);
    this.end(player);
  }

  private follow(node: NodeHandle, animation: Animation | null): void {
    const player = this.players.get(node);
    if (player && animation) player.load(animation);
    else if (player) this.end(player);
    else if (animation && animation.playbacks.length + animation.rest.length > 0) this.start(node, animation);
  }

  private start(node: NodeHandle, animation: Animation): Player {
    const player = new Player(this.mixer, node, animation);
    this.players.set(node, player);
    this.members.revision++;
    return player;
  }

  private end(player: Player): void {
    player.dispose();
    this.players.delete(player.node);
    this.members.revision++;
  }
}
