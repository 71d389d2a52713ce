import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';

const node = (args, env = {}) =>
  spawnSync(process.execPath, ['--import', 'tsx', ...args], { encoding: 'utf8', env: { ...process.env, ...env } });
const bench = (flags, env?) => node(['bench/run.ts', ...flags.split(' ')], env);
// Other tests run the built package at the same time, so it must not be built again under them.
const SMALL = '--no-build --nodes 1000 --rounds 1 --sample-ms 0';

test('the built package and every peer agree, each in a process of its own', () => {
  const { status, stdout, stderr } = bench(`engines ${SMALL} --json`);
  expect(status, stdout + stderr).toBe(0);
  const { machine, sections } = JSON.parse(stdout);
  expect(Object.keys(machine.versions)).toHaveLength(5);
  expect(sections[0].entries).toHaveLength(12);
  // Ten floats of local pose are the least that a node can take.
  for (const { best } of sections[0].entries) expect(best.bytesPerNode).toBeGreaterThan(40);
});

test('in a browser, the built package, three.js and Babylon Lite draw the same pictures', () => {
  const { status, stdout, stderr } = bench(
    `browser ${SMALL} --frames 1 --browser-engines helio,bridge,three:tuned,lite:instanced --json`,
  );
  expect(status, stdout + stderr).toBe(0);
  const [{ entries }] = JSON.parse(stdout).browser;
  expect(entries.map(({ costs }) => costs.move1.triangles > 0)).toEqual([true, true, true, true]);
});

test('the built package and three.js pose a crowd as the model does', () => {
  const { status, stdout, stderr } = bench(`characters ${SMALL} --characters 10 --json`);
  expect(status, stdout + stderr).toBe(0);
  expect(JSON.parse(stdout).crowds[0].table.rows).toHaveLength(4);
});

test('the built package renders an assembly, and picks in it as three.js does', () => {
  const { status, stdout, stderr } = bench(`cad ${SMALL} --parts 200 --cad-engines helio:render,three:bvh --json`);
  expect(status, stdout + stderr).toBe(0);
  expect(JSON.parse(stdout).assemblies[0].tables[0].rows).toHaveLength(2);
});

test('a streamed flight stays whole and within its budget', () => {
  const { status, stdout, stderr } = bench(`streaming ${SMALL} --flight-frames 30 --flight-mb 40 --json`);
  expect(status, stdout + stderr).toBe(0);
  expect(JSON.parse(stdout).flights[0].tables[0].rows[0][0]).toBe(60);
});

test('two threads agree with one and with the model, and their shared memory is counted', () => {
  const { status, stdout, stderr } = bench(`threads ${SMALL} --threads-nodes 20000 --json`);
  expect(status, stdout + stderr).toBe(0);
  const [, alone, shared] = JSON.parse(stdout).threads[0].table.rows.at(-1);
  expect(shared).toBeGreaterThan(alone * 0.9);
});

test('an engine whose process fails gives status 1', () => {
  const crash = "data:text/javascript,if(process.argv[1].endsWith('worker.mjs'))process.exit(9)";
  const { status, stdout } = bench(`--engines three ${SMALL}`, { NODE_OPTIONS: `--import=${crash}` });
  expect(status).toBe(1);
  expect(stdout).toContain('three, city, 1000 nodes: its process ended with status 9');
});

test.each(['--engines unity', '--nodes 1e3,many', 'everything'])('%s gives status 2', (flags) => {
  expect(bench(`--no-build ${flags}`).status).toBe(2);
});

test.each([false, true])('a WebAssembly memory is counted once, with its growth (shared: %s)', (shared) => {
  const script = `
    import { watchMemory } from './bench/measure/memory.ts';
    const retained = watchMemory();
    globalThis.memory = new WebAssembly.Memory({ initial: 256, maximum: 4096, shared: ${shared} });
    memory.grow(768);
    console.log(String(retained()));`;
  const { stdout } = node(['--expose-gc', '--input-type=module', '--eval', script]);
  expect(Number(stdout) / 2 ** 20).toBeCloseTo(64, 0);
});
