// Writes glTF files for tests, from the specification alone.

const COMPONENT_TYPES = new Map([
  [Int8Array, 5120],
  [Uint8Array, 5121],
  [Int16Array, 5122],
  [Uint16Array, 5123],
  [Uint32Array, 5125],
  [Float32Array, 5126],
]);
const WIDTHS = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT4: 16 };

export const TRIANGLE = [0, 0, 0, 1, 0, 0, 0, 1, 0];

/** Begins as a PNG does, which is all that the loader looks at. */
export const fakePng = (tag = 0) => Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 13, 10, 26, 10, tag);

/** A KTX2 file of UASTC blocks. `colorAt(level, x, y)` gives the one colour of each block of 4 × 4. */
export function ktx2Bytes(width, height, levelCount, colorAt) {
  const levels = Array.from({ length: levelCount }, (_, level) => {
    const [columns, rows] = [width, height].map((side) => Math.ceil((side >> level || 1) / 4));
    const blocks = Buffer.alloc(columns * rows * 16);
    for (let i = 0; i < columns * rows; i++) {
      // Mode 8, a solid colour, has the five-bit code 0x17.
      const rgba = Buffer.from(colorAt(level, i % columns, Math.floor(i / columns))).readUInt32LE();
      blocks.writeBigUInt64LE(0x17n | (BigInt(rgba) << 5n), i * 16);
    }
    return blocks;
  });
  const words = (...numbers) => Buffer.from(Uint32Array.from(numbers).buffer);
  const UASTC_SRGB = 166 | (1 << 8) | (2 << 16);
  const format = words(44, 0, 2 | (40 << 16), UASTC_SRGB, 0x0303, 16, 0, (127 << 16) | (3 << 24), 0, 0, 0xffffffff);
  const formatAt = 80 + 24 * levelCount;
  let at = formatAt + format.length;
  const index = levels.map(({ length }) => {
    at += length;
    return words(at - length, 0, length, 0, length, 0);
  });
  const header = words(0, 1, width, height, 0, 0, 1, levelCount, 0, formatAt, format.length, 0, 0, 0, 0, 0, 0);
  return Buffer.concat([Buffer.from('\xabKTX 20\xbb\r\n\x1a\n', 'latin1'), header, ...index, format, ...levels]);
}

export const dataUri = (bytes, type = 'application/octet-stream') =>
  `data:${type};base64,${Buffer.from(bytes).toString('base64')}`;

export const jsonBytes = (json) => Buffer.from(JSON.stringify(json));

export function glbBytes(json, binary, padding = 0x20) {
  const chunk = (type, bytes, fill) => {
    const out = Buffer.alloc(8 + Math.ceil(bytes.length / 4) * 4, fill);
    out.writeUInt32LE(out.length - 8, 0);
    out.write(type, 4, 'latin1');
    out.set(bytes, 8);
    return out;
  };
  const chunks = [chunk('JSON', jsonBytes(json), padding), ...(binary?.length ? [chunk('BIN\0', binary, 0)] : [])];
  const file = Buffer.concat([Buffer.from('glTF\x02\0\0\0\0\0\0\0', 'latin1'), ...chunks]);
  file.writeUInt32LE(file.length, 8);
  return file;
}

export class GltfBuilder {
  json = { asset: { version: '2.0' } };
  #parts = [];
  #length = 0;

  /** Appends to a top-level array, and returns the index. */
  add(list, item) {
    this.json[list] ??= [];
    return this.json[list].push(item) - 1;
  }

