import { type Affine, IDENTITY, multiplyAffines } from '../../../base/affine.ts';
import type { Color } from '../../../base/vectors.ts';
import { DraftNodes } from '../../draft-nodes.ts';
import type { Report } from '../../report.ts';
import { findOftenCopied, Meshes, relativeTo } from './meshes.ts';
import type { Product } from './products.ts';
import type { Shape } from './shape.ts';

/** For what the file gives no colour, in sRGB. */
const PLAIN: Color = [0.8, 0.8, 0.8, 1];
const ROOM: Color = [0.4, 0.7, 0.9, 0.2];

/** Makes nodes of products, which must come in the order of their tree. */
export class Nodes {
  readonly drafts = new DraftNodes();
  readonly meshes = new Meshes();
  /** For each node, the entity that describes it, and its type. */
  readonly entities: number[] = [];
  readonly types: string[] = [];
  private readonly base: Affine;
  private readonly report: Report;
  private readonly often: ReadonlySet<Shape>;
  /** By product. */
  private readonly placed: { node: number; world: Affine }[] = [];
  private readonly takenIds = new Set(['']);

  /** `base` places the model as a whole. */
  constructor(products: readonly Product[], base: Affine | null, report: Report) {
    this.base = base ?? IDENTITY;
    this.report = report;
    this.often = findOftenCopied(products.map(({ items }) => items));
  }

  /** `parent` is the place of an earlier product, or −1. */
  add({ id: entity, globalId, name, placement, items }: Product, parent: number, type: string, isRoom: boolean): void {
    const { drafts, meshes, often } = this;
    const above = this.placed[parent];
    const frame = placement ?? above?.world ?? IDENTITY;
    const plain = isRoom ? ROOM : PLAIN;
    const apart = items.length > 1 ? items.filter(({ shape }) => often.has(shape)) : [];
    const own = apart.length > 0 ? items.filter(({ shape }) => !often.has(shape)) : items;
    const body = own.length > 0 ? meshes.bodyOf(own, frame, plain) : null;
    const world = body?.worldFromMesh ?? frame;
    const id = this.takenIds.has(globalId) ? undefined : globalId;
    if (!id) this.report.warn(`#${entity}`, 'has no GlobalId of its own, and was given a new id');
    this.takenIds.add(globalId);
    const local = above ? relativeTo(above.world, world) : multiplyAffines(this.base, world);
    const node = drafts.add({
      name: name || type,
      parent: above?.node ?? -1,
      id,
      isOwn: true,
      local,
      mesh: body?.mesh,
    });
    this.placed.push({ node, world });
    this.entities.push(entity);
    this.types.push(type);

    for (const [i, item] of apart.entries()) {
      const { mesh, worldFromMesh } = meshes.bodyOf([item], frame, plain);
      const local = relativeTo(world, worldFromMesh);
      drafts.add({ name: `Item ${i + 1}`, parent: node, id: id && `${id}/${i + 1}`, isOwn: true, local, mesh });
      this.entities.push(entity);
      this.types.push('IfcMappedItem');
    }
  }
}
