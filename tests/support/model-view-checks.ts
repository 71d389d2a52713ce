// Compares a view's lists, draws, explanations and change set with an evaluated model.

import { getDraws, getVisibleLights } from 'helio-scene/queries';
import { feedOf } from '../../src/view/feed/view-feed.ts';
import { lineOf, zerosOf, zerosThatCollapse } from './model.ts';
import { toleranceOf } from './model-graph-checks.ts';
import { partsOf } from './model-library.ts';
import { centreOf, dot, minus, must, mustBeNear, mustEqual, rotate, transform } from './model-math.ts';
import { MAYBE, NO, randomCamera, Sight, VIEWPORT, YES } from './model-sight.ts';

const PASSES = ['opaque', 'masked', 'blended'];
const PLANE_NAMES = ['left', 'right', 'bottom', 'top', 'near', 'far'];

const passOf = ({ material }) => ({ mask: 'masked', blend: 'blended' })[material?.options.alphaMode] ?? 'opaque';
const isTriangles = ({ geometry }) => geometry.topology === 'triangles';

/** The draws must show the `wanted` parts of each item, with the right state, and nothing else. */
function checkDraws(draws, items, wanted, pass = null) {
  const shown = new Map();
  const states = new Map();
  for (const draw of draws) {
    const state = `${draw.pass} ${draw.geometry} ${draw.material} ${draw.billboard}`;
    must(draw.nodes.length > 0, 'an empty draw');
    for (const node of draw.nodes) {
      const item = items.get(node);
      must(item, `the ${draw.pass} pass draws a node that it should not`, node);
      const part = item.parts.find(({ geometry }) => geometry.handle === draw.geometry);
      if (part && item.mirrored !== null) mustEqual(draw.mirrored, item.mirrored && isTriangles(part), 'a winding');
      shown.set(node, [...(shown.get(node) ?? []), state]);
    }
    // A proxy takes the origin of its root's own mesh, which may keep it apart.
    if (draw.pass === 'blended' || draw.nodes.every((node) => items.get(node).renderer.error)) continue;
    must(!states.has(`${state} ${draw.mirrored}`), 'two draws could be one', state);
    states.set(`${state} ${draw.mirrored}`, draw);
  }
  for (const [node, { sure, parts, renderer, level }] of items) {
    if (sure === MAYBE && !shown.has(node)) continue;
    const billboard = renderer.mesh.levels[level].billboard ?? false;
    const expected = parts
      .filter((part) => wanted(part, renderer))
      .map((part) => `${pass ?? passOf(part)} ${part.geometry.handle} ${part.material?.handle ?? null} ${billboard}`);
    mustEqual((shown.get(node) ?? []).sort(), expected.sort(), `the ${pass ?? 'colour'} draws of node ${node}`);
  }
  return shown;
}

function checkOrder(draws, items, { position, quaternion }) {
  const ranks = draws.map(({ pass }) => PASSES.indexOf(pass));
  mustEqual(ranks, ranks.toSorted(), 'the order of the passes');
  const ahead = rotate(quaternion, [0, 0, -1]);
  let last = { order: -Infinity };
  for (const draw of draws.filter(({ pass }) => pass === 'blended')) {
    for (const handle of draw.nodes) {
      const { node, parts, renderer } = items.get(handle);
      const { box } = parts.find(({ geometry }) => geometry.handle === draw.geometry).geometry;
      const depth = dot(minus(transform(node.now.world, centreOf(box)), position), ahead);
      const order = renderer.renderOrder;
      const inOrder =
        order > last.order || (order === last.order && depth <= last.depth + 1e-6 * (1 + Math.abs(depth)));
      must(inOrder, 'blended items are out of order', last, { order, depth });
      last = { order, depth };
    }
  }
}

