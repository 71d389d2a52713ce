import { affineFromMatrix } from '../../base/affine.ts';
import { decompose } from '../../base/decompose.ts';
import { makeCamera } from '../../graph/components/camera.ts';
import { type MeshRenderer, makeMeshRenderer } from '../../graph/components/mesh-renderer.ts';
import { type AnyStore, remap } from '../../graph/components/store.ts';
import type { Fragment } from '../../graph/fragments/fragment.ts';
import type { Graph } from '../../graph/graph.ts';
import type { References } from '../../graph/references.ts';
import { INVISIBLE } from '../../kernels/layout.ts';
import type { Asset, AssetNodes } from '../asset.ts';

/** An asset's nodes under a new root, as the content of a prefab: node `i` of the asset is `i + 1` here, known as `i + 2`. */
export function fragmentOfAsset(graph: Graph, { name, content }: Asset, resource: References['resource']): Fragment {
  const { nodes } = content;
  const count = nodes.count + 1;
  const handles = new Int32Array(count).fill(1);
  const parent = new Int32Array(count).fill(-1);
  const renderer = parent.slice();
  const placeOfMesh = new Int32Array(content.meshes.length).fill(-1);
  const renderers: MeshRenderer[] = [];
  const cameras = new Map<number, object>();
  for (let i = 0; i < nodes.count; i++) {
    handles[i + 1] = i + 2;
    parent[i + 1] = nodes.parent[i] + 1;
    if (nodes.camera[i] >= 0) cameras.set(i, makeCamera(content.cameras[nodes.camera[i]]));
    const mesh = nodes.mesh[i];
    if (mesh < 0) continue;
    if (placeOfMesh[mesh] < 0)
      placeOfMesh[mesh] = renderers.push(makeMeshRenderer({ mesh: resource(mesh, 'mesh') })) - 1;
    renderer[i + 1] = placeOfMesh[mesh];
  }
  const switches = new Uint8Array(count);
  for (const i of content.hidden) switches[i + 1] = INVISIBLE;
  const colors = nodes.colors.size > 0 ? new Float32Array(count * 4).fill(1) : null;
  for (const [i, color] of nodes.colors) colors?.set(color, (i + 1) * 4);

  const to: References = { node: (index) => index + 2, resource };
  const components = new Map<AnyStore, Map<number, object>>();
  const add = (store: AnyStore, values: ReadonlyMap<number, object>): void => {
    const entries = Array.from(values, ([i, value]) => [i + 1, Object.freeze(remap(store, value, to))] as const);
    if (entries.length > 0) components.set(store, new Map(entries.sort(([a], [b]) => a - b)));
  };
  add(graph.cameras as object as AnyStore, cameras);
  add(graph.lights as object as AnyStore, content.lights);
  for (const { store, values } of content.components) add(store(graph), values);

  const names = [name].concat(nodes.names);
  return {
    count,
    nodes: handles,
    parent,
    names,
    ...posesOf(nodes),
    switches,
    renderer,
    renderers,
    colors,
    highlights: null,
    components,
  };
}

function posesOf({
  count,
  poses,
  matrices,
}: AssetNodes): Pick<Fragment, 'positions' | 'quaternions' | 'scales' | 'shears'> {
  const positions = new Float64Array((count + 1) * 3);
  const quaternions = new Float64Array((count + 1) * 4);
  const scales = new Float64Array((count + 1) * 3).fill(1, 0, 3);
  quaternions[3] = 1;
  for (let i = 1, from = 0; i <= count; i++, from += 10) {
    for (let k = 0; k < 3; k++) positions[i * 3 + k] = poses[from + k];
    for (let k = 0; k < 4; k++) quaternions[i * 4 + k] = poses[from + 3 + k];
    for (let k = 0; k < 3; k++) scales[i * 3 + k] = poses[from + 7 + k];
  }
  const shears = new Map<number, number[]>();
  for (const [i, matrix] of matrices) {
    const { position, quaternion, scale, shear } = decompose(affineFromMatrix('matrix', matrix));
    positions.set(position, (i + 1) * 3);
    quaternions.set(quaternion, (i + 1) * 4);
    scales.set(scale, (i + 1) * 3);
    if (shear) shears.set(i + 1, shear);
  }
  return { positions, quaternions, scales, shears };
}
