// The picture follows the document: materials by slot, edits, reloads, undo, and resources that come and go.

import fc from 'fast-check';
import { editGeometry, historyOf, loadResource } from 'helio-scene/edit';
import { loadGltf } from 'helio-scene/gltf';
import { planeGeometry } from 'helio-scene/shapes';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { dataUri, GltfBuilder } from '../support/gltf-builder.ts';
import { flat, square, stage, useRenderer } from '../support/gpu.ts';
import { DOWN, RAW, yard } from '../support/gpu-light.ts';
import { BLACK, BLUE, GREEN, pixelAt, RED, WHITE } from '../support/gpu-pixels.ts';

const gpu = useRenderer(RAW);
const imageOf = (color, side = 1) => ({
  width: side,
  height: side,
  pixels: Uint8Array.from(
    Array(side * side)
      .fill(color)
      .flat(),
  ),
});

/** A white square of ±0.4 about `x`, with a green texture. */
async function squareAsset(x = 0) {
  const png = await sharp({ create: { width: 4, height: 4, channels: 3, background: '#0f0' } })
    .png()
    .toBuffer();
  const file = new GltfBuilder();
  const { positions, uvs, indices } = square(0.4, [x, 0, 0]);
  const primitive = {
    attributes: {
      POSITION: file.accessor(Float32Array.from(positions), 'VEC3', {
        min: [x - 0.4, -0.4, 0],
        max: [x + 0.4, 0.4, 0],
      }),
      TEXCOORD_0: file.accessor(Float32Array.from(uvs), 'VEC2'),
    },
    indices: file.accessor(Uint16Array.from(indices), 'SCALAR'),
    material: file.add('materials', {
      pbrMetallicRoughness: { baseColorTexture: { index: 0 } },
      extensions: { KHR_materials_unlit: {} },
    }),
  };
  file.add('extensionsUsed', 'KHR_materials_unlit');
  file.add('textures', { source: file.add('images', { uri: dataUri(png, 'image/png') }) });
  file.add('scenes', { nodes: [file.add('nodes', { mesh: file.add('meshes', { primitives: [primitive] }) })] });
  return loadGltf(file.glb());
}

