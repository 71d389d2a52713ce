import type { MeshHandle, NodeHandle } from '../../base/handles.ts';
import type { ComponentStore } from '../../graph/components/component-store.ts';
import type { Graph } from '../../graph/graph.ts';
import { perGraph } from '../../graph/per-graph.ts';
import type { GeometryOptions } from '../../graph/resources/geometry.ts';
import type { MaterialOptions } from '../../graph/resources/material.ts';
import { bulksOf, DATA_LAYER } from '../bulk/bulks.ts';
import { RowStore } from '../bulk/row-store.ts';
import { graphOf } from '../graph-of.ts';
import type { Scene } from '../scene.ts';
import { boxGeometry } from '../shapes/box.ts';
import { type DataLayer, type DataLayerOptions, type DataLayerType, makeDataLayer } from './data-layer.ts';
import { Labels } from './labels.ts';

/** What one row draws. As a mesh like any other, it takes a layer through culling, queries and picking. */
const MARKS: Record<DataLayerType, () => [GeometryOptions, MaterialOptions]> = {
  points: () => [{ topology: 'points', positions: [0, 0, 0] }, { unlit: true }],
  lines: () => [{ topology: 'lines', positions: [0, 0, 0, 1, 0, 0] }, { unlit: true }],
  labels: () => [
    { topology: 'points', positions: [0, 0, 0] },
    { unlit: true, alphaMode: 'blend' },
  ],
  voxels: () => [boxGeometry(), { metallic: 0, roughness: 1 }],
};

class LayerStore extends RowStore<DataLayerOptions, DataLayer> {
  private readonly marks = new Map<DataLayerType, MeshHandle>();

  constructor(graph: Graph) {
    super(graph, DATA_LAYER, makeDataLayer);
  }

  override set(node: NodeHandle, options: DataLayerOptions): void {
    const { meshRenderers } = this.graph;
    const old = this.get(node);
    super.set(node, options);
    const { type } = this.peek(node) as DataLayer;
    if (old?.type !== type || !meshRenderers.has(node)) meshRenderers.setMesh(node, this.markOf(type));
  }

  override adopt(node: NodeHandle, layer: DataLayer | null): void {
    super.adopt(node, layer);
    const bulk = bulksOf(this.graph).byNode.get(node);
    if (bulk) bulk.labels = layer?.type === 'labels' ? (bulk.labels ?? new Labels(bulk)) : null;
  }

  override destroy(node: NodeHandle): void {
    if (this.get(node)) this.graph.meshRenderers.destroy(node);
    super.destroy(node);
  }

  private markOf(type: DataLayerType): MeshHandle {
    const { geometries, materials, meshes } = this.graph.library;
    const known = this.marks.get(type);
    if (known !== undefined && meshes.has(known)) return known;
    const [shape, look] = MARKS[type]();
    const primitive = { geometry: geometries.create(shape), material: materials.create({ name: type, ...look }) };
    const mesh = meshes.create({ name: type, primitives: [primitive] });
    this.marks.set(type, mesh);
    return mesh;
  }
}

export const dataLayerStore = /* @__PURE__ */ perGraph((graph) => new LayerStore(graph));

/** The scene's data layers. A layer gives its node a mesh, in place of any that it had, and takes it when it goes. */
export const dataLayersOf = (scene: Scene): ComponentStore<DataLayerOptions, DataLayer> =>
  dataLayerStore(graphOf(scene));
