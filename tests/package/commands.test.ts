// Every command of the installed package, and the lines that it gives for a peer that is missing.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, realpathSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { PEER_VERSIONS } from '../../src/codecs/optional-peer.ts';
import { writeFiles } from '../docs/files.ts';
import { folderOf } from '../support/cli-folder.ts';
import { usePackage, usersEnvironment } from '../support/gpu-package.ts';
import { findPixels, readPng } from '../support/gpu-pixels.ts';
import { IfcBuilder } from '../support/ifc-builder.ts';

const projectWith = usePackage();
const COMMAND = 'node_modules/helio-scene/dist/helio.js';

function wallFile() {
  const file = new IfcBuilder();
  file.product('IfcWall', 'wall', file.place(), [file.box([1000, 1000, 1000])]);
  return file.bytes();
}

function commandIn(cwd: string, command: string) {
  const options = { cwd, env: usersEnvironment(), encoding: 'utf8' } as const;
  return {
    helio: (line: string) => spawnSync(process.execPath, [command, ...line.split(' ')], options),
    /** Starts `helio view`, and gives a function that fetches from it. */
    async view() {
      const server = spawn(process.execPath, [command, 'view', '--port', '0', '--no-open'], options);
      onTestFinished(() => void server.kill());
      const url = String((await once(server.stdout, 'data'))[0]).trim();
      return async (path: string) => (await fetch(url + path)).text();
    },
  };
}

test('with all the peers, each command does its work', async () => {
  const cwd = folderOf({ 'wall.ifc': wallFile() });
  await writeFiles(cwd);
  // `npm run test:install` names a command that npm has installed, with the peers from the registry.
  const command = process.env.HELIO_COMMAND ?? join(projectWith(Object.keys(PEER_VERSIONS)).folder, COMMAND);
  const { helio, view } = commandIn(cwd, command);
  const succeed = (line: string) => {
    const { status, stdout, stderr } = helio(line);
    expect(status, `${line}: ${stderr}`).toBe(0);
    return stdout;
  };

  expect(succeed('explain car.glb Car_Rig/Body')).toMatch(/^"Car_Rig\/Body" is drawn/);
  succeed('convert wall.ifc wall.glb');
  expect(succeed('tile wall.glb tiles')).toBe(`${join('tiles', 'tileset.json')}\n`);
  expect(JSON.parse(succeed('inspect tiles/tileset.json --json')).triangles).toBe(12);
  succeed('render car.glb -o car.png --size 64x36 --variant Navy');
  const navy = findPixels(await readPng(join(cwd, 'car.png')), (r, g, b) => b > 2 * Math.max(r, g));
  expect(navy.length).toBeGreaterThan(50);
  const get = await view();
  expect(await get('')).toContain('/app/view-page.js');
  expect(await get('peers/web-ifc/web-ifc-api.js')).toContain('IfcAPI');
  expect(await get('peers/property-graph/dist/index.mjs')).toContain('GraphEdge');
});

test('in a project, one line installs all that a command lacks, and nothing is written', () => {
  const { folder } = projectWith(['meshoptimizer']);
  writeFileSync(join(folder, 'package.json'), '{}');
  const cwd = join(folder, 'models');
  mkdirSync(cwd);
  writeFileSync(join(cwd, 'wall.ifc'), wallFile());
  const { helio } = commandIn(cwd, join(folder, COMMAND));
  const lineOf = ({ status, stderr }) => status === 1 && /^helio: UNSUPPORTED: .*; run: (.*)\n$/.exec(stderr)[1];
  expect(lineOf(helio('render a.glb -o a.png'))).toBe('npm install webgpu@0.6.2 sharp');
  expect(lineOf(helio('tile wall.ifc tiles'))).toBe('npm install web-ifc@0.0.81 @gltf-transform/core@4');
  expect(readdirSync(cwd)).toEqual(['wall.ifc']);
  expect(lineOf(commandIn(folderOf({}), join(folder, COMMAND)).helio('convert a.glb b.glb'))).toBe(
    `npm install --prefix ${realpathSync(folder)} @gltf-transform/core@4`,
  );
});

test("installed globally, the command's line and the inspector's install beside it", async () => {
  const prefix = join(realpathSync(folderOf({})), "Ann's tools");
  mkdirSync(prefix);
  renameSync(projectWith([]).folder, join(prefix, 'lib'));
  const { helio, view } = commandIn(folderOf({ 'wall.ifc': wallFile() }), join(prefix, 'lib', COMMAND));
  const [, installer] = /; run: (.*) web-ifc@0\.0\.81\n$/.exec(helio('inspect wall.ifc').stderr);
  const words = spawnSync('sh', ['-c', `printf '%s\\n' ${installer}`], { encoding: 'utf8' }).stdout;
  expect(words.trimEnd().split('\n')).toEqual(['npm', 'install', '-g', '--prefix', prefix]);
  expect(await (await view())('peers/web-ifc/web-ifc-api.js')).toContain(JSON.stringify(installer));
});
