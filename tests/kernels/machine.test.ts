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
