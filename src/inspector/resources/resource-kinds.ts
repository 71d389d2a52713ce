import Bone from '@lucide/icons/icons/bone';
import Box from '@lucide/icons/icons/box';
import Component from '@lucide/icons/icons/component';
import Film from '@lucide/icons/icons/film';
import Image from '@lucide/icons/icons/image';
import Palette from '@lucide/icons/icons/palette';
import Pyramid from '@lucide/icons/icons/pyramid';
import type { Geometry, ResourceTable, Scene } from 'helio-scene';
import { prefabsOf } from 'helio-scene/edit';
import { countOf, formatBytes, formatNumber, shortened } from '../ui/format.ts';

export const RESOURCE_KINDS = {
  mesh: { table: 'meshes', title: 'Meshes', icon: Box },
  material: { table: 'materials', title: 'Materials', icon: Palette },
  geometry: { table: 'geometries', title: 'Geometries', icon: Pyramid },
  texture: { table: 'textures', title: 'Textures', icon: Image },
  skeleton: { table: 'skeletons', title: 'Skeletons', icon: Bone },
  clip: { table: 'clips', title: 'Clips', icon: Film },
  prefab: { table: 'prefabs', title: 'Prefabs', icon: Component },
} as const;

export type ResourceKind = keyof typeof RESOURCE_KINDS;

export interface ResourceRef {
  readonly kind: ResourceKind;
  readonly handle: number;
}

type Values = Record<string, unknown>;

export const tableOf = (scene: Scene, kind: ResourceKind) =>
  (kind === 'prefab' ? prefabsOf(scene) : scene[RESOURCE_KINDS[kind].table]) as object as ResourceTable<
    number,
    Values,
    Values
  >;

export const isReady = (scene: Scene, { kind, handle }: ResourceRef): boolean =>
  tableOf(scene, kind).has(handle) && tableOf(scene, kind).getState(handle) === 'ready';

/** The end of a handle is enough to tell resources with no name apart. */
const NUMBERED = 2 ** 24;

export function resourceLabel(scene: Scene, resource: ResourceRef): string {
  const { kind, handle } = resource;
  const table = tableOf(scene, kind);
  if (!table.has(handle)) return `Deleted ${kind}`;
  const name = isReady(scene, resource) && (table.get(handle).name as string);
  return shortened(name || table.getUri(handle) || `${kind[0].toUpperCase()}${kind.slice(1)} ${handle % NUMBERED}`);
}

function elementsOf({ indices, vertexCount, topology }: Geometry): string {
  const corners = { triangles: 3, lines: 2, points: 1 }[topology];
  return countOf((indices?.length ?? vertexCount) / corners, topology.slice(0, -1));
}

/** A few words on a resource that is ready. */
export function summaryOf(scene: Scene, { kind, handle }: ResourceRef): string {
  switch (kind) {
    case 'mesh':
      return countOf(scene.meshes.get(handle).primitives.length, 'primitive');
    case 'material':
      return scene.materials.get(handle).alphaMode;
    case 'geometry':
      return elementsOf(scene.geometries.get(handle));
    case 'texture': {
      const { image } = scene.textures.get(handle);
      if ('pixels' in image) return `${image.width} × ${image.height}`;
      return `${image.mimeType.replace('image/', '').toUpperCase()}, ${formatBytes(image.bytes.length)}`;
    }
    case 'skeleton':
      return countOf(scene.skeletons.get(handle).inverseBindMatrices.length / 16, 'joint');
    case 'clip':
      return `${formatNumber(scene.clips.get(handle).duration)} s`;
    case 'prefab':
      return '';
  }
}