  /** `skew` bytes go before the view, which is otherwise aligned to 4. */
  view(array, { skew = 0, ...fields } = {}) {
    const gap = ((4 - (this.#length % 4)) % 4) + skew;
    const byteOffset = this.#length + gap;
    this.#parts.push(Buffer.alloc(gap), Buffer.from(array.buffer, array.byteOffset, array.byteLength));
    this.#length = byteOffset + array.byteLength;
    return this.add('bufferViews', { buffer: 0, byteOffset, byteLength: array.byteLength, ...fields });
  }

  accessor(array, type, fields = {}) {
    const componentType = COMPONENT_TYPES.get(array.constructor);
    const count = array.length / WIDTHS[type];
    return this.add('accessors', { bufferView: this.view(array), componentType, count, type, ...fields });
  }

  positions(numbers = TRIANGLE) {
    return this.accessor(new Float32Array(numbers), 'VEC3');
  }

  indices(numbers) {
    return this.accessor(new Uint16Array(numbers), 'SCALAR');
  }

  mesh(...primitives) {
    const given = primitives.length > 0 ? primitives : [{}];
    return this.add('meshes', {
      primitives: given.map((each) => ({ ...each, attributes: each.attributes ?? { POSITION: this.positions() } })),
    });
  }

  node(fields = {}) {
    return this.add('nodes', fields);
  }

  /** A node with a mesh of these primitives. */
  show(...primitives) {
    this.node({ mesh: this.mesh(...primitives) });
    return this;
  }

  binary() {
    return Buffer.concat(this.#parts);
  }

  /** The JSON, with the buffer at `uri`; by default, embedded. */
  document(uri = dataUri(this.binary())) {
    const buffers = this.#length > 0 ? [{ byteLength: this.#length, uri: uri ?? undefined }] : undefined;
    return JSON.parse(JSON.stringify({ ...this.json, buffers }));
  }

  gltf(uri) {
    return jsonBytes(this.document(uri));
  }

  glb() {
    return glbBytes(this.document(null), this.binary());
  }
}

/** A small file with one of nearly everything that the loader reads. */
export function sampleFile() {
  const file = new GltfBuilder();
  const image = file.add('images', { bufferView: file.view(fakePng()), mimeType: 'image/png' });
  const sampler = file.add('samplers', { magFilter: 9728, minFilter: 9985, wrapS: 33071, wrapT: 33648 });
  const index = file.add('textures', { source: image, sampler });
  const material = file.add('materials', {
    name: 'Paint',
    pbrMetallicRoughness: { baseColorFactor: [1, 0.5, 0, 1], metallicFactor: 0.25, baseColorTexture: { index } },
    normalTexture: { index, scale: 2, texCoord: 0 },
    emissiveFactor: [0, 0, 0.5],
    alphaMode: 'MASK',
    alphaCutoff: 0.25,
    doubleSided: true,
  });
  const sparse = {
    count: 1,
    indices: { bufferView: file.view(Uint8Array.of(3)), componentType: 5121 },
    values: { bufferView: file.view(Float32Array.of(1, 1, 0)) },
  };
  const attributes = {
    POSITION: file.accessor(Float32Array.of(...TRIANGLE, 9, 9, 9), 'VEC3', { sparse }),
    TEXCOORD_0: file.accessor(Uint16Array.of(0, 0, 65535, 0, 0, 65535, 65535, 65535), 'VEC2', { normalized: true }),
  };
  const mesh = file.mesh({ attributes, indices: file.indices([0, 1, 2, 3]), mode: 5, material });
  const lens = file.add('cameras', { type: 'perspective', perspective: { yfov: 1, znear: 0.1, zfar: 50 } });
  const plan = file.add('cameras', { type: 'orthographic', orthographic: { xmag: 2, ymag: 1, znear: 0, zfar: 9 } });
  file.node({ name: 'Café', children: [1, 2], translation: [1.5, 0, 0], rotation: [0, 0, 0, 1], scale: [2, 2, 2] });
  file.node({ name: 'Panel', mesh, matrix: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -3, 1] });
  file.node({ name: 'Eye', camera: lens });
  file.node({ name: 'Plan', camera: plan });
  file.json.scene = file.add('scenes', { nodes: [0, 3] });
  return file;
}

export function splitGlb(bytes) {
  const file = Buffer.from(bytes);
  const end = 20 + file.readUInt32LE(12);
  return { json: JSON.parse(file.toString('utf8', 20, end)), binary: file.subarray(end + 8) };
}
