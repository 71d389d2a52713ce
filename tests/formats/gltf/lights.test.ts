import { Scene } from 'helio-scene';
import { loadGltf } from 'helio-scene/gltf';
import { expect, test } from 'vitest';
import { GltfBuilder } from '../../support/gltf-builder.ts';
import { refusal } from '../../support/gltf-refusal.ts';

/** A file whose node `i` is named after `i` and uses the light `uses[i]`. */
function lit(lights, uses = lights.map((_, i) => i)) {
  const file = new GltfBuilder();
  file.json.extensionsRequired = file.json.extensionsUsed = ['KHR_lights_punctual'];
  file.json.extensions = { KHR_lights_punctual: { lights } };
  for (const [i, light] of uses.entries()) {
    file.add('nodes', { name: `${i}`, extensions: { KHR_lights_punctual: { light } } });
  }
  return loadGltf(file.glb());
}

test("each copy of an asset has the file's lights, with glTF's defaults", async () => {
  const spot = { type: 'spot', color: [1, 0.5, 0], intensity: 40, range: 9, spot: { innerConeAngle: 0.25 } };
  const asset = await lit([{ type: 'point' }, spot, { type: 'directional', range: 0 }], [1, 0, 1, 2]);
  const scene = new Scene();
  for (const name of ['a', 'b']) scene.instantiate(asset, { name });
  const lightAt = (path) => scene.lights.get(scene.find(path));
  expect(scene.lights.count).toBe(8);
  expect(lightAt('a/1')).toMatchObject({ type: 'point', color: [1, 1, 1], intensity: 1, range: Infinity });
  expect(lightAt('b/2')).toMatchObject({ color: [1, 0.5, 0], range: 9, innerAngle: 0.25, outerAngle: Math.PI / 4 });
  expect(lightAt('b/3')).toMatchObject({ type: 'directional', range: Infinity });
  expect(asset.warnings).toEqual([]);
});

test('a cone that is too wide is clamped, with a warning', async () => {
  const { content, warnings } = await lit([{ type: 'spot', spot: { innerConeAngle: 3, outerConeAngle: 2 } }]);
  expect(content.lights.get(0)).toMatchObject({ innerAngle: Math.PI / 2, outerAngle: Math.PI / 2 });
  expect(warnings).toEqual([expect.stringContaining('lights/0/spot')]);
});

test('a bad light is refused by its pointer', async () => {
  expect(await refusal(lit([{ type: 'area' }]))).toMatch(/^INVALID_FILE: .*KHR_lights_punctual\/lights\/0\/type/);
  expect(await refusal(lit([{ type: 'point', intensity: -1 }]))).toMatch(/^INVALID_FILE: .*lights\/0: intensity/);
  expect(await refusal(lit([{ type: 'point' }], [1]))).toMatch(/nodes\/0\/extensions\/KHR_lights_punctual\/light/);
});
