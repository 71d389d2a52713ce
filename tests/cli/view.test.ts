import { execFileSync } from 'node:child_process';
import { renameSync, rmSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ServedFolder } from '../../src/cli/view/served-folder.ts';
import { startServer } from '../../src/cli/view/server.ts';
import { folderOf } from '../support/cli-folder.ts';
import { helio } from '../support/cli-run.ts';

const SECRET = 'not for the page';

/** A server of `models/` in a folder that also holds what must stay private. `ask` sends a path as it is written. */
async function serve(named = 'models/car.gltf', more = {}) {
  const top = folderOf({
    'models/car.gltf': 'car',
    'models/Textures/100% wood #1.png': 'wood',
    'models/page.html': '<script></script>',
    'models/.env': SECRET,
    'models/.git/config': SECRET,
    'models-private/key': SECRET,
    'secret.txt': SECRET,
    'dist/view-page.js': 'import("web-ifc"); import("./gltf.js"); import("node:fs"); say("web-ifc");',
    'dist/notes.txt': SECRET,
    ...more,
  });
  symlinkSync('../secret.txt', join(top, 'models/out.gltf'));
  symlinkSync('..', join(top, 'models/up'));
  symlinkSync('.env', join(top, 'models/alias'));
  symlinkSync('car.gltf', join(top, 'models/copy.gltf'));
  const folder = await ServedFolder.open(join(top, named));
  const server = await startServer({ built: join(top, 'dist'), folder }, 0);
  onTestFinished(server.close);
  const { hostname, port, host } = new URL(server.url);
  const ask = (path, { body, ...options } = {}) =>
    new Promise((resolve, reject) => {
      const sent = request({ hostname, port, path, ...options }, async (response) => {
        const text = Buffer.concat(await response.toArray()).toString();
        resolve({ status: response.statusCode, headers: response.headers, text });
      });
      sent.on('error', reject).end(body);
    });
  const stamps = async (...paths) =>
    JSON.parse((await ask(folder.url, { method: 'POST', body: JSON.stringify(paths) })).text);
  return { top, files: folder.url, hostname, host, port, ask, stamps };
}

test('the files of the folder are served, in any case and through links that stay inside', async () => {
  const { ask, files, hostname } = await serve();
  expect(hostname).toBe('127.0.0.1');
  expect(JSON.parse((await ask('/session.json')).text)).toEqual({ name: 'models', url: files, paths: ['car.gltf'] });
  for (const [path, text] of [
    ['car.gltf?v=2', 'car'],
    ['copy.gltf', 'car'],
    ['Textures/100%25%20wood%20%231.png', 'wood'],
    ['textures/100%25%20WOOD%20%231.PNG', 'wood'],
  ]) {
    expect(await ask(files + path)).toMatchObject({ status: 200, text });
  }
});

test('nothing else is served, however it is spelt, and no answer tells what exists outside', async () => {
  const { ask, files, top, stamps } = await serve();
  execFileSync('mkfifo', [join(top, 'models/pipe')]);
  const ways = ['../', '%2e%2e/', '..%2f', '..%5c', '..\\', '%252e%252e/', 'Textures/../../', `${top}/`, `/${top}/`];
  const inFolder = [
    ...ways.flatMap((way) => [`${way}secret.txt`, `${way}models-private/key`]),
    ...['out.gltf', 'up/secret.txt', 'UP/secret.txt', 'alias', '.env', '%2eenv', '.git/config', 'Textures/../.env'],
    ...['', 'Textures', 'Textures/', 'pipe', 'car.gltf%00.png', '%', '%c0%ae%c0%ae/secret.txt', 'a'.repeat(5000)],
  ];
  const elsewhere = [
    '/car.gltf',
    '/files/car.gltf',
    '/app/notes.txt',
    '/app/../secret.txt',
    '/app/..%2fdist/view-page.js',
  ];
  for (const path of [...inFolder.map((each) => files + each), ...elsewhere, '/peers/web-ifc/package.json']) {
    const { status, text } = await ask(path);
    expect([path, status >= 400 && status < 500, text.includes(SECRET) || text.includes(top)]).toEqual([
      path,
      true,
      false,
    ]);
  }
  for (const way of ['../', 'up/', `${top}/`]) {
    const [there, absent] = [await ask(`${files}${way}secret.txt`), await ask(`${files}${way}absent.txt`)];
    expect([way, there.status, there.text]).toEqual([way, absent.status, absent.text]);
  }
  expect(await stamps('../secret.txt', 'out.gltf', '.env', 'Textures')).toEqual(['', '', '', '']);
});

test('the file that the user names may itself be a link that leads out', async () => {
  const { ask, files } = await serve('models/out.gltf');
  expect((await ask(`${files}out.gltf`)).text).toBe(SECRET);
  expect((await ask(`${files}up/secret.txt`)).status).toBe(404);
});

