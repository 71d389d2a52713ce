import type { JsonObject } from '../../../base/json.ts';
import type { Vec3 } from '../../../base/vectors.ts';
import type { Drawable } from '../../../graph/drawable.ts';
import type { Geometry } from '../../../graph/resources/geometry.ts';
import type { Library } from '../../../graph/resources/library.ts';
import type { Mesh, MeshVariant } from '../../../graph/resources/mesh.ts';
import { diameterOf, type Switch } from '../coverage.ts';
import { VARIANTS } from '../variants.ts';
import { type Attributes, type Draft, Numbers, once, type PrimitiveDef, unless } from './draft.ts';
import type { Materials } from './materials.ts';
import { attributesOf, fitsFloats, influencesOf, targetOf } from './vertices.ts';

/** One mesh of the file. */
export interface Part {
  readonly mesh: number;
  /** Where its vertices count from, if floats cannot hold them from the node's origin. */
  readonly offset: Readonly<Vec3> | null;
  /** How many joints its vertices need; 0 unless it is to be skinned. */
  readonly jointCount: number;
  readonly targetCount: number;
}

/** What a node draws. One mesh of a scene becomes several parts if they are far apart, or only some are skinned. */
export interface DraftedMesh {
  readonly parts: readonly Part[];
  readonly levels: readonly (Switch & { readonly parts: readonly Part[] })[];
  readonly diameter: number;
}

interface Item {
  readonly slot: number;
  readonly geometry: Geometry;
  readonly material: number | null;
  readonly metadata: JsonObject | undefined;
}

/** A primitive without its material. */
interface Vertices {
  readonly def: PrimitiveDef;
  readonly jointCount: number;
}

interface Style {
  readonly mesh: Mesh;
  readonly tint: readonly number[] | null;
  readonly skinned: boolean;
}

const ORIGIN: Readonly<Vec3> = [0, 0, 0];
const MODES = { points: 0, lines: 1, triangles: undefined };

/** glTF has no materials on a node, so a mesh is written once for each set of them. The copies share their vertices. */
export class Meshes {
  private readonly draft: Draft;
  private readonly library: Library;
  private readonly materials: Materials;
  private readonly byDrawable = new Map<Drawable, Map<string, DraftedMesh>>();
  private readonly byLook = new Map<string, DraftedMesh>();
  private readonly vertices = new Map<Geometry, Map<string, Vertices>>();
  private readonly variants = new Map<string, number>();

  constructor(draft: Draft, library: Library, materials: Materials) {
    this.draft = draft;
    this.library = library;
    this.materials = materials;
  }

  of(drawable: Drawable, tint: readonly number[] | null, skinned: boolean): DraftedMesh {
    const style = `${tint} ${skinned}`;
    const styles = once(this.byDrawable, drawable, () => new Map<string, DraftedMesh>());
    return once(styles, style, () => {
      const { mesh, material, materials } = drawable.renderer;
      return once(this.byLook, `${style} ${mesh} ${material} ${materials}`, () => this.write(drawable, tint, skinned));
    });
  }

  private write(drawable: Drawable, tint: Style['tint'], skinned: boolean): DraftedMesh {
    const { value: mesh, label } = this.library.meshes.resource(drawable.renderer.mesh);
    if (!mesh) {
      this.draft.warn(() => label, 'a mesh that is not ready is left out');
      return { parts: [], levels: [], diameter: 0 };
    }
    const style = { mesh, tint, skinned };
    const levels = mesh.lods.map(({ error, billboard }, i) => {
      if (billboard) this.draft.warn(() => label, 'a billboard level will not face the camera in other programs');
      return { error, billboard, parts: this.writeLevel(drawable.levels[i], i + 1, style) };
    });
    const diameter = diameterOf(drawable.parts.map(({ geometry }) => geometry.value?.bounds ?? null));
    return { parts: this.writeLevel(drawable, 0, style), levels, diameter };
  }

