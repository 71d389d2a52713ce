// The command lines of the manual, in its blocks and in its text.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { helio } from '../support/cli-run.ts';
import { useFiles } from './files.ts';
import { PAGES, ROOT } from './pages.ts';

useFiles(PAGES.flatMap(({ blocks }) => blocks.map(({ language, code }) => (language === 'sh' ? code : ''))).join());

/** What a reader installs besides this package and its peers. */
const TOOLS = ['vite', 'typescript', '@types/three', '@webgpu/types'];
/** Programs of the system, whose arguments are not ours to check. */
const FOREIGN = ['cd', 'git', 'mkdir', 'micromamba', 'node', 'sudo'];

const commandsIn = (line: string): string[][] =>
  line
    .replace(/(^|\s)#.*| > \S+/g, '')
    .split('&&')
    .map((command) => command.trim().replace(/^(\w+=\S+ )*(npx (?=helio( |$)))?/, ''))
    .filter(Boolean)
    .map((command) => command.split(/\s+/));

const linesOf = (blocks, language: string): string[] =>
  blocks.filter((block) => block.language === language).flatMap(({ code }) => code.replace(/\\\n/g, '').split('\n'));

const MENTIONS = PAGES.flatMap(({ path, blocks, spans }) => {
  const quoted = [...spans, ...linesOf(blocks, '')].filter((text) => /^(\w+=\S+ )*(helio|npm|npx) \w/.test(text));
  return [...linesOf(blocks, 'sh'), ...quoted].flatMap(commandsIn).map((words) => ({ path, words }));
});

const flagsOf = (text: string): string[] => text.match(/(?<![\w-])--?[a-z][\w-]*/g) ?? [];
const unknownFlags = (words: string[], help: string) =>
  flagsOf(words.join(' ')).filter((flag) => !flagsOf(help).includes(flag));

let benchHelp: string;

/** The words of a command that name nothing. */
async function faultsOf([program, ...words]: string[]): Promise<string[]> {
  const [verb, ...operands] = words.filter((word) => !word.startsWith('-'));
  if (program === 'helio') {
    const { stdout } = await helio(...(verb ? [verb] : []), '--help');
    return stdout.includes(`Usage: helio ${verb ?? ''}`) ? unknownFlags(words, stdout) : [verb];
  }
  if (program === 'npx') {
    const paths = operands.filter((word) => word.includes('/'));
    const isTool = existsSync(join(ROOT, 'node_modules/.bin', verb)) || verb === manifest.name;
    return [...(isTool ? [] : [verb]), ...paths.filter((path) => !existsSync(join(ROOT, path)))];
  }
  if (program !== 'npm') return FOREIGN.includes(program) ? [] : [program];
  if (verb === 'install') {
    const known = [manifest.name, ...Object.keys(manifest.peerDependencies), ...TOOLS];
    return operands.filter((spec) => {
      const [, name, version = ''] = /^(.[^@]*)(?:@\D?(.*))?$/.exec(spec);
      const isLocal = /^(\.|git\+)|\.tgz$/.test(spec);
      return !isLocal && !(known.includes(name) && (manifest.peerDependencies[name] ?? version).includes(version));
    });
  }
  if (verb !== 'run') return ['start', 'test', 'pack', 'init', 'ci'].includes(verb) ? [] : [verb];
  if (operands[0] !== 'bench') return operands[0] in manifest.scripts ? [] : [operands[0]];
  benchHelp ??= execFileSync(process.execPath, ['--import', 'tsx', 'bench/run.ts', '--help'], {
    cwd: ROOT,
    encoding: 'utf8',
  });
  const given = words.includes('--') ? words.slice(words.indexOf('--') + 1) : [];
  const firstFlag = given.findIndex((word) => word.startsWith('-'));
  const comparisons = firstFlag < 0 ? given : given.slice(0, firstFlag);
  return [...comparisons.filter((name) => !benchHelp.includes(`"${name}"`)), ...unknownFlags(given, benchHelp)];
}

test('commands, flags, scripts and packages are real', async () => {
  const faults: string[] = [];
  for (const { path, words } of MENTIONS) {
    for (const word of await faultsOf(words)) faults.push(`${path}: ${word} in "${words.join(' ')}"`);
  }
  expect(faults).toEqual([]);
});

test('the check of commands finds what is not real', async () => {
  const lines = ['helio draw a.glb', 'helio inspect a.glb --trees', 'npm run nothing', 'npm install webgpu@9', 'ls'];
  const faults = [];
  for (const line of lines) faults.push(...(await faultsOf(line.split(' '))));
  expect(faults).toEqual(['draw', '--trees', 'nothing', 'webgpu@9', 'ls']);
});

// `view` never ends by itself, and has tests of its own.
const TO_RUN = PAGES.map(({ path, blocks }) => [
  path,
  linesOf(blocks, 'sh')
    .flatMap(commandsIn)
    .filter(([program, verb]) => program === 'helio' && verb !== 'view'),
]).filter(([, commands]) => commands.length > 0);

test.each(TO_RUN)('the helio commands of %s succeed', async (_, commands) => {
  for (const [, ...words] of commands) {
    const { status, stderr } = await helio(...words, ...(words[0] === 'render' ? ['--size', '64x36'] : []));
    expect(status, `${words.join(' ')}: ${stderr}`).toBe(0);
  }
});
