import { checkName, checkObject, checkString, merged } from '../../base/arguments.ts';
import { HelioError, invalid, quote } from '../../base/errors.ts';
import { MAX_RESOURCES } from '../../base/limits.ts';
import { RESOURCE_KINDS, type Referring, type ResourceKindName } from '../references.ts';
import type { Library } from './library.ts';
import { Hold, Resource, type ResourceOwner, type ResourceState, switchUses } from './resource.ts';
import type { ResourceIdentity, ResourceTable } from './resource-table.ts';

export interface ResourceKind<Options, Value> extends Referring<Value> {
  readonly name: ResourceKindName;
  /** Checks and copies. */
  make(options: Options): Value;
  /** The part of a value that `changes` leaves standing; by default all of it. */
  keptBy?(value: Value, changes: Partial<Options>): Options;
  /** Called with each value that is replaced or destroyed, and with what takes its place. */
  released?(value: Value, successor: Value | null, handle: number): void;
}

// The kind is part of a handle, so that one of another kind is caught. A serial is never used twice.
//   30   27 26          0
//  | kind |    serial    |
const KIND_SHIFT = 27;
const SERIALS = 2 ** KIND_SHIFT;

export class Resources<Options extends object, Value extends object>
  implements ResourceTable<number, Options, Value>, ResourceOwner
{
  readonly kind: ResourceKind<Options, Value>;
  protected readonly library: Library;
  private readonly byHandle = new Map<number, Resource<Value>>();
  private readonly byId = new Map<string, Resource<Value>>();
  private readonly tag: number;
  private issued = 0;

  constructor(library: Library, kind: ResourceKind<Options, Value>) {
    this.library = library;
    this.kind = kind;
    this.tag = RESOURCE_KINDS.indexOf(kind.name) + 1;
    library.tables.set(kind.name, this as Resources<object, object>);
  }

  get count(): number {
    return this.byHandle.size;
  }

  create(options: Options, identity?: ResourceIdentity): number {
    return this.adopt(this.kind.make(options), identity);
  }

  reserve(identity?: ResourceIdentity): number {
    return this.adopt(null, identity);
  }

  /**
   * Creates a resource from a value that is already checked, without a copy. The caller must give
   * a counted one a user. Its coming and going follow from its users', so they are not recorded.
   */
  adopt(value: Value | null, identity: ResourceIdentity = {}, counted = false): number {
    const { id, uri = null } = checkObject('identity', identity);
    if (id !== undefined) this.checkFree(checkName('id', id));
    if (uri !== null) checkName('uri', uri);
    const uses = this.library.usesOf(this.kind, value);
    this.assertRoom(1);
    const resource = new Resource<Value>(this.tag * SERIALS + this.issued++, this.kind.name, this);
    resource.id = id ?? null;
    resource.uri = uri;
    resource.counted = counted;
    this.enter(resource, value, uses, null, !counted);
    return resource.handle;
  }

  assertRoom(count: number): void {
    this.library.host.assertLive();
    if (this.count + count <= MAX_RESOURCES && this.issued + count <= SERIALS) return;
    const limits = `up to ${MAX_RESOURCES} at once, and ${SERIALS} in its life`;
    throw new HelioError('LIMIT_EXCEEDED', `of the kind ${this.kind.name}, a scene holds ${limits}`);
  }

  has(handle: number): boolean {
    return this.byHandle.has(handle);
  }

  get(handle: number): Value {
    const resource = this.resource(handle);
    if (resource.value === null) throw new HelioError('NOT_READY', `${resource.label} is ${resource.state}`);
    return resource.value;
  }

  getState(handle: number): ResourceState {
    return this.resource(handle).state;
  }

  getFailure(handle: number): string | null {
    const { state, failure } = this.resource(handle);
    return state === 'failed' ? failure : null;
  }

  getId(handle: number): string {
    const resource = this.resource(handle);
    if (resource.id === null) {
      let id = `${this.library.host.ids.stem}-${this.kind.name}-${(handle % SERIALS).toString(36)}`;
      // A caller may have guessed it, and given it to another.
      while (this.byId.has(id)) id += '+';
      resource.id = id;
      this.byId.set(id, resource);
    }
    return resource.id;
  }

  getUri(handle: number): string | null {
    return this.resource(handle).uri;
  }

  findById(id: string): number | null {
    return this.byId.get(checkString('id', id))?.handle ?? null;
  }

  set(handle: number, options: Options): void {
    this.resource(handle);
    this.replace(handle, this.kind.make(options));
  }

  update(handle: number, changes: Partial<Options>): void {
    const value = this.get(handle);
    this.set(handle, merged(this.kind.keptBy?.(value, changes) ?? (value as object as Options), changes));
  }

  /** Stores a value that is already checked, or with null, the lack of one. */
  replace(handle: number, value: Value | null, failure: string | null = null): void {
    const resource = this.resource(handle);
    const uses = this.library.usesOf(this.kind, value);
    const { value: oldValue, failure: oldFailure } = resource;
    this.record(resource, () => {
      if (this.has(handle)) this.replace(handle, oldValue, oldFailure);
    });
    this.store(resource, value, uses, failure);
  }

  fail(handle: number, reason: string): void {
    this.replace(handle, null, checkString('reason', reason));
  }

  keep(handle: number): void {
    this.setCounted(this.resource(handle), false);
  }

  destroy(handle: number): void {
    const resource = this.resource(handle);
    for (const user of resource.users) {
      if (user instanceof Hold && user.forStep) continue;
      const label = user instanceof Resource ? user.label : 'a node';
      throw new HelioError('IN_USE', `cannot destroy ${resource.label} while ${label} uses it`);
    }
    const { value, failure } = resource;
    this.record(resource, () => {
      if (resource.id !== null) this.checkFree(resource.id);
      this.enter(resource, value, this.library.usesOf(this.kind, value), failure, true);
    });
    this.leave(resource);
  }

  handles(): number[] {
    return Array.from(this.byHandle.keys()).sort((a, b) => a - b);
  }

  find(handle: number): Resource<Value> | null {
    return this.byHandle.get(handle) ?? null;
  }

  resource(handle: number, name: string = this.kind.name): Resource<Value> {
    const resource = this.byHandle.get(handle);
    if (resource) return resource;
    this.library.host.assertLive();
    if (!Number.isInteger(handle) || Math.floor(handle / SERIALS) !== this.tag) {
      throw invalid(name, `the handle of a ${this.kind.name}`, handle);
    }
    throw new HelioError('STALE_HANDLE', `${name} ${handle} was destroyed, or belongs to another scene`);
  }

  abandoned(resource: Resource<never>): void {
    if (this.has(resource.handle)) this.leave(resource);
  }

  clear(): void {
    const resources = [...this.byHandle.values()];
    this.byHandle.clear();
    this.byId.clear();
    resources.forEach(stopLoading);
  }

  private checkFree(id: string): void {
    if (!this.byId.has(id)) return;
    throw new HelioError('INVALID_ARGUMENT', `the id ${quote(id)} is taken by another ${this.kind.name}`);
  }

  private enter(
    resource: Resource<Value>,
    value: Value | null,
    uses: Resource[],
    failure: string | null,
    recorded: boolean,
  ): void {
    const { handle, id } = resource;
    this.byHandle.set(handle, resource);
    if (id !== null) this.byId.set(id, resource);
    if (recorded) {
      this.record(resource, () => {
        if (this.has(handle)) this.destroy(handle);
      });
    }
    this.store(resource, value, uses, failure);
  }

  private leave(resource: Resource<Value>): void {
    this.byHandle.delete(resource.handle);
    if (resource.id !== null) this.byId.delete(resource.id);
    this.store(resource, null, [], null);
  }

  private setCounted(resource: Resource<Value>, counted: boolean): void {
    if (resource.counted === counted) return;
    this.record(resource, () => this.setCounted(resource, !counted));
    resource.counted = counted;
  }

  /** The step holds the resource, and all that its present value refers to. */
  private record(resource: Resource<Value>, undo: () => void): void {
    const { journal } = this.library.host;
    if (!journal.recording) return;
    const hold = new Hold([resource, ...resource.uses], true);
    journal.record({ undo, drop: () => hold.release() });
  }

  private store(resource: Resource<Value>, value: Value | null, uses: Resource[], failure: string | null): void {
    const { value: old, uses: oldUses } = resource;
    resource.uses = uses;
    resource.value = value;
    resource.failure = failure;
    switchUses(resource, oldUses, uses);
    resource.tellUsers();
    if (old !== null && old !== value) this.kind.released?.(old, value, resource.handle);
    this.library.host.plugs.changes?.resourceChanged(resource.handle);
    stopLoading(resource);
  }
}

export function stopLoading(resource: Resource): void {
  const { loading } = resource;
  resource.loading = null;
  loading?.abort();
}
