// Draws an instance set. A tile of its rows is to a level of detail what a node is to a batch: it keeps its place
// while it is in view, so a camera that moves uploads only the tiles that come in.

import type { InstancedMesh } from 'three';
import { IntList } from '../../base/int-list.ts';
import type { Drawable } from '../../graph/drawable.ts';
import type { NodeBulk } from '../../scene/bulk/node-bulk.ts';
import { multiplyInto, placeRow } from '../../scene/bulk/placement.ts';
import { tintByRow } from '../../scene/bulk/row-color.ts';
import type { RowTable } from '../../view/bulk-feed.ts';
import { Instances } from './instances.ts';
import { colorOf, Members, type PassContext } from './members.ts';
import type { Surface } from './surfaces.ts';

const SEEN = 1;

const tiles = /* @__PURE__ */ new IntList();
const local = /* @__PURE__ */ new Float64Array(12);
const map = /* @__PURE__ */ new Float64Array(12);
const color = /* @__PURE__ */ new Float32Array(4);

export class RowTiles {
  private readonly levels: { members: Members; instances: Instances | null }[];
  private marks = new Int32Array(0);
  private readonly bulk: NodeBulk;
  private readonly isMirrored: boolean;
  private readonly context: PassContext;

  constructor(context: PassContext, drawable: Drawable, isMirrored: boolean) {
    this.context = context;
    this.bulk = drawable.bulk as NodeBulk;
    this.isMirrored = isMirrored;
    this.levels = [drawable, ...drawable.levels].map(({ billboard }) => ({
      members: Object.assign(new Members(), { facing: billboard ? context.eyePosition : null }),
      instances: null,
    }));
  }

  isFor({ bulk, levels }: Drawable): boolean {
    const isSame = (level: Drawable, i: number) => level.billboard === (this.levels[i + 1].members.facing !== null);
    return bulk === this.bulk && levels.length + 1 === this.levels.length && levels.every(isSame);
  }

  /** `hasChanged` tells that the node, its rows or the origin have. */
  update(row: number, hasChanged: boolean): void {
    const { bulk, context, levels } = this;
    const { table } = bulk;
    if (!table) return;
    const world = context.graph.worlds.affine(row);
    const tileCount = (table.count >> table.tileShift) + 1;
    if (this.marks.length < tileCount * 2) this.marks = new Int32Array(tileCount * 2);
    for (let i = 0; i < levels.length; i++) {
      const level = levels[i];
      const { members } = level;
      tiles.length = 0;
      bulk.chooseTiles(world, context.outlook, context.eye, i, tiles);
      if (hasChanged || members.facing) members.count = 0;
      this.regroup(members);
      const count = members.count << table.tileShift;
      if (count > 0 && !level.instances?.fits(count)) {
        level.instances?.dispose();
        level.instances = new Instances(context, count, this.isMirrored, true);
        members.renew();
      }
      if (hasChanged) level.instances?.place();
      if (members.hasNews) this.write(members, level.instances as Instances, table, bulk.fromOrigin(world), row);
      members.settle();
    }
  }

  /** Null if no tile has the surface's level. */
  meshFor(index: number, surface: Surface): InstancedMesh | null {
    const { members, instances } = this.levels[surface.level];
    const { table } = this.bulk;
    if (!instances || !table || members.count === 0) return null;
    const mesh = instances.meshFor(index, surface);
    mesh.count = members.count << table.tileShift;
    return mesh;
  }

  dispose(): void {
    for (const { instances } of this.levels) instances?.dispose();
  }

  private regroup(members: Members): void {
    const { marks } = this;
    for (let i = 0; i < tiles.length; i++) marks[tiles.array[i] * 2] = SEEN;
    members.sift(marks, SEEN, 0);
    for (let i = 0; i < tiles.length; i++) {
      if (marks[tiles.array[i] * 2] === SEEN) members.add(tiles.array[i]);
      marks[tiles.array[i] * 2] = 0;
    }
  }

  private write(
    members: Members,
    instances: Instances,
    table: RowTable,
    fromOrigin: Float64Array,
    nodeRow: number,
  ): void {
    const { rows, sieve, style } = this.bulk;
    const { graph } = this.context;
    const { holes, holeCount, tail, count } = members;
    const size = 1 << table.tileShift;
    for (let news = 0; news < holeCount + count - tail; news++) {
      const place = news < holeCount ? holes[news] : tail + news - holeCount;
      for (let i = 0, at = members.nodes[place] * size; i < size; i++, at++) {
        const row = at < table.count ? table.order[at] : -1;
        // The rest of the last tile, and what the filter leaves out, have no size.
        if (row < 0 || !sieve.passes(row)) map.fill(0);
        else multiplyInto(fromOrigin, placeRow(rows, row, local), map);
        if (graph.colors.inUse) color.set(colorOf(graph, nodeRow));
        else color.fill(1);
        if (row >= 0) tintByRow(rows, style, row, color);
        instances.put(place * size + i, map, 0, members, color);
      }
    }
    instances.send(members, size);
  }
}
