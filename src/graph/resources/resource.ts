import { quote } from '../../base/errors.ts';
import type { ResourceKindName } from '../references.ts';

/** Nodes that use a resource exist at once, and are drawn when it is ready. */
export type ResourceState = 'pending' | 'ready' | 'failed';

/** Something that refers to resources. */
export interface ResourceUser {
  resourceChanged(): void;
}

export interface ResourceOwner {
  /** Called when a counted resource has lost its last user. */
  abandoned(resource: Resource<never>): void;
}

/** One resource and who uses it. Its value is never edited, only replaced. */
export class Resource<Value = unknown> implements ResourceUser {
  readonly handle: number;
  readonly kind: ResourceKindName;
  readonly owner: ResourceOwner;
  /** Null unless ready. */
  value: Value | null = null;
  failure: string | null = null;
  /** Null until it is given or asked for. */
  id: string | null = null;
  uri: string | null = null;
  /** Whether it goes with its last user, as what an asset brought does. */
  counted = false;
  /** The load that may still set it. */
  loading: AbortController | null = null;
  readonly users = new Set<ResourceUser>();
  uses: readonly Resource[] = [];

  constructor(handle: number, kind: ResourceKindName, owner: ResourceOwner) {
    this.handle = handle;
    this.kind = kind;
    this.owner = owner;
  }

  get state(): ResourceState {
    if (this.value !== null) return 'ready';
    return this.failure === null ? 'pending' : 'failed';
  }

  /** For a message. */
  get label(): string {
    const name = (this.value as { name?: string } | null)?.name || this.uri;
    return name ? `${this.kind} ${quote(name)}` : `unnamed ${this.kind} ${this.handle}`;
  }

  /** What is drawn depends on a texture through its material and mesh, and on nothing through a prefab. */
  resourceChanged(): void {
    if (this.kind === 'material' || this.kind === 'mesh') this.tellUsers();
  }

  tellUsers(): void {
    for (const user of this.users) user.resourceChanged();
  }
}

/** Makes `user` refer to the resources `after` in place of those `before`. */
export function switchUses(user: ResourceUser, before: readonly Resource[], after: readonly Resource[]): void {
  for (const resource of before) resource.users.delete(user);
  for (const resource of after) resource.users.add(user);
  for (const resource of before) {
    if (resource.counted && resource.users.size === 0) resource.owner.abandoned(resource as Resource<never>);
  }
}

/** Uses resources on behalf of a component, or of a step that an undo may need them for. */
export class Hold implements ResourceUser {
  /** A step's hold keeps a counted resource from being freed, but lets any be destroyed. */
  readonly forStep: boolean;
  private readonly resources: readonly Resource[];

  constructor(resources: readonly Resource[], forStep: boolean) {
    this.resources = resources;
    this.forStep = forStep;
    switchUses(this, [], resources);
  }

  resourceChanged(): void {}

  release(): void {
    switchUses(this, this.resources, []);
  }
}
