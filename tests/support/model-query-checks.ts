// Each query against every triangle, segment and point of an evaluated model, by other methods than the source's.
import { queryBox, queryFrustum, queryNearest, querySphere, raycastAll, raycastAny } from 'helio-scene/queries';
import { zerosThatCollapse } from './model.ts';
import { partsOf } from './model-library.ts';
import {
  AXES,
  centreOf,
  column,
  cornersOf,
  cross,
  determinant,
  distanceToBox,
  dot,
  IDENTITY,
  minus,
  must,
  mustBeNear,
  norm,
  plus,
  radiusOf,
  times,
  transform,
  unit,
} from './model-math.ts';

const SLACK = 1e-6;
const clamp = (value) => Math.min(Math.max(value, 0), 1);

function elementsOf(node) {
  node.now.elements ??= partsOf(node.renderer, 0)
    .filter(({ drawn }) => drawn)
    .flatMap(({ geometry, material, primitive }) =>
      geometry.elements.map((points, index) => {
        const corners = points.map((point) => transform(node.now.world, point));
        return { corners, primitive, index, doubleSided: material?.options.doubleSided };
      }),
    );
  return node.now.elements;
}

function seenBy(model, { layers = -1, hidden, filter = () => true }) {
  return model.nodes.filter(({ handle, renderer, now }) => {
    if (!now.box || now.detachedBy || (now.hiddenBy && !hidden) || !(renderer.layers & layers)) return false;
    if (now.zeros > 1 && now.zeros >= zerosThatCollapse(renderer)) return false;
    return filter(handle);
  });
}

/** By least squares, falling back to the edges. */
function distanceToElement(point, corners) {
  const [a, b = a, c] = corners;
  const [u, w] = [minus(b, a), minus(point, a)];
  if (!c) return norm(minus(w, times(u, clamp(dot(w, u) / dot(u, u) || 0))));
  const v = minus(c, a);
  const area = dot(u, u) * dot(v, v) - dot(u, v) ** 2;
  const s = (dot(w, u) * dot(v, v) - dot(w, v) * dot(u, v)) / area;
  const t = (dot(w, v) * dot(u, u) - dot(w, u) * dot(u, v)) / area;
  const toEdges = Math.min(...AXES.map((i) => distanceToElement(point, [corners[i], corners[(i + 1) % 3]])));
  return s >= 0 && t >= 0 && s + t <= 1 ? Math.min(toEdges, norm(minus(w, plus(times(u, s), times(v, t))))) : toEdges;
}

/** Whether `a + s·(b − a) + t·(c − a)` can be inside all planes: if so, it is where two limits on s and t cross. */
function meetsPlanes([a, b = a, c = a], planes, margin) {
  const limits = planes.map((p) => [dot(p, minus(b, a)), dot(p, minus(c, a)), dot(p, a) + p[3] + margin]);
  if (limits.some(([s, t, k]) => Math.max(0, s, t) + k < 0)) return false;
  limits.push([1, 0, 0], [0, 1, 0], [-1, -1, 1]);
  return limits.some((first, i) =>
    limits.slice(0, i).some((second) => {
      const [s, t, w] = cross(first, second);
      return w !== 0 && limits.every((limit) => dot(limit, [s / w, t / w, 1]) >= -1e-9);
    }),
  );
}

/** The least of a function with one dip between two ends, by ternary search. */
function lowestPoint(cost, from, to) {
  let [low, high] = [from, to];
  for (let step = 0; step < 70; step++) {
    const third = (high - low) / 3;
    if (cost(low + third) <= cost(high - third)) high -= third;
    else low += third;
  }
  return low;
}

/** For a segment from `a` to `b`, both relative to the ray's origin. */
function passingDistance({ direction, near, far, pixelSize }, { tolerance, pixelTolerance }, a, b, margin) {
  const at = (share) => plus(a, times(minus(b, a), share));
  const [from, to] = [dot(a, direction), dot(b, direction)];
  if (Math.max(from, to) < near - margin || Math.min(from, to) > far + margin) return Infinity;
  const [start, end] =
    from === to ? [0, 0] : [near, far].map((limit) => clamp((limit - from) / (to - from))).sort((x, y) => x - y);
  const miss = (share) => norm(cross(at(share), direction));
  const allowed = (share) =>
    tolerance + pixelTolerance * (pixelSize.base + pixelSize.slope * dot(at(share), direction));
  if (miss(start) - norm(minus(b, a)) > Math.max(allowed(start), allowed(end)) + 1e-3) return Infinity;
  const best = lowestPoint((share) => miss(share) / (Math.max(allowed(share), 0) + 1e-12), start, end);
  return miss(best) <= allowed(best) + margin ? dot(at(best), direction) : Infinity;
}

