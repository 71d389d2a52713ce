// Files whose exporter has baked each part's transform into its vertices.
import { Scene } from 'helio-scene';
import { loadGltf } from 'helio-scene/gltf';
import { cylinderGeometry } from 'helio-scene/shapes';
import type { GltfBuilder } from './gltf-builder.ts';
import { determinant, minus, transform } from './model-math.ts';

/** A six-sided head on a round shank, in metres. */
export function screw(length = 0.03) {
  const parts = [
    [cylinderGeometry({ segments: 8 }), 0.006, length, -length / 2],
    [cylinderGeometry({ segments: 6 }), 0.012, 0.004, 0.002],
  ];
  const shape = { positions: [], normals: [], indices: [] };
  for (const [{ positions, normals, indices }, width, height, y] of parts) {
    shape.indices.push(...Array.from(indices, (vertex) => vertex + shape.positions.length / 3));
    shape.positions.push(...Array.from(positions, (value, i) => (i % 3 === 1 ? value * height + y : value * width)));
    shape.normals.push(...normals);
  }
  return shape;
}

/** Where `matrix` mirrors, a triangle's corners are taken in `order`, so that it still faces outwards. */
export function bake({ positions, normals, indices }, matrix, order = [0, 2, 1]) {
  const mapped = (values, map) => {
    const out = new Float32Array(values.length);
    for (let i = 0; i < values.length; i += 3) out.set(map([values[i], values[i + 1], values[i + 2]]), i);
    return out;
  };
  const origin = transform(matrix, [0, 0, 0]);
  const turned = determinant(matrix) < 0 ? order : [0, 1, 2];
  return {
    positions: mapped(positions, (point) => transform(matrix, point)),
    normals: normals && mapped(normals, (normal) => minus(transform(matrix, normal), origin)),
    indices: Uint16Array.from(indices, (_, i) => indices[i - (i % 3) + turned[i % 3]]),
  };
}

export function primitiveOf(file: GltfBuilder, { positions, normals, indices, uvs }, fields = {}) {
  const attributes = { POSITION: file.accessor(positions, 'VEC3') };
  if (normals) attributes.NORMAL = file.accessor(normals, 'VEC3');
  if (uvs) attributes.TEXCOORD_0 = file.accessor(uvs, 'VEC2');
  return { attributes, indices: indices && file.accessor(indices, 'SCALAR'), ...fields };
}

/** The file as it is, and with its repeats found. `nodes` are in the order of the tree. */
export function openBothWays(bytes, findRepeats = true, load = loadGltf) {
  const open = async (options) => {
    const scene = new Scene();
    const nodes = [];
    for (const todo = [scene.instantiate(await load(bytes, options))]; todo.length > 0; ) {
      nodes.push(todo.pop());
      for (const child of [...scene.getChildren(nodes.at(-1))].reverse()) todo.push(child);
    }
    return { scene, root: nodes.shift(), nodes };
  };
  return Promise.all([open({}), open({ findRepeats })]);
}
