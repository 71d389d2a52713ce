// Compressed files, written by glTF-Transform with the formats' own encoders.
import { Document, NodeIO } from '@gltf-transform/core';
import { EXTMeshoptCompression, KHRDracoMeshCompression } from '@gltf-transform/extensions';
import draco from 'draco3dgltf';
import { MeshoptEncoder } from 'meshoptimizer/encoder';

const SIDE = 9;

/** A hill of 8 × 8 squares, whose uv and colour follow from the position. */
export const HILL = { positions: [], uvs: [], colors: [], indices: [] };
for (let i = 0; i < SIDE * SIDE; i++) {
  const [x, y] = [i % SIDE, Math.floor(i / SIDE)];
  HILL.positions.push(x, y, (x * y) % 3);
  HILL.uvs.push(x / 8, y / 8);
  HILL.colors.push(x * 30, y * 30, 0, 255);
  if (x < 8 && y < 8) HILL.indices.push(i, i + 1, i + SIDE, i + 1, i + SIDE + 1, i + SIDE);
}

async function hillWith(extension) {
  const document = new Document();
  document.createExtension(extension).setRequired(true);
  const buffer = document.createBuffer();
  const accessor = (type, array) => document.createAccessor('', buffer).setType(type).setArray(array);
  const primitive = document
    .createPrimitive()
    .setAttribute('POSITION', accessor('VEC3', new Float32Array(HILL.positions)))
    .setAttribute('TEXCOORD_0', accessor('VEC2', new Float32Array(HILL.uvs)))
    .setAttribute('COLOR_0', accessor('VEC4', new Uint8Array(HILL.colors)).setNormalized(true))
    .setIndices(accessor('SCALAR', new Uint16Array(HILL.indices)));
  document.createScene().addChild(document.createNode().setMesh(document.createMesh().addPrimitive(primitive)));
  await MeshoptEncoder.ready;
  const encoders = { 'draco3d.encoder': await draco.createEncoderModule(), 'meshopt.encoder': MeshoptEncoder };
  return Buffer.from(
    await new NodeIO().registerExtensions([extension]).registerDependencies(encoders).writeBinary(document),
  );
}

export const dracoFile = () => hillWith(KHRDracoMeshCompression);
export const meshoptFile = () => hillWith(EXTMeshoptCompression);
