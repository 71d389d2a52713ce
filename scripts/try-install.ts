// Installs the last commit as a user does, which takes the registry and minutes: from a tarball, from git, and globally
// with every peer. Then this Node, and each that is named, runs the package's tests on what npm installed.
//   npm run test:install -- [PATH_OF_NODE…]
import { execFileSync, execSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { giveUp } from './set-up-programs.ts';

const ROOT = join(import.meta.dirname, '..');
const TESTS = ['package/commands', 'package/pages', 'threads/package', 'tiles/workers', 'ifc/worker'];

/** As in a user's shell, with nothing of the npm that runs this script. */
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('npm_')));
const work = mkdtempSync(join(tmpdir(), 'helio-install-'));
const clone = join(work, 'clone');

function shell(cwd: string, line: string): string {
  console.log(`$ ${line}`);
  return execSync(line, { cwd, env, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] }).trim();
}

function withNode(node: string, variables: Record<string, string>): void {
  const PATH = dirname(node) + delimiter + env.PATH;
  const options = { cwd: clone, env: { ...env, PATH, ...variables }, stdio: 'inherit' } as const;
  // An install from git builds with the user's Node.
  if (node !== process.execPath) execSync('npm run --silent build', options);
  execFileSync(node, ['node_modules/vitest/vitest.mjs', 'run', ...TESTS], options);
}

/** Gives the folder of the package in a new project. */
function install(name: string, spec: string): string {
  const project = join(work, name);
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), '{}');
  shell(project, `npm install "${spec}"`);
  const installed = readdirSync(join(project, 'node_modules')).filter((each) => !each.startsWith('.'));
  if (installed.join() !== 'commander,helio-scene') giveUp(`From ${name}, npm installed ${installed.join(', ')}.`);
  return join(project, 'node_modules/helio-scene');
}

function contentsOf(folder: string): string {
  const dist = join(folder, 'dist');
  return JSON.stringify(readdirSync(dist).map((name) => [name, readFileSync(join(dist, name), 'utf8')]));
}

console.log(`Working in ${work}, which stays if a step fails.`);
shell(work, `git clone --quiet "${ROOT}" clone`);
const tarball = join(clone, shell(clone, 'npm pack --silent'));
const fromTarball = install('a tarball', tarball);
const fromGit = install('git', `git+${pathToFileURL(clone)}`);
if (contentsOf(fromGit) !== contentsOf(fromTarball)) giveUp('The builds from git and from the tarball differ.');

const [globalLine] = /^npm install -g .*/m.exec(readFileSync(join(clone, 'docs/install.md'), 'utf8')) ?? [];
const prefix = join(work, 'global');
shell(clone, `${globalLine} --prefix "${prefix}"`);

const installed = { HELIO_INSTALLED: fromGit, HELIO_COMMAND: join(prefix, 'bin/helio') };
for (const node of [process.execPath, ...process.argv.slice(2)]) withNode(resolve(node), installed);
rmSync(work, { recursive: true });
console.log('The package installs and runs.');
