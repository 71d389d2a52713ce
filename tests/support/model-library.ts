// The resources of a model: one of each kind that takes a path of its own through the stages.
import { boxGeometry } from 'helio-scene';
import { boxAround, cornersOf, plus, times, unite } from './model-math.ts';

const CORNER_COUNTS = { triangles: 3, lines: 2, points: 1 };
const PIXEL = { image: { width: 1, height: 1, pixels: new Uint8Array(4) } };

/** Sixty-fourths, which a float holds exactly. */
const gridPoint = (random, reach) => random.vector(reach).map((value) => Math.round(value * 64) / 64);

export function scatter(random, topology, count, centre = [0, 0, 0]) {
  const element = (at) => Array.from({ length: CORNER_COUNTS[topology] }, () => plus(at, gridPoint(random, 0.6)));
  const elements = Array.from({ length: count }, () => element(plus(centre, gridPoint(random, 1))));
  return { topology, positions: elements.flat(2) };
}

/** A resource as the model knows it. `state` is ready, pending or failed. */
class Resource {
  constructor(table, options, describe = () => ({})) {
    Object.assign(this, { table, options, describe, handle: table.reserve(), state: 'pending' });
  }

  set(options = this.options) {
    this.table.set(this.handle, options);
    return Object.assign(this, { options, state: 'ready' }, this.describe(options));
  }

  fail() {
    this.table.fail(this.handle, 'not found');
    this.state = 'failed';
  }
}

function describeGeometry({ topology = 'triangles', positions, indices }) {
  const order = indices ? Array.from(indices) : Array.from({ length: positions.length / 3 }, (_, i) => i);
  const points = order.map((i) => [positions[i * 3], positions[i * 3 + 1], positions[i * 3 + 2]]);
  const size = CORNER_COUNTS[topology];
  const elements = Array.from({ length: points.length / size }, (_, i) => points.slice(i * size, (i + 1) * size));
  return { topology, elements, box: boxAround(points) };
}

export function makeLibrary(scene, random) {
  const geometry = (options) => new Resource(scene.geometries, options, describeGeometry);
  const material = (options) => new Resource(scene.materials, options);
  const cube = geometry(boxGeometry()).set();
  const soup = geometry(scatter(random, 'triangles', 30, [1, 0, 0])).set();
  const lines = geometry(scatter(random, 'lines', 14)).set();
  const points = geometry(scatter(random, 'points', 14)).set();
  const distant = geometry(scatter(random, 'triangles', 3, [64, 0, 0])).set();
  const nothing = geometry({ positions: [] }).set();
  const late = geometry(scatter(random, 'triangles', 5));

  const texture = new Resource(scene.textures, PIXEL);
  const plain = material({}).set();
  const leaf = material({ alphaMode: 'mask', doubleSided: true }).set();
  const glass = material({ alphaMode: 'blend' }).set();
  const textured = Object.assign(material({ baseColorTexture: { texture: texture.handle } }).set(), { texture });

  const primitives = (parts) => parts.map(([g, m]) => ({ geometry: g.handle, material: m?.handle ?? null }));
  const mesh = (parts, ...lods) => {
    const options = {
      primitives: primitives(parts),
      lods: lods.map((lod) => ({ ...lod, primitives: primitives(lod.parts) })),
    };
    return Object.assign(new Resource(scene.meshes, options).set(), { levels: [{ parts, error: 0 }, ...lods] });
  };
  const meshes = [
    mesh([[cube, plain]]),
    mesh([[cube, plain]]),
    mesh([[cube]]),
    mesh([[soup, leaf]]),
    mesh([[soup, glass]]),
    mesh([
      [cube, glass],
      [soup, plain],
      [cube, plain],
    ]),
    mesh([[lines, plain]]),
    mesh([[points], [late, textured]]),
    mesh([[late, plain]]),
    mesh([[cube, textured]]),
    mesh([[distant, plain]]),
    mesh([[nothing, plain]]),
    mesh(
      [[soup, plain]],
      { parts: [[cube, plain]], error: 0.02 },
      { parts: [[cube, leaf]], error: 0.05, billboard: true },
      { parts: [], error: 0.15 },
    ),
  ];
  const materials = [plain, leaf, glass, textured];
  return { meshes, materials, shapeless: [late, soup], all: [...meshes, ...materials, texture, cube, soup, late] };
}

const readyLevels = ({ mesh }) => (mesh.state === 'ready' ? mesh.levels : []);

/** The primitives of one level of a mesh renderer, with its materials in place of those of level 0. */
export function partsOf(renderer, level) {
  const levels = readyLevels(renderer);
  return (levels[level]?.parts ?? []).map(([geometry, own], primitive) => {
    const slots = levels[0].parts.map(([, first]) => first);
    const slot = primitive < slots.length && slots[primitive] === own ? primitive : slots.indexOf(own);
    const material = slot < 0 ? own : (renderer.materials?.[slot] ?? renderer.material ?? own);
    const waitsFor = [geometry, material, material?.texture].find((each) => each && each.state !== 'ready');
    return { geometry, material, primitive, waitsFor, drawn: !waitsFor && geometry.box !== null };
  });
}

/** Around every level, with room for a billboard to turn. */
export function localBoxOf(renderer) {
  const boxes = readyLevels(renderer).flatMap(({ parts, billboard }) =>
    parts.map(([{ state, box }]) => {
      if (state !== 'ready' || !box) return null;
      if (!billboard) return box;
      const reach = times([1, 0, 1], Math.max(...cornersOf(box).map(([x, , z]) => Math.hypot(x, z))));
      return { min: plus([0, box.min[1], 0], times(reach, -1)), max: plus([0, box.max[1], 0], reach) };
    }),
  );
  return unite(boxes);
}
