import type { Chunk } from '../../../graph/components/chunk-store.ts';
import type { Morph } from '../../../scene/animation/deform-values.ts';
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
  private readonly subject: Subject;
  private readonly nodes: Nodes;
  private readonly meshes: Meshes;
  private readonly skins: Skins;
  private readonly morphs: ReadonlyMap<number, Morph>;

  constructor(draft: Draft, subject: Subject, nodes: Nodes, meshes: Meshes, skins: Skins) {
    this.draft = draft;
    this.subject = subject;
    this.nodes = nodes;
    this.meshes = meshes;
    this.skins = skins;
    this.morphs = subject.componentsOf<Morph>('helio.morph');
    const chunks = subject.componentsOf<Chunk>('helio.chunk');
    for (let index = 0; index < subject.fragment.count; index++) {
      if (nodes.own[index] < 0) continue;
      const proxy = chunks.get(index)?.proxy;
      this.addMesh(index, proxy != null);
      if (proxy) this.addProxy(index, proxy.error);
    }
  }

  private addMesh(index: number, hasProxy: boolean): void {
    const { draft, subject, nodes } = this;
    const set = nodes.instanceSets.get(index);
    const drawable = set?.drawable ?? subject.drawableOf(index);
    if (!drawable) return;
    const mesh = this.meshes.of(drawable, set ? null : subject.colorOf(index), !set && this.skins.has(index));
    if (mesh.parts.length === 0) return;
    // Levels replace a node with all that is on and below it, so there they need a node of their own.
    const { children, camera, extensions } = nodes.defOf(index);
    const apart = mesh.levels.length > 0 && (hasProxy || (children ?? camera ?? extensions) !== undefined);
    const holder = apart ? nodes.add({}, nodes.own[index]) : nodes.own[index];
    this.attach(index, mesh.parts, holder);
    this.addLevels(index, mesh, holder);
    if (set) draftInstances(draft, subject, set, draft.lists.nodes[holder]);
  }

  private addProxy(index: number, error: number): void {
    const { graph, fragment } = this.subject;
    const drawable = graph.chunks?.proxyOf(fragment.nodes[index]);
    if (!drawable) return;
    const { parts, diameter } = this.meshes.of(drawable, this.subject.colorOf(index), false);
    if (parts.length === 0) return;
    this.addLevels(index, { levels: [{ parts, error, billboard: false }], diameter }, this.nodes.own[index]);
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

  /** The nodes of the levels are in no scene. */
  private addLevels(index: number, { levels, diameter }: Omit<DraftedMesh, 'parts'>, node: number): void {
    if (levels.length === 0) return;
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
  }
}
