import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { NodeIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import { TilesRendererBase } from '3d-tiles-renderer/core';
import { validateBytes } from 'gltf-validator';
import { boxGeometry, Scene } from 'helio-scene';
import { saveScene } from 'helio-scene/file';
import { sphereGeometry } from 'helio-scene/shapes';
import { expect, onTestFinished, test, vi } from 'vitest';
import { folderOf } from '../support/cli-folder.ts';
import { helio } from '../support/cli-run.ts';
import { GltfBuilder } from '../support/gltf-builder.ts';
import { pause, serve } from '../support/tiles.ts';

/** One large ball, 200 cubes of which half are mirrored, 3,000 points and a hidden cube, far from the origin. */
async function cutPark() {
  const scene = new Scene();
  const meshOf = (geometry) => scene.meshes.create({ primitives: [{ geometry: scene.geometries.create(geometry) }] });
  const parent = scene.createNode({ position: [6e6, 100, -2e5] });
  const ball = sphereGeometry({ radius: 20, segments: 64 });
  scene.createNode({ parent, mesh: meshOf(ball) });
  const mesh = meshOf(boxGeometry());
  for (let i = 0; i < 200; i++) {
    const position = [30 + (i % 20) * 3, 0, Math.floor(i / 20) * 3];
    scene.createNode({ parent, mesh, name: `crate ${i}`, position, scale: [i % 2 ? -1 : 1, 1, 1] });
  }
  const positions = new Float32Array(9000).map((_, i) => Math.sin(i * i) * 9 - 40);
  scene.createNode({ parent, mesh: meshOf({ topology: 'points', positions }) });
  scene.createNode({ parent, mesh, position: [900, 0, 0], visible: false });
  const folder = folderOf({ 'park.helio': await saveScene(scene) });
  const out = join(folder, 'out');
  const result = await helio('tile', join(folder, 'park.helio'), out, '--triangles', '1000');
  return { ...result, out, triangles: ball.indices.length / 3 + 2400 };
}

/** The vertices, in the tileset's axes, and the counts of a tile, as glTF-Transform reads them. */
async function readTile(bytes) {
  const document = await new NodeIO().registerExtensions(ALL_EXTENSIONS).readBinary(bytes);
  const tile = { vertices: [], triangles: 0, points: 0 };
  for (const node of document.getRoot().listNodes()) {
    const m = node.getWorldMatrix();
    for (const primitive of node.getMesh()?.listPrimitives() ?? []) {
      const positions = primitive.getAttribute('POSITION');
      const corners = (primitive.getIndices() ?? positions).getCount();
      if (primitive.getMode() === 0) tile.points += corners;
      else tile.triangles += corners / 3;
      for (let i = 0; i < positions.getCount(); i++) {
        const [a, b, c] = positions.getElement(i, []);
        const [x, y, z] = [0, 1, 2].map((row) => m[row] * a + m[4 + row] * b + m[8 + row] * c + m[12 + row]);
        tile.vertices.push([x, -z, y]);
      }
    }
  }
  return tile;
}

test('3d-tiles-renderer streams the tileset, whose tiles are valid, in their boxes, and lose nothing', async () => {
  const { status, stdout, stderr, out, triangles } = await cutPark();
  expect([status, stdout]).toEqual([0, `${join(out, 'tileset.json')}\n`]);
  expect(stderr).toMatch(/^(tile \d+ of \d+ \(\d+%\)\n){10}$/);

  const { url } = await serve(join(out, '..'));
  vi.stubGlobal('window', { location: { href: url } });
  vi.stubGlobal('requestAnimationFrame', (call) => setTimeout(call));
  vi.stubGlobal('cancelAnimationFrame', clearTimeout);
  // It says of every 1.1 tileset that its support is limited.
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  onTestFinished(() => {
    vi.unstubAllGlobals();
    warn.mockRestore();
  });
  const read = new Map();
  class Reader extends TilesRendererBase {
    calculateTileViewError(tile, target) {
      Object.assign(target, { inView: true, error: tile.geometricError * 1e9, distanceFromCamera: 1 });
    }
    async parseTile(buffer, tile) {
      read.set(tile, await readTile(new Uint8Array(buffer)));
    }
  }
  const reader = new Reader(`${url}out/tileset.json`);
  const errors = [];
  reader.addEventListener('load-error', ({ error }) => errors.push(error));
  const sum = (tiles, key) => [...tiles].reduce((total, tile) => total + read.get(tile)[key], 0);
  for (let i = 0; i < 3000 && (i < 9 || sum(reader.visibleTiles, 'triangles') !== triangles); i++) {
    reader.update();
    await pause(5);
  }
  const leaves = [...reader.visibleTiles];
  expect([errors, sum(leaves, 'triangles'), sum(leaves, 'points')]).toEqual([[], triangles, 3000]);
  expect(leaves.length).toBeGreaterThan(10);
  reader.dispose();

  const tiles = [JSON.parse(readFileSync(join(out, 'tileset.json'), 'utf8')).root];
  for (const { boundingVolume, content, geometricError, children = [] } of tiles) {
    tiles.push(...children);
    const bytes = new Uint8Array(readFileSync(join(out, content.uri)));
    expect((await validateBytes(bytes)).issues.numErrors).toBe(0);
    const { vertices, triangles: own, points } = await readTile(bytes);
    const { box } = boundingVolume;
    const isOutside = (vertex) => vertex.some((value, axis) => Math.abs(value - box[axis]) > box[3 + axis * 4]);
    expect(vertices.filter(isOutside)).toEqual([]);
    expect(own + points).toBeGreaterThan(0);
    expect(own + points).toBeLessThanOrEqual(1500);
    for (const child of children) expect(child.geometricError).toBeLessThan(geometricError);
  }
  expect(tiles).toHaveLength(readdirSync(join(out, 'tiles')).length);
});

test('inspect reads a tileset at its finest, where the scene was', async () => {
  const { out, triangles } = await cutPark();
  const facts = JSON.parse((await helio('inspect', join(out, 'tileset.json'), '--json')).stdout);
  expect(facts).toMatchObject({ triangles, points: 3000, warnings: [] });
  expect(facts.bounds.max).toEqual([6e6 + 87.5, 120, -2e5 + 27.5].map((value) => expect.closeTo(value, 3)));
});

test('an image is written once for all its tiles, and a tile that is lost is a warning', async () => {
  const scene = new Scene();
  const texture = scene.textures.create({ image: { width: 1, height: 1, pixels: Uint8Array.of(9, 8, 7, 255) } });
  const material = scene.materials.create({ baseColorTexture: { texture } });
  const geometry = scene.geometries.create(sphereGeometry({ segments: 32 }));
  scene.createNode({ mesh: scene.meshes.create({ primitives: [{ geometry, material }] }) });
  const folder = folderOf({ 'ball.helio': await saveScene(scene) });
  const [out, tiles] = [join(folder, 'out'), join(folder, 'out/tiles')];
  await helio('tile', join(folder, 'ball.helio'), out, '--triangles', '300');
  expect(readdirSync(tiles).filter((name) => name.endsWith('.png'))).toHaveLength(1);
  const inspect = async () => JSON.parse((await helio('inspect', join(out, 'tileset.json'), '--json')).stdout);
  expect(await inspect()).toMatchObject({ textures: 4, warnings: [] });
  rmSync(join(tiles, '2.glb'));
  expect(await inspect()).toMatchObject({ textures: 1, warnings: [expect.stringMatching(/2.glb" was not found/)] });
});

test('a folder in use, an empty scene and a bad count are refused, and nothing is written', async () => {
  const empty = new GltfBuilder();
  empty.node();
  const folder = folderOf({ 'full.json': new GltfBuilder().show().gltf(), 'empty.glb': empty.glb() });
  const [full, out] = [join(folder, 'full.json'), join(folder, 'out')];
  const refused = (status, pattern) => ({ status, stdout: '', stderr: expect.stringMatching(pattern) });
  expect(await helio('tile', full, folder)).toEqual(refused(1, /is not empty/));
  expect(await helio('tile', full, join(full, 'x'))).toEqual(refused(1, /cannot make/));
  expect(await helio('tile', join(folder, 'empty.glb'), out)).toEqual(refused(1, /draws nothing/));
  expect(await helio('tile', full, out, '--triangles', '3')).toEqual(refused(2, /100 or more/));
  expect(existsSync(out)).toBe(false);
});
