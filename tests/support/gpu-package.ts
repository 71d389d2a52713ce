import { spawn, spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll } from 'vitest';

const ROOT = join(import.meta.dirname, '../..');

/** For the tests of one file. The result makes a user's project that has the package as it was last built, and some peers. */
export function usePackage() {
  let folder: string;
  beforeAll(() => {
    folder = mkdtempSync(join(tmpdir(), 'helio-package-'));
  });
  afterAll(() => rmSync(folder, { recursive: true }));

  return function projectWith(peers: string[]) {
    const project = mkdtempSync(join(folder, 'project-'));
    const modules = join(project, 'node_modules');
    mkdirSync(modules);
    for (const name of ['dist', 'package.json'])
      cpSync(join(ROOT, name), join(modules, 'helio-scene', name), { recursive: true });
    for (const name of ['commander', ...peers]) {
      mkdirSync(dirname(join(modules, name)), { recursive: true });
      symlinkSync(join(ROOT, 'node_modules', name), join(modules, name));
    }
    /** As from a user's shell there: with no driver in the environment. */
    const shell = (variables = {}) => {
      const {
        LD_LIBRARY_PATH: _libraries,
        VK_ICD_FILENAMES: _driver,
        HELIO_DRIVER_FOUND: _found,
        NODE_PATH: _path,
        ...rest
      } = process.env;
      return { cwd: project, env: { ...rest, ...variables } };
    };
    const node = (args: string[], variables = {}) =>
      spawnSync(process.execPath, args, { ...shell(variables), encoding: 'utf8' });
    const command = join(modules, 'helio-scene/dist/helio.js');
    return {
      folder: project,
      node,
      helio: (...args: string[]) => node([command, ...args]),
      /** For a command that goes on until it is ended. */
      start: (args: string[], variables = {}) => spawn(process.execPath, [command, ...args], shell(variables)),
    };
  };
}