/** The reason that `explain` must give, with the node to blame; null where padding leaves it open. */
function reasonFor(sight, node) {
  const { lodBias, layers, minPixelSize } = sight.options;
  const waiting = ({ state }) => [`resource-${state}`];
  const isProxy = !!node.chunk?.attached && sight.usesProxy(node, lodBias, false);
  const renderer = isProxy ? node.chunk.proxy : node.renderer;
  if (!renderer) return ['no-mesh'];
  if (!sight.model.localBox(renderer)) {
    const unready = [renderer.mesh, ...partsOf(renderer, 0).map(({ geometry }) => geometry)];
    const resource = unready.find(({ state }) => state !== 'ready');
    return resource ? waiting(resource) : ['empty-mesh'];
  }
  const flat = lineOf(node).find((each) => zerosOf(each) >= zerosThatCollapse(renderer));
  if (flat) return [flat === node ? 'zero-scale' : 'ancestor-zero-scale', flat];
  const { detachedBy, hiddenBy } = node.now;
  if (detachedBy) return ['chunk-detached', detachedBy];
  if (hiddenBy) return [`${hiddenBy === node ? '' : 'ancestor-'}${hiddenBy.enabled ? 'hidden' : 'disabled'}`, hiddenBy];
  if ((renderer.layers & layers) === 0) return ['layer-mismatch'];
  for (const root of lineOf(node).reverse()) {
    const sure = root.chunk ? sight.inFrustum(sight.chunkBox(root)) : YES;
    if (sure !== YES) return sure === NO ? ['chunk-outside-frustum', root] : null;
    if (root !== node && root.chunk && sight.usesProxy(root, lodBias, false)) return ['replaced-by-proxy', root];
  }
  const sure = isProxy ? YES : sight.inFrustum(node.now.box);
  if (sure !== YES) return sure === NO ? ['outside-frustum'] : null;
  const { pixels, level } = sight.measure(node, renderer, lodBias);
  if (pixels < minPixelSize && pixels > 0) return ['too-small'];
  const parts = partsOf(renderer, level);
  if (parts.some(({ drawn }) => drawn)) return ['drawn'];
  return parts.length === 0 ? ['lod-empty'] : waiting(parts[0].waitsFor);
}

/** A view of a model's scene, with a copy of the instance data that is fed by the change set alone, as a renderer's is. */
export class Watcher {
  /** How often each explanation and each kind of result was met, so that a test can tell that it checked something. */
  met = new Map();
  copies = new Map();

  constructor(model) {
    this.model = model;
    this.view = model.scene.createView();
    this.view.setViewport(...VIEWPORT);
    this.changes = feedOf(this.view).instances.trackChanges();
  }

  meet(what, count = 1) {
    this.met.set(what, (this.met.get(what) ?? 0) + count);
  }

  aim(random, near) {
    this.camera = randomCamera(random, near, this.model.reach);
    this.options = {
      layers: random.pick([-1, -1, -1, 1, 2, 2 ** 31 + 2]),
      minPixelSize: random.pick([0, 0, 0, 25]),
      lodBias: random.pick([1, 1, 0.3]),
      lodHysteresis: 0,
      shadowLodBias: random.pick([1, 0.5]),
      shadowDistance: random.pick([Infinity, this.model.reach * 2]),
    };
    this.view.setCamera(this.camera);
    this.view.setOptions(this.options);
  }

  drain() {
    const { instances } = feedOf(this.view);
    let drained = 0;
    this.changes.drain((first, count) => {
      for (let slot = first; slot < first + count; slot++, drained++)
        this.copies.set(slot, this.slotData(instances, slot));
    });
    return drained;
  }

  slotData(instances, slot) {
    const color = instances.colors?.subarray(slot * 4, slot * 4 + 4) ?? [1, 1, 1, 1];
    return [...instances.worlds.subarray(slot * 12, slot * 12 + 12), ...color, ...(instances.anchorOf(slot) ?? [])];
  }

