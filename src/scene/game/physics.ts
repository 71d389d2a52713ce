import { invertBasis } from '../../base/affine.ts';
import { checkChoice, checkFunction, checkObject, checkVec3 } from '../../base/arguments.ts';
import type { NodeHandle } from '../../base/handles.ts';
import { checkJsonObject, type JsonObject, sameData } from '../../base/json.ts';
import { checkQuaternion, quaternionFromFrame } from '../../base/rotation.ts';
import type { Quat, Vec3 } from '../../base/vectors.ts';
import type { ComponentStore } from '../../graph/components/component-store.ts';
import { SparseStore } from '../../graph/components/sparse-store.ts';
import { TreeOrder } from '../../graph/components/tree-order.ts';
import type { Graph } from '../../graph/graph.ts';
import { perGraph } from '../../graph/per-graph.ts';
import { isDisabled } from '../../graph/visibility.ts';
import { rigidPose, setWorldPosition, setWorldQuaternion } from '../../graph/world-space.ts';
import { graphOf } from '../graph-of.ts';
import type { Scene } from '../scene.ts';

/** Keeps a node and a body of a physics engine in step. */
export interface PhysicsProxyOptions {
  /** Which one the other follows. Default: `'body'`; setting the node's own pose then puts the body there. */
  leader?: 'body' | 'node';
  /** What the engine needs to make the body, such as its shape and mass. A copied or loaded node gets its own. */
  data?: JsonObject;
}

/** A physics proxy with every default filled in. */
export type PhysicsProxy = Readonly<Required<PhysicsProxyOptions>>;

/** A place and a turn in world space, with no scale. */
export interface BodyPose {
  /** x, y, z. */
  position: Vec3;
  /** x, y, z, w, of length 1. */
  quaternion: Quat;
}

/** What a scene asks of a physics engine, in `scene.update(dt)`. None of it may edit the scene. */
export interface PhysicsEngine<Body = unknown> {
  /** Makes the body for a proxy that is new, changed, or enabled again. */
  createBody(proxy: PhysicsProxy, pose: BodyPose, node: NodeHandle): Body;
  /** Ends a body whose proxy is gone, changed or disabled. */
  destroyBody(body: Body): void;
  /** Moves the body in the coming step, or with `jump`, puts it there at once. */
  writePose(body: Body, pose: BodyPose, jump: boolean): void;
  /** Comes after the writes and before the reads, unless `dt` is 0. */
  step?(dt: number): void;
  /** Where the body is now, in world space. It is asked only of bodies that lead. */
  readPose(body: Body): { position: ArrayLike<number>; quaternion: ArrayLike<number> };
}

/** The store of a scene's physics proxies. */
export interface PhysicsProxyStore extends ComponentStore<PhysicsProxyOptions, PhysicsProxy> {
  /** Hands the proxies to an engine, or with null, to none. The bodies of the engine before are destroyed. */
  connect<Body>(engine: PhysicsEngine<Body> | null): void;
  /** What the engine made for the node; null until the next update, and while the node is disabled. */
  getBody(node: NodeHandle): unknown;
}

interface Tie {
  readonly body: unknown;
  readonly proxy: PhysicsProxy;
  /** The body's pose, and the node's in the world and under its parent, when they were last in step. */
  pose: BodyPose;
  world: BodyPose;
  local: number[];
}

function makePhysicsProxy(options: PhysicsProxyOptions = {}): PhysicsProxy {
  const { leader = 'body', data = {} } = checkObject('physics proxy', options);
  return { leader: checkChoice('leader', leader, ['body', 'node']), data: checkJsonObject('data', data) };
}

class PhysicsSync extends SparseStore<PhysicsProxyOptions, PhysicsProxy> implements PhysicsProxyStore {
  private engine: PhysicsEngine | null = null;
  private readonly ties = new Map<NodeHandle, Tie>();
  private readonly order: TreeOrder;

