// 3D Tiles files for tests, written from the specification alone.
import { GltfBuilder, jsonBytes } from './gltf-builder.ts';

/** An unlit square on the ground that faces up, from (x, y) to (x + size, y + size) in a tileset's axes. */
export function groundGlb(x, y, size, color = [1, 1, 1, 1]) {
  const file = new GltfBuilder();
  const POSITION = file.positions([x, 0, -y, x + size, 0, -y, x + size, 0, -y - size, x, 0, -y - size]);
  const material = file.add('materials', {
    pbrMetallicRoughness: { baseColorFactor: color },
    extensions: { KHR_materials_unlit: {} },
  });
  return file.show({ attributes: { POSITION }, indices: file.indices([0, 1, 2, 0, 2, 3]), material }).glb();
}

export const tilesetBytes = (root, more = {}) =>
  jsonBytes({ asset: { version: '1.1' }, geometricError: 1e4, root, ...more });

/** Three levels of squares over 64 × 64: red, green, then blue. */
export function groundTileset() {
  const files = {};
  const tile = (level, x, y) => {
    const [size, uri] = [64 >> level, `${level}-${x}-${y}.glb`];
    files[uri] = groundGlb(x * size, y * size, size, [...[0, 1, 2].map((channel) => +(channel === level)), 1]);
    const box = [(x + 0.5) * size, (y + 0.5) * size, 0, size / 2, 0, 0, 0, size / 2, 0, 0, 0, 0];
    const children = level < 2 ? [0, 1, 2, 3].map((i) => tile(level + 1, x * 2 + (i & 1), y * 2 + (i >> 1))) : [];
    return { boundingVolume: { box }, geometricError: level < 2 ? size : 0, content: { uri }, children };
  };
  const root = { ...tile(0, 0, 0), refine: 'REPLACE' };
  return { ...files, 'tileset.json': tilesetBytes(root) };
}

export const words = (...numbers) => Buffer.from(Uint32Array.from(numbers).buffer);

/** A b3dm, i3dm or pnts file. Typed arrays in `table` go into its binary. */
export function legacyBytes(magic, table, body = Buffer.alloc(0)) {
  let binary = Buffer.alloc(0);
  const json = jsonBytes(
    Object.fromEntries(
      Object.entries(table).map(([name, value]) => {
        if (!ArrayBuffer.isView(value)) return [name, value];
        const byteOffset = binary.length;
        binary = Buffer.concat([binary, Buffer.from(value.buffer)]);
        return [name, { byteOffset }];
      }),
    ),
  );
  const format = magic === 'i3dm' ? [+(typeof body !== 'string')] : [];
  const header = words(1, 0, json.length, binary.length, 0, 0, ...format);
  const file = Buffer.concat([Buffer.from(magic), header, json, binary, Buffer.from(body)]);
  file.writeUInt32LE(file.length, 8);
  return file;
}

export const compositeBytes = (...tiles) =>
  Buffer.concat([Buffer.from('cmpt'), words(1, 16 + Buffer.concat(tiles).length, tiles.length), ...tiles]);
