import * as fs from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { boxGeometry, Scene } from 'helio-scene';
import { prefabsOf } from 'helio-scene/edit';
import { loadScene, saveScene } from 'helio-scene/file';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { folderOf } from '../../support/cli-folder.ts';
import { partOf } from '../../support/describe-scene.ts';
import { ENCODINGS, refusalOf } from '../../support/saved-files.ts';

const RAY = { origin: [0.1, 0.2, 10], direction: [0, 0, -1] };
const PIXEL = { image: { width: 1, height: 1, pixels: Uint8Array.of(1, 2, 3, 4) } };

function rock() {
  const scene = new Scene();
  const geometry = scene.geometries.create(boxGeometry(), { id: 'rock', uri: 'rocks/1' });
  scene.textures.create(PIXEL, { id: 'moss', uri: 'moss.png' });
  const node = scene.createNode({ mesh: scene.meshes.create({ primitives: [{ geometry }] }) });
  prefabsOf(scene).create({ from: node }, { uri: 'rock.prefab' });
  return scene;
}

function named(name) {
  const scene = new Scene();
  scene.createNode({ name });
  return scene;
}

const statesOf = (scene) =>
  ['geometries', 'textures', 'meshes', 'prefabs'].map((table) =>
    partOf(scene, table).getState(partOf(scene, table).handles()[0]),
  );

afterEach(() => vi.restoreAllMocks());

describe.each(ENCODINGS)('resources with a uri, in the %s encoding,', (encoding) => {
  test('are embedded unless asked otherwise', async () => {
    const scene = await loadScene(await saveScene(rock(), { encoding }), { resolveResource: expect.unreachable });
    expect([scene.raycast(RAY).distance, scene.geometries.getUri(scene.geometries.findById('rock'))]).toEqual([
      9.5,
      'rocks/1',
    ]);
    const some = await saveScene(rock(), { encoding, embed: ({ kind }) => kind === 'texture' });
    expect(statesOf(await loadScene(some))).toEqual(['pending', 'ready', 'ready', 'ready']);
  });

  test('when referred to, are pending until they are resolved, and a failure fails only its own', async () => {
    const bytes = await saveScene(rock(), { encoding, embed: false });
    const bare = await loadScene(bytes, { resolveResource: () => undefined });
    expect([statesOf(bare), bare.raycast(RAY)]).toEqual([['pending', 'pending', 'ready', 'ready'], null]);

    const [asked, warnings] = [[], []];
    async function resolve(resource) {
      asked.push(resource);
      if (resource.kind === 'texture') throw new Error('404');
      return boxGeometry();
    }
    const scene = await loadScene(await saveScene(bare, { encoding }), {
      resolveResource: resolve,
      onWarning: (each) => warnings.push(each),
    });
    expect(asked).toEqual([
      { kind: 'geometry', id: 'rock', uri: 'rocks/1' },
      { kind: 'texture', id: 'moss', uri: 'moss.png' },
    ]);
    expect([statesOf(scene), scene.raycast(RAY).distance]).toEqual([['ready', 'failed', 'ready', 'ready'], 9.5]);
    expect(warnings).toEqual(['scene: the texture at "moss.png" failed: 404']);
    const retried = await loadScene(await saveScene(scene, { encoding }), { resolveResource: () => PIXEL });
    expect(statesOf(retried)).toEqual(['ready', 'ready', 'ready', 'ready']);
  });
});

test('a load tells its progress, and can be ended while it waits for a resource', async () => {
  const bytes = await saveScene(rock(), { embed: false });
  const told = [];
  await loadScene(bytes, { onProgress: (progress) => told.push(progress) });
  expect([told[0], told.at(-1)]).toEqual([
    { stage: 'read', loaded: bytes.length, total: bytes.length },
    { stage: 'decode', loaded: 1, total: 1 },
  ]);
  const controller = new AbortController();
  let abandoned = null;
  function resolve(_, scene) {
    abandoned = scene;
    controller.abort(new Error('left the page'));
    return new Promise(() => {});
  }
  await expect(loadScene(bytes, { resolveResource: resolve, signal: controller.signal })).rejects.toThrow(
    'left the page',
  );
  expect(() => abandoned.createNode()).toThrow('DISPOSED');
});

describe('a path', () => {
  test('is written in the encoding that its name says, and read by name or URL', async () => {
    const folder = folderOf({});
    const [binary, text] = [join(folder, 'a.helio'), pathToFileURL(join(folder, 'b.helio.jsonl'))];
    expect(fs.readdirSync(folder)).toEqual([]);
    const bytes = await saveScene(named('A'), { path: binary });
    await saveScene(named('B'), { path: text });
    expect([fs.readFileSync(binary).equals(bytes), bytes[0], fs.readFileSync(text, 'utf8')[0]]).toEqual([
      true,
      0x89,
      '{',
    ]);
    expect([(await loadScene(binary)).find('A'), (await loadScene(text)).find('B')]).not.toContain(null);
    expect(fs.readdirSync(folder).sort()).toEqual(['a.helio', 'b.helio.jsonl']);
  });

  test.each(['writeFile', 'sync'])(
    'keeps its old content until the new is on the disk, and if %s fails',
    async (step) => {
      const folder = folderOf({ 'a.helio': 'old' });
      const path = join(folder, 'a.helio');
      const handle = await open(path);
      await handle.close();
      vi.spyOn(Object.getPrototypeOf(handle), step).mockRejectedValue(Object.assign(new Error(), { errno: -28 }));
      await expect(saveScene(named('A'), { path })).rejects.toThrow('no space left on device');
      expect([fs.readdirSync(folder), fs.readFileSync(path, 'utf8')]).toEqual([['a.helio'], 'old']);
    },
  );

  test('keeps its permissions and its link, and ends as the last of overlapping saves', async () => {
    const folder = folderOf({ 'real.helio': 'old' });
    const [real, path] = [join(folder, 'real.helio'), join(folder, 'link.helio')];
    fs.chmodSync(real, 0o640);
    fs.symlinkSync(real, path);
    const large = new Scene();
    large.textures.create({ image: { bytes: new Uint8Array(2 ** 24), mimeType: 'image/png' } });
    await Promise.all([saveScene(large, { path }), saveScene(named('Last'), { path })]);
    expect([fs.lstatSync(path).isSymbolicLink(), fs.statSync(real).mode & 0o777]).toEqual([true, 0o640]);
    expect((await loadScene(real)).find('Last')).not.toBeNull();
  });
});

test('bad arguments are refused', async () => {
  const scene = new Scene();
  const bytes = await saveScene(scene);
  for (const options of [null, { encoding: 'xml' }, { embed: 1 }, { path: '' }, { path: new URL('data:,') }]) {
    await expect(saveScene(scene, options)).rejects.toThrow('INVALID_ARGUMENT');
  }
  await expect(saveScene({})).rejects.toThrow('INVALID_ARGUMENT');
  for (const options of [null, { resolveResource: 1 }, { acceptEdits: 'yes' }, { kernels: 'gpu' }]) {
    expect((await refusalOf(bytes, options)).code).toBe('INVALID_ARGUMENT');
  }
  expect((await refusalOf(42)).code).toBe('INVALID_ARGUMENT');
  expect((await refusalOf(Buffer.from('{"asset":{"version":"2.0"}}'))).message).toContain('not a saved scene');
  scene.dispose();
  await expect(saveScene(scene)).rejects.toThrow('DISPOSED');
});
