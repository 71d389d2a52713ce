import { readFileSync } from 'node:fs';
import { availableParallelism, cpus, totalmem } from 'node:os';
import { join } from 'node:path';
import { ROOT } from '../measure/processes.ts';

/** Where the figures were taken. */
export interface Machine {
  cpu: string;
  cores: number;
  memoryGiB: number;
  platform: string;
  node: string;
  /** By package. */
  versions: Record<string, string>;
}

export function readMachine(packages: Iterable<string>): Machine {
  const versionOf = (name: string): string => {
    const folder = name === 'helio-scene' ? ROOT : join(ROOT, 'node_modules', name);
    return JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')).version;
  };
  return {
    cpu: cpus()[0]?.model.trim() ?? 'an unknown processor',
    cores: availableParallelism(),
    memoryGiB: Math.round(totalmem() / 2 ** 30),
    platform: `${process.platform} ${process.arch}`,
    node: process.versions.node,
    versions: Object.fromEntries(Array.from(packages, (name) => [name, versionOf(name)])),
  };
}

export function formatMachine({ cpu, cores, memoryGiB, platform, node, versions }: Machine): string {
  const packages = Object.entries(versions).map((entry) => entry.join(' '));
  return `${cpu}, ${cores} cores, ${memoryGiB} GiB, ${platform}, Node ${node}.\n${packages.join(', ')}.`;
}
