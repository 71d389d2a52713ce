import { type Affine, invertAffine, multiplyAffines } from '../../base/affine.ts';
import { length, subtract } from '../../base/vectors.ts';
import { type Geometry, makeGeometry } from '../../graph/resources/geometry.ts';
import type { Mesh } from '../../graph/resources/mesh.ts';
import type { AssetContent } from '../../scene/asset.ts';
import { localOf, setLocal } from '../draft-nodes.ts';
import { type Body, describeBody } from './body.ts';
import { IN_PLACE } from './match.ts';
import { Originals } from './originals.ts';
import { SharedResources } from './shared-resources.ts';
import { findPinned, retie } from './ties.ts';

export interface RepeatSearch {
  readonly tolerance: number;
  /** Whether the format keeps positions as floats, which are coarser the further out a copy was baked. */
  readonly wasFloats: boolean;
  /** Awaited between steps of work. */
  pause(): void | Promise<void>;
}

/** Geometries that can stand for a body's own, if its nodes are moved by `offset`. */
interface StandIn {
  readonly geometries: readonly Geometry[];
  readonly offset: Affine;
}

/** Content that draws the same, with one geometry for each shape. Every node keeps its place in the tree. */
export async function shareRepeats(content: AssetContent, search: RepeatSearch): Promise<AssetContent> {
  const standIns = await findStandIns(content, search);
  const pinned = findPinned(content);
  const shared = new SharedResources(content, pinned.materials);
  const old = content.nodes;
  const nodes = {
    ...old,
    mesh: old.mesh.slice(),
    names: [...old.names],
    poses: old.poses.slice(),
    matrices: new Map(old.matrices),
  };
  const offsets = new Map<number, Affine>();
  const meshes = new Map<number, number>();
  for (let node = 0; node < old.count; node++) {
    if (node % 256 === 0) await search.pause();
    const mesh = old.mesh[node];
    const offered = standIns[mesh];
    const standIn = offered?.offset === IN_PLACE || !pinned.nodes.has(node) ? offered : undefined;
    if (mesh >= 0) {
      const key = standIn ? mesh : ~mesh;
      if (!meshes.has(key)) meshes.set(key, shared.mesh(mesh, standIn?.geometries));
      nodes.mesh[node] = meshes.get(key) as number;
      const { name } = content.meshes[mesh];
      if (standIn || name !== shared.meshes.list[nodes.mesh[node]].name) nodes.names[node] ||= name;
    }
    if (standIn && standIn.offset !== IN_PLACE) offsets.set(node, standIn.offset);
    const [above, own] = [offsets.get(old.parent[node]), offsets.get(node)];
    if (!above && !own) continue;
    const moved = multiplyAffines(localOf(old, node), own ?? IN_PLACE);
    setLocal(nodes, node, above ? multiplyAffines(invertAffine(above) as Affine, moved) : moved);
  }
  const components = retie(
    content.components,
    (mesh) => shared.mesh(mesh),
    (material) => shared.material(material),
  );
  const { geometries, materials } = shared;
  return {
    ...content,
    nodes,
    components,
    geometries: geometries.list,
    materials: materials.list,
    meshes: shared.meshes.list,
  };
}

/** For each mesh whose shape another has too. */
async function findStandIns(content: AssetContent, search: RepeatSearch): Promise<(StandIn | undefined)[]> {
  const bodies = new Map<string, Body>();
  const bodyOfMesh: (Body | undefined)[] = [];
  for (const mesh of content.meshes) {
    await search.pause();
    const geometries = mesh.primitives.map(({ geometry }) => content.geometries[geometry]);
    const key = mesh.primitives.map(({ geometry }) => geometry).join();
    if (isRigid(mesh, geometries) && !bodies.has(key)) bodies.set(key, describeBody(geometries, search.wasFloats));
    bodyOfMesh.push(isRigid(mesh, geometries) ? bodies.get(key) : undefined);
  }

  const kinds = new Map<string, Originals>();
  const families = new Map<Body, Map<Body, Affine>>();
  for (const body of [...bodies.values()].sort((a, b) => a.noise - b.noise)) {
    await search.pause();
    if (!kinds.has(body.kind)) kinds.set(body.kind, new Originals(search.tolerance));
    const found = kinds.get(body.kind)?.meet(body);
    if (!found) continue;
    const family = families.get(found.original) ?? new Map([[found.original, IN_PLACE]]);
    families.set(found.original, family.set(body, found.copyFromOriginal));
  }

  const standIns = new Map<Body | undefined, StandIn>();
  for (const [original, family] of families) {
    // A baked copy lies far from its origin, about which the others would otherwise turn.
    const isBaked = length(original.centre) > original.radius && [...family.values()].some((each) => each !== IN_PLACE);
    const geometries = isBaked ? original.geometries.map((each) => centred(each, original)) : original.geometries;
    const [x, y, z] = original.centre;
    const back = [1, 0, 0, x, 0, 1, 0, y, 0, 0, 1, z];
    for (const [body, map] of family)
      standIns.set(body, { geometries, offset: isBaked ? multiplyAffines(map, back) : map });
  }
  return bodyOfMesh.map((body) => standIns.get(body));
}

const isRigid = ({ lods }: Mesh, geometries: readonly Geometry[]): boolean =>
  lods.length === 0 &&
  geometries.length > 0 &&
  geometries.every(({ bounds, joints, morphTargets }) => bounds && !joints && morphTargets.length === 0);

function centred(geometry: Geometry, { centre }: Body): Geometry {
  const shift = subtract(geometry.origin, centre);
  const positions = Float64Array.from(geometry.positions, (value, i) => value + shift[i % 3]);
  return makeGeometry({ ...geometry, positions, origin: undefined });
}
