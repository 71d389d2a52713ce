import { Group, type Object3D } from 'three';
import type { Color } from '../../base/vectors.ts';
import { MIRRORED } from '../../kernels/layout.ts';
import { Instances } from './instances.ts';
import { colorCanBeInstanced, shadowCanBeInstanced } from './instancing.ts';
import { Lineup } from './lineup.ts';
import { Members, type PassContext } from './members.ts';
import { RowTiles } from './row-tiles.ts';
import { Singles } from './singles.ts';
import { coatOf, drawsRows, primed, type Surface, sameSurface } from './surfaces.ts';

/** WebGPU has 8 vertex buffers, and instances take two. */
const MOST_ATTRIBUTES = 6;

/** What, besides its drawable, decides how a node is drawn. */
export interface Variant {
  readonly isSheared: boolean;
  /** Whether `colorBy` has given it a colour in place of its base colour. */
  readonly isPainted: boolean;
  readonly highlight: Color | null;
}

/** The nodes of one pass that share a drawable, a winding and a way of being drawn; and the objects that draw them. */
export class Batch {
  readonly members = new Members();
  readonly key: number;
  /** Set when the drawable changes. */
  isStale = true;
  /** Whether it is among the pass's active batches. */
  isActive = false;
  /** Whether it has had a member since `expire` was last called. */
  private wasUsed = true;
  private hasSlept = false;
  private readonly variant: Variant;
  /** Those of the drawable, and after them a coat for each if there is a highlight. */
  private surfaces: Surface[] = [];
  /** For each surface of the drawable, whether its geometry lets it be instanced. */
  private fitToInstance: boolean[] = [];
  private isInstanced: boolean[] = [];
  /** A lone node is cheaper as an ordinary object. */
  private wasCrowded = false;
  private instances: Instances | null = null;
  private singles: (Singles | undefined)[] = [];
  /** In place of those two, for an instance set. */
  private rows: RowTiles | null = null;
  private group: { object: Group; lineup: Lineup } | null = null;
  private readonly context: PassContext;

  constructor(context: PassContext, key: number, variant: Variant) {
    this.context = context;
    this.key = key;
    this.variant = variant;
  }

  /** Brings its objects up to date with the members. `hasMoved` tells that the origin or the whole scene has. */
  update(hasMoved: boolean, wasCulled: boolean): void {
    const { members, context } = this;
    if (this.isStale) this.resolve();
    const isDisplaced = hasMoved || this.hasSlept;
    this.hasSlept = false;
    this.wasUsed = true;
    if (isDisplaced || (wasCulled && members.facing)) members.renew();
    if (!this.rows) this.updateMembers(isDisplaced);
    else if (wasCulled || hasMoved)
      this.rows.update(members.rowAt(0, context.graph.handles.rowOfIndex.array), members.hasNews);
    members.settle();
  }

  /** `WebGLRenderer` draws a shadow in the order of the tree, and changes program between the two kinds. */
  lineUp(instanced: Lineup, single: Lineup): void {
    const { group } = this;
    if (!group) {
      this.addObjects(instanced, single);
      return;
    }
    this.addObjects(group.lineup, group.lineup);
    group.object.children = group.lineup.close();
    single.add(group.object);
  }

  /** For a batch that was empty, and so has missed the moves of the origin. */
  wake(): void {
    this.isActive = this.hasSlept = true;
  }

  /** Frees it, and returns true, if it has been empty since the last call. */
  expire(): boolean {
    const { wasUsed } = this;
    this.wasUsed = false;
    if (!wasUsed) this.release();
    return !wasUsed;
  }

  /** Frees its objects. It can be used again. */
  release(): void {
    this.instances?.dispose();
    for (const singles of this.singles) singles?.dispose();
    const firstMade = this.variant.isPainted ? 0 : this.fitToInstance.length;
    for (const { material } of this.surfaces.slice(firstMade)) material.dispose();
    this.rows?.dispose();
    this.instances = this.rows = this.group = null;
    this.surfaces = [];
    this.singles = [];
    this.isInstanced = [];
    this.fitToInstance = [];
    this.isStale = true;
  }

