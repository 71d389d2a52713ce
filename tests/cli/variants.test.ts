import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadScene } from 'helio-scene/file';
import { expect, test } from 'vitest';
import { folderOf } from '../support/cli-folder.ts';
import { helio, saved } from '../support/cli-run.ts';
import { GltfBuilder } from '../support/gltf-builder.ts';

const TOY = `#usda 1.0
def Xform "Toy" (variantSets = ["shape", "hat"]; variants = { string shape = "ball" }) {
  variantSet "shape" = {
    "ball" { def Sphere "Ball" {} }
    "block" { def Cube "Block" {} }
  }
  variantSet "hat" = {
    "on" { def Cone "Hat" {} }
  }
}`;

const refusal = (text) => ({ status: 1, stdout: '', stderr: expect.stringContaining(text) });

test('inspect lists the variants of a USD stage in the form that --variant takes', async () => {
  const file = join(folderOf({ 'toy.usda': TOY }), 'toy.usda');
  const inspect = async (...flags) => JSON.parse((await helio('inspect', file, '--json', '--tree', ...flags)).stdout);
  const names = ({ tree }) => tree.map(({ name }) => name).sort();
  const plain = await inspect();
  expect(plain.variants.toSorted()).toEqual(['/Toy{hat=on}', '/Toy{shape=ball}', '/Toy{shape=block}']);
  expect(names(plain)).toEqual(['Ball', 'Toy']);
  const chosen = await inspect('--variant', '/Toy{shape=block}', '--variant', '/Toy{hat=on}');
  expect(names(chosen)).toEqual(['Block', 'Hat', 'Toy']);
  expect(await helio('inspect', file, '--variant', '/Toy{shape=star}')).toEqual(refusal('"ball", "block"'));
  expect(await helio('inspect', file, '--variant', 'block')).toEqual(refusal('written as /Car{paint=red}'));
});

test('a material variant is chosen by its name', async () => {
  const file = new GltfBuilder();
  const [grey, red] = ['grey', 'red'].map((name) => file.add('materials', { name }));
  file.show({
    material: grey,
    extensions: { KHR_materials_variants: { mappings: [{ material: red, variants: [1] }] } },
  });
  file.json.extensions = { KHR_materials_variants: { variants: [{ name: 'Plain' }, { name: 'Red' }] } };
  const path = saved(file);
  expect((await helio('inspect', path)).stdout).toMatch(/^variants +Plain, Red$/m);
  expect((await helio('convert', path, `${path}.helio`, '--variant', 'Red')).status).toBe(0);
  const scene = await loadScene(readFileSync(`${path}.helio`));
  expect(scene.materials.get(scene.meshRenderers.get(scene.getRoots()[0]).materials[0]).name).toBe('red');
  expect(await helio('inspect', path, '--variant', 'Blue')).toEqual(refusal('the file has "Plain", "Red"'));
});