  constructor(graph: Graph) {
    super(graph, { name: 'helio.physicsProxy', make: makePhysicsProxy });
    this.order = new TreeOrder(graph, this);
    graph.plugs.physics = this;
  }

  connect<Body>(engine: PhysicsEngine<Body> | null): void {
    for (const name of engine === null ? [] : (['createBody', 'destroyBody', 'writePose', 'readPose'] as const)) {
      checkFunction(`engine.${name}`, checkObject('engine', engine as PhysicsEngine)[name]);
    }
    for (const node of this.ties.keys()) this.untie(node);
    this.engine = engine;
  }

  getBody(node: NodeHandle): unknown {
    this.graph.handles.row(node);
    return this.ties.get(node)?.body ?? null;
  }

  run(dt: number): void {
    if (this.engine) this.step(this.engine, dt);
  }

  /** Apart from `run`, because a function with a closure in it allocates on entry. */
  private step(engine: PhysicsEngine, dt: number): void {
    const { ties } = this;
    for (const [node, { proxy }] of ties)
      if (!this.isActive(node) || !sameData(proxy, this.values.get(node))) this.untie(node);
    const nodes = this.order.nodes().filter((node) => this.isActive(node));
    for (const node of nodes) this.writeBody(engine, node);
    if (dt > 0) engine.step?.(dt);
    // Parents first: a child's local pose depends on where its parent has come to.
    for (const node of nodes) {
      const tie = ties.get(node);
      if (tie?.proxy.leader === 'body') this.readBody(engine, node, tie);
    }
  }

  private isActive(node: NodeHandle): boolean {
    return this.has(node) && !isDisabled(this.graph, this.graph.handles.rowOfLive(node));
  }

  private untie(node: NodeHandle): void {
    const { body } = this.ties.get(node) as Tie;
    this.ties.delete(node);
    this.engine?.destroyBody(body);
  }

  private writeBody(engine: PhysicsEngine, node: NodeHandle): void {
    const tie = this.ties.get(node);
    const row = this.graph.handles.row(node);
    const local = this.localOf(row);
    // A body that leads stays where it is when only the node's parent has moved.
    if (tie?.proxy.leader === 'body' && sameData(local, tie.local)) return;
    const world = this.worldOf(row);
    if (!tie) {
      const proxy = this.values.get(node) as PhysicsProxy;
      this.ties.set(node, { body: engine.createBody(proxy, world, node), proxy, pose: world, world, local });
    } else if (!sameData(world, tie.world)) {
      engine.writePose(tie.body, world, tie.proxy.leader === 'body');
      Object.assign(tie, { pose: world, world, local });
    }
  }

  private readBody(engine: PhysicsEngine, node: NodeHandle, tie: Tie): void {
    const { graph } = this;
    const { position, quaternion } = engine.readPose(tie.body);
    const pose = {
      position: checkVec3("a body's position", position),
      quaternion: checkQuaternion("a body's quaternion", quaternion),
    };
    const row = graph.handles.row(node);
    // A body at rest leaves its node clean, and so in the static index.
    if (sameData(pose, tie.pose) && sameData(this.worldOf(row), tie.world)) return;
    if (!invertBasis(graph.worlds.affine(graph.hierarchy.parent(row)))) return;
    setWorldPosition(graph, row, pose.position);
    setWorldQuaternion(graph, row, pose.quaternion);
    Object.assign(tie, { pose, world: this.worldOf(row), local: this.localOf(row) });
  }

  private worldOf(row: number): BodyPose {
    const { position, frame } = rigidPose(this.graph, row);
    return { position, quaternion: quaternionFromFrame(frame) };
  }

  private localOf(row: number): number[] {
    const { positions, quaternions } = this.graph.poses;
    return [...positions.item(row), ...quaternions.item(row)];
  }
}

export const physicsProxyStore = /* @__PURE__ */ perGraph((graph) => new PhysicsSync(graph));

/** The scene's physics proxies, and the place where an engine connects to them. */
export const physicsProxiesOf = (scene: Scene): PhysicsProxyStore => physicsProxyStore(graphOf(scene));
