// What holds for every function of every import, so that a new one is held to it too.
import { readFileSync } from 'node:fs';
import { Scene } from 'helio-scene';
import { createProfiler } from 'helio-scene/debug';
import { createEntityMirror } from 'helio-scene/ecs';
import { trackChanges } from 'helio-scene/edit';
import { createPool } from 'helio-scene/game';
import { toThree } from 'helio-scene/three';
import { createStreamer } from 'helio-scene/tiles';
import { expect, test } from 'vitest';
import { readEntries } from '../../scripts/api/entries.ts';
import { outcomeOf } from '../support/outcome.ts';

const root = `${import.meta.dirname}/../..`;
const { paths } = JSON.parse(readFileSync(`${root}/tsconfig.json`, 'utf8')).compilerOptions;
const modules = await Promise.all(readEntries(root).map(({ specifier }) => import(`${root}/${paths[specifier][0]}`)));
const exported = modules.flatMap((module) => Object.entries(module));
const functions = exported.filter(([name]) => /^[a-z]/.test(name));

test('three classes are exported, and all else is a function', () => {
  const others = exported.filter(([name, value]) => typeof value !== 'function' || !/^[a-z]/.test(name));
  expect(others.map(([name]) => name).sort()).toEqual(['HelioError', 'Scene', 'SceneGraph']);
});

test.each([null, 7])('every function refuses %j as its first argument, with INVALID_ARGUMENT', async (wrong) => {
  const others = [];
  for (const [name, call] of functions) {
    const outcome = await outcomeOf(() => call(wrong, 'name'));
    if (outcome !== 'INVALID_ARGUMENT') others.push(`${name}: ${outcome}`);
  }
  expect(others).toEqual([]);
  expect(functions.length).toBeGreaterThan(80);
});

test.each(functions.filter(([name]) => name.endsWith('Of')))(
  '%s gives one store for each scene',
  async (_, storeOf) => {
    const [scene, other] = [new Scene(), new Scene()];
    expect(storeOf(scene)).toBe(storeOf(scene));
    expect(storeOf(scene)).not.toBe(storeOf(other));
    other.dispose();
    const gone = new Scene();
    gone.dispose();
    expect(await outcomeOf(() => storeOf(gone))).toBe('DISPOSED');
    scene.dispose();
  },
);

const DISPOSABLES = [
  ['a view', (scene) => scene.createView(), (view) => view.cull()],
  ['a change tracker', trackChanges, (tracker) => tracker.poll()],
  ['a mirror', (scene) => createEntityMirror(scene, {}), (mirror) => mirror.sync([])],
  ['a pool', (scene) => createPool(scene, { create: () => scene.createNode(), size: 1 }), (pool) => pool.acquire()],
  ['a profiler', createProfiler, (profiler) => profiler.take()],
  ['a streamer', (scene) => createStreamer(scene, { workers: 0 }), (streamer) => streamer.update([])],
  ["three.js's object", toThree, (object) => object.getOmissions()],
];

test.each(DISPOSABLES)(
  '%s may be disposed of twice, before its scene or after, and then refuses',
  async (_, make, use) => {
    for (const isSceneFirst of [false, true]) {
      const scene = new Scene();
      const made = make(scene);
      expect(await outcomeOf(() => use(made))).toBe('returned');
      if (isSceneFirst) scene.dispose();
      made.dispose();
      made.dispose();
      expect(await outcomeOf(() => use(made))).toBe('DISPOSED');
      scene.dispose();
    }
  },
);
