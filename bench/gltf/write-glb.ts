import { Document, WebIO } from '@gltf-transform/core';
import { boxGeometry } from 'helio-scene';
import { MATERIALS, MESHES, type World } from '../worlds/world.ts';

/** The world as a DCC tool would export it: every node named, and its numbers floats printed in full. */
export function writeGlb(world: World): Promise<Uint8Array<ArrayBuffer>> {
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type: 'SCALAR' | 'VEC3', array: Float32Array<ArrayBuffer> | Uint16Array<ArrayBuffer>) =>
    document.createAccessor('', buffer).setType(type).setArray(array);
  const materials = Array.from({ length: MATERIALS }, (_, m) =>
    document.createMaterial(`Material_${m}`).setBaseColorFactor([m / MATERIALS, 0.5, 0.5, 1]),
  );
  const { positions, normals, indices } = boxGeometry();
  const meshes = Array.from({ length: MESHES }, (_, m) => {
    const primitive = document
      .createPrimitive()
      .setAttribute('POSITION', accessor('VEC3', Float32Array.from(positions)))
      .setAttribute('NORMAL', accessor('VEC3', Float32Array.from(normals ?? [])))
      .setIndices(accessor('SCALAR', Uint16Array.from(indices ?? [])))
      .setMaterial(materials[m % MATERIALS]);
    return document.createMesh(`Mesh_${m}`).addPrimitive(primitive);
  });

  const scene = document.createScene();
  const nodes = Array.from({ length: world.count }, (_, i) => document.createNode(`Node_${i}`));
  const floats = <T>(column: Float32Array | Float64Array, i: number, width: number) =>
    Array.from(column.subarray(i * width, (i + 1) * width), Math.fround) as T;
  for (const [i, node] of nodes.entries()) {
    node.setTranslation(floats(world.position, i, 3));
    node.setRotation(floats(world.quaternion, i, 4));
    node.setScale(floats(world.scale, i, 3));
    if (world.mesh[i] >= 0) node.setMesh(meshes[world.mesh[i]]);
    (i === 0 ? scene : nodes[world.parent[i]]).addChild(node);
  }
  return new WebIO().writeBinary(document);
}
