import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderOf } from '../support/cli-folder.ts';
import { usersEnvironment } from '../support/gpu-package.ts';

const SCRIPT = join(import.meta.dirname, '../../scripts/prepare.js');
const prepare = (cwd: string, variables = {}) =>
  spawnSync(process.execPath, [SCRIPT], { cwd, env: { ...usersEnvironment(), ...variables }, encoding: 'utf8' });

test('it builds only after a change to the source or to the build, and fails if the build does', () => {
  const build = 'echo built && printf + >> builds && mkdir -p dist .cache && cp src/a.ts dist/a.js';
  const clone = folderOf({
    'package.json': JSON.stringify({ scripts: { build } }),
    'node_modules/tsdown/index.js': '',
    'src/a.ts': '1',
  });
  const countBuilds = () => {
    expect(prepare(clone)).toMatchObject({ status: 0, stdout: '' });
    return readFileSync(join(clone, 'builds')).length;
  };
  expect([countBuilds(), countBuilds()]).toEqual([1, 1]);
  writeFileSync(join(clone, 'src/a.ts'), '2');
  expect(countBuilds()).toBe(2);
  rmSync(join(clone, 'dist/a.js'));
  expect(countBuilds()).toBe(3);
  rmSync(join(clone, 'src/a.ts'));
  expect(prepare(clone).status).toBe(1);
});

test('a global install from git, which npm would leave broken, is told the flag that mends it', () => {
  const clone = join(folderOf({ 'git-cloneAb12/package.json': '{}' }), 'git-cloneAb12');
  expect(prepare(clone, { npm_config_global: 'true' })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('add --install-links'),
  });
});
