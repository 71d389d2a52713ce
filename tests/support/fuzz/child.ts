// Runs inputs, shut off from the network and the disk, and tells its parent of each.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { Random } from '../model-math.ts';
import { TARGETS } from './targets.ts';

const SITE = 'https://files.invalid/case/';

/** A thread, so that it also ends a loop that never yields. It counts CPU time, which a busy machine does not stretch. */
const WATCHDOG = `
  const { workerData: { turn, seconds, megabytes } } = require('node:worker_threads');
  const spent = () => process.cpuUsage().user / 1e6;
  let [watched, cpuAtStart, ticks] = [0, 0, 0];
  setInterval(() => {
    if (watched !== turn[0] || watched === 0) [watched, cpuAtStart, ticks] = [turn[0], spent(), 0];
    const fault =
      process.memoryUsage.rss() > megabytes * 2 ** 20 ? 'it takes over ' + megabytes + ' MiB'
      : spent() - cpuAtStart > seconds ? 'it takes over ' + seconds + ' CPU seconds'
      : ++ticks > 4000 ? 'it never ends' : null;
    if (!fault) return;
    require('node:fs').writeSync(2, fault + '\\n');
    process.kill(process.pid, 'SIGKILL');
  }, 25);`;

const { jobs, seconds, megabytes, keep } = JSON.parse(process.argv[2]);
const tell = (message) => new Promise((resolve) => process.send(message, resolve));
const turn = new Int32Array(new SharedArrayBuffer(4));
new Worker(WATCHDOG, { eval: true, execArgv: [], workerData: { turn, seconds, megabytes } }).unref();
process.on('disconnect', () => process.exit());

let files = {};
globalThis.fetch = async (address) => {
  const url = String(address.url ?? address).split(/[?#]/)[0];
  const path = Object.keys(files).find((each) => new URL(each, SITE).href === url);
  return path === undefined ? new Response(null, { status: 404 }) : new Response(files[path]);
};
const { getBuiltinModule } = process;
process.getBuiltinModule = (name) => {
  if (!name.startsWith('node:fs')) return getBuiltinModule(name);
  // Thrown apart from the reader, which would make a refusal of it.
  queueMicrotask(() => {
    throw new Error('a file from a server reached for the disk');
  });
  return undefined;
};

// A scene's ids are random, and end up in the files that mutations are counted into.
let ids = new Random(0);
crypto.getRandomValues = (array) =>
  Object.assign(
    array,
    Array.from(array, () => ids.below(2 ** 32)),
  );

/** The first numbers are the seeds as they are. */
function inputOf(target, seeds, number) {
  if (number < seeds.length) return seeds[number];
  const random = new Random(Math.imul(number, 0x9e3779b1) >>> 1);
  const input = { ...random.pick(seeds) };
  const paths = Object.keys(input);
  do {
    const path = random.chance(0.4) ? paths[0] : random.pick(paths);
    input[path] = target.mutate(input[path], random, path);
  } while (random.chance(0.4));
  return input;
}

for (const { name, from, to } of jobs) {
  turn[0] = 0;
  ids = new Random(0);
  const target = (await TARGETS[name]()).default;
  const seeds = await target.seeds();
  for (let number = from; number < to; number++) {
    await tell({ name, number });
    turn[0]++;
    files = inputOf(target, seeds, number);
    for (const [path, bytes] of keep ? Object.entries(files) : []) {
      mkdirSync(dirname(join(keep, path)), { recursive: true });
      writeFileSync(join(keep, path), bytes);
    }
    const [[path, bytes]] = Object.entries(files);
    try {
      const loaded = await target.run(new URL(path, SITE), bytes);
      if (!loaded && number < seeds.length) throw new Error('a seed was refused');
      if ('x' in {} || 'x' in []) throw new Error('a prototype was changed');
      await tell({ outcome: loaded ? 'loaded' : 'refused' });
    } catch (error) {
      await tell({ finding: [error, error?.cause].flatMap((each) => (each ? [each.stack ?? each] : [])).join('\n') });
    }
  }
}
process.exit();
