import { trimMemory } from 'helio-scene/edit';
import { describe, expect, test } from 'vitest';
import { codeOf, cubeScene, KERNELS, seen, squareView } from '../support/cube-scene.ts';
import { Model } from '../support/model.ts';
import { applyEdit, EDIT_NAMES } from '../support/model-edits.ts';
import { checkGraph } from '../support/model-graph-checks.ts';
import { Random } from '../support/model-math.ts';
import { checkQueries } from '../support/model-query-checks.ts';
import { validateUpdated } from '../support/model-validators.ts';
import { Watcher } from '../support/model-view-checks.ts';

describe.each(KERNELS)('%s', (kernels) => {
  test('a trimmed scene is as small as one that never had the destroyed nodes, but for their handles', () => {
    const build = (gone) => {
      const { scene, cube } = cubeScene(kernels);
      const parent = scene.createNode();
      const first = Array.from({ length: gone }, (_, i) => cube([i % 300, i / 300, 50], { parent }))[0];
      scene.update();
      const kept = Array.from({ length: 10_000 }, (_, i) => cube([i * 100, 0, -5]));
      scene.update();
      scene.destroyNode(parent);
      scene.update();
      return { scene, first, kept };
    };
    const [{ scene, first, kept }, fresh] = [build(100_000), build(0)];
    expect(scene.byteLength).toBeGreaterThan(fresh.scene.byteLength * 8);
    trimMemory(scene);
    expect(scene.byteLength).toBeLessThan(fresh.scene.byteLength * 1.2 + 100_000 * 4);
    expect([scene.kernels, scene.has(first), seen(squareView(scene))]).toEqual([kernels, false, [kept[0]]]);

    const { buffer } = scene.stages.graph.machine.heap.u8;
    trimMemory(scene);
    expect(scene.stages.graph.machine.heap.u8.buffer === buffer).toBe(true);
    scene.dispose();
    expect(codeOf(() => trimMemory(scene))).toBe('DISPOSED');
  });

  test('random scenes that lay among destroyed nodes agree with the model after a trim, and after further edits', () => {
    for (let seed = 1; seed <= 12; seed++) {
      const random = new Random(seed);
      const model = new Model(kernels);
      const { scene } = model;
      const watcher = new Watcher(model);
      const edit = () => {
        for (let i = 0; i < 40; i++) applyEdit(model, random.pick(EDIT_NAMES), random);
      };
      const check = () => {
        model.evaluate();
        checkGraph(model, model.nodes.slice(0, 30));
        checkQueries(model, random, new Map());
        watcher.aim(random, [0, 0, 0]);
        watcher.check(model.nodes.slice(0, 30));
        validateUpdated(scene);
      };
      const mesh = model.library.meshes[0].handle;
      const ballast = Array.from({ length: 6000 }, () => scene.createNode({ mesh, position: random.vector(50) }));
      scene.update();
      edit();
      scene.update();
      for (const node of ballast) scene.destroyNode(node);
      const before = scene.byteLength;
      trimMemory(scene);
      expect(scene.byteLength).toBeLessThan(before / 2);
      check();
      edit();
      check();
      scene.dispose();
    }
  });
});