describe.each(['cpu', 'gpu'])('culled by the %s', (culling) => {
  const draw = (view) => gpu.renderer.renderToImage(view, { width: 16, height: 16, colorSpace: 'linear', culling });
  /** The colours at x = −1.5, −0.5, 0.5 and 1.5 of a `stage`. */
  async function row(view) {
    const image = await draw(view);
    return [2, 6, 10, 14].map((x) => pixelAt(image, x, 8));
  }

  test('a material for one slot wins over the one for all, and both give way again', async () => {
    const { scene, view } = stage();
    const [white, red, blue] = [
      [1, 1, 1],
      [1, 0, 0],
      [0, 0, 1],
    ].map((color) => scene.materials.create(flat(color)));
    const glass = scene.materials.create(flat([0, 1, 0], { alphaMode: 'blend' }));
    const primitives = [0, 1].map((x) => ({
      geometry: scene.geometries.create(square(0.4, [x, 0, 0])),
      material: white,
    }));
    const mesh = scene.meshes.create({ primitives });
    const [node] = [-1.5, 0.5].map((x) => scene.createNode({ mesh, position: [x, 0, 0] }));
    for (const [changes, expected] of [
      [{ materials: [null, red] }, [WHITE, RED]],
      [{ material: blue }, [BLUE, RED]],
      [{ materials: [glass] }, [GREEN, BLUE]],
      [{ materials: [], material: null }, [WHITE, WHITE]],
    ]) {
      scene.meshRenderers.update(node, changes);
      expect(await row(view)).toEqual([...expected, WHITE, WHITE]);
    }
  });

  test('a disabled subtree is not drawn, and neither shines nor casts', async () => {
    const { scene, view, add } = yard();
    const [lamps, roofs] = [scene.createNode(), scene.createNode()];
    const light = { type: 'directional', intensity: 3, castShadow: true };
    scene.createNode({ parent: lamps, quaternion: DOWN, light });
    add(planeGeometry({ width: 4, depth: 4 }), {}, { parent: roofs, position: [0, 5, 0] });
    add(planeGeometry(), flat([1, 0, 0]), { parent: roofs, position: [-5.5, 0.5, 0.5] });
    const seen = async () => (await row(view)).slice(0, 2).map(([r, g]) => (g > 200 ? 'lit' : r > 0 ? 'red' : 'dark'));
    expect(await seen()).toEqual(['red', 'dark']);
    scene.setEnabled(roofs, false);
    expect(await seen()).toEqual(['lit', 'lit']);
    scene.setEnabled(lamps, false);
    expect(await seen()).toEqual(['dark', 'dark']);
    for (const node of [lamps, roofs]) scene.setEnabled(node, true);
    expect(await seen()).toEqual(['red', 'dark']);
  });

  describe('among 5,000 other nodes', () => {
    /** A textured square, padded to 2,500 vertices, that two nodes use, at x = −1.5 and 0.5. */
    async function crowd() {
      const { scene, view, meshOf } = stage();
      const other = meshOf(square(0.01), flat([1, 1, 1]));
      for (let i = 0; i < 5000; i++) scene.createNode({ mesh: other, position: [i / 2500 - 1, 1.5, 0] });
      const quad = square(0.4);
      const padded = (values, width) => [...values, ...Array(2496 * width).fill(0)];
      const geometry = scene.geometries.create({
        ...quad,
        positions: padded(quad.positions, 3),
        uvs: padded(quad.uvs, 2),
      });
      const texture = scene.textures.create({ image: imageOf(WHITE, 64) });
      const material = scene.materials.create(flat([1, 1, 1], { baseColorTexture: { texture } }));
      const mesh = scene.meshes.create({ primitives: [{ geometry, material }] });
      for (const x of [-1.5, 0.5]) scene.createNode({ mesh, position: [x, 0, 0] });
      expect(await row(view)).toEqual([WHITE, BLACK, WHITE, BLACK]);
      return { scene, view, geometry, texture, material };
    }

    test('an edit of four vertices sends them and their two users, and takes no new memory', async () => {
      const { scene, view, geometry } = await crowd();
      const shift = (by) => () =>
        editGeometry(scene, geometry, ({ positions }) => {
          for (let i = 0; i < 12; i += 3) positions[i] += by;
        });
      historyOf(scene).transaction(shift(1));
      expect(await row(view)).toEqual([BLACK, WHITE, BLACK, WHITE]);
      const { gpuBytes } = gpu.renderer.stats;
      historyOf(scene).undo();
      expect(await row(view)).toEqual([WHITE, BLACK, WHITE, BLACK]);
      // The geometry's 50,000 bytes stay where they are.
      expect(gpu.renderer.stats).toMatchObject({ instancesUploaded: 2, gpuBytes });
      expect(gpu.renderer.stats.bytesUploaded).toBeLessThan(1024);
      for (const by of [3, -2]) shift(by)();
      expect(await row(view)).toEqual([BLACK, WHITE, BLACK, WHITE]);
    });

    test('a reloaded texture, material or geometry sends itself, and no other node', async () => {
      const { scene, view, geometry, texture, material } = await crowd();
      for (const [reload, color, instancesUploaded, mostBytes] of [
        [
          () => scene.textures.update(texture, { image: imageOf([255, 0, 255, 255], 8) }),
          [255, 0, 255, 255],
          0,
          8 * 8 * 4 + 64,
        ],
        [() => scene.textures.update(texture, { wrapU: 'clamp-to-edge' }), [255, 0, 255, 255], 0, 64],
        [() => scene.materials.update(material, { baseColor: [0, 1, 1] }), BLUE, 0, 512],
        [() => loadResource(scene.geometries, geometry, async () => square(0.45)), BLUE, 2, 512],
      ]) {
        await reload();
        expect(await row(view)).toEqual([color, BLACK, color, BLACK]);
        expect(gpu.renderer.stats.instancesUploaded).toBe(instancesUploaded);
        expect(gpu.renderer.stats.bytesUploaded).toBeLessThanOrEqual(mostBytes);
      }
    });
  });

  test('a node is drawn once its pending resources are ready, and no longer once one fails', async () => {
    const { scene, view } = stage();
    const [geometry, texture] = [scene.geometries.reserve(), scene.textures.reserve()];
    const material = scene.materials.create(flat([1, 1, 1], { baseColorTexture: { texture } }));
    scene.createNode({ mesh: scene.meshes.create({ primitives: [{ geometry, material }] }) });
    for (const [step, expected] of [
      [() => {}, BLACK],
      [() => scene.geometries.set(geometry, square()), BLACK],
      [() => scene.textures.set(texture, { image: imageOf(RED) }), RED],
      [() => scene.geometries.fail(geometry, 'gone'), BLACK],
    ]) {
      step();
      expect((await row(view))[1]).toEqual(expected);
    }
  });

  test('an asset that is loaded, drawn and destroyed 30 times leaves the GPU as it found it', async () => {
    const { scene, view, add } = stage();
    add(square(0.4), flat([1, 0, 0]), { position: [-1.5, 0, 0] });
    const bytes = [];
    for (let round = 0; round < 30; round++) {
      const root = scene.instantiate(await squareAsset(0.5));
      expect(await row(view)).toEqual([RED, BLACK, GREEN, BLACK]);
      const held = gpu.renderer.stats.gpuBytes;
      scene.destroyNode(root);
      expect(await row(view)).toEqual([RED, BLACK, BLACK, BLACK]);
      expect(gpu.renderer.stats.gpuBytes).toBeLessThan(held);
      bytes.push(gpu.renderer.stats.gpuBytes);
    }
    expect(new Set(bytes.slice(1)).size).toBe(1);
  });

  test.each([true, false])('what was freed comes back by undo or by a new copy; drawn meanwhile: %s', async (drawn) => {
    const { scene, view } = stage();
    const asset = await squareAsset(0.5);
    const root = historyOf(scene).transaction(() => scene.instantiate(asset));
    const expectShown = async (shown) => expect((await row(view))[2]).toEqual(shown ? GREEN : BLACK);
    await expectShown(true);
    historyOf(scene).transaction(() => scene.destroyNode(root));
    if (drawn) await expectShown(false);
    historyOf(scene).undo();
    await expectShown(true);
    historyOf(scene).undo();
    historyOf(scene).clear();
    expect(scene.geometries.count).toBe(0);
    if (drawn) await expectShown(false);
    scene.instantiate(asset);
    await expectShown(true);
  });

  test('an edit of one geometry leaves another that had the very same vertices', async () => {
    const { scene, view } = stage();
    const asset = await squareAsset();
    const [node] = scene.getChildren(scene.instantiate(asset, { position: [-1.5, 0, 0] }));
    const [{ geometry, material }] = scene.meshes.get(scene.getMesh(node)).primitives;
    const twin = scene.stages.graph.library.geometries.adopt(scene.geometries.get(geometry));
    const shift = (handle) =>
      editGeometry(scene, handle, ({ positions }) => {
        for (let i = 0; i < 12; i += 3) positions[i]++;
      });
    const mesh = scene.meshes.create({ primitives: [{ geometry: twin, material }] });
    scene.createNode({ mesh, position: [0.5, 0, 0] });
    expect(await row(view)).toEqual([GREEN, BLACK, GREEN, BLACK]);
    shift(twin);
    expect(await row(view)).toEqual([GREEN, BLACK, BLACK, GREEN]);
  });
});