  private writeLevel({ parts }: Drawable, level: number, style: Style): Part[] {
    const { primitives } = level === 0 ? style.mesh : style.mesh.lods[level - 1];
    const groups = new Map<string, { anchor: Readonly<Vec3>; items: Item[] }>();
    let last = ORIGIN;
    for (const [slot, part] of parts.entries()) {
      const warn = (message: string) => this.draft.warn(() => part.geometry.label, message);
      const geometry = part.geometry.value;
      if (!geometry) warn('a geometry that is not ready is left out');
      if (!geometry?.bounds) continue;
      if (geometry.colors?.some((channel) => channel < 0 || channel > 1)) warn('vertex colours are clamped to 0..1');
      const isSkinned = style.skinned && geometry.joints !== null;
      const fitting = (isSkinned ? [ORIGIN] : [ORIGIN, last]).find((anchor) => fitsFloats(geometry, anchor));
      // A skinned mesh ignores its node's transform.
      if (isSkinned && !fitting) warn('skinned vertices far from their origin are rounded to floats');
      const anchor = fitting ?? (isSkinned ? ORIGIN : geometry.origin);
      if (anchor !== ORIGIN) last = anchor;
      const item = { slot, geometry, material: part.material?.handle ?? null, metadata: primitives[slot].metadata };
      once(groups, `${anchor} ${isSkinned}`, () => ({ anchor, items: [] as Item[] })).items.push(item);
    }
    return Array.from(groups.values(), ({ anchor, items }) => this.writePart(items, anchor, level, style));
  }

  private writePart(items: readonly Item[], anchor: Readonly<Vec3>, level: number, style: Style): Part {
    const { mesh, tint, skinned } = style;
    const targets = items.map(({ geometry }) => geometry.morphTargets).reduce((a, b) => (b.length > a.length ? b : a));
    let jointCount = 0;
    const primitives = items.map(({ slot, geometry, material, metadata }) => {
      // A level's primitive follows the slot that has its material.
      const own =
        level === 0
          ? slot
          : mesh.primitives.findIndex((each) => each.material === mesh.lods[level - 1].primitives[slot].material);
      const drawn = this.materials.of(material, tint);
      const mappings = this.mappingsOf(mesh.variants, own, tint);
      const uvSetCount = mappings.reduce((most, each) => Math.max(most, each.uvSetCount), drawn.uvSetCount);
      const vertices = this.verticesOf(geometry, anchor, uvSetCount, skinned, targets.length);
      jointCount = Math.max(jointCount, vertices.jointCount);
      const def = { ...vertices.def, material: drawn.index, extras: metadata };
      if (mappings.length > 0) {
        this.draft.extend(def, VARIANTS).mappings = mappings.map(({ material, variants }) => ({ material, variants }));
      }
      return def;
    });
    const targetNames = targets.some(({ name }) => name !== '') ? targets.map(({ name }) => name) : undefined;
    const extras = targetNames ? { ...mesh.metadata, targetNames } : (mesh.metadata ?? undefined);
    const name = unless('', mesh.name && level > 0 ? `${mesh.name}_LOD${level}` : mesh.name);
    const index = this.draft.lists.meshes.push({ name, primitives, extras }) - 1;
    return { mesh: index, offset: anchor === ORIGIN ? null : anchor, jointCount, targetCount: targets.length };
  }

  private verticesOf(
    geometry: Geometry,
    anchor: Readonly<Vec3>,
    uvSetCount: number,
    skinned: boolean,
    targetCount: number,
  ) {
    const missingSets = uvSetCount > (geometry.uvs1 ? 2 : geometry.uvs ? 1 : 0) ? uvSetCount : 0;
    const key = `${anchor} ${missingSets} ${skinned && geometry.joints !== null} ${targetCount}`;
    const forms = once(this.vertices, geometry, () => new Map<string, Vertices>());
    return once(forms, key, () => {
      const { sets, jointCount } = skinned ? influencesOf(geometry) : { sets: {} as Attributes, jointCount: 0 };
      const targets = geometry.morphTargets.map((target) => targetOf(geometry, target));
      const blank = targets.length < targetCount ? targetOf(geometry, undefined) : {};
      while (targets.length < targetCount) targets.push(blank);
      const def = {
        attributes: { ...attributesOf(geometry, anchor, uvSetCount), ...sets },
        indices: geometry.indices ? new Numbers('SCALAR', geometry.indices.slice()) : undefined,
        mode: MODES[geometry.topology],
        targets: targetCount > 0 ? targets : undefined,
      };
      return { def, jointCount };
    });
  }

  /** The file lists every variant, also one that changes nothing. */
  private mappingsOf(variants: readonly MeshVariant[], slot: number, tint: Style['tint']) {
    const mappings = new Map<number, { material: number; uvSetCount: number; variants: number[] }>();
    const seen = new Set<number>();
    for (const { name, materials } of variants) {
      const variant = once(this.variants, name, () => {
        const root = this.draft.extend(this.draft.root, VARIANTS) as { variants?: object[] };
        root.variants ??= [];
        return root.variants.push({ name }) - 1;
      });
      if (materials[slot] == null || seen.has(variant)) continue;
      seen.add(variant);
      const { index, uvSetCount } = this.materials.of(materials[slot], tint);
      once(mappings, index, () => ({ material: index, uvSetCount, variants: [] as number[] })).variants.push(variant);
    }
    return [...mappings.values()];
  }
}
