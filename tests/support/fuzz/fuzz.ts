import { fork } from 'node:child_process';
import { once } from 'node:events';

/**
 * Runs each job, `{ name, from, to }`: a target of targets.ts and a range of seeds. An input that ends the child
 * process, or takes more than `seconds` of CPU time or `megabytes` of memory, is a finding, and the run goes on.
 */
export async function fuzz(
  jobs,
  { seconds = 5, megabytes = 1500, keep = '', signal = undefined, onFinding = (_) => {} } = {},
) {
  const tallies = Object.fromEntries(jobs.map(({ name }) => [name, { loaded: 0, refused: 0, findings: [] }]));
  let current = null;
  const found = (text) => {
    tallies[current.name].findings.push({ ...current, text });
    onFinding({ ...current, text });
  };
  for (let left = jobs; left.length > 0 && !signal?.aborted; ) {
    current = null;
    const child = fork(
      new URL('child.ts', import.meta.url),
      [JSON.stringify({ jobs: left, seconds, megabytes, keep })],
      {
        execArgv: ['--import', 'tsx'],
        stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
      },
    );
    const stop = () => child.kill('SIGKILL');
    signal?.addEventListener('abort', stop);
    let lastWords = '';
    child.stderr.on('data', (chunk) => {
      lastWords = (lastWords + chunk).slice(-2000);
    });
    child.on('message', (message) => {
      if (message.outcome) tallies[current.name][message.outcome]++;
      else if (message.finding) found(message.finding);
      else [current, lastWords] = [message, ''];
    });
    const [status] = await once(child, 'close');
    signal?.removeEventListener('abort', stop);
    if (status === 0 || signal?.aborted) break;
    if (!current) throw new Error(`the fuzzer did not start:\n${lastWords}`);
    found(lastWords || 'the process ended');
    const [job, ...rest] = left.slice(left.findIndex(({ name }) => name === current.name));
    left = [{ ...job, from: current.number + 1 }, ...rest];
  }
  return tallies;
}