/** The distance at which a ray hits an element that is `margin` larger than it is, or `Infinity`. */
function hitDistance(ray, options, node, { corners, doubleSided }, margin) {
  const { origin, direction, near, far } = ray;
  const [a, b = a, c] = corners.map((corner) => minus(corner, origin));
  if (!c) return passingDistance(ray, options, a, b, margin);
  const normal = cross(minus(b, a), minus(c, a));
  const volume = determinant(node.now.world);
  const flat = node.now.zeros > 0 || Math.abs(volume) < 1e-9 * node.now.size ** 3;
  const faces = flat ? margin > 0 : dot(normal, direction) * volume < 0;
  if ((!faces && !doubleSided && !options.backFaces) || !(norm(normal) > 1e-9)) return Infinity;
  const distance = dot(a, normal) / dot(direction, normal);
  const point = times(direction, distance);
  const inside = (from, to) => dot(cross(unit(minus(to, from)), minus(point, from)), unit(normal)) >= -margin;
  if (!(inside(a, b) && inside(b, c) && inside(c, a))) return Infinity;
  return distance >= near - margin && distance <= far + margin ? distance : Infinity;
}

function checkRay(model, random, target, shared) {
  const { scene } = model;
  const origin = plus(target, random.vector(random.pick([1, 15])));
  const direction = random.chance(0.2) ? column(IDENTITY, random.below(3)) : unit(minus(target, origin));
  const ray = { origin, direction, near: random.pick([0, 0, 3]), far: random.pick([Infinity, Infinity, 14]) };
  ray.pixelSize = random.chance(0.7) ? { base: 0, slope: 0.01 } : { base: 0.05, slope: 0 };
  const tolerances = { tolerance: random.pick([0, 0.3]), pixelTolerance: random.pick([0, 4]) };
  const options = { ...shared, ...tolerances, backFaces: random.chance(0.3) };
  const given = { ...ray, direction: times(direction, 7) };
  const all = raycastAll(scene, given, options);
  const hits = new Map(all.map((hit) => [hit.node, hit]));
  must(hits.size === all.length && all.every((hit, i) => i === 0 || hit.distance >= all[i - 1].distance), 'hit order');
  for (const node of seenBy(model, options).filter(({ renderer }) => renderer.pickable)) {
    const toCentre = minus(centreOf(node.now.box), origin);
    if (norm(cross(toCentre, direction)) > 1.1 * radiusOf(node.now.box) + 0.05 * norm(toCentre) + 1) continue;
    const least = (margin) =>
      Math.min(...elementsOf(node).map((each) => hitDistance(ray, options, node, each, margin)));
    const hit = hits.get(node.handle);
    const distance = hit?.distance ?? Infinity;
    must(distance >= least(SLACK) - 1e-5 && distance <= least(-SLACK) + 1e-5, 'a ray', hit, least(0), ray, options);
    if (!hit) continue;
    hits.delete(node.handle);
    const { corners } = elementsOf(node).find(
      (each) => each.primitive === hit.primitive && each.index === hit.triangle,
    );
    must(distanceToElement(hit.point, corners) < 1e-5, 'the point of a hit is off its element', hit);
    const across =
      corners.length === 3 ? corners.map((corner) => dot(minus(corner, hit.point), hit.normal)) : [0, 0, 0];
    mustBeNear([norm(hit.normal), ...across], [1, 0, 0, 0], 1e-5, 'the normal of a hit');
    must(dot(hit.normal, direction) <= 0, 'a normal faces away from the ray');
  }
  must(hits.size === 0, 'a ray hits what it should not', [...hits.values()]);
  mustBeNear([scene.raycast(given, options)?.distance ?? -1], [all[0]?.distance ?? -1], 1e-9, 'the nearest hit');
  const any = raycastAny(scene, given, options);
  must(any ? all.some(({ node }) => node === any.node) : all.length === 0, 'any hit');
  return all.length;
}

