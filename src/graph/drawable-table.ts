import { HelioError } from '../base/errors.ts';
import type { MaterialHandle, MeshHandle } from '../base/handles.ts';
import { Listeners } from '../base/listeners.ts';
import type { Bounds } from '../base/vectors.ts';
import { ALWAYS, HIDDEN, KEY_MASK, NO_AREA, NO_SIZE, SHAPE, SHAPE_STOP_WORD } from '../kernels/layout.ts';
import { Column } from '../memory/column.ts';
import type { Heap } from '../memory/heap.ts';
import { MESH_RENDERER, type MeshRenderer, makeMeshRenderer } from './components/mesh-renderer.ts';
import { Drawable } from './drawable.ts';
import type { Library } from './resources/library.ts';
import { switchUses } from './resources/resource.ts';

/** The drawables of a scene, each kept once and for as long as it is used. Id 0 is "none". */
export class DrawableTable {
  readonly byId: (Drawable | null)[] = [null];
  /** What the bounds kernel reads. */
  readonly shapes: Column<Float64Array>;
  /** Drawables whose box or anchor changed, and whose nodes have yet to follow. */
  readonly reshaped = new Set<Drawable>();
  /** Told the id of each drawable that changes or goes. */
  readonly changes = new Listeners<[id: number]>();
  /** How many have the mobility `'dynamic'`. */
  dynamicCount = 0;
  private readonly shared = new Map<number | string, Drawable>();
  private readonly freeIds: number[] = [];
  private readonly library: Library;
  private readonly refresher = (drawable: Drawable): void => this.refresh(drawable);

  constructor(heap: Heap, library: Library) {
    this.library = library;
    this.shapes = new Column(heap, Float64Array, SHAPE);
  }

  get(id: number): Drawable {
    return this.byId[id] as Drawable;
  }

  /** `acquire` for default settings, which for a known mesh is one look-up. */
  acquirePlain(mesh: MeshHandle, material: MaterialHandle | null): Drawable {
    const known = material === null && typeof mesh === 'number' ? this.shared.get(mesh) : undefined;
    if (known === undefined) return this.acquire(makeMeshRenderer({ mesh, material }));
    known.users++;
    return known;
  }

  /** The drawable for a mesh renderer, with one more user. Throws if a handle is stale. */
  acquire(renderer: MeshRenderer): Drawable {
    this.checkHandles(renderer);
    const key = sharingKey(renderer);
    const known = this.shared.get(key);
    if (known) {
      known.users++;
      return known;
    }
    const drawable = this.acquirePrivate(renderer);
    this.shared.set(key, drawable);
    return drawable;
  }

  /** A drawable that is not shared, with one user. */
  acquirePrivate(renderer: MeshRenderer): Drawable {
    const uses = this.checkHandles(renderer);
    const drawable = this.allocate(renderer);
    drawable.uses = uses;
    switchUses(drawable, [], uses);
    this.refresh(drawable);
    drawable.users = 1;
    return drawable;
  }

  release(drawable: Drawable): void {
    if (--drawable.users > 0) return;
    const key = sharingKey(drawable.renderer);
    if (this.shared.get(key) === drawable) this.shared.delete(key);
    this.reshaped.delete(drawable);
    for (const each of [drawable, ...drawable.levels]) this.free(each);
    switchUses(drawable, drawable.uses, []);
  }

  checkHandles(renderer: MeshRenderer): Drawable['uses'] {
    return this.library.usesOf(MESH_RENDERER, renderer);
  }

  /** The world flags that keep a drawable from being drawn. */
  stopMask({ bounds, hasLinesOrPoints }: Drawable): number {
    if (!bounds) return ALWAYS;
    return HIDDEN | (hasLinesOrPoints ? NO_SIZE : NO_AREA);
  }

  /** Follows a change in the drawable's resources. */
  refresh(drawable: Drawable): void {
    const mesh = this.library.meshes.resource(drawable.renderer.mesh).value;
    const lods = mesh?.lods ?? [];
    for (const level of drawable.levels.slice(lods.length)) this.free(level);
    drawable.levels = lods.map((_, i) => drawable.levels[i] ?? this.allocate(drawable.renderer));
    const { anchor } = drawable;
    drawable.resolve(this.library, mesh);
    drawable.deformer?.resourceChanged();
    const reshaped = this.writeShape(drawable) || anchor !== drawable.anchor;
    if (reshaped && drawable.users > 0) this.reshaped.add(drawable);
    for (const { id } of [drawable, ...drawable.levels]) this.changes.call(id);
  }

  clear(): void {
    this.byId.length = 1;
    this.shared.clear();
    this.reshaped.clear();
  }

  /** Returns whether the shape changed. */
  writeShape(drawable: Drawable): boolean {
    const { min, max } = drawable.bounds ?? { min: [0, 0, 0], max: [0, 0, 0] };
    const { array } = this.shapes;
    const at = drawable.id * SHAPE;
    const words = new Int32Array(array.buffer, array.byteOffset + at * 8, SHAPE * 2);
    const before = words.slice();
    for (let axis = 0; axis < 3; axis++) {
      array[at + axis * 2] = (min[axis] + max[axis]) / 2;
      array[at + axis * 2 + 1] = (max[axis] - min[axis]) / 2;
    }
    words[SHAPE_STOP_WORD] = this.stopMask(drawable);
    return before.some((word, i) => word !== words[i]);
  }

  private allocate(renderer: MeshRenderer): Drawable {
    const id = this.freeIds.at(-1) ?? this.byId.length;
    if (id > KEY_MASK >> 1) {
      throw new HelioError(
        'LIMIT_EXCEEDED',
        `a scene holds up to ${KEY_MASK >> 1} distinct mesh renderers and LOD levels`,
      );
    }
    this.shapes.reserve(id + 1);
    this.freeIds.pop();
    const drawable = new Drawable(id, renderer, this.refresher);
    this.byId[id] = drawable;
    if (renderer.mobility === 'dynamic') this.dynamicCount++;
    return drawable;
  }

  private free({ id, renderer }: Drawable): void {
    if (renderer.mobility === 'dynamic') this.dynamicCount--;
    this.byId[id] = null;
    this.freeIds.push(id);
    this.changes.call(id);
  }
}

/** Equal for equal renderers. For default settings it is the mesh's handle. */
function sharingKey(renderer: MeshRenderer): number | string {
  const { mesh, material, materials, layers, renderOrder, castShadow, pickable, mobility } = renderer;
  const overrides = material !== null || materials.length > 0;
  if (!overrides && layers === 1 && renderOrder === 0 && castShadow && pickable && mobility === 'auto') return mesh;
  return `${mesh} ${material} ${materials} ${layers} ${renderOrder} ${+castShadow}${+pickable}${mobility[0]}`;
}

/** Gives a deformer's drawable the box around its pose. The caller sees to the node's entry. */
export function reshapeInPlace(table: DrawableTable, drawable: Drawable, bounds: Bounds | null): void {
  const { array } = table.shapes;
  const stopsChange = (bounds === null) !== (drawable.bounds === null);
  drawable.bounds = bounds;
  for (let i = 0; i < drawable.levels.length; i++) drawable.levels[i].bounds = bounds;
  if (stopsChange) table.writeShape(drawable);
  for (let axis = 0, at = drawable.id * SHAPE; bounds && axis < 3; axis++, at += 2) {
    array[at] = (bounds.min[axis] + bounds.max[axis]) / 2;
    array[at + 1] = (bounds.max[axis] - bounds.min[axis]) / 2;
  }
}
