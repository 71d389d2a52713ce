// Scenes for the tests of culling. No two surfaces in them tie in depth, so the order of draws cannot show.

import { boxGeometry, Scene } from 'helio-scene';
import { chunksOf } from 'helio-scene/chunks';
import { quaternionFromAxisAngle } from 'helio-scene/math';
import { sphereGeometry } from 'helio-scene/shapes';
import { random } from '../../bench/worlds/random.ts';
import { square } from './gpu.ts';

export const PATHS = [{ culling: 'cpu' }, { culling: 'gpu', occlusion: false }, { culling: 'gpu', occlusion: true }];

export function countDifferences(a, b): number {
  const [left, right] = [a, b].map(({ pixels }) => new Uint32Array(pixels.buffer));
  return left.reduce((count, pixel, i) => count + Number(pixel !== right[i]), 0);
}

/** Blocks 12 m apart about `origin`, each a chunk with a house, and props of every kind that is drawn. */
export function buildTown({ origin = [0, 0, 0], side = 6 } = {}) {
  const next = random(7);
  const between = (low: number, high: number) => low + (high - low) * next();
  const scene = new Scene();
  const part = (geometry, baseColor, more = {}) => ({
    geometry: scene.geometries.create(geometry),
    material: scene.materials.create({ baseColor, ...more }),
  });
  const meshOf = (...primitives) => scene.meshes.create({ primitives });
  const holes = Uint8Array.of(255, 255, 255, 255, 0, 0, 0, 0, 0, 0, 0, 0, 255, 255, 255, 255);
  const baseColorTexture = { texture: scene.textures.create({ image: { width: 2, height: 2, pixels: holes } }) };
  const cloud = Array.from({ length: 3 * 50 }, () => between(-0.5, 0.5));

  const house = meshOf(part(boxGeometry(), [0.7, 0.6, 0.5]));
  const proxy = { mesh: meshOf(part(boxGeometry({ width: 6, height: 8, depth: 6 }), [1, 0, 1])) };
  const tree = scene.meshes.create({
    primitives: [part(sphereGeometry(), [0, 0.8, 0])],
    lods: [
      { primitives: [part(boxGeometry(), [0.8, 0.8, 0])], error: 0.1 },
      { primitives: [part(square(0.5), [0, 0.8, 0.8])], error: 0.25, billboard: true },
      { primitives: [], error: 0.6 },
    ],
  });
  const props = [
    tree,
    tree,
    meshOf(part(boxGeometry(), [0.8, 0.1, 0.1])),
    meshOf(part(square(0.8), [1, 1, 1], { alphaMode: 'mask', doubleSided: true, baseColorTexture })),
    meshOf(part(square(0.6, [0, 0, 0.7]), [0, 0.3, 1, 0.5], { alphaMode: 'blend' }), part(boxGeometry(), [1, 0.5, 0])),
    meshOf(part({ topology: 'lines', positions: cloud }, [1, 1, 0])),
    meshOf(part({ topology: 'points', positions: cloud }, [1, 1, 1])),
    meshOf(part({ positions: [100, 0, 0, 101, 0, 0, 100, 1, 0], origin: [-100, 0, 0] }, [0.5, 0, 1])),
  ];

  const root = scene.createNode({ position: origin });
  scene.createNode({ parent: root, mesh: house, position: [0, -0.5, 0], scale: [side * 14, 1, side * 14] });
  const blocks = [];
  const nodes = [];
  for (let i = 0; i < side * side; i++) {
    const position = [((i % side) - side / 2 + 0.5) * 12, 0, (Math.floor(i / side) - side / 2 + 0.5) * 12];
    const parent = scene.createNode({ parent: root, position });
    chunksOf(scene).set(parent, i % 3 === 0 ? { proxy: { ...proxy, error: i % 2 ? 0.13 : 0.7 } } : {});
    blocks.push(parent);
    const height = between(4, 12);
    scene.createNode({
      parent,
      mesh: house,
      position: [0, height / 2 - 0.1, 0],
      scale: [between(5, 7), height, between(5, 7)],
    });
    for (let k = 0; k < 16; k++) {
      const node = scene.createNode({
        parent,
        position: [5 * Math.cos(k * 0.39), between(0.7, 4), 5 * Math.sin(k * 0.39)],
        quaternion: quaternionFromAxisAngle([0.1, 1, 0], between(0, 6)),
        scale: [between(0.5, 1) * (next() < 0.3 ? -1 : 1), between(0.5, 1), between(0.5, 1)],
      });
      scene.meshRenderers.set(node, { mesh: props[k % props.length], layers: k < 14 ? 1 : 2, castShadow: k !== 2 });
      nodes.push(node);
    }
  }
  scene.update();
  return { scene, root, blocks, nodes, props, part, meshOf };
}

/** A dense city about the origin: `side`² blocks 30 m apart, of a building and 24 small things around it. */
export function buildCity(side: number, scene = new Scene()) {
  const next = random(11);
  const geometry = scene.geometries.create(boxGeometry());
  const [wall, thing] = [
    [0.7, 0.7, 0.7],
    [1, 0.3, 0.1],
  ].map((baseColor) =>
    scene.meshes.create({ primitives: [{ geometry, material: scene.materials.create({ baseColor }) }] }),
  );
  const things = [];
  for (let i = 0; i < side * side; i++) {
    const position = [((i % side) - side / 2 + 0.5) * 30, 0, (Math.floor(i / side) - side / 2 + 0.5) * 30];
    const parent = scene.createNode({ position });
    const height = 12 + 24 * next();
    scene.createNode({ parent, mesh: wall, position: [0, height / 2, 0], scale: [20, height, 20] });
    for (let k = 0; k < 24; k++) {
      const along = 22 * next() - 11;
      const out = (k & 1 ? 1 : -1) * (10.7 + next());
      const y = k < 16 ? 0.5 + next() : 12 * next();
      things.push(scene.createNode({ parent, mesh: thing, position: k & 2 ? [along, y, out] : [out, y, along] }));
    }
  }
  return { scene, things };
}
