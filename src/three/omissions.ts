import type { NodeHandle } from '../base/handles.ts';
import type { Drawable } from '../graph/drawable.ts';
import type { Graph } from '../graph/graph.ts';
import { cutsOf } from '../spatial/cuts.ts';
import { INFLUENCES } from './convert/geometries.ts';
import type { ThreeTextures } from './convert/textures.ts';
import { drawsRows } from './draw/surfaces.ts';

/** Something of a scene that three.js does not draw as helio's own renderer would. */
export interface Omission {
  /** A stable code. */
  feature: 'rows' | 'shader' | 'specular-glossiness' | 'texture' | 'joints' | 'morph-attributes' | 'probe' | 'section';
  /** What is drawn in its place. */
  message: string;
  /** The nodes that have the feature. */
  nodes: Int32Array;
}

const MESSAGES: Readonly<Record<Omission['feature'], string>> = {
  rows: 'Data layers, and instance sets whose rows are in a GPU buffer, are not drawn.',
  shader: "A material's WGSL is left out.",
  'specular-glossiness': 'A specular-glossiness finish is drawn as a plain one of the same roughness.',
  texture: 'An image that cannot be decoded is left out.',
  joints: `A vertex follows only its ${INFLUENCES} heaviest joints, and lines and points follow none.`,
  'morph-attributes': 'Morph targets change positions and normals, but not colours or texture coordinates.',
  section: 'A section cuts only where three.js is given `sectionPlanes`, and has no caps.',
  probe: 'Probes are left out; three.js lights the scene from its own environment.',
};

export function getOmissions(graph: Graph, textures: ThreeTextures): Omission[] {
  const nodesOf = new Map<Omission['feature'], NodeHandle[]>();
  const known = new Map<Drawable, Set<Omission['feature']>>();
  const note = (feature: Omission['feature'], node: NodeHandle) =>
    nodesOf.get(feature)?.push(node) ?? nodesOf.set(feature, [node]);
  for (const node of graph.meshRenderers.nodes()) {
    const drawable = graph.meshRenderers.drawableAt(graph.handles.rowOfLive(node)) as Drawable;
    const features = known.get(drawable) ?? new Set(omittedFrom(drawable, graph, textures));
    known.set(drawable, features);
    for (const feature of features) note(feature, node);
  }
  for (const node of graph.probes.nodes()) note('probe', node);
  for (const node of new Set(cutsOf(graph)?.faces.map(({ section }) => section))) note('section', node);
  return Array.from(nodesOf, ([feature, nodes]) => ({
    feature,
    message: MESSAGES[feature],
    nodes: Int32Array.from(nodes),
  }));
}

function* omittedFrom(drawable: Drawable, graph: Graph, textures: ThreeTextures): Generator<Omission['feature']> {
  if (drawable.bulk && !drawsRows(drawable)) yield 'rows';
  for (const { geometry, material } of [drawable, ...drawable.levels].flatMap(({ parts }) => parts)) {
    const { joints, vertexCount = 0, topology, morphTargets } = geometry.value ?? {};
    if (material?.value?.shader) yield 'shader';
    if (material?.value?.specularGlossiness) yield 'specular-glossiness';
    if (joints && (joints.length > vertexCount * INFLUENCES || topology !== 'triangles')) yield 'joints';
    if (morphTargets?.some(({ colors, uvs, uvs1 }) => colors ?? uvs ?? uvs1)) yield 'morph-attributes';
    for (const { handle } of material?.uses ?? []) {
      const texture = graph.library.textures.resource(handle).value;
      if (texture && textures.failureOf(texture) !== null) yield 'texture';
    }
  }
}
