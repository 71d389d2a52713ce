// Preview surfaces as the metallic-roughness materials that scenes have.
import { HelioError, quote } from '../../../base/errors.ts';
import { type Material, type MaterialOptions, makeMaterial } from '../../../graph/resources/material.ts';
import type { Report } from '../../report.ts';
import type { Prim } from '../compose/prim.ts';
import type { Composed } from '../compose/stage.ts';
import { Bindings } from './bindings.ts';
import { type Input, previewSurfaceOf, readInput } from './shading.ts';
import type { Textures } from './textures.ts';

/** With USD's defaults. */
const INPUTS = {
  diffuseColor: [0.18, 0.18, 0.18],
  opacity: [1],
  roughness: [0.5],
  metallic: [0],
  normal: [0, 0, 1],
  occlusion: [1],
  emissiveColor: [0, 0, 0],
  opacityThreshold: [0],
  clearcoat: [0],
  clearcoatRoughness: [0.01],
};
/** Each does nothing at 0. */
const UNDRAWN = ['displacement', 'useSpecularWorkflow'];

type Inputs = Readonly<Record<keyof typeof INPUTS, Input>>;

/** A material as its prim has it, and the primvars that it wants of a mesh. */
export interface Look {
  readonly name: string;
  readonly isBound: boolean;
  readonly inputs: Inputs;
  readonly uvNames: readonly string[];
  readonly colorName: string | null;
  readonly opacityName: string | null;
  /** Equal for looks that are the same. */
  readonly id: number;
}

/** What USD keeps on the geometry. */
export interface Wear {
  readonly doubleSided: boolean;
  /** Whether a primvar gives it an opacity below 1. */
  readonly isClear: boolean;
  readonly unlit: boolean;
}

const inputsBy = (read: (name: string, blank: number[]) => Input): Inputs =>
  Object.fromEntries(Object.entries(INPUTS).map(([name, blank]) => [name, read(name, blank)])) as Inputs;

const PLAIN: Look = {
  name: 'displayColor',
  isBound: false,
  inputs: inputsBy((name, blank) => ({ value: name === 'diffuseColor' ? [1, 1, 1] : blank })),
  uvNames: [],
  colorName: 'displayColor',
  opacityName: 'displayOpacity',
  id: -1,
};

export class Materials {
  private readonly bindings = new Bindings();
  private readonly looks = new WeakMap<Composed, Look>();
  private readonly ids = new Map<string, number>();
  private readonly places = new Map<string, number>();
  private readonly worn: [Look, Wear][] = [];

  /** What a prim or a subset is drawn with. */
  lookOf(prim: Prim): Look {
    const material = this.bindings.materialOf(prim);
    if (!material) return PLAIN;
    const look = this.looks.get(material.data) ?? this.read(material);
    this.looks.set(material.data, look);
    return look;
  }

  /** Returns the material's index. */
  add(look: Look, wear: Wear): number {
    const key = `${look.id} ${Object.values(wear)}`;
    const place = this.places.get(key) ?? this.worn.push([look, wear]) - 1;
    this.places.set(key, place);
    return place;
  }

  build(textures: Textures, report: Report): Promise<Material[]> {
    const make = async ([look, wear]: [Look, Wear]): Promise<Material> => {
      try {
        return makeMaterial(await optionsOf(look, wear, textures));
      } catch (error) {
        if (!(error instanceof HelioError && error.code === 'INVALID_ARGUMENT')) throw error;
        throw report.error('INVALID_FILE', `the material ${quote(look.name)}`, error.detail, error);
      }
    };
    return Promise.all(this.worn.map(make));
  }

  private read(material: Prim): Look {
    const surface = previewSurfaceOf(material);
    if (!surface) {
      material.warn('it has no UsdPreviewSurface, so its meshes show their display colours');
      return PLAIN;
    }
    for (const name of UNDRAWN) {
      const { value, texture } = readInput(surface, name, [0]);
      if (texture || value[0] !== 0) material.warn(`${quote(name)} is not drawn`);
    }
    const inputs = inputsBy((name, blank) => {
      const input = readInput(surface, name, blank);
      if (input.primvar === undefined) return input;
      if (name === 'diffuseColor' || name === 'opacity') return { ...input, value: blank.map(() => 1) };
      material.warn(`${quote(name)} cannot come from a primvar, and keeps its own value`);
      return { value: input.value };
    });
    const uvNames = [...new Set(Object.values(inputs).flatMap(({ texture }) => texture?.uvName ?? []))];
    if (uvNames.length > 2)
      material.warn('it reads more than two sets of coordinates, so the first stands in for the rest');
    const { name } = material.data;
    const key = JSON.stringify([name, inputs]);
    const id = this.ids.get(key) ?? this.ids.size;
    this.ids.set(key, id);
    const [colorName = null, opacityName = null] = [inputs.diffuseColor.primvar, inputs.opacity.primvar];
    return { name, isBound: true, inputs, uvNames, colorName, opacityName, id };
  }
}

const unit = (value: number): number => Math.min(Math.max(value, 0), 1);

async function optionsOf({ name, inputs, uvNames }: Look, wear: Wear, textures: Textures): Promise<MaterialOptions> {
  const { diffuseColor, opacity, roughness, metallic, normal, occlusion, emissiveColor } = inputs;
  const [alphaCutoff] = inputs.opacityThreshold.value;
  const isClear = wear.isClear || opacity.texture !== undefined || opacity.value[0] < 1;
  const [base, surface, bumps, shade, glow] = await Promise.all([
    textures.slot('color', [diffuseColor, isClear ? opacity : 1], uvNames),
    textures.slot('data', [1, roughness, metallic], uvNames),
    textures.slot('normal', [normal], uvNames),
    textures.slot('data', [occlusion], uvNames),
    textures.slot('color', [emissiveColor], uvNames),
  ]);
  const extensions = await coatOf(inputs, uvNames, textures);
  const emissiveStrength = Math.max(1, ...glow.factors);
  return {
    name,
    baseColor: base.factors.map(unit),
    baseColorTexture: base.slot,
    roughness: unit(surface.factors[1]),
    metallic: unit(surface.factors[2]),
    metallicRoughnessTexture: surface.slot,
    normalTexture: bumps.slot,
    occlusionTexture: shade.slot,
    emissive: glow.factors.map((part) => unit(part / emissiveStrength)),
    emissiveStrength,
    emissiveTexture: glow.slot,
    alphaMode: !isClear ? 'opaque' : alphaCutoff > 0 ? 'mask' : 'blend',
    alphaCutoff: alphaCutoff > 0 ? alphaCutoff : undefined,
    doubleSided: wear.doubleSided,
    unlit: wear.unlit,
    extensions,
  };
}

async function coatOf(
  inputs: Inputs,
  uvNames: readonly string[],
  textures: Textures,
): Promise<MaterialOptions['extensions']> {
  const { clearcoat, clearcoatRoughness } = inputs;
  if (!clearcoat.texture && clearcoat.value[0] <= 0) return undefined;
  const [amount, finish] = await Promise.all([
    textures.slot('data', [clearcoat], uvNames),
    textures.slot('data', [1, clearcoatRoughness], uvNames),
  ]);
  const values = { clearcoatFactor: unit(amount.factors[0]), clearcoatRoughnessFactor: unit(finish.factors[1]) };
  const slots = {
    ...(amount.slot && { clearcoatTexture: amount.slot }),
    ...(finish.slot && { clearcoatRoughnessTexture: finish.slot }),
  };
  return { KHR_materials_clearcoat: { values, textures: slots } };
}
