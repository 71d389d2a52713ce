// npm run bench -- --help

import { Argument, Command, InvalidArgumentError, Option } from 'commander';
import { COMPARISONS, type ComparisonName, formatReport, type Plan, runBenchmark } from './benchmark.ts';
import {
  BROWSER_PACKAGES,
  BROWSER_SETUPS,
  type BrowserPlan,
  compareInBrowser,
  formatBrowserSection,
} from './browser/comparison.ts';
import { measureInBrowser } from './browser/measure.ts';
import { withSite } from './browser/site.ts';
import { CAD_SETUPS, CAD_WORKER, type CadPlan, compareCad, formatCadSection } from './cad/comparison.ts';
import type { CadResult } from './cad/measure.ts';
import { CHARACTERS_WORKER, compareCharacters, formatCharactersSection } from './characters/comparison.ts';
import type { CrowdResult } from './characters/measure.ts';
import { SETUPS, type SetupName } from './engines/setups.ts';
import { compareFiles, FILES_WORKER, formatFilesSection } from './files/comparison.ts';
import type { FileResult } from './files/measure.ts';
import { buildIfStale, type JobRunner, withProcesses } from './measure/processes.ts';
import { describeJob } from './measure/rounds.ts';
import { WORKLOAD_NAMES } from './measure/workloads.ts';
import { formatMachine, readMachine } from './report/machine.ts';
import { compareSizes, formatSizeSection } from './size/comparison.ts';
import { compareStreaming, formatStreamingSection, STREAMING_WORKER } from './streaming/comparison.ts';
import type { FlightResult } from './streaming/measure.ts';
import { compareThreads, formatThreadsSection, THREADS_WORKER, type ThreadsPlan } from './threads/comparison.ts';
import type { ThreadsResult } from './threads/measure.ts';
import { SCENES } from './worlds/scenes.ts';

interface Flags extends Omit<Plan, 'comparisons'>, BrowserPlan, CadPlan, ThreadsPlan {
  characters: number;
  flightFrames: number;
  flightMb: number;
  json?: boolean;
  build: boolean;
  profile?: string;
}

const EXIT_FAULT = 1;
const EXIT_USAGE = 2;
// Fewer may leave a scene with no leaf to aim a ray at, and 1% of it with no node.
const MIN_NODES = 100;
const ONLY_FOR_STAGES = /^helio:(simd|twin|two-views|text|floors)$/;

const comparisonNames = [
  ...(Object.keys(COMPARISONS) as ComparisonName[]),
  'files',
  'characters',
  'streaming',
  'cad',
  'threads',
  'browser',
  'size',
];
const setupNames = Object.keys(SETUPS) as SetupName[];

function wholeNumber(min: number): (text: string) => number {
  return (text) => {
    const value = Number(text);
    if (!Number.isInteger(value) || value < min) throw new InvalidArgumentError(`Give a whole number, ${min} or more.`);
    return value;
  };
}

/** An option that takes some of `names`, or `all`, and gives them in the order of `names`. */
function someOf(flag: string, names: readonly string[]): Option {
  return new Option(`--${flag} <names>`, `all, or some of ${names.join(',')}`).argParser((text) => {
    const chosen = text === 'all' ? names : text.split(',');
    if (chosen.some((name) => !names.includes(name))) throw new InvalidArgumentError(`Choose from ${names.join(',')}.`);
    return names.filter((name) => chosen.includes(name));
  });
}

