import { checkString, merged } from '../../base/arguments.ts';
import { HelioError, invalid, quote } from '../../base/errors.ts';
import { MAX_RESOURCES } from '../../base/limits.ts';

/** Nodes that use a resource exist at once, and are drawn when it is ready. */
export type ResourceState = 'pending' | 'ready' | 'failed';

/** The resources of one kind in a scene. */
export interface ResourceTable<H, Options, Value> {
  readonly count: number;
  create(options: Options): H;
  /** Creates a pending resource, which can be referred to at once. `set` makes it ready. */
  reserve(): H;
  /** Never throws. */
  has(handle: H): boolean;
  /** The resource as it is kept, with every default filled in. Refused with `NOT_READY` unless it is ready. */
  get(handle: H): Value;
  getState(handle: H): ResourceState;
  /** Replaces the resource for all its users. */
  set(handle: H, options: Options): void;
  /** Changes the fields that are given, and keeps the others. */
  update(handle: H, changes: Partial<Options>): void;
  /** Marks the resource as failed. `explain` quotes the reason. */
  fail(handle: H, reason: string): void;
  /** Refused with `IN_USE` while a node or another resource refers to it. */
  destroy(handle: H): void;
  handles(): H[];
}

/** Something that refers to resources. */
export interface ResourceUser {
  resourceChanged(): void;
}

/** One resource and who uses it. Its value is never edited, only replaced. */
export class Resource<Value = unknown> implements ResourceUser {
  readonly handle: number;
  readonly kind: string;
  /** Null unless ready. */
  value: Value | null = null;
  failure: string | null = null;
  readonly users = new Set<ResourceUser>();
  uses: readonly Resource[] = [];

  constructor(handle: number, kind: string) {
    this.handle = handle;
    this.kind = kind;
  }

  get state(): ResourceState {
    if (this.value !== null) return 'ready';
    return this.failure === null ? 'pending' : 'failed';
  }

  /** For a message. */
  get label(): string {
    const name = (this.value as { name?: string } | null)?.name;
    return `${this.kind} ${name ? quote(name) : this.handle}`;
  }

  resourceChanged(): void {
    for (const user of this.users) user.resourceChanged();
  }
}

/** Makes `user` refer to the resources `after` in place of those `before`. */
export function switchUses(user: ResourceUser, before: readonly Resource[], after: readonly Resource[]): void {
  for (const resource of before) resource.users.delete(user);
  for (const resource of after) resource.users.add(user);
}

export interface ResourceKind<Options, Value> {
  readonly name: string;
  /** From 1 to 7. It is part of each handle, so that one of another kind is caught. */
  readonly tag: number;
  /** Checks and copies. */
  make(options: Options): Value;
  /** The resources that a value refers to. Throws if one is gone. */
  uses?(value: Value): Resource[];
  /** The part of a value that `changes` leaves standing; by default all of it. */
  keptBy?(value: Value, changes: Partial<Options>): Options;
}

export interface ResourceHost<Value> {
  /** Throws if the scene was disposed of. */
  assertLive(): void;
  released(value: Value): void;
}

//   30        24 23  21 20       0
//  | generation |  tag |  index   |
const TAG_SHIFT = 21;
const GENERATION_STEP = 2 ** 24;
const HANDLE_LIMIT = 2 ** 31;

export class Resources<Options extends object, Value extends Options> implements ResourceTable<number, Options, Value> {
  count = 0;
  private slots: (Resource<Value> | null)[] = [];
  /** The next handle of each free index. */
  private free: number[] = [];
  private readonly kind: ResourceKind<Options, Value>;
  private readonly host: ResourceHost<Value>;

  constructor(kind: ResourceKind<Options, Value>, host: ResourceHost<Value>) {
    this.kind = kind;
    this.host = host;
  }

  create(options: Options): number {
    return this.adopt(this.kind.make(options));
  }

  /** Creates a resource from a value that is already checked, without a copy. */
  adopt(value: Value): number {
    const uses = this.kind.uses?.(value) ?? [];
    const handle = this.reserve();
    this.store(this.resource(handle), value, uses);
    return handle;
  }

  reserve(): number {
    this.assertRoom(1);
    const handle = this.free.pop() ?? (this.kind.tag << TAG_SHIFT) | this.slots.length;
    this.slots[handle % MAX_RESOURCES] = new Resource(handle, this.kind.name);
    this.count++;
    return handle;
  }

  assertRoom(count: number): void {
    this.host.assertLive();
    if (this.slots.length - this.free.length + count <= MAX_RESOURCES) return;
    throw new HelioError('LIMIT_EXCEEDED', `a scene holds up to ${MAX_RESOURCES} of the kind ${this.kind.name}`);
  }

  has(handle: number): boolean {
    return this.find(handle) !== null;
  }

  get(handle: number): Value {
    const { value, label, state } = this.resource(handle);
    if (value === null) throw new HelioError('NOT_READY', `${label} is ${state}`);
    return value;
  }

  getState(handle: number): ResourceState {
    return this.resource(handle).state;
  }

  set(handle: number, options: Options): void {
    const resource = this.resource(handle);
    const value = this.kind.make(options);
    this.store(resource, value, this.kind.uses?.(value) ?? []);
  }

  update(handle: number, changes: Partial<Options>): void {
    const value = this.get(handle);
    this.set(handle, merged(this.kind.keptBy?.(value, changes) ?? value, changes));
  }

  fail(handle: number, reason: string): void {
    const resource = this.resource(handle);
    this.store(resource, null, [], checkString('reason', reason));
  }

  destroy(handle: number): void {
    const resource = this.resource(handle);
    const [user] = resource.users;
    if (user) {
      const label = user instanceof Resource ? user.label : 'a node';
      throw new HelioError('IN_USE', `cannot destroy ${resource.label} while ${label} uses it`);
    }
    this.store(resource, null, []);
    this.slots[handle % MAX_RESOURCES] = null;
    this.count--;
    if (handle + GENERATION_STEP < HANDLE_LIMIT) this.free.push(handle + GENERATION_STEP);
  }

  handles(): number[] {
    return this.slots.flatMap((resource) => (resource ? [resource.handle] : []));
  }

  find(handle: number): Resource<Value> | null {
    const resource = typeof handle === 'number' ? this.slots[handle & (MAX_RESOURCES - 1)] : null;
    return resource && resource.handle === handle ? resource : null;
  }

  resource(handle: number, name = this.kind.name): Resource<Value> {
    const resource = this.find(handle);
    if (resource) return resource;
    this.host.assertLive();
    if (!Number.isInteger(handle) || ((handle >> TAG_SHIFT) & 7) !== this.kind.tag) {
      throw invalid(name, `the handle of a ${this.kind.name}`, handle);
    }
    throw new HelioError('STALE_HANDLE', `${name} ${handle} was destroyed, or belongs to another scene`);
  }

  clear(): void {
    this.slots = [];
    this.free = [];
    this.count = 0;
  }

  private store(resource: Resource<Value>, value: Value | null, uses: Resource[], failure: string | null = null): void {
    const old = resource.value;
    switchUses(resource, resource.uses, uses);
    resource.uses = uses;
    resource.value = value;
    resource.failure = failure;
    resource.resourceChanged();
    if (old !== null) this.host.released(old);
  }
}
