import { afterEach, expect, test, vi } from 'vitest';

afterEach(() => vi.unstubAllGlobals());

/** The package afresh, since it compiles its kernels once. */
function load() {
  vi.resetModules();
  return import('helio-scene');
}

function worksOut({ Scene }) {
  const scene = new Scene();
  const child = scene.createNode({ parent: scene.createNode({ position: [1, 2, 3] }), position: [1, 1, 1] });
  scene.update();
  return [scene.kernels, scene.getWorldPosition(child)];
}

test('SIMD is the default', async () => {
  expect(worksOut(await load())).toEqual(['simd', [2, 3, 4]]);
});

test('where a policy forbids WebAssembly, the twins run, and it is tried only once', async () => {
  const helio = await load();
  let tries = 0;
  class Module {
    constructor() {
      tries++;
      throw new EvalError('refused by the content security policy');
    }
  }
  vi.stubGlobal('WebAssembly', Object.create(WebAssembly, { Module: { value: Module } }));
  expect([worksOut(helio), worksOut(helio)[0], tries]).toEqual([['twin', [2, 3, 4]], 'twin', 1]);
  expect(() => new helio.Scene({ kernels: 'simd' })).toThrow(/^UNSUPPORTED: .*content security policy/);
});

test('where there is no WebAssembly at all, the twins run', async () => {
  const helio = await load();
  vi.stubGlobal('WebAssembly', undefined);
  expect(worksOut(helio)).toEqual(['twin', [2, 3, 4]]);
});

/** Notes each memory that is made, and refuses the shared ones if it is given an error. */
function watchMemories(refusal) {
  const made = [];
  class Memory extends WebAssembly.Memory {
    constructor(limits) {
      if (limits.shared && refusal) throw refusal;
      super(limits);
      made.push(limits.shared ? 'shared' : 'own');
    }
  }
  vi.stubGlobal('WebAssembly', Object.create(WebAssembly, { Memory: { value: Memory } }));
  return made;
}

test('the first scene of a program grows without detaching a buffer, and later ones are not shared', async () => {
  const helio = await load();
  const made = watchMemories();
  const scene = new helio.Scene();
  const before = scene.stages.graph.machine.heap.u8;
  for (let i = 0; i < 5000; i++) scene.createNode();
  expect(before.length).toBeGreaterThan(0);
  expect(before.length).toBeLessThan(scene.byteLength);
  expect([worksOut(helio), made]).toEqual([
    ['simd', [2, 3, 4]],
    ['shared', 'own'],
  ]);
});

test.each([true, false])('a page shares no memory unasked, with crossOriginIsolated %s', async (isolated) => {
  const helio = await load();
  vi.stubGlobal('crossOriginIsolated', isolated);
  const made = watchMemories();
  expect([worksOut(helio), made]).toEqual([['simd', [2, 3, 4]], ['own']]);
});

test('with no room for a shared memory, SIMD runs on another', async () => {
  const helio = await load();
  const made = watchMemories(new RangeError('could not allocate memory'));
  expect([worksOut(helio), made]).toEqual([['simd', [2, 3, 4]], ['own']]);
});
