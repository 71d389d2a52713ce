// Where in the file a track's numbers go. Poses and morph weights have channels in core glTF; all else is reached by
// KHR_animation_pointer, which needs the object that it points into to exist.
import type { Track } from '../../../graph/resources/clip.ts';
import { LIGHTS_EXTENSION } from '../lights.ts';
import { VISIBILITY } from '../nodes.ts';
import { SPECULAR_GLOSSINESS } from '../specular-glossiness.ts';
import type { Def, Draft } from './draft.ts';
import type { Fixtures } from './fixtures.ts';
import { type DraftedMaterial, EMISSIVE_STRENGTH, type Materials } from './materials.ts';
import type { MeshNodes } from './mesh-nodes.ts';
import type { Nodes } from './nodes.ts';
import type { Subject } from './subject.ts';
import { TEXTURE_TRANSFORM } from './textures.ts';

export interface Targets {
  readonly draft: Draft;
  readonly subject: Subject;
  readonly nodes: Nodes;
  readonly meshNodes: MeshNodes;
  readonly fixtures: Fixtures;
  readonly materials: Materials;
}

export interface Channel {
  readonly target: { readonly node: number; readonly path: string } | string;
  /** The numbers of each of the track's values that it takes: from this one on, and how many. Default: all. */
  readonly slice?: readonly [first: number, width: number];
  /** Multiplies each value, number by number. */
  readonly factors?: readonly number[];
}

const LIGHT_MEMBERS: Readonly<Record<string, string>> = {
  color: 'color',
  intensity: 'intensity',
  range: 'range',
  innerAngle: 'spot/innerConeAngle',
  outerAngle: 'spot/outerConeAngle',
};

const MATERIAL_MEMBERS: Readonly<Record<string, string>> = {
  baseColor: 'pbrMetallicRoughness/baseColorFactor',
  metallic: 'pbrMetallicRoughness/metallicFactor',
  roughness: 'pbrMetallicRoughness/roughnessFactor',
  emissive: 'emissiveFactor',
  emissiveStrength: `extensions/${EMISSIVE_STRENGTH}/emissiveStrength`,
  alphaCutoff: 'alphaCutoff',
  normalScale: 'normalTexture/scale',
  occlusionStrength: 'occlusionTexture/strength',
  baseColorTexture: 'pbrMetallicRoughness/baseColorTexture',
  metallicRoughnessTexture: 'pbrMetallicRoughness/metallicRoughnessTexture',
};

/** What a specular-glossiness material has besides. */
const DIFFUSE_MEMBERS: Readonly<Record<string, string>> = {
  baseColor: `extensions/${SPECULAR_GLOSSINESS}/diffuseFactor`,
  baseColorTexture: `extensions/${SPECULAR_GLOSSINESS}/diffuseTexture`,
};

const valueAt = (def: Def, steps: readonly string[]): Def | undefined =>
  steps.reduce((owner: Def | undefined, step) => owner?.[step] as Def | undefined, def);

/** For a track whose target is the subject's node `index`. None if the node has nothing for it to change. */
export function nodeChannels(
  targets: Targets,
  index: number,
  { property, firstWeight }: Track,
  width: number,
): Channel[] {
  const { draft, nodes, meshNodes, fixtures } = targets;
  const [owner, field] = property.split('.');
  switch (owner) {
    case 'position':
      return [{ target: { node: nodes.outer[index], path: 'translation' } }];
    case 'quaternion':
      return [{ target: { node: nodes.outer[index], path: 'rotation' } }];
    case 'scale':
      return [{ target: { node: nodes.own[index], path: 'scale' } }];
    case 'visible':
      draft.extend(nodes.defOf(index), VISIBILITY).visible ??= true;
      return [{ target: `/nodes/${nodes.own[index]}/extensions/${VISIBILITY}/visible` }];
    case 'weights':
      return (meshNodes.morphed.get(index) ?? []).flatMap(({ node, targetCount }): Channel[] => {
        if (firstWeight === 0 && width >= targetCount)
          return [{ target: { node, path: 'weights' }, slice: [0, targetCount] }];
        const length = Math.min(width, targetCount - firstWeight);
        return Array.from({ length }, (_, i) => ({
          target: `/nodes/${node}/weights/${firstWeight + i}`,
          slice: [i, 1],
        }));
      });
    case 'camera':
      return cameraChannels(fixtures.cameras.get(index), field);
    case 'light': {
      const light = fixtures.lights.get(index);
      const member = LIGHT_MEMBERS[field];
      if (!light || (field !== 'color' && !light.def[member.split('/')[0]] && field !== 'intensity')) return [];
      return [{ target: `/extensions/${LIGHTS_EXTENSION}/lights/${light.index}/${member}` }];
    }
    default:
      return [];
  }
}

function cameraChannels(camera: ReturnType<Fixtures['cameras']['get']>, field: string): Channel[] {
  if (!camera) return [];
  const { index, value } = camera;
  const to = (member: string, factor = 1) => ({
    target: `/cameras/${index}/${value.projection}/${member}`,
    factors: [factor],
  });
  if (field === 'near') return [to('znear')];
  if (field === 'far') return value.far < Infinity ? [to('zfar')] : [];
  if (value.projection === 'orthographic') {
    if (field === 'height') return [to('ymag', 1 / 2), to('xmag', (value.aspect ?? 1) / 2)];
    return field === 'aspect' ? [to('xmag', value.height / 2)] : [];
  }
  if (field === 'aspect') return value.aspect === null ? [] : [to('aspectRatio')];
  return field === 'fovY' ? [to('yfov')] : [];
}

export function materialChannels(draft: Draft, { index, def, tint }: DraftedMaterial, { property }: Track): Channel[] {
  const [, field, placement] = property.split('.');
  if (field === 'emissiveStrength') draft.extend(def, EMISSIVE_STRENGTH);
  if (field === 'alphaCutoff' && def.alphaCutoff === undefined) return [];
  const members = [MATERIAL_MEMBERS[field] ?? field, ...(DIFFUSE_MEMBERS[field] ? [DIFFUSE_MEMBERS[field]] : [])];
  return members.flatMap((member) => {
    const steps = member.split('/');
    const owner = valueAt(def, placement ? steps : steps.slice(0, -1));
    if (!owner) return [];
    if (placement) draft.extend(owner, TEXTURE_TRANSFORM);
    const target = `/materials/${index}/${member}${placement ? `/extensions/${TEXTURE_TRANSFORM}/${placement}` : ''}`;
    return { target, factors: field === 'baseColor' && tint ? tint : undefined };
  });
}
