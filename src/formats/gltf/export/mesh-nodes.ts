import type { Chunk } from '../../../graph/components/chunk-store.ts';
import type { Morph } from '../../../scene/animation/deform-stores.ts';
import { COVERAGE, coverageAt, LOD } from '../coverage.ts';
import { type Draft, once } from './draft.ts';
import { draftInstances } from './instances.ts';
import type { DraftedMesh, Meshes, Part } from './meshes.ts';
import type { Nodes } from './nodes.ts';
import type { Skins } from './skins.ts';
import type { Subject } from './subject.ts';

/** A node of the file whose mesh has morph targets. */
export interface Morphed {
  readonly node: number;
  readonly targetCount: number;
}

/** Gives nodes their meshes, with skins, morph weights, instances and levels of detail. */
export class MeshNodes {
  /** By the index of the subject's node that they belong to. */
  readonly morphed = new Map<number, Morphed[]>();
  private readonly draft: Draft;
  private readonly nodes: Nodes;
  private readonly skins: Skins;
  private readonly morphs: ReadonlyMap<number, Morph>;

  constructor(draft: Draft, subject: Subject, nodes: Nodes, meshes: Meshes, skins: Skins) {
    this.draft = draft;
    this.nodes = nodes;
    this.skins = skins;
    this.morphs = subject.componentsOf<Morph>('helio.morph');
    const chunks = subject.componentsOf<Chunk>('helio.chunk');
    const { count, nodes: handles } = subject.fragment;
    for (let i = 0; i < count; i++) {
      if (nodes.own[i] < 0) continue;
      const set = nodes.instanceSets.get(i);
      const drawable = set?.drawable ?? subject.drawableOf(i);
      const proxy = chunks.get(i)?.proxy;
      if (drawable) {
        const mesh = meshes.of(drawable, set ? null : subject.colorOf(i), !set && skins.has(i));
        // Levels replace a node with all that is on and below it, so there they need a node of their own.
        const def = nodes.defOf(i);
        const apart = mesh.levels.length > 0 && (def.children ?? def.camera ?? def.extensions ?? proxy) != null;
        const holder = apart ? nodes.add({}, nodes.own[i]) : nodes.own[i];
        this.attach(i, mesh.parts, holder);
        const levels = this.addLevels(i, mesh.parts.length > 0 ? mesh : { ...mesh, levels: [] }, holder);
        for (const node of set ? [holder, ...levels] : []) {
          if (set && draft.lists.nodes[node].mesh !== undefined)
            draftInstances(draft, subject, set, draft.lists.nodes[node]);
        }
      }
      const standIn = proxy && subject.graph.chunks.proxyOf(handles[i]);
      if (proxy && standIn) {
        const { parts, diameter } = meshes.of(standIn, subject.colorOf(i), false);
        const levels = [{ parts, error: proxy.error, billboard: false }];
        if (parts.length > 0) this.addLevels(i, { parts: [], levels, diameter }, nodes.own[i]);
      }
    }
  }

  /** Puts the parts on the file's node, or on children of it if it cannot hold them itself. */
  private attach(index: number, parts: readonly Part[], node: number): void {
    for (const { mesh, offset, jointCount, targetCount } of parts) {
      const holder = parts.length === 1 && !offset ? node : this.nodes.add({ translation: offset ?? undefined }, node);
      const def = this.draft.lists.nodes[holder];
      def.mesh = mesh;
      if (jointCount > 0) def.skin = this.skins.of(index, jointCount);
      if (targetCount === 0) continue;
      def.weights = Array.from({ length: targetCount }, (_, i) => this.morphs.get(index)?.weights[i] ?? 0);
      once(this.morphed, index, () => [] as Morphed[]).push({ node: holder, targetCount });
    }
  }

  /** Returns the nodes of the levels, which are in no scene. */
  private addLevels(index: number, { levels, diameter }: DraftedMesh, node: number): number[] {
    if (levels.length === 0) return [];
    const def = this.draft.lists.nodes[node];
    const { name, translation, rotation, scale, matrix } = def;
    const ids = levels.map(({ parts }, i) => {
      const level = this.nodes.add({ name: name && `${name}_LOD${i + 1}`, translation, rotation, scale, matrix }, null);
      this.attach(index, parts, level);
      return level;
    });
    this.draft.extend(def, LOD).ids = ids;
    def.extras = { ...def.extras, [COVERAGE]: [...levels.map(({ error }) => coverageAt(error, diameter)), 0] };
    this.nodes.keep(def, { lods: levels.map(({ error, billboard }) => ({ error, billboard })) });
    return ids;
  }
}