test('foreign hosts, origins and sites are refused on every route, and nothing can be written', async () => {
  const { ask, files, host, port } = await serve();
  const foreign = [
    ...['example.test', `example.test:${port}`, `127.0.0.1.example.test:${port}`, `localhost@example.test`].map(
      (name) => ({ host: name }),
    ),
    ...['http://example.test', 'null', 'http://127.0.0.1:1', `https://${host}`].map((origin) => ({ origin })),
    ...['cross-site', 'same-site'].map((site) => ({ 'sec-fetch-site': site, 'sec-fetch-dest': 'script' })),
  ];
  for (const path of ['/', '/session.json', '/app/view-page.js', `${files}car.gltf`]) {
    for (const headers of foreign) expect([headers, (await ask(path, { headers })).status]).toEqual([headers, 403]);
    for (const headers of [{ origin: `http://${host}` }, { host: 'localhost:8080', origin: 'http://localhost:8080' }]) {
      expect((await ask(path, { headers })).status).toBe(200);
    }
    for (const method of ['PUT', 'POST', 'DELETE', 'OPTIONS']) expect((await ask(path, { method })).status).toBe(405);
  }
  expect((await ask(files, { method: 'POST', body: '["car.gltf"]', headers: foreign[4] })).status).toBe(403);
  const link = { headers: { 'sec-fetch-site': 'cross-site', 'sec-fetch-dest': 'document' } };
  expect([(await ask('/', link)).status, (await ask(`${files}page.html`, link)).status]).toEqual([200, 403]);
});

test("the page may run only its own code, and a folder's HTML is a download that can run none", async () => {
  const { ask, files } = await serve();
  const policy = (await ask('/')).headers['content-security-policy'];
  expect(policy).toMatch(/^default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self';/);
  expect((await ask(`${files}page.html`)).headers).toMatchObject({
    'content-type': 'application/octet-stream',
    'content-disposition': 'attachment',
    'x-content-type-options': 'nosniff',
    'cross-origin-resource-policy': 'same-origin',
    'content-security-policy': expect.stringContaining('sandbox'),
  });
});

test('a peer is served once it is installed, and imports of it lead there', async () => {
  const { ask, top } = await serve(undefined, { 'node_modules/web-ifc/web-ifc-api.js': 'ifc' });
  const { text } = await ask('/app/view-page.js');
  expect(text).toBe('import("/peers/web-ifc/web-ifc-api.js"); import("./gltf.js"); import("node:fs"); say("web-ifc");');
  expect((await ask('/peers/web-ifc/web-ifc-api.js')).text).toContain('ERR_MODULE_NOT_FOUND');
  writeFileSync(join(top, 'node_modules/web-ifc/package.json'), '{}');
  expect(await ask('/peers/web-ifc/web-ifc-api.js')).toMatchObject({ status: 200, text: 'ifc' });
});

test('a stamp is the ETag, and changes when a file of the same size and time is renamed over it', async () => {
  const { ask, files, top, stamps } = await serve();
  const [car, draft] = [join(top, 'models/car.gltf'), join(top, 'models/draft')];
  utimesSync(car, 1000, 1000);
  const [before] = await stamps('car.gltf');
  expect((await ask(`${files}car.gltf`)).headers.etag).toBe(before);
  writeFileSync(draft, 'bus');
  utimesSync(draft, 1000, 1000);
  renameSync(draft, car);
  expect(await stamps('car.gltf')).not.toEqual([before]);
  rmSync(car);
  expect([await stamps('car.gltf'), (await ask(`${files}car.gltf`)).status]).toEqual([[''], 404]);
  for (const body of ['{', '[1]', 'null']) expect((await ask(files, { method: 'POST', body })).status).toBe(400);
});

test('a folder offers its scene files, the shallowest first', async () => {
  const more = { 'models/a/b/Tileset.json': '', 'models/a/data.json': '', 'models/node_modules/x.glb': '' };
  const { ask } = await serve('models', { ...more, 'models/.git/old.glb': '' });
  expect(JSON.parse((await ask('/session.json')).text).paths).toEqual(['car.gltf', 'copy.gltf', 'a/b/Tileset.json']);
});

test('a missing file, an empty folder, a port in use and a bad port are each told in a line', async () => {
  const { top, port } = await serve();
  for (const [args, message] of [
    [[join(top, 'gone.glb')], /INVALID_FILE: ".*gone.glb" was not found/],
    [[join(top, 'dist')], /INVALID_FILE: .* holds no scene file/],
    [['--port', port], new RegExp(`IN_USE: port ${port} is in use; give another with --port`)],
  ]) {
    const { status, stdout, stderr } = await helio('view', '--no-open', ...args);
    expect([status, stdout, stderr.split('\n')]).toEqual([1, '', [expect.stringMatching(message), '']]);
  }
  for (const bad of ['65536', '-1', 'http', '1.5']) expect((await helio('view', '--port', bad)).status).toBe(2);
});