  private updateMembers(isDisplaced: boolean): void {
    const { members, context } = this;
    this.wasCrowded ||= members.count > 1;
    const { surfaces, isInstanced, singles } = this;
    const own = this.fitToInstance.length;
    let someInstanced = false;
    for (let i = 0; i < surfaces.length; i++) {
      const instanced = i < own ? this.canInstance(i) : isInstanced[i - own];
      someInstanced ||= instanced;
      if (instanced === isInstanced[i]) continue;
      isInstanced[i] = instanced;
      singles[i]?.dispose();
      singles[i] = instanced ? undefined : new Singles(context, surfaces[i]);
      members.renew();
    }
    if (this.instances && !(someInstanced && this.instances.fits(members.count))) {
      this.instances.dispose();
      this.instances = null;
    }
    if (someInstanced && !this.instances) {
      this.instances = new Instances(context, members.count, (this.key & MIRRORED) !== 0);
      members.renew();
    }
    if (isDisplaced) this.instances?.place();

    const { hasNews } = members;
    if (hasNews) this.instances?.write(members);
    for (let i = 0; i < surfaces.length; i++) {
      if (hasNews) singles[i]?.write(members);
      singles[i]?.tint(members);
    }
  }

  private addObjects(instanced: Lineup, single: Lineup): void {
    const { surfaces, singles } = this;
    const { count } = this.members;
    for (let i = 0; i < surfaces.length; i++) {
      const objects = singles[i]?.objects;
      if (this.rows) {
        const mesh = this.rows.meshFor(i, surfaces[i]);
        if (mesh) instanced.add(mesh);
      } else if (objects) {
        for (let place = 0; place < count; place++) single.add(objects[place]);
      } else {
        const mesh = (this.instances as Instances).meshFor(i, surfaces[i]);
        mesh.count = count;
        instanced.add(mesh);
      }
    }
  }

  private canInstance(index: number): boolean {
    if (!this.wasCrowded || !this.fitToInstance[index]) return false;
    const { material, traits } = this.surfaces[index];
    const { settings, kind } = this.context;
    if (kind === 'ghost') return true;
    const asked = settings.instancing(material);
    if (asked !== undefined) return asked;
    if (kind === 'color') return colorCanBeInstanced(material, this.variant.isSheared);
    return !traits.customDepthMaterial && !traits.customDistanceMaterial && shadowCanBeInstanced(material);
  }

  private resolve(): void {
    const { context, members } = this;
    const { isPainted, highlight } = this.variant;
    const drawable = context.graph.drawables.get(this.key >> 1);
    const own = context.surfaces.of(drawable, context.kind === 'ghost');
    const surfaces = isPainted ? own.map(primed) : own;
    members.anchor = drawable.anchor;
    members.facing = drawable.billboard ? context.eyePosition : null;
    const isSame = (surface: Surface, i: number) => sameSurface(surface, this.surfaces[i]);
    const isRowed = drawsRows(drawable);
    const rowsFit = this.rows ? this.rows.isFor(drawable) : !isRowed;
    if (!rowsFit || surfaces.length !== this.fitToInstance.length || !surfaces.every(isSame)) {
      this.release();
      if (isRowed) this.rows = new RowTiles(context, drawable, (this.key & MIRRORED) !== 0);
      this.fitToInstance = surfaces.map(isFitToInstance);
      this.surfaces = highlight ? [...surfaces, ...surfaces.map((surface) => coatOf(surface, highlight))] : surfaces;
      const groupOrder = surfaces[0]?.traits.groupOrder ?? 0;
      if (groupOrder !== 0) this.group = { object: makeGroup(groupOrder, context.stage), lineup: new Lineup() };
    }
    members.renew();
    this.isStale = false;
  }
}

function isFitToInstance({ kind, geometry: { attributes, morphAttributes } }: Surface): boolean {
  const isDeformable = attributes.skinIndex !== undefined || Object.keys(morphAttributes).length > 0;
  return kind !== 'Points' && !isDeformable && Object.keys(attributes).length <= MOST_ATTRIBUTES;
}

function makeGroup(renderOrder: number, parent: Object3D): Group {
  const group = Object.assign(new Group(), { renderOrder, parent });
  group.layers.enableAll();
  return group;
}
