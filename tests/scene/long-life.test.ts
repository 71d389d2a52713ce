// Scenes large and old enough for pages to split and dissolve, rows to move, and the heap to grow.
import { expect, test } from 'vitest';
import { Model } from '../support/model.ts';
import { applyEdit, EDIT_NAMES, EDITS, randomFields } from '../support/model-edits.ts';
import { checkGraph, checkUpdate } from '../support/model-graph-checks.ts';
import { column, mustEqual, plus, Random } from '../support/model-math.ts';
import { checkQueries } from '../support/model-query-checks.ts';
import { validateUpdated } from '../support/model-validators.ts';
import { Watcher } from '../support/model-view-checks.ts';

const FRAMES = 420;
const SEED = Number(process.env.HELIO_SEED ?? 1);

class Life {
  results = [];
  movers = [];

  constructor(kernels, seed, place) {
    this.model = new Model(kernels, 25);
    this.random = new Random(seed);
    this.watcher = new Watcher(this.model);
    this.root = this.model.create(this.model.top, { position: place });
    // Random edits stay below the root, so that moving it moves the whole scene.
    this.below = Object.create(this.model, {
      top: { value: this.root },
      nodes: { get: () => this.model.nodes.slice(1) },
      create: { value: (...args) => this.model.create(...args) },
      adoptCopy: { value: (...args) => this.model.adoptCopy(...args) },
      destroy: { value: (node) => this.model.destroy(node) },
    });
  }

  addDistrict(count) {
    const { model, random } = this;
    const district = model.create(this.root, { position: random.vector(40) });
    const made = [district];
    while (made.length < count) made.push(model.create(random.pick(made.slice(0, 20)), randomFields(model, random)));
    for (const node of made.slice(20, 26)) EDITS.light(model, random, node);
    return district;
  }

  move(node, position) {
    this.model.pose(node, { position });
    this.model.scene.setPosition(node.handle, position);
  }

  frame(checked, edits) {
    const { model, random, watcher } = this;
    const { scene } = model;
    for (let i = 0; i < edits; i++) {
      const name = random.pick(EDIT_NAMES);
      if (name !== 'placeInWorld') applyEdit(this.below, name, random);
    }
    for (const node of this.movers)
      if (scene.has(node.handle)) this.move(node, plus(node.position, random.vector(1.5)));
    if (!checked) {
      scene.update();
      model.written.clear();
      if (random.chance(0.3)) watcher.view.cull();
      return;
    }
    model.evaluate();
    const sample = model.nodes.filter(() => random.chance(40 / model.nodes.length));
    const readsFirst = random.chance(0.5);
    if (readsFirst) this.results.push(checkGraph(model, sample));
    checkUpdate(model);
    validateUpdated(scene);
    if (!readsFirst) this.results.push(checkGraph(model, sample));
    watcher.aim(random, column(random.pick(model.nodes).now.world, 3));
    this.results.push(watcher.check(sample));
    checkQueries(model, random, watcher.met);
    mustEqual(watcher.drain(), 0, 'changed slots after reads alone');
  }

  /** The share of the nodes that once moved, and have no hint, that are in a dynamic index. */
  dynamicShare() {
    const { scene } = this.model;
    const indexes = this.everMoved
      .filter(({ handle }) => scene.has(handle) && scene.meshRenderers.get(handle)?.mobility === 'auto')
      .flatMap(({ handle }) => this.watcher.view.explain(handle).evidence.index ?? []);
    return indexes.filter((index) => index === 'dynamic').length / indexes.length;
  }

  run(destination) {
    const { model, random } = this;
    const districts = [this.addDistrict(700), this.addDistrict(700)];
    for (let frame = 0; frame < FRAMES; frame++) {
      if (frame === 20) districts.push(this.addDistrict(1800));
      if (frame === 30) this.movers = model.nodes.filter(({ children }) => children.length === 0 && random.chance(0.3));
      if (frame === 90) {
        this.everMoved = this.movers.splice(0);
        this.shareMoving = this.dynamicShare();
      }
      if (frame === 120) this.move(this.root, destination);
      if (frame === 300) for (const node of districts) if (model.scene.has(node.handle)) model.destroy(node);
      if (frame === 330) this.addDistrict(300);
      const calm = frame > 120 && frame < 290;
      this.frame(frame % 30 === 0 || frame === 21, calm ? +(frame % 10 === 0) : 3);
      if (frame === 299) this.shareAtRest = this.dynamicShare();
    }
    return this;
  }
}

const EARTH = [4_000_000.123, 3_000_000.456, -3_900_000.789];

test.each([
  ['carried from the origin to the surface of the Earth', [0, 0, 0], EARTH],
  ['carried from the surface of the Earth to its other side', EARTH, EARTH.map((value) => -value)],
])('a scene of thousands of nodes, %s, agrees with the model for hundreds of frames', (name, place, destination) => {
  const [simd, twin] = ['simd', 'twin'].map((kernels) => new Life(kernels, SEED + name.length, place).run(destination));
  expect(JSON.stringify(simd.results) === JSON.stringify(twin.results), 'both paths give the same bits').toBe(true);

  const { index } = simd.model.scene.stages;
  expect(simd.shareMoving).toBeGreaterThan(0.95);
  expect(simd.shareAtRest).toBeLessThan(0.5);
  expect(Math.hypot(...destination.map((value, axis) => value - index.origin.array[axis]))).toBeLessThan(5000);
  for (const what of ['drawn', 'caster', 'ray', 'overlap']) expect(simd.watcher.met.get(what), what).toBeGreaterThan(0);
});
