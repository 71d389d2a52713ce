import type { JsonObject as Metadata } from '../../base/json.ts';
import { MAX_RESOURCES } from '../../base/limits.ts';
import { ASSET_ROOT, type AssetNodes } from '../../scene/asset.ts';
import { COVERAGE, LOD } from './coverage.ts';
import type { Document } from './document.ts';
import { OWN_EXTRAS, ownExtras, readExtras } from './extras.ts';
import type { Hierarchy } from './hierarchy.ts';
import { type InstanceSet, withInstances } from './instancing.ts';
import type { JsonList, JsonObject } from './json.ts';
import { identityPoses, POSE, readPose, splitMatrix, staysNear } from './poses.ts';

export const VISIBILITY = 'KHR_node_visibility';

export interface SceneNodes {
  /** The poses and colours of instances are filled in once their accessors are decoded. */
  readonly nodes: AssetNodes & { readonly colors: Map<number, ArrayLike<number>> };
  readonly hidden: readonly number[];
  /** By place. The root of a copy gets that of the scene. */
  readonly metadata: ReadonlyMap<number, Metadata>;
  /** The places of the nodes that have `MSFT_lod`. */
  readonly detailed: readonly number[];
  /** For each mesh and camera of the asset, its index in the file. They keep the file's order. */
  readonly usedMeshes: number[];
  readonly usedCameras: number[];
}

/** Reads the chosen scene's nodes straight into columns. */
export function readNodes(document: Document, hierarchy: Hierarchy, sets: readonly InstanceSet[]): SceneNodes {
  const { scene, sourceIndex, parent } = withInstances(hierarchy, sets);
  const count = sourceIndex.length;
  const names = new Array<string>(count);
  const poses = identityPoses(count);
  const matrices = new Map<number, ArrayLike<number>>();
  const mesh = new Int32Array(count).fill(-1);
  const camera = new Int32Array(count).fill(-1);
  const rare = new RareFields(document, count);
  let isNear: boolean | undefined;

  for (let i = 0; i < count; i++) {
    if (sourceIndex[i] < 0) continue;
    const node = document.nodes.at(sourceIndex[i]);
    const { fields } = node;
    names[i] = typeof fields.name === 'string' ? fields.name : node.string('name', '');
    if (fields.mesh != null) mesh[i] = node.index('mesh', document.meshes);
    if (fields.camera != null) camera[i] = node.index('camera', document.cameras);
    if (fields.skin != null) node.index('skin', document.skins);
    if (fields.extensions != null || fields.extras != null) rare.read(node, i);
    const matrix = readPose(node, poses, i * POSE);
    if (!matrix) continue;
    isNear ??= staysNear(document.nodes);
    if (!isNear || !splitMatrix(matrix, poses, i * POSE)) matrices.set(i, matrix);
  }
  for (const { place, count: instances } of sets) {
    names.fill(names[place], place + 1, place + 1 + instances);
    mesh.fill(mesh[place], place + 1, place + 1 + instances);
    mesh[place] = -1;
  }
  const { ids, hidden, metadata, detailed } = rare;
  const ofScene = scene && readExtras(scene);
  if (ofScene) metadata.set(ASSET_ROOT, ofScene);
  return {
    usedMeshes: renumber(mesh, document.meshes),
    usedCameras: renumber(camera, document.cameras),
    nodes: { count, parent, sourceIndex, names, poses, matrices, mesh, camera, ids, colors: new Map() },
    hidden,
    metadata,
    detailed,
  };
}

/** What nodes hold in their `extensions` and `extras`. */
class RareFields {
  ids: (string | undefined)[] | null = null;
  readonly hidden: number[] = [];
  readonly detailed: number[] = [];
  readonly metadata = new Map<number, Metadata>();
  private readonly seenIds = new Set<string>();
  private readonly document: Document;
  private readonly count: number;

  constructor(document: Document, count: number) {
    this.document = document;
    this.count = count;
  }

  read(node: JsonObject, place: number): void {
    const extensions = node.has('extensions') ? this.document.extensionsOf(node) : null;
    if (extensions?.object(VISIBILITY).boolean('visible', true) === false) this.hidden.push(place);
    if (extensions?.has(LOD)) this.detailed.push(place);

    const own = ownExtras(node.fields);
    const metadata = readExtras(node, ...(own ? [OWN_EXTRAS] : []), ...(extensions?.has(LOD) ? [COVERAGE] : []));
    if (metadata) this.metadata.set(place, metadata);
    // A tool that duplicates a node duplicates its extras. The first keeps the id.
    if (typeof own?.id !== 'string' || own.id === '' || this.seenIds.has(own.id)) return;
    this.seenIds.add(own.id);
    this.ids ??= new Array(this.count).fill(undefined);
    this.ids[place] = own.id;
  }
}

/** Turns indices into `list` into indices among those that occur, and returns the ones that occur. */
function renumber(column: Int32Array, list: JsonList): number[] {
  const places = new Int32Array(list.length).fill(-1);
  for (let i = 0; i < column.length; i++) if (column[i] >= 0) places[column[i]] = 0;
  const used: number[] = [];
  for (let index = 0; index < list.length; index++) if (places[index] === 0) places[index] = used.push(index) - 1;
  if (used.length > MAX_RESOURCES) throw list.error('', `a scene may use up to ${MAX_RESOURCES}`, 'LIMIT_EXCEEDED');
  for (let i = 0; i < column.length; i++) if (column[i] >= 0) column[i] = places[column[i]];
  return used;
}
