import { checkFunction, checkInteger, checkNumber, checkObject } from '../../base/arguments.ts';
import { HelioError, invalid } from '../../base/errors.ts';
import { grown } from '../../base/grown.ts';
import type { NodeHandle } from '../../base/handles.ts';
import type { Scene } from '../scene.ts';

/** What a pool makes, and how many. */
export interface PoolOptions {
  /** Makes one node, with all that is below it: by `createNode`, `cloneNode` or `instantiate`. */
  create: () => NodeHandle;
  /** How many to make at once. Default: 0. */
  size?: number;
  /** The most that it holds. Default: no limit. */
  limit?: number;
}

/** Makes a pool for nodes that come and go often, such as shots and sparks. */
export const createPool = (scene: Scene, options: PoolOptions): Pool => new Pool(scene, options);

/** Nodes that are switched on and off in place of being made and destroyed. Once it has enough, no call allocates. */
export class Pool {
  private readonly scene: Scene;
  private readonly create: () => NodeHandle;
  private readonly limit: number;
  /** Those in use come first. */
  private readonly nodes: NodeHandle[] = [];
  private readonly places = new Map<NodeHandle, number>();
  /** By place: the seconds that are left. */
  private lives = new Float64Array(16);
  private used = 0;
  private disposed = false;

  /** @internal */
  constructor(scene: Scene, options: PoolOptions) {
    const { create, size = 0, limit = Infinity } = checkObject('options', options);
    this.scene = scene;
    this.create = checkFunction('create', create);
    this.limit = limit === Infinity ? limit : checkInteger('limit', limit, 1);
    checkInteger('size', size, 0, limit);
    try {
      while (this.nodes.length < size) this.grow();
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  /** How many nodes it holds, in use or not. */
  get size(): number {
    return this.nodes.length;
  }

  /** How many are in use. */
  get count(): number {
    return this.used;
  }

  /**
   * Enables a node and gives it, as it was when it was released; null if all `limit` are in use.
   * `update` releases it after `seconds`.
   */
  acquire(seconds = Infinity): NodeHandle | null {
    const { nodes, scene } = this;
    this.assertLive();
    if (typeof seconds !== 'number' || !(seconds >= 0)) throw invalid('seconds', '0 or more', seconds);
    while (this.used < nodes.length && !scene.has(nodes[this.used])) this.drop(this.used);
    if (this.used === this.limit) this.update(0);
    if (this.used === this.limit) return null;
    if (this.used === nodes.length) this.grow();
    const node = nodes[this.used];
    scene.setEnabled(node, true);
    this.lives[this.used++] = seconds;
    return node;
  }

  /** Disables the node and keeps it for later. Returns false if it was not in use. */
  release(node: NodeHandle): boolean {
    this.assertLive();
    const place = this.places.get(node);
    if (place === undefined && this.scene.has(node)) throw invalid('node', 'one of this pool', node);
    if (place === undefined || place >= this.used) return false;
    this.releaseAt(place);
    return true;
  }

  /** One of the nodes in use, from 0 to `count` − 1. A release moves the last into the gap, so walk them backwards. */
  at(index: number): NodeHandle {
    return this.nodes[checkInteger('index', index, 0, this.used - 1)];
  }

  /** Ages the nodes in use, and releases those whose time is up. */
  update(dt: number): void {
    this.assertLive();
    checkNumber('dt', dt, 0);
    for (let place = this.used - 1; place >= 0; place--) {
      this.lives[place] -= dt;
      if (this.lives[place] <= 0 || !this.scene.has(this.nodes[place])) this.releaseAt(place);
    }
  }

  /** Destroys all its nodes. */
  dispose(): void {
    this.disposed = true;
    this.used = 0;
    this.places.clear();
    for (const node of this.nodes.splice(0)) if (this.scene.has(node)) this.scene.destroyNode(node);
  }

  private assertLive(): void {
    if (this.disposed) throw new HelioError('DISPOSED', 'the pool was disposed of');
  }

  private grow(): void {
    const { nodes, places, create } = this;
    const node = create();
    if (!this.scene.has(node) || places.has(node)) throw invalid('what create returns', 'a new node', node);
    this.scene.setEnabled(node, false);
    places.set(node, nodes.push(node) - 1);
    if (nodes.length > this.lives.length) this.lives = grown(this.lives, nodes.length * 2);
  }

  private releaseAt(place: number): void {
    const node = this.nodes[place];
    const last = --this.used;
    this.lives[place] = this.lives[last];
    this.put(this.nodes[last], place);
    this.put(node, last);
    if (this.scene.has(node)) this.scene.setEnabled(node, false);
    else this.drop(last);
  }

  /** Forgets a node that is not in use, and that someone else destroyed. */
  private drop(place: number): void {
    const { nodes } = this;
    const node = nodes[place];
    this.put(nodes[nodes.length - 1], place);
    nodes.pop();
    this.places.delete(node);
  }

  private put(node: NodeHandle, place: number): void {
    this.nodes[place] = node;
    this.places.set(node, place);
  }
}
