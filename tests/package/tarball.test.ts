// What `npm pack` makes of the build, and what npm makes of that in a project, with no network.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { publint } from 'publint';
import { afterAll, beforeAll, expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { PEER_VERSIONS } from '../../src/codecs/optional-peer.ts';
import { folderOf } from '../support/cli-folder.ts';
import { sampleFile } from '../support/gltf-builder.ts';
import { usersEnvironment } from '../support/gpu-package.ts';

const ROOT = join(import.meta.dirname, '../..');
const folder = mkdtempSync(join(tmpdir(), 'helio-tarball-'));
const run = (cwd: string, [program, ...args]: string[]) =>
  execFileSync(program, args, { cwd, env: usersEnvironment(), encoding: 'utf8' });
const built = (name: string) => readFileSync(join(ROOT, 'dist', name), 'utf8');

let packed: { filename: string; size: number; files: { path: string }[] };
let tarball: string;
beforeAll(() => {
  // Other tests run the build at the same time, so it must not be made again under them.
  [packed] = JSON.parse(run(ROOT, ['npm', 'pack', '--ignore-scripts', '--json', '--pack-destination', folder]));
  tarball = join(folder, packed.filename);
});
afterAll(() => rmSync(folder, { recursive: true }));

test('it holds the modules, their types and the licences, in under 2 MB', () => {
  const paths = packed.files.map(({ path }) => path);
  expect(paths.filter((path) => !/^dist\/[\w.-]+\.(js|d\.ts)$/.test(path)).sort()).toEqual([
    'LICENSE',
    'README.md',
    'dist/THIRD-PARTY.txt',
    'package.json',
  ]);
  const modules = readdirSync(join(ROOT, 'dist')).filter((name) => name.endsWith('.js'));
  expect(paths).toEqual(expect.arrayContaining(modules.map((name) => `dist/${name}`)));
  expect(modules.filter((name) => built(name).includes(ROOT))).toEqual([]);
  expect(packed.size).toBeLessThan(2e6);
});

test('each package that the build may take in has its licence there', () => {
  const [, list] = /onlyBundle: \[(.*?)\]/s.exec(readFileSync(join(ROOT, 'tsdown.config.ts'), 'utf8'));
  const names = Array.from(list.matchAll(/'(.+?)'/g), ([, name]) => name);
  expect(names).toContain('preact');
  for (const name of names) expect(built('THIRD-PARTY.txt')).toContain(`${name} is included under these terms`);
});

test('publint has nothing to say', async () => {
  const { messages } = await publint({ pack: { tarball: Uint8Array.from(readFileSync(tarball)).buffer } });
  expect(messages).toEqual([]);
});

test('Are The Types Wrong finds no problem', () => {
  const attw = join(ROOT, 'node_modules/.bin/attw');
  const { status, stdout } = spawnSync(attw, [tarball, '--no-definitely-typed'], { cwd: ROOT, encoding: 'utf8' });
  expect(status, stdout).toBe(0);
});

test('every peer is optional, and a refusal names a version that is allowed', () => {
  for (const name of Object.keys(manifest.peerDependencies))
    expect(manifest.peerDependenciesMeta[name], name).toEqual({ optional: true });
  for (const [name, version] of Object.entries(PEER_VERSIONS))
    expect(manifest.peerDependencies[name], name).toMatch(new RegExp(version.replace('@', '^\\^') || '^>='));
});

test('npm installs it with commander alone; then every entry imports, and inspect reads glTF', () => {
  const project = folderOf({ 'package.json': '{}', 'car.glb': sampleFile().glb() });
  const commander = join(ROOT, 'node_modules/commander');
  const offline = ['--offline', '--cache', join(folder, 'cache'), '--ignore-scripts', '--no-audit'];
  run(project, ['npm', 'install', ...offline, tarball, commander]);
  const installed = readdirSync(join(project, 'node_modules')).filter((name) => !name.startsWith('.'));
  expect(installed).toEqual(['commander', 'helio-scene']);

  const entries = Object.keys(manifest.exports).filter((entry) => !/\.js(on)?$|three/.test(entry));
  const program = entries.map((entry) => `import 'helio-scene${entry.slice(1)}';`).join('');
  expect(run(project, [process.execPath, '--input-type=module', '--eval', program])).toBe('');
  const required = "typeof require('helio-scene').Scene";
  expect(run(project, [process.execPath, '--no-warnings', '--print', required])).toBe('function\n');
  const summary = run(project, [join(project, 'node_modules/.bin/helio'), 'inspect', 'car.glb', '--json']);
  expect(JSON.parse(summary)).toMatchObject({ nodes: 4, triangles: 2 });
});
