// Servers and frames for the tests of streaming.

import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { boxGeometry, Scene } from 'helio-scene';
import { chunksOf } from 'helio-scene/chunks';
import { createStreamer } from 'helio-scene/tiles';
import { onTestFinished } from 'vitest';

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
      .filter((cell) => chunksOf(scene).get(cell).attached)
      .map((cell) => scene.getName(cell))
      .sort();
  return { scene, mesh, view, streamer, failures, until, shown };
}

/** The world positions of the vertices of all attached meshes. */
export function drawnVertices(scene, layer) {
  const points = [];
  const nodes = scene.getChildren(layer.node).filter((cell) => chunksOf(scene).get(cell).attached);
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
