// What an animation's channel moves: a property of a node, or with KHR_animation_pointer, what a JSON pointer names.
import { quote } from '../../base/errors.ts';
import type { TrackProperty } from '../../graph/resources/clip.ts';
import type { Morph } from '../../scene/animation/deform-values.ts';
import type { AssetNodes } from '../../scene/asset.ts';
import type { Document } from './document.ts';
import type { JsonList, JsonObject } from './json.ts';
import { LIGHTS_EXTENSION } from './lights.ts';
import type { Materials } from './materials.ts';
import type { Places } from './places.ts';

export const POINTER = 'KHR_animation_pointer';

export interface ChannelTarget {
  /** The two of an orthographic camera are its half width and half height. */
  readonly property: TrackProperty | 'xmag' | 'ymag';
  /** The places of nodes, or the indices of materials in the asset. None, if the chosen scene has no use for the channel. */
  readonly owners: readonly number[];
  /** Of a track of weights: how many a key has, and the first one's morph target. */
  readonly weights?: { readonly count: number; readonly first: number };
}

type Table = Readonly<Record<string, ChannelTarget['property']>>;

const NODE: Table = {
  translation: 'position',
  rotation: 'quaternion',
  scale: 'scale',
  'extensions/KHR_node_visibility/visible': 'visible',
};

const CAMERA: Table = {
  'perspective/yfov': 'camera.fovY',
  'perspective/aspectRatio': 'camera.aspect',
  'perspective/znear': 'camera.near',
  'perspective/zfar': 'camera.far',
  'orthographic/xmag': 'xmag',
  'orthographic/ymag': 'ymag',
  'orthographic/znear': 'camera.near',
  'orthographic/zfar': 'camera.far',
};

const LIGHT: Table = {
  color: 'light.color',
  intensity: 'light.intensity',
  range: 'light.range',
  'spot/innerConeAngle': 'light.innerAngle',
  'spot/outerConeAngle': 'light.outerAngle',
};

const MATERIAL: Table = {
  alphaCutoff: 'material.alphaCutoff',
  emissiveFactor: 'material.emissive',
  'extensions/KHR_materials_emissive_strength/emissiveStrength': 'material.emissiveStrength',
  'normalTexture/scale': 'material.normalScale',
  'occlusionTexture/strength': 'material.occlusionStrength',
  'pbrMetallicRoughness/baseColorFactor': 'material.baseColor',
  'pbrMetallicRoughness/metallicFactor': 'material.metallic',
  'pbrMetallicRoughness/roughnessFactor': 'material.roughness',
};

const PLACEMENT =
  /^(?:pbrMetallicRoughness\/(baseColor|metallicRoughness)|(normal|occlusion|emissive))Texture\/extensions\/KHR_texture_transform\/(offset|scale|rotation)$/;
const PARTS = /^\/(nodes|meshes|cameras|materials|extensions\/KHR_lights_punctual\/lights)\/(\d+)\/(.+)$/;
const WEIGHTS = /^weights(?:\/(\d+))?$/;

const lookUp = (table: Table, path: string) => (Object.hasOwn(table, path) ? table[path] : undefined);

export class ChannelTargets {
  private readonly document: Document;
  private readonly nodes: AssetNodes;
  private readonly places: Places;
  private readonly materials: Materials;
  private readonly morphs: ReadonlyMap<number, Morph>;
  /** The places that the weights of each node or mesh act on; null if the scene has no use for it. */
  private readonly weighted = new Map<string, readonly number[] | null>();

  constructor(
    document: Document,
    nodes: AssetNodes,
    places: Places,
    materials: Materials,
    morphs: ReadonlyMap<number, Morph>,
  ) {
    this.document = document;
    this.nodes = nodes;
    this.places = places;
    this.materials = materials;
    this.morphs = morphs;
  }

  /** Null, with a warning, for what cannot be animated. */
  read(target: JsonObject): ChannelTarget | null {
    const { document } = this;
    const path = target.string('path');
    const extensions = document.extensionsOf(target);
    let found: ChannelTarget | null = null;
    if (extensions.has(POINTER)) found = this.follow(extensions.object(POINTER));
    else if (target.has('node')) found = this.ofNode(target.index('node', document.nodes), path);
    if (found) return found;
    const named = quote(extensions.object(POINTER).string('pointer', path));
    target.warn('', `${named} is no property that can be animated here, so its channel is left out`, 'unread channel');
    return null;
  }

  private follow(json: JsonObject): ChannelTarget | null {
    const { document, places } = this;
    const [, list, digits, path] = PARTS.exec(json.string('pointer')) ?? [];
    if (!list) return null;
    const index = Number(digits);
    const items: JsonList = list.startsWith('extensions')
      ? document.root.object('extensions').object(LIGHTS_EXTENSION).list('lights')
      : document.root.list(list);
    if (index >= items.length)
      throw json.error('pointer', `names item ${index} of ${items.pointer()}, which has ${items.length}`);
    if (list === 'nodes') return this.ofNode(index, path);
    if (list === 'meshes') {
      // A node's own weights win over its mesh's.
      const follows = (place: number) => !document.nodes.at(this.nodes.sourceIndex[place]).has('weights');
      return this.ofWeights(`mesh ${index}`, () => places.usersOf('mesh', index).filter(follows), path);
    }
    if (list === 'materials') return this.ofMaterial(index, path);
    const property = lookUp(list === 'cameras' ? CAMERA : LIGHT, path);
    if (!property || (list === 'cameras' && !path.startsWith(items.at(index).string('type')))) return null;
    return { property, owners: places.usersOf(list === 'cameras' ? 'camera' : 'light', index) };
  }

  private ofNode(index: number, path: string): ChannelTarget | null {
    const place = this.places.ofNode(index);
    const owners = place < 0 ? [] : [place];
    const property = lookUp(NODE, path);
    return property ? { property, owners } : this.ofWeights(`node ${index}`, () => owners, path);
  }

  private ofWeights(holder: string, findPlaces: () => readonly number[], path: string): ChannelTarget | null {
    const [whole, one] = WEIGHTS.exec(path) ?? [];
    if (!whole) return null;
    if (!this.weighted.has(holder)) {
      const places = findPlaces();
      this.weighted.set(holder, places.length > 0 ? places.flatMap((place) => this.places.drawersOf(place)) : null);
    }
    const owners = this.weighted.get(holder);
    if (!owners) return { property: 'weights', owners: [] };
    const count = this.morphs.get(owners[0])?.weights.length ?? 0;
    const first = Number(one ?? 0);
    return first < count ? { property: 'weights', owners, weights: { count: one ? 1 : count, first } } : null;
  }

  private ofMaterial(index: number, path: string): ChannelTarget | null {
    const [, ofPbr, other, field] = PLACEMENT.exec(path) ?? [];
    const property = field ? (`material.${ofPbr ?? other}Texture.${field}` as TrackProperty) : lookUp(MATERIAL, path);
    const planned = this.materials.find(index);
    return property ? { property, owners: planned ? [planned.material] : [] } : null;
  }
}
