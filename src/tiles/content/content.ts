import { type Affine, IDENTITY } from '../../base/affine.ts';
import { checkObject, isList } from '../../base/arguments.ts';
import { invalid } from '../../base/errors.ts';
import type { MaterialHandle, MeshHandle } from '../../base/handles.ts';
import { makeCamera } from '../../graph/components/camera.ts';
import { GPU_INSTANCE } from '../../graph/components/gpu-instance.ts';
import type { Asset, AssetContent } from '../../scene/asset.ts';
import { Scene } from '../../scene/scene.ts';

/** Many copies of a mesh that the scene already has. Each becomes a node. The arrays are read over several frames. */
export interface CellInstances {
  /** What each copy draws. */
  mesh: MeshHandle;
  /** Stands in for the mesh's materials. */
  material?: MaterialHandle | null;
  /** x, y, z for each. */
  positions: ArrayLike<number>;
  /** x, y, z, w for each. */
  quaternions?: ArrayLike<number> | null;
  /** x, y, z for each. */
  scales?: ArrayLike<number> | null;
  /** Linear r, g, b, a for each. */
  colors?: ArrayLike<number> | null;
}

export const RESOURCE_LISTS = ['geometries', 'textures', 'materials', 'meshes', 'skeletons', 'clips'] as const;

/** An asset's content as plain data, which can leave a worker. What all nodes have is in typed arrays. */
export interface Model extends Pick<AssetContent, (typeof RESOURCE_LISTS)[number] | 'hidden'> {
  /** Places the model's root in the layer. */
  readonly transform: Affine;
  /** Set if no asset shares the arrays of its nodes. */
  readonly isPrivate?: boolean;
  readonly parent: Int32Array;
  readonly poses: Float64Array;
  readonly mesh: Int32Array;
  readonly matrices: ReadonlyMap<number, ArrayLike<number>>;
  readonly names: ReadonlyMap<number, string>;
  readonly colors: Float32Array | null;
  /** By the kind's name, then as in `AssetComponents`. */
  readonly components: ReadonlyMap<string, ReadonlyMap<number, object>>;
}

export type Part = Model | CellInstances;

/** An asset finds its stores in a graph, and they know their names. */
let nameSource: Scene | undefined;

export function modelOf({ content }: Asset): Model {
  const { nodes } = content;
  const components = new Map<string, ReadonlyMap<number, object>>([['helio.light', content.lights]]);
  for (const { store, values } of content.components) {
    nameSource ??= new Scene({ kernels: 'twin' });
    components.set(store(nameSource.stages.graph).kind.name, values);
  }
  // It serves an export, and would cost more than the node itself.
  components.delete(GPU_INSTANCE);
  const names = new Map<number, string>();
  const cameras = new Map<number, object>();
  for (let i = 0; i < nodes.count; i++) {
    if (nodes.names[i] && nodes.sourceIndex[i] >= 0) names.set(i, nodes.names[i]);
    if (nodes.camera[i] >= 0) cameras.set(i, makeCamera(content.cameras[nodes.camera[i]]));
  }
  components.set('helio.camera', cameras);
  const colors = nodes.colors.size > 0 ? new Float32Array(nodes.count * 4).fill(1) : null;
  for (const [i, color] of nodes.colors) colors?.set(color, i * 4);
  const { geometries, textures, materials, meshes, skeletons, clips, hidden } = content;
  const { parent, poses, mesh, matrices } = nodes;
  const resources = { geometries, textures, materials, meshes, skeletons, clips };
  return { ...resources, transform: IDENTITY, parent, poses, mesh, matrices, names, colors, components, hidden };
}

/** The numbers themselves are checked as they enter the scene. */
export function checkInstances(instances: CellInstances): CellInstances {
  const { mesh, material, positions, quaternions, scales, colors } = checkObject("a cell's content", instances);
  if (!isList(positions) || positions.length % 3 !== 0) throw invalid('positions', '3 numbers for each', positions);
  for (const [name, values, width] of [
    ['quaternions', quaternions, 4],
    ['scales', scales, 3],
    ['colors', colors, 4],
  ] as const) {
    const length = (positions.length / 3) * width;
    if (values != null && values.length !== length) throw invalid(name, `${length} numbers`, values);
  }
  return { mesh, material, positions, quaternions, scales, colors };
}
