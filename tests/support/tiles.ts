// Servers, files and frames for the tests of streaming. Files are written from the specification alone.
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { boxGeometry, Scene } from 'helio-scene';
import { createStreamer } from 'helio-scene/tiles';
import { onTestFinished } from 'vitest';
import { GltfBuilder, jsonBytes } from './gltf-builder.ts';

export const pause = (ms = 1) => new Promise((resolve) => setTimeout(resolve, ms));

/** A loopback server of a folder or of some files. `faults` maps a path to a status, 'cut', 'short', 'hang' or 'slow'. */
export async function serve(files, headers = {}) {
  const site = { url: '', faults: new Map(), requests: [], dropped: [] };
  const read = (path) => {
    if (typeof files !== 'string') return files[path];
    try {
      return readFileSync(join(files, path));
    } catch {
      return undefined;
    }
  };
  const server = createServer(async (request, response) => {
    const path = decodeURIComponent(new URL(request.url, site.url).pathname.slice(1));
    const [bytes, fault] = [read(path), site.faults.get(path)];
    site.requests.push(request.url.slice(1));
    response.setHeader('access-control-allow-origin', '*');
    for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
    response.setHeader(
      'content-type',
      { html: 'text/html', js: 'text/javascript' }[path.split('.').at(-1)] ?? 'model/x',
    );
    if (fault === 'hang') return response.on('close', () => site.dropped.push(path));
    if (fault === 'slow') await pause(60);
    if (!bytes || typeof fault === 'number') return response.writeHead(bytes ? fault : 404).end();
    const half = bytes.subarray(0, bytes.length >> 1);
    if (fault !== 'cut') return response.end(fault === 'short' ? half : bytes);
    return response.writeHead(200, { 'content-length': bytes.length }).write(half, () => response.destroy());
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  site.url = `http://127.0.0.1:${server.address().port}/`;
  onTestFinished(() => void server.close().closeAllConnections());
  return site;
}

/** A scene with a cube to copy, a view and a streamer that decodes on this thread. */
export function world(options = {}) {
  const scene = new Scene();
  const mesh = scene.meshes.create({ primitives: [{ geometry: scene.geometries.create(boxGeometry()) }] });
  const view = scene.createView();
  const failures = [];
  const streamer = createStreamer(scene, {
    workers: 0,
    onError: (error, failure) => failures.push({ error, ...failure }),
    ...options,
  });
  onTestFinished(() => scene.dispose());
  /** Runs frames until `isDone`, and calls it after each. */
  async function until(isDone, views = view) {
    for (let frame = 0; frame < 20_000; frame++) {
      streamer.update(views);
      if (await isDone()) return;
      await pause();
    }
    throw new Error('it never happened');
  }
  const shown = ({ node }) =>
    scene
      .getChildren(node)
      .filter((cell) => scene.chunks.get(cell).attached)
      .map((cell) => scene.getName(cell))
      .sort();
  return { scene, mesh, view, streamer, failures, until, shown };
}

/** The world positions of the vertices of all attached meshes. */
export function drawnVertices(scene, layer) {
  const points = [];
  const nodes = scene.getChildren(layer.node).filter((cell) => scene.chunks.get(cell).attached);
  for (const node of nodes) {
    nodes.push(...scene.getChildren(node));
    const m = scene.getWorldMatrix(node);
    for (const { geometry } of scene.getMesh(node) ? scene.meshes.get(scene.getMesh(node)).primitives : []) {
      const { positions, origin } = scene.geometries.get(geometry);
      for (let at = 0; at < positions.length; at += 3) {
        const [x, y, z] = origin.map((value, axis) => value + positions[at + axis]);
        points.push([0, 1, 2].map((i) => m[i] * x + m[4 + i] * y + m[8 + i] * z + m[12 + i]));
      }
    }
  }
  return points;
}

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