function randomVolume(scene, random, centre) {
  const radius = random.between(0.1, 6);
  if (random.chance(0.33)) {
    return {
      radius,
      query: (options) => querySphere(scene, { center: centre, radius }, options),
      holds: (point, margin) => norm(minus(point, centre)) <= radius + margin,
      meets: (corners, margin) => distanceToElement(centre, corners) <= radius + margin,
      meetsBox: (box, margin) => distanceToBox(centre, box) <= radius + margin,
    };
  }
  const isBox = random.chance(0.5);
  const turn = isBox ? IDENTITY : [...unit(plus([1, 0, 0], random.vector(0.3))), 0, ...IDENTITY.slice(4)];
  const normals = AXES.flatMap((i) => [column(turn, i), times(column(turn, i), -1)]);
  if (!isBox) normals.push(unit(random.vector(1)), unit(random.vector(1)));
  const planes = normals.map((normal, i) => [...normal, radius * (i < 6 ? 1 : 0.3) - dot(normal, centre)]);
  const box = { min: centre.map((value) => value - radius), max: centre.map((value) => value + radius) };
  const frustum = { planes: planes.map((plane) => plane.map((value) => value * 4)) };
  return {
    radius: radius * 3,
    query: (options) => (isBox ? queryBox(scene, box, options) : queryFrustum(scene, frustum, options)),
    holds: (point, margin) => planes.every((p) => dot(p, point) + p[3] >= -margin),
    meets: (corners, margin) => meetsPlanes(corners, planes, margin),
    meetsBox: (other, margin) => planes.every((p) => cornersOf(other).some((at) => dot(p, at) + p[3] >= -margin)),
  };
}

function checkOverlap(model, random, centre, shared) {
  const volume = randomVolume(model.scene, random, centre);
  const options = { ...shared, inside: random.chance(0.4), by: random.pick(['geometry', 'geometry', 'bounds']) };
  const found = volume.query(options);
  const left = new Set(found);
  must(left.size === found.length, 'a node is found twice');
  for (const node of seenBy(model, options)) {
    if (distanceToBox(centre, node.now.box) > volume.radius + 4 * radiusOf(node.now.box)) continue;
    const matches = (margin) => {
      const elements = elementsOf(node).map(({ corners }) => corners);
      if (elements.length === 0) return false;
      const points = options.by === 'bounds' ? cornersOf(node.now.box) : elements.flat();
      if (options.inside) return points.every((point) => volume.holds(point, margin));
      if (options.by === 'bounds') return volume.meetsBox(node.now.box, margin);
      return elements.some((corners) => volume.meets(corners, margin));
    };
    const has = left.delete(node.handle);
    must(has ? matches(SLACK) : !matches(-SLACK), `an overlap is ${has ? 'made up' : 'missed'}`, node.handle, options);
  }
  must(left.size === 0, 'an overlap finds what it should not', [...left], options);
  return found.length;
}

function checkNearest(model, random, point, shared) {
  const options = { ...shared, by: random.pick(['geometry', 'bounds']), maxDistance: random.pick([Infinity, 1]) };
  const distanceTo = (node) => {
    if (elementsOf(node).length > 0 && options.by === 'bounds') return distanceToBox(point, node.now.box);
    return Math.min(...elementsOf(node).map(({ corners }) => distanceToElement(point, corners)));
  };
  const seen = seenBy(model, options);
  let least = Infinity;
  for (const node of seen) if (distanceToBox(point, node.now.box) < least) least = Math.min(least, distanceTo(node));
  const hit = queryNearest(model.scene, point, options);
  must(!hit === (least === Infinity || least > options.maxDistance), 'whether a node is near', hit, least, options);
  if (!hit) return 0;
  const own = distanceTo(seen.find(({ handle }) => handle === hit.node));
  mustBeNear([hit.distance, own, norm(minus(hit.point, point))], [least, least, least], SLACK, 'the nearest node');
  return 1;
}

/** Runs one query of each kind near some mesh, and adds the number of results to `met`. */
export function checkQueries(model, random, met) {
  for (const [kind, check] of Object.entries({ ray: checkRay, overlap: checkOverlap, nearest: checkNearest })) {
    const box = random.pick(model.nodes.filter(({ now }) => now.box))?.now.box;
    const target = plus(box ? centreOf(box) : [0, 0, 0], random.vector(0.7));
    const shared = {
      layers: random.pick([undefined, undefined, 1, 2]),
      hidden: random.chance(0.3),
      filter: random.pick([undefined, undefined, (node) => node % 3 !== 0]),
    };
    met.set(kind, (met.get(kind) ?? 0) + check(model, random, target, shared));
  }
}