const command = new Command('npm run bench --')
  .description('Times helio-scene and its peers, checks their answers, and prints Markdown tables.')
  .addArgument(
    new Argument('[comparisons...]', 'all of them, or with --engines only the first').choices(comparisonNames),
  )
  .addOption(
    someOf('engines', setupNames).default(
      setupNames.filter((name) => !ONLY_FOR_STAGES.test(name)),
      'helio, helio:bulk, helio:unshared and every peer',
    ),
  )
  .addOption(someOf('browser-engines', BROWSER_SETUPS).default(BROWSER_SETUPS, 'all'))
  .addOption(someOf('scenes', Object.keys(SCENES)).default(['city']))
  .option('--nodes <counts>', 'nodes in a scene', (text) => text.split(',').map(wholeNumber(MIN_NODES)), [100_000])
  .option('--characters <count>', 'in the animated crowd', wholeNumber(1), 1000)
  .option('--parts <count>', 'in the CAD assembly', wholeNumber(MIN_NODES), 500_000)
  .addOption(someOf('cad-engines', CAD_SETUPS).default(CAD_SETUPS, 'all'))
  .option('--threads-nodes <count>', 'in the scenes that threads share', wholeNumber(MIN_NODES), 1_000_000)
  .option('--workers <count>', 'besides the calling thread', wholeNumber(1), 1)
  .option('--flight-frames <count>', 'in each of the two laps of the streamed flight', wholeNumber(1), 1500)
  .option('--flight-mb <megabytes>', 'its memory budget', wholeNumber(16), 512)
  .addOption(someOf('workloads', WORKLOAD_NAMES))
  .option('--rounds <count>', 'processes for each engine', wholeNumber(1), 3)
  .option('--sample-ms <ms>', 'how long a workload is sampled in each', wholeNumber(0), 800)
  .option('--frames <count>', 'how many are timed for each workload in a browser', wholeNumber(1), 8)
  .option('--seed <number>', 'of the scenes', wholeNumber(0), 1)
  .option('--json', 'print JSON in place of Markdown')
  .option('--profile <folder>', 'leave a CPU profile of each engine there; it slows them')
  .option('--no-build', 'measure dist as it is, even if src is newer')
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : EXIT_USAGE))
  .parse();

const { json, build, profile, ...choices } = command.opts<Flags>();
const implied = command.getOptionValueSource('engines') === 'cli' ? ['engines'] : comparisonNames;
const named = command.args.length > 0 ? command.args : implied;
const plan: Plan = { comparisons: named.filter((name) => name in COMPARISONS) as ComparisonName[], ...choices };

function announced<Result>(run: JobRunner<Result>): JobRunner<Result> {
  return (job) => {
    console.error(`running ${describeJob(job)}`);
    return run(job);
  };
}

function compareAt(url: string) {
  return compareInBrowser(choices, (job) => {
    console.error(`running ${job.setup} in a browser, ${job.scene}, ${job.nodes} nodes`);
    return measureInBrowser(url, job);
  });
}

if (build) buildIfStale();
const report = await withProcesses((run) => runBenchmark(plan, announced(run)), profile);
const compareSaving = (run: JobRunner<FileResult>) => compareFiles(plan, announced(run));
const files = named.includes('files') ? await withProcesses(compareSaving, profile, FILES_WORKER) : [];
const animate = (run: JobRunner<CrowdResult>) => [compareCharacters(choices, run)];
const crowds = named.includes('characters') ? await withProcesses(animate, profile, CHARACTERS_WORKER) : [];
const stream = (run: JobRunner<FlightResult>) => [compareStreaming(choices, run)];
const flights = named.includes('streaming') ? await withProcesses(stream, profile, STREAMING_WORKER) : [];
const review = (run: JobRunner<CadResult>) => [compareCad(choices, announced(run))];
const assemblies = named.includes('cad') ? await withProcesses(review, profile, CAD_WORKER) : [];
const share = (run: JobRunner<ThreadsResult>) => compareThreads(choices, announced(run));
const threads = named.includes('threads') ? await withProcesses(share, profile, THREADS_WORKER) : [];
if (assemblies.length > 0)
  Object.assign(report.machine.versions, readMachine(new Set(['helio-scene', 'three', 'three-mesh-bvh'])).versions);
if (threads.length > 0) Object.assign(report.machine.versions, readMachine(new Set(['helio-scene'])).versions);
const sizes = named.includes('size') ? [await compareSizes()] : [];
if (files.length + crowds.length + sizes.length > 0)
  Object.assign(report.machine.versions, readMachine(new Set(['helio-scene', 'three'])).versions);
const browser = named.includes('browser') ? await withSite(compareAt) : [];
if (browser.length > 0) Object.assign(report.machine.versions, readMachine(BROWSER_PACKAGES).versions);
const inNode = plan.comparisons.length > 0 ? formatReport(report) : formatMachine(report.machine);
const text = [
  inNode,
  ...files.map(formatFilesSection),
  ...crowds.map(formatCharactersSection),
  ...flights.map(formatStreamingSection),
  ...assemblies.map(formatCadSection),
  ...threads.map(formatThreadsSection),
  ...browser.map(formatBrowserSection),
  ...sizes.map(formatSizeSection),
].join('\n\n');
console.log(
  json ? JSON.stringify({ ...report, files, crowds, flights, assemblies, threads, browser, sizes }, null, 2) : text,
);
if (
  !report.agreed ||
  [...files, ...crowds, ...flights, ...assemblies, ...threads, ...browser, ...sizes].some(
    ({ faults }) => faults.length > 0,
  )
)
  process.exitCode = EXIT_FAULT;
