import { symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { runInNewContext } from 'node:vm';
import { loadGltf } from 'helio-scene/gltf';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { folderOf } from '../../support/cli-folder.ts';
import { dataUri, GltfBuilder, jsonBytes, sampleFile, TRIANGLE } from '../../support/gltf-builder.ts';
import { refusal } from '../../support/gltf-refusal.ts';

const triangle = new GltfBuilder().show();
const binary = triangle.binary();

async function expectTriangle(load) {
  const asset = await load;
  expect([...asset.content.geometries[0].positions]).toEqual(TRIANGLE);
  return asset;
}

/** A server on loopback. A string in place of a file's bytes is a redirect. */
async function serve(files, headers = {}) {
  const requests = [];
  const server = createServer(({ url }, response) => {
    requests.push(url);
    const file = files[url];
    if (typeof file === 'string') response.writeHead(302, { location: file }).end();
    else response.writeHead(file ? 200 : 404, headers).end(file);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close().closeAllConnections());
  return { origin: `http://127.0.0.1:${server.address().port}`, requests };
}

afterEach(() => vi.unstubAllGlobals());

test('a sibling on a disk is found in another case, but not through a link that leads out', async () => {
  const files = { 'in/a.GLTF': triangle.gltf('data/Café.BIN'), 'in/Data/cafe\u0301.bin': binary, 'out/b.bin': binary };
  const folder = folderOf({ ...files, 'in/b.gltf': triangle.gltf('LINK/B.bin') });
  symlinkSync(join(folder, 'out'), join(folder, 'in/link'));
  await expectTriangle(loadGltf(join(folder, 'in/a.GLTF')));
  expect(await refusal(loadGltf(join(folder, 'in/b.gltf')))).toMatch(/not found|outside/);
});

describe('the file', () => {
  test('can be any kind of bytes, or a data or blob URL', async () => {
    const bytes = new Uint8Array(triangle.glb());
    const shared = new Uint8Array(new SharedArrayBuffer(bytes.length));
    const foreign = runInNewContext(`new Uint8Array(${bytes.length})`);
    for (const copy of [shared, foreign]) copy.set(bytes);
    const inputs = [bytes, bytes.buffer, new DataView(bytes.buffer), shared, foreign.buffer, new Blob([bytes])];
    for (const input of [...inputs, dataUri(bytes), URL.createObjectURL(new Blob([bytes]))]) {
      expect((await expectTriangle(loadGltf(input))).name).toBe('model');
    }
    expect((await loadGltf(new File([bytes], 'Dropped.v2.GLB'))).name).toBe('Dropped.v2');
  });

  test('can be a path or a file URL, with any characters and any extension', async () => {
    const folder = folderOf({ 'a #1 100%/Car ❤.GLB': triangle.gltf('car.bin'), 'a #1 100%/car.bin': binary });
    const path = join(folder, 'a #1 100%/Car ❤.GLB');
    for (const input of [path, relative('.', path), pathToFileURL(path), pathToFileURL(path).href]) {
      expect((await expectTriangle(loadGltf(input))).name).toBe('Car ❤');
    }
  });

  test('is named when it cannot be read', async () => {
    const folder = folderOf({});
    expect(await refusal(loadGltf(join(folder, 'gone.glb')))).toMatch(/^INVALID_FILE: ".*gone.glb" was not found$/);
    expect(await refusal(loadGltf(folder))).toContain('is a folder');
    expect(await refusal(loadGltf(`${(await serve({})).origin}/gone.glb`))).toMatch(/gone.glb.*HTTP 404/);
  });

  test('is said to be missing where a server answers with its page, and so is a sibling', async () => {
    const page = Buffer.from('<!DOCTYPE html><title>An application</title>');
    const files = {
      '/gone.glb': page,
      '/a.gltf': triangle.gltf('gone.bin'),
      '/gone.bin': page,
      '/b.glb': triangle.glb(),
    };
    const { origin } = await serve(files, { 'content-type': 'text/html' });
    expect(await refusal(loadGltf(`${origin}/gone.glb`))).toMatch(/gone.glb" came as an HTML page.*missing file/);
    expect(await refusal(loadGltf(`${origin}/a.gltf`))).toMatch(/gone.bin" came as an HTML page/);
    await expectTriangle(loadGltf(`${origin}/b.glb`));
  });

  test.each([[undefined], [null], [7], [''], [{ asset: {} }], [[1, 2]], ['http://']])('cannot be %j', async (input) => {
    expect(await refusal(loadGltf(input))).toMatch(/^INVALID_ARGUMENT/);
  });

  test.each([null, { scene: -1 }, { scene: true }, { resolve: {} }, { baseUrl: 7 }, { name: 7 }, { allowNetwork: 1 }])(
    'cannot have the options %j',
    async (options) => expect(await refusal(loadGltf(triangle.glb(), options))).toMatch(/^INVALID_ARGUMENT/),
  );
});

describe('files beside it on a disk', () => {
  test.each([
    ['my car.bin', 'my car.bin'],
    ['my%20car.bin', 'my car.bin'],
    ['my%20car.bin', 'my%20car.bin'],
    ['sph%C3%A8re 100%.bin', 'sphère 100%.bin'],
    ['part#2.bin', 'part#2.bin'],
    ['car.bin?v=2', 'car.bin'],
    ['.\\data\\car.bin', 'data/car.bin'],
    [' data/../car.bin\n', 'car.bin'],
    ['..car.bin', '..car.bin'],
    ['rig:car.bin', 'rig:car.bin'],
  ])('%j finds %j', async (uri, name) => {
    await expectTriangle(loadGltf(join(folderOf({ 'car.gltf': triangle.gltf(uri), [name]: binary }), 'car.gltf')));
  });

  test('a missing buffer is named with its pointer', async () => {
    const folder = folderOf({ 'car.gltf': triangle.gltf('car.bin') });
    expect(await refusal(loadGltf(join(folder, 'car.gltf')))).toBe(
      'INVALID_FILE: car.gltf: /buffers/0/uri: "car.bin" was not found beside the file',
    );
  });

  test('bytes reach the disk only through baseUrl', async () => {
    const folder = folderOf({ 'car.bin': binary });
    for (const baseUrl of [folder, `${folder}/`, pathToFileURL(join(folder, 'car.gltf'))]) {
      await expectTriangle(loadGltf(triangle.gltf('car.bin'), { baseUrl }));
    }
    const path = join(folder, 'car.bin');
    expect(await refusal(loadGltf(triangle.gltf(relative('.', path))))).toContain('set baseUrl or resolve');
    expect(await refusal(loadGltf(triangle.gltf(pathToFileURL(path).href)))).toContain('allowOutsideFolder');
  });

  test('nothing outside the folder is read unless the caller allows it', async () => {
    const folder = folderOf({ 'car-private/car.bin': binary, 'car/.keep': '' });
    const outside = join(folder, 'car-private/car.bin');
    symlinkSync(outside, join(folder, 'car/link.bin'));
    symlinkSync(join(folder, 'car-private'), join(folder, 'car/linked'));
    const baseUrl = join(folder, 'car');
    const climbs = ['../', '..\\', '%2e%2e/', '..%2F', '..%5C', 'a/../../'].map((up) => `${up}car-private/car.bin`);
    for (const uri of [...climbs, outside, pathToFileURL(outside).href, 'link.bin', 'linked/car.bin']) {
      expect(await refusal(loadGltf(triangle.gltf(uri), { baseUrl }))).toContain("outside the file's folder");
      await expectTriangle(loadGltf(triangle.gltf(uri), { baseUrl, allowOutsideFolder: true }));
    }
    expect(await refusal(loadGltf(triangle.gltf('../gone.bin'), { baseUrl }))).toContain("outside the file's folder");
  });

  test('an image outside the folder is a placeholder', async () => {
    const file = sampleFile();
    file.json.images = [{ uri: '../paint.png' }];
    const { warnings, content } = await loadGltf(file.glb(), { baseUrl: folderOf({}) });
    expect(warnings).toEqual([expect.stringContaining("outside the file's folder")]);
    expect(content.textures[0].image.width).toBe(1);
  });

  test('a folder that is itself a link is no obstacle', async () => {
    const folder = folderOf({ 'real/car.gltf': triangle.gltf('car.bin'), 'real/car.bin': binary });
    symlinkSync(join(folder, 'real'), join(folder, 'link'));
    await expectTriangle(loadGltf(join(folder, 'link/car.gltf')));
  });

  test('no server is asked unless the caller allows it', async () => {
    const { origin, requests } = await serve({ '/car.bin': binary });
    const options = { baseUrl: folderOf({}), allowOutsideFolder: true };
    for (const uri of [`${origin}/car.bin`, ` ${origin.toUpperCase()}/car.bin`, `${origin.slice(5)}/car.bin`]) {
      expect(await refusal(loadGltf(triangle.gltf(uri), options))).toContain('allowNetwork');
    }
    expect(requests).toEqual([]);
    await expectTriangle(loadGltf(triangle.gltf(`${origin}/car.bin`), { allowNetwork: true }));
  });
});

describe('files beside it on a server', () => {
  test('are found from where the file really is', async () => {
    const { origin } = await serve({
      '/latest.gltf?key=1': '/v2/car.gltf',
      '/v2/car.gltf': triangle.gltf('data\\my car.bin?v=2'),
      '/v2/data/my%20car.bin?v=2': binary,
    });
    expect((await expectTriangle(loadGltf(`${origin}/latest.gltf?key=1`))).name).toBe('latest');
  });

  test('stay in its folder, on its server and off the disk', async () => {
    const other = await serve({ '/car.bin': binary });
    const own = await serve({ '/car.bin': binary, '/models/moved.bin': `${other.origin}/car.bin` });
    const load = (uri, options) => loadGltf(triangle.gltf(uri), { baseUrl: `${own.origin}/models/`, ...options });
    for (const uri of ['../car.bin', '/car.bin', '..%2Fcar.bin']) {
      expect(await refusal(load(uri))).toContain('allowOutsideFolder');
    }
    for (const uri of [`${other.origin}/car.bin`, 'moved.bin'])
      expect(await refusal(load(uri))).toContain('allowNetwork');
    expect([own.requests, other.requests]).toEqual([['/models/moved.bin'], []]);

    await expectTriangle(load('../car.bin', { allowOutsideFolder: true }));
    await expectTriangle(load('moved.bin', { allowNetwork: true }));
    const local = pathToFileURL(join(folderOf({ 'car.bin': binary }), 'car.bin')).href;
    expect(await refusal(load(local, { allowNetwork: true, allowOutsideFolder: true }))).toContain('local path');
  });

  test("without Node, URLs are relative to the page's, and the browser is the guard", async () => {
    const { origin } = await serve({ '/app/models/car.gltf': triangle.gltf('../car.bin'), '/app/car.bin': binary });
    vi.stubGlobal('location', { href: `${origin}/app/index.html` });
    vi.stubGlobal('process', Object.create(process, { getBuiltinModule: { value: undefined } }));
    await expectTriangle(loadGltf('models/car.gltf'));
  });
});

describe('a resolver', () => {
  test('gets clean paths, and may answer late', async () => {
    const resolve = vi.fn(async () => new Blob([binary]));
    await expectTriangle(loadGltf(triangle.gltf('.\\data\\x\\..\\my%20car.bin'), { resolve }));
    expect(resolve.mock.calls).toEqual([['data/my car.bin']]);
  });

  test('is never asked for what lies outside the folder', async () => {
    const resolve = vi.fn(() => binary);
    for (const uri of ['../a.bin', '%2e%2e%5Ca.bin', '/a.bin', 'C:\\a.bin', 'file:///a.bin', 'file%3A///a.bin']) {
      expect(await refusal(loadGltf(triangle.gltf(uri), { resolve }))).toContain('allowOutsideFolder');
    }
    expect(resolve).not.toHaveBeenCalled();
  });

  test('that throws is the cause of the refusal', async () => {
    const cause = new Error('no such entry');
    const load = loadGltf(triangle.gltf('car.bin'), { resolve: () => Promise.reject(cause) });
    await expect(load).rejects.toMatchObject({ code: 'INVALID_FILE', cause });
  });

  test('is asked for a few files at a time, and for no more once the load has failed', async () => {
    const file = new GltfBuilder();
    for (let i = 0; i < 200; i++) file.show();
    const json = file.document();
    json.buffers = json.bufferViews.map((_, i) => ({ uri: `${i}.bin`, byteLength: binary.length }));
    json.bufferViews = json.bufferViews.map((_, buffer) => ({ buffer, byteLength: binary.length }));
    const turn = () => new Promise(setImmediate);
    let [open, mostOpen] = [0, 0];
    const resolve = async () => {
      mostOpen = Math.max(mostOpen, ++open);
      await turn();
      open--;
      return binary;
    };
    await expectTriangle(loadGltf(jsonBytes(json), { resolve }));
    expect(mostOpen).toBe(16);

    const failing = vi.fn(() => turn().then(() => null));
    await refusal(loadGltf(jsonBytes(json), { resolve: failing }));
    for (let i = 0; i < 20; i++) await turn();
    expect(failing.mock.calls.length).toBeLessThanOrEqual(32);
  });
});

test('a download that does not end is refused at 2 GiB', async () => {
  const chunk = new Uint8Array(2 ** 26);
  const body = { getReader: () => ({ read: async () => ({ value: chunk }) }) };
  vi.stubGlobal('fetch', async () => ({ ok: true, body, headers: new Headers() }));
  onTestFinished(() => void vi.unstubAllGlobals());
  await expect(loadGltf('https://files.invalid/a.glb')).rejects.toThrow(/^LIMIT_EXCEEDED: .*2 GiB/);
});
