import { MAX_RESOURCES } from '../../base/limits.ts';
import type { DrawState } from '../draws/draw-state.ts';
import { MERGED } from '../draws/merging.ts';
import type { GeometryPage } from '../geometry/geometry-page.ts';
import type { GpuBin, Lane } from '../paths/scene-draws.ts';
import type { WordTable } from '../tables/word-table.ts';

/** `Batch` of cull.wgsl. */
const BATCH_WORDS = 3;

/** One indirect draw: the instances of one bin, or the clusters of one lane. */
export interface Batch {
  readonly id: number;
  readonly lane: Lane;
  /** Null if it is merged. */
  readonly bin: GpuBin | null;
  users: number;
}

/** Batches in the order to draw them in, and what they use. A new one is made whenever a batch comes or goes. */
export interface Lineup {
  readonly batches: readonly Batch[];
  readonly states: readonly DrawState[];
  readonly pages: readonly GeometryPage[];
}

/** The indirect draws that a scene may need. One that has nothing in view draws no instance. */
export class Batches {
  /** One more than the highest id. */
  limit = 0;
  readonly table: WordTable;
  private readonly byOwner = new Map<Lane | GpuBin, Batch>();
  private readonly freeIds: number[] = [];
  private all: Lineup | null = null;
  private casters: Lineup | null = null;

  constructor(table: WordTable) {
    this.table = table;
  }

  acquire(bin: GpuBin, merged: boolean): Batch {
    const batch = this.byOwner.get(merged ? bin.lane : bin) ?? this.add(bin.lane, merged ? null : bin);
    batch.users++;
    return batch;
  }

  release(batch: Batch): void {
    if (--batch.users > 0) return;
    this.byOwner.delete(batch.bin ?? batch.lane);
    this.freeIds.push(batch.id);
    this.all = this.casters = null;
  }

  /** Only triangles cast shadows. */
  lineup(castersOnly: boolean): Lineup {
    this.all ??= lineupOf([...this.byOwner.values()].sort(byState));
    if (!castersOnly) return this.all;
    this.casters ??= lineupOf(this.all.batches.filter(({ lane }) => lane.state.topology === 'triangles'));
    return this.casters;
  }

  private add(lane: Lane, bin: GpuBin | null): Batch {
    const batch = { id: this.freeIds.pop() ?? this.limit++, lane, bin, users: 0 };
    const at = batch.id * BATCH_WORDS;
    this.table.set(at, bin?.geometry.cornerCount ?? 0);
    this.table.set(at + 1, bin?.geometry.firstIndex ?? 0);
    this.table.set(at + 2, bin?.part ?? MERGED);
    this.byOwner.set(bin ?? lane, batch);
    this.all = this.casters = null;
    return batch;
  }
}

function lineupOf(batches: readonly Batch[]): Lineup {
  const states = new Set(batches.map(({ lane }) => lane.state));
  const pages = new Set(batches.map(({ lane }) => lane.page));
  return { batches, states: [...states], pages: [...pages] };
}

const TOPOLOGIES = ['triangles', 'lines', 'points'];

/** The order of the CPU's queue, so that surfaces which tie in depth show the same on both paths. */
function byState({ lane: { state: a } }: Batch, { lane: { state: b } }: Batch): number {
  return (
    +(a.pass === 'masked') - +(b.pass === 'masked') ||
    TOPOLOGIES.indexOf(a.topology) - TOPOLOGIES.indexOf(b.topology) ||
    +a.material.unlit - +b.material.unlit ||
    +a.material.doubleSided - +b.material.doubleSided ||
    +a.mirrored - +b.mirrored ||
    ((a.materialHandle ?? 0) % MAX_RESOURCES) - ((b.materialHandle ?? 0) % MAX_RESOURCES) ||
    a.attributes - b.attributes ||
    +a.billboard - +b.billboard
  );
}
