// Every pixel of a lit ground, against a plain sum over all the lights.
import { expect, test } from 'vitest';
import { useRenderer } from '../support/gpu.ts';
import { codes, DOWN, gltfLux, gltfRadiance, minus, RAW, unit, yard } from '../support/gpu-light.ts';
import { pixelAt } from '../support/gpu-pixels.ts';

const gpu = useRenderer(RAW);
const SIZE = { width: 48, height: 36 };
const draw = (view) => gpu.renderer.renderToImage(view, { ...SIZE, colorSpace: 'linear' });
const noise = (seed: number) => Math.abs(Math.sin(seed * 12.9898) * 43758.5453) % 1;

function expectedAt(lights, view, x, y) {
  const { origin, direction } = view.rayFromPixel(x + 0.5, y + 0.5);
  const point = origin.map((value, i) => value - (direction[i] * origin[1]) / direction[1]);
  const sum = [0, 0, 0];
  for (const { light, position, axis } of lights) {
    const lux = gltfLux(light, position, point, axis);
    if (lux === 0) continue;
    const radiance = gltfRadiance({}, [0, 1, 0], minus([0, 0, 0], direction), unit(minus(position, point)));
    for (const i of [0, 1, 2]) sum[i] += lux * radiance[i] * light.color[i];
  }
  return codes(sum);
}

/** Returns how many pixels are lit. */
async function expectSum(scene, view) {
  const image = await draw(view);
  const lights = Array.from(scene.lights.nodes(), (node) => {
    const [light, world] = [scene.lights.get(node), Array.from(scene.getWorldMatrix(node))];
    const axis = light.type === 'spot' ? unit(minus([0, 0, 0], world.slice(8, 11))) : null;
    return { light, position: world.slice(12, 15), axis };
  });
  const wrong = [];
  let lit = 0;
  for (let y = 0; y < SIZE.height; y++) {
    for (let x = 0; x < SIZE.width; x++) {
      const [actual, expected] = [pixelAt(image, x, y), expectedAt(lights, view, x, y)];
      if (actual.some((value, i) => Math.abs(value - expected[i]) > 2)) wrong.push({ x, y, actual, expected });
      if (Math.max(...expected.slice(0, 3)) > 8) lit++;
    }
  }
  expect(wrong.slice(0, 3)).toEqual([]);
  return lit;
}

/** Points and tilted spots of many ranges over 60 × 60 metres. */
function addLights(scene, count: number, [x, z] = [0, 0]) {
  return Array.from({ length: count }, (_, i) => {
    const position = [x + noise(i + 0.1) * 60 - 30, 0.5 + noise(i + 0.2), z + noise(i + 0.3) * 60 - 30];
    const color = [noise(i + 0.4), noise(i + 0.5), noise(i + 0.6)];
    const cone = { type: 'spot', innerAngle: 0.2, outerAngle: 0.5 + noise(i + 0.7) };
    const node = scene.createNode({
      position,
      light: { type: 'point', color, range: 1.5 + 3 * noise(i), ...(i % 3 === 0 && cone) },
    });
    scene.lookAt(node, [position[0] + noise(i + 0.8) - 0.5, 0, position[2] + 0.3]);
    return node;
  });
}

test.each([
  ['a point', { type: 'point', intensity: 20, color: [1, 0.5, 0.25] }],
  ['a point with a range', { type: 'point', intensity: 20, range: 6 }],
  ['a spot', { type: 'spot', intensity: 20, innerAngle: 0.4, outerAngle: 1 }],
])('%s fades as glTF says, whatever the scale of its node', async (_, light) => {
  const { scene, view } = yard(8, 100);
  scene.createNode({ position: [1, 3, -2], quaternion: DOWN, scale: [2, 3, 4], light });
  expect(await expectSum(scene, view)).toBeGreaterThan(150);
});

test('1,200 lights in view all count, from above and from the street, while they come, go and move', async () => {
  const { scene, view } = yard(32, 400);
  const lights = addLights(scene, 1200);
  scene.createNode({ position: [0, 20, 0], light: { type: 'point', intensity: 30 } });
  expect(await expectSum(scene, view)).toBeGreaterThan(900);
  expect(view.stats.lightCount).toBe(1201);

  view.setCamera({ position: [-20, 5, 25], target: [-14, 0, 18], fovY: 0.8, shift: [0.1, 0] });
  expect(await expectSum(scene, view)).toBeGreaterThan(900);

  for (const [i, node] of lights.entries()) {
    if (i % 7 === 0) scene.destroyNode(node);
    else if (i % 7 === 1) scene.setPosition(node, [noise(i) * 20 - 20, 1, noise(-i * 3) * 20]);
  }
  addLights(scene, 40, [3, 3]);
  expect(await expectSum(scene, view)).toBeGreaterThan(900);
});

test('300 lights on one spot all count: a cluster cannot overflow', async () => {
  const { scene, view } = yard(3, 100);
  for (let i = 0; i < 300; i++)
    scene.createNode({ position: [0, 2, 0], light: { type: 'point', intensity: 0.03, range: 5 } });
  expect(await expectSum(scene, view)).toBeGreaterThan(1000);
});

test("lights hold their places at the Earth's radius, and a camera move uploads none of them", async () => {
  const { scene, view, ground } = yard(32, 400);
  const [x, z] = [6_378_137.3, -2_000_000.6];
  scene.setPosition(ground, [x, 0, z]);
  const [first] = addLights(scene, 200, [x, z]);
  const hover = (height) => view.setCamera({ position: [x, height, z], quaternion: DOWN, fovY: 1.3 });
  hover(50);
  await expectSum(scene, view);
  hover(51);
  expect(await expectSum(scene, view)).toBeGreaterThan(100);
  expect(gpu.renderer.stats.bytesUploaded).toBeLessThan(200);
  scene.lights.update(first, { intensity: 2 });
  await expectSum(scene, view);
  expect(gpu.renderer.stats.bytesUploaded).toBe(80);
});
