import { type Affine, columnOf, invertBasis } from '../../base/affine.ts';
import { HelioError } from '../../base/errors.ts';
import type { NodeHandle } from '../../base/handles.ts';
import { addScaled, dot, normalized, scaled } from '../../base/vectors.ts';
import type { ComponentStore } from '../../graph/components/component-store.ts';
import { SparseStore } from '../../graph/components/sparse-store.ts';
import type { Graph } from '../../graph/graph.ts';
import { perGraph } from '../../graph/per-graph.ts';
import { isHidden } from '../../graph/visibility.ts';
import { WORLD } from '../../kernels/layout.ts';
import type { CutFace } from '../../spatial/cuts.ts';
import { addPlane, Planes } from '../../spatial/planes.ts';
import { MAX_CUT_PLANES } from '../../view/cut-feed.ts';
import { graphOf } from '../graph-of.ts';
import type { Scene } from '../scene.ts';
import { SceneCuts } from './scene-cuts.ts';
import { makeSection, type Section, type SectionOptions } from './section.ts';

export const SECTION = 'helio.section';

/** The axis and the side of each face. */
// biome-ignore format: a table
const FACES = { plane: [[2, 1]], box: [[0, 1], [0, -1], [1, 1], [1, -1], [2, 1], [2, -1]] };

interface Placed {
  readonly node: NodeHandle;
  readonly section: Section;
  readonly world: Affine;
}

/** The sections of a scene, and the planes that they make now. */
class SectionStore extends SparseStore<SectionOptions, Section> {
  /** What `current` was made from. */
  private placed: readonly Placed[] = [];
  private current: SceneCuts | null = null;

  constructor(graph: Graph) {
    const changed = (): void => {
      graph.plugs.sections = this.count > 0 ? this : null;
      graph.version++;
      if (this.count === 0) this.forget();
    };
    super(graph, { name: SECTION, make: makeSection, changed });
  }

  override set(node: NodeHandle, options: SectionOptions): void {
    const section = makeSection(options);
    const isOn = this.isOn(this.graph.handles.row(node));
    const others = this.findPlaced().filter((other) => other.node !== node);
    const count = [...others, { section }].reduce((sum, each) => sum + FACES[each.section.shape].length, 0);
    if (isOn && count > MAX_CUT_PLANES) {
      const limit = `up to ${MAX_CUT_PLANES} section planes cut at a time, of which a box has 6, not ${count}`;
      throw new HelioError('LIMIT_EXCEEDED', `${limit}; hide or destroy some sections`);
    }
    this.adopt(node, section);
  }

  override clear(): void {
    super.clear();
    this.forget();
  }

  /** The same object for as long as no section has changed. */
  cuts(): SceneCuts | null {
    if (this.areUnchanged()) return this.current;
    const placed = this.findPlaced();
    const planes = new Planes(MAX_CUT_PLANES);
    const faces = placed.flatMap((each) => addFaces(each, planes));
    this.placed = placed;
    this.current = faces.length > 0 ? new SceneCuts(this.graph, planes, faces) : null;
    return this.current;
  }

  private forget(): void {
    this.placed = [];
    this.current = null;
  }

  private isOn(row: number): boolean {
    return !isHidden(this.graph, row) && !this.graph.chunks?.detachedRootOf(row);
  }

  private findPlaced(): Placed[] {
    const { handles, worlds } = this.graph;
    return [...this.values]
      .filter(([node]) => this.isOn(handles.rowOfLive(node)))
      .map(([node, section]) => ({ node, section, world: worlds.affine(handles.rowOfLive(node)) }));
  }

  private areUnchanged(): boolean {
    const { handles, worlds } = this.graph;
    let count = 0;
    for (const node of this.values.keys()) {
      const row = handles.rowOfLive(node);
      if (!this.isOn(row)) continue;
      const was = this.placed[count++];
      if (was?.node !== node || was.section !== this.values.get(node)) return false;
      const at = worlds.resolve(row);
      for (let i = 0; i < WORLD; i++) if (!Object.is(was.world[i], worlds.values.array[at + i])) return false;
    }
    return count === this.placed.length;
  }
}

/** A section has none if it is scaled flat or overflows, or if a copy, an undo or `setVisible` has left no room for them. */
function addFaces({ node, section, world }: Placed, planes: Planes): CutFace[] {
  const { shape, size, cap, capColor, outline } = section;
  const localFromWorld = Array.from(world).every(Number.isFinite) && invertBasis(world);
  if (!localFromWorld || planes.count + FACES[shape].length > MAX_CUT_PLANES) return [];
  const first = planes.count;
  const faces = FACES[shape].map(([axis, side]) => {
    // Adding to 0 turns −0 into 0.
    const normal = addScaled([0, 0, 0], normalized(localFromWorld.slice(axis * 4, axis * 4 + 3)), side);
    const point = addScaled(columnOf(world, 3), columnOf(world, axis), shape === 'box' ? (side * size[axis]) / 2 : 0);
    addPlane(planes, ...scaled(normal, -1), dot(normal, point));
    return { section: node, normal, cap, capColor, outline };
  });
  if (planes.values.subarray(first * 4, planes.count * 4).every(Number.isFinite)) return faces;
  planes.count = first;
  return [];
}

export const sectionStore = /* @__PURE__ */ perGraph((graph) => new SectionStore(graph));

/** The scene's section planes and boxes. What is left of the scene is what they all keep. */
export const sectionsOf = (scene: Scene): ComponentStore<SectionOptions, Section> => sectionStore(graphOf(scene));