  /** Culls and checks. Returns the results in their order, for one kernel path to be compared with the other. */
  check(sample) {
    const { view, model } = this;
    // Explaining updates the scene, so half of the culls go without it, and have to do that themselves.
    const foretold = sample.length % 2 === 0 ? sample.map(({ handle }) => view.explain(handle).reason) : [];
    view.cull();
    const sight = new Sight(model, this.camera, this.options);
    const items = sight.gather(sight.inFrustum, false);
    const visible = view.visibleNodes();
    const draws = getDraws(view);
    const shadows = getDraws(view, 'shadow');
    const results = [visible, draws, shadows, getVisibleLights(view), view.stats.boxesTested];
    const casters = this.checkLights(sight);
    const reasons = sample.map((node) => reasonFor(sight, node));
    if (sight.undecided) return results;

    const listed = new Set(visible);
    mustEqual(
      [listed.size, view.visibleCount, view.drawCount],
      [visible.length, visible.length, draws.length],
      'counts',
    );
    for (const node of listed) must(items.has(node), 'a node is listed, and should not be', view.explain(node).message);
    for (const [node, { sure }] of items)
      if (sure === YES && !listed.has(node)) must(false, view.explain(node).message);
    const shown = checkDraws(draws, items, () => true);
    checkOrder(draws, items, this.camera);
    checkDraws(getDraws(view, 'picking'), items, (_, { pickable }) => pickable, 'picking');
    for (const [light, expected] of casters) {
      const own = shadows.filter((draw) => draw.light === light);
      this.meet(
        'caster',
        checkDraws(own, expected, (part) => isTriangles(part) && passOf(part) !== 'blended', 'shadow').size,
      );
    }
    must(
      shadows.every(({ light }) => casters.has(light)),
      'a shadow pass has no light',
    );
    mustEqual(view.stats.shadowPassCount, casters.size, 'shadowPassCount');
    this.checkFeed(draws, items);
    for (const [i, node] of sample.entries())
      this.checkExplanation(sight, node, reasons[i], { draws, shadows, shown, items });
    for (const [i, reason] of foretold.entries()) {
      if (reasons[i])
        mustEqual(reason.replace('changed-since-cull', 'drawn'), reasons[i][0], 'a reason before the cull');
    }
    this.meet('proxy', view.stats.proxiesUsed);
    return results;
  }

  /** Returns what each shadow pass must hold, by light. */
  checkLights(sight) {
    const listed = Array.from(getVisibleLights(this.view));
    const casters = new Map();
    let known = 0;
    for (const node of this.model.nodes.filter(({ light }) => light)) {
      const has = listed.includes(node.handle);
      must(sight.listsLight(node) !== (has ? NO : YES), `a light is ${has ? '' : 'not '}listed`, node.light);
      if (has) known++;
      if (has && node.light.castShadow) casters.set(node.handle, sight.gather(sight.castsFor(node), true));
    }
    mustEqual(listed.length, known, 'the length of the light list');
    this.meet('light', known);
    return casters;
  }

  checkFeed(draws, items) {
    this.drain();
    const { instances, draws: queue } = feedOf(this.view);
    for (const [i, draw] of draws.entries()) {
      for (const [place, handle] of draw.nodes.entries()) {
        const slot = queue.slots[queue.firsts[i] + place];
        const { node } = items.get(handle);
        const rows = [0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14].map((at) => node.now.world[at]);
        const copy = this.copies.get(slot) ?? [];
        mustBeNear(copy, [...rows, ...node.color, ...queue.bins[i].anchor], toleranceOf(node), "a renderer's copy");
        mustBeNear(copy, this.slotData(instances, slot), 0, 'a change left out of the change set');
      }
    }
  }

  checkExplanation(sight, node, expected, { draws, shadows, shown, items }) {
    const { drawn, reason, message, evidence, stale } = this.view.explain(node.handle);
    const showing = (draw) => draw.nodes.includes(node.handle);
    this.meet(reason);
    must(drawn === shown.has(node.handle) && !stale, 'explain disagrees with the queue:', message, stale);
    if (expected) mustEqual([reason, evidence.culprit], [expected[0], expected[1]?.handle], message);
    if (reason !== 'no-mesh') {
      const lights = new Set(shadows.filter(showing).map(({ light }) => light));
      mustEqual(evidence.shadows ?? [], [...lights], 'the lights that a node casts for');
    }
    if (reason === 'outside-frustum') {
      const depths = sight.depths(node.now.box);
      const found = [evidence.distance, -depths[PLANE_NAMES.indexOf(evidence.plane)]];
      mustBeNear(found, [-Math.min(...depths), -Math.min(...depths)], 2 * sight.slack(node.now.box), message);
    }
    if (!drawn) return;
    const indices = draws.flatMap((draw, i) => (showing(draw) ? [i] : []));
    mustEqual([...new Set(evidence.draws.map(({ index }) => index))], indices, 'the draws of a node');
    mustEqual(evidence.lod, items.get(node.handle).level, 'the level of a node');
  }
}
