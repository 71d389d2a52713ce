import { spawn, spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll } from 'vitest';

const ROOT = join(import.meta.dirname, '../..');
/** `npm run test:install` names a copy that npm has installed. */
const PACKAGE = process.env.HELIO_INSTALLED ?? ROOT;

/** As in a user's shell: with no driver, and nothing of the npm that runs the tests. */
export function usersEnvironment() {
  const ours = /^(LD_LIBRARY_PATH|VK_ICD_FILENAMES|HELIO_DRIVER_FOUND|NODE_PATH|NODE_ENV|npm_.*)$/;
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !ours.test(name)));
}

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
      cpSync(join(PACKAGE, name), join(modules, 'helio-scene', name), { recursive: true });
    for (const name of ['commander', ...peers]) {
      mkdirSync(dirname(join(modules, name)), { recursive: true });
      symlinkSync(join(ROOT, 'node_modules', name), join(modules, name));
    }
    const shell = (variables = {}) => ({ cwd: project, env: { ...usersEnvironment(), ...variables } });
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
