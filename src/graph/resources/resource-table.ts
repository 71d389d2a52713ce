import type { ResourceState } from './resource.ts';

/** What a resource is known by outside its scene. */
export interface ResourceIdentity {
  /** A persistent id, unique among the resources of its kind. Default: a generated one. */
  id?: string;
  /** Where the resource comes from. A saved scene may refer to that in place of embedding it. */
  uri?: string | null;
}

/** The resources of one kind in a scene. */
export interface ResourceTable<H, Options, Value> {
  /** Pending and failed ones count too. */
  readonly count: number;
  /** Checks and copies the options, and makes a resource that is ready. */
  create(options: Options, identity?: ResourceIdentity): H;
  /** Creates a pending resource, which can be referred to at once. `set` or `loadResource` makes it ready. */
  reserve(identity?: ResourceIdentity): H;
  /** Whether the handle is a live one of this table. Never throws. */
  has(handle: H): boolean;
  /** The resource as it is kept, with every default filled in. Refused with `NOT_READY` unless it is ready. */
  get(handle: H): Value;
  /** Whether it is ready, still awaited, or has failed. */
  getState(handle: H): ResourceState;
  /** Why it is in the state `'failed'`; null in any other. */
  getFailure(handle: H): string | null;
  /** A string that names the resource for good, in saved scenes too. */
  getId(handle: H): string;
  /** Where it comes from, or null. */
  getUri(handle: H): string | null;
  /** The resource with that persistent id, or null. */
  findById(id: string): H | null;
  /** Replaces the resource for all its users. */
  set(handle: H, options: Options): void;
  /** Changes the fields that are given, and keeps the others. */
  update(handle: H, changes: Partial<Options>): void;
  /** Marks the resource as failed. `explain` quotes the message. */
  fail(handle: H, message: string): void;
  /** Makes a resource that an asset brought stay until it is destroyed, like one made by `create`. */
  keep(handle: H): void;
  /** Refused with `IN_USE` while a node or another resource refers to it. */
  destroy(handle: H): void;
  /** A copy of the list of all, oldest first. */
  handles(): H[];
}
