// Runs each job in a process of its own, as plain JavaScript: a TypeScript loader rewrites the code
// that it loads, and adds to the time and the memory of a cold build.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { build } from 'tsdown';
import type { Job, JobResult } from './job.ts';

export type JobRunner<Result = JobResult> = (job: Job) => Result;

export const ROOT = resolve(import.meta.dirname, '../..');

/** Builds the package, unless `dist` is newer than every source file. */
export function buildIfStale(): void {
  const changedAt = (path: string) => statSync(join(ROOT, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const builtAt = changedAt('dist/index.js');
  const sources = readdirSync(join(ROOT, 'src'), { recursive: true, encoding: 'utf8' });
  if (sources.every((path) => changedAt(join('src', path)) <= builtAt)) return;
  // Its output goes to stderr, as stdout is the report.
  execFileSync('npm', ['run', '-s', 'build'], {
    cwd: ROOT,
    stdio: ['ignore', 2, 2],
    shell: process.platform === 'win32',
  });
}

/** Bundles the worker for the time of `use`. With `profileDir`, each process leaves a CPU profile there. */
export async function withProcesses<T, Result = JobResult>(
  use: (run: JobRunner<Result>) => T,
  profileDir?: string,
  worker = join(import.meta.dirname, 'worker.ts'),
): Promise<T> {
  // Inside the package, so that Node takes 'helio-scene' through its exports to dist, as for any user.
  mkdirSync(join(ROOT, '.cache'), { recursive: true });
  const outDir = mkdtempSync(join(ROOT, '.cache/bench-'));
  try {
    await build({
      config: false,
      tsconfig: false,
      entry: { worker },
      outDir,
      target: 'esnext',
      deps: { neverBundle: [/^(?![./]|\w:)/] },
      dts: false,
      logLevel: 'error',
    });
    return use((job) => spawnWorker(join(outDir, 'worker.mjs'), job, profileDir));
  } finally {
    rmSync(outDir, { recursive: true });
  }
}

function spawnWorker<Result>(worker: string, job: Job, profileDir?: string): Result {
  const flags = ['--expose-gc'];
  if (profileDir) {
    const name = `${job.setup.replace(':', '-')}-${job.scene}-${job.nodes * job.copies}.cpuprofile`;
    flags.push('--cpu-prof', `--cpu-prof-dir=${profileDir}`, `--cpu-prof-name=${name}`);
  }
  const { status, signal, error, stdout } = spawnSync(process.execPath, [...flags, worker, JSON.stringify(job)], {
    stdio: ['ignore', 'pipe', 'inherit'],
    encoding: 'utf8',
  });
  if (status !== 0) throw new Error(`its process ended with ${error?.message ?? signal ?? `status ${status}`}`);
  return JSON.parse(stdout.slice(stdout.lastIndexOf('\n')));
}