test('after any edits, undos and redos, both paths show what the resources now say', async () => {
  const step = fc.record({
    kind: fc.constantFrom('edit', 'reload', 'paint', 'retexture', 'replace', 'undo', 'undo', 'redo', 'cpu', 'gpu'),
    lane: fc.integer({ min: 0, max: 2 }),
    value: fc.integer({ min: 0, max: 3 }),
  });
  const property = fc.asyncProperty(fc.array(step, { maxLength: 40, size: 'max' }), async (steps) => {
    const { scene, view } = stage();
    /** A square in one of four columns and three rows; an odd column's has a vertex to spare. */
    const cell = (lane, column) => {
      const { positions, indices } = square(0.4, [column - 1.5, 1.5 - lane, 0]);
      return { positions: column % 2 ? [...positions, 0, 0, 0] : positions, origin: [0, 0, 0], indices };
    };
    const create = (lane, column) => {
      const texture = scene.textures.create({ image: imageOf(WHITE) });
      const material = scene.materials.create(flat([1, 1, 1], { baseColorTexture: { texture } }));
      return scene.meshes.create({ primitives: [{ geometry: scene.geometries.create(cell(lane, column)), material }] });
    };
    const nodes = [0, 1, 2].map((lane) => scene.createNode({ mesh: create(lane, 0) }));
    const partsOf = (lane) => {
      const mesh = scene.getMesh(nodes[lane]);
      const [{ geometry, material }] = scene.meshes.get(mesh).primitives;
      return { mesh, geometry, material, texture: scene.materials.get(material).baseColorTexture.texture };
    };
    for (const { kind, lane, value } of [...steps, { kind: 'cpu', lane: 0 }, { kind: 'gpu', lane: 0 }]) {
      const { mesh, geometry, material, texture } = partsOf(lane);
      const edit = {
        edit: () =>
          editGeometry(scene, geometry, ({ positions }) => positions.set(cell(lane, value).positions.slice(0, 12))),
        reload: () => scene.geometries.set(geometry, cell(lane, value)),
        paint: () =>
          scene.materials.update(material, { baseColor: [value / 3, 1, 1], alphaMode: value > 1 ? 'blend' : 'opaque' }),
        retexture: () => scene.textures.update(texture, { image: imageOf([255, 255 * (value % 2), 255, 255]) }),
        replace() {
          scene.setMesh(nodes[lane], create(lane, value));
          scene.meshes.destroy(mesh);
          scene.geometries.destroy(geometry);
          scene.materials.destroy(material);
          scene.textures.destroy(texture);
        },
      }[kind];
      if (edit) historyOf(scene).transaction(edit);
      else if (kind === 'undo' || kind === 'redo') historyOf(scene)[kind]();
      else {
        const expected = Array(16).fill(BLACK);
        for (const each of [0, 1, 2]) {
          const parts = partsOf(each);
          const { positions, origin } = scene.geometries.get(parts.geometry);
          const red = Math.round(scene.materials.get(parts.material).baseColor[0] * 255);
          const green = scene.textures.get(parts.texture).image.pixels[1];
          expected[each * 4 + Math.floor(positions[0] + origin[0] + 2)] = [red, green, 255, 255];
        }
        const image = await gpu.renderer.renderToImage(view, {
          width: 4,
          height: 4,
          colorSpace: 'linear',
          culling: kind,
        });
        expect(Array.from(image.pixels)).toEqual(expected.flat());
      }
    }
    scene.dispose();
  });
  await fc.assert(property, { numRuns: 40, seed: 5 });
});
