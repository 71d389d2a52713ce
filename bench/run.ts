// npm run bench -- --help
import { Argument, Command, InvalidArgumentError, Option } from 'commander';
import { COMPARISONS, type ComparisonName, formatReport, type Plan, runBenchmark } from './benchmark.ts';
import { SETUPS, type SetupName } from './engines/setups.ts';
import { buildIfStale, type JobRunner, withProcesses } from './measure/processes.ts';
import { describeJob } from './measure/rounds.ts';
import { WORKLOAD_NAMES } from './measure/workloads.ts';
import { SCENES } from './worlds/scenes.ts';

interface Flags extends Omit<Plan, 'comparisons'> {
  json?: boolean;
  build: boolean;
  profile?: string;
}

const EXIT_FAULT = 1;
const EXIT_USAGE = 2;
// Fewer may leave a scene with no leaf to aim a ray at, and 1% of it with no node.
const MIN_NODES = 100;
const ONLY_FOR_STAGES = /^helio:(simd|twin|two-views)$/;

const comparisonNames = Object.keys(COMPARISONS) as ComparisonName[];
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
      'helio, helio:bulk and every peer',
    ),
  )
  .addOption(someOf('scenes', Object.keys(SCENES)).default(['city']))
  .option('--nodes <counts>', 'nodes in a scene', (text) => text.split(',').map(wholeNumber(MIN_NODES)), [100_000])
  .addOption(someOf('workloads', WORKLOAD_NAMES))
  .option('--rounds <count>', 'processes for each engine', wholeNumber(1), 3)
  .option('--sample-ms <ms>', 'how long a workload is sampled in each', wholeNumber(0), 800)
  .option('--seed <number>', 'of the scenes', wholeNumber(0), 1)
  .option('--json', 'print JSON in place of Markdown')
  .option('--profile <folder>', 'leave a CPU profile of each engine there; it slows them')
  .option('--no-build', 'measure dist as it is, even if src is newer')
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : EXIT_USAGE))
  .parse();

const { json, build, profile, ...choices } = command.opts<Flags>();
const implied: ComparisonName[] = command.getOptionValueSource('engines') === 'cli' ? ['engines'] : comparisonNames;
const plan: Plan = { comparisons: command.args.length > 0 ? (command.args as ComparisonName[]) : implied, ...choices };

function announced(run: JobRunner): JobRunner {
  return (job) => {
    console.error(`running ${describeJob(job)}`);
    return run(job);
  };
}

if (build) buildIfStale();
const report = await withProcesses((run) => runBenchmark(plan, announced(run)), profile);
console.log(json ? JSON.stringify(report, null, 2) : formatReport(report));
if (!report.agreed) process.exitCode = EXIT_FAULT;
