// The few meshes that the metropolis repeats. Those that it has most of are plainer from far away.
import type { Scene } from 'helio-scene';
import { cylinderGeometry, sphereGeometry } from 'helio-scene/shapes';
import { FACADES, noise } from './city-props.ts';
import { box, joined, model, type Part, primitive, type Triple, times } from './parts.ts';

/** From the middle of one street to that of the next. */
export const PITCH = 58;
export const STOREY = 3.2;

const DARK: Triple = [0.015, 0.025, 0.055];
const LIT: Triple = [0.95, 0.56, 0.18];
const STONE: Triple = [0.4, 0.37, 0.34];
/** The streets glow a little, in place of a light in each of 40,000 lamps. */
const LAMPLIT = { emissive: [0.075, 0.042, 0.02] };

/** Four bars through a storey each way, whose ends are its windows. `share` of them are lit. */
const windows = (share: number, seed: number, width: number) =>
  times(8, (i) => {
    const [across, glow] = [((i % 4) - 1.5) * 2.7, noise(seed + i)];
    const color = glow < share ? (LIT.map((value) => value * (1 - glow / 2)) as [number, number, number]) : DARK;
    return i & 4 ? box([12.1, 1.6, width], [0, 1.7, across], color) : box([width, 1.6, 12.1], [across, 1.7, 0], color);
  });

export function metropolisMeshes(scene: Scene) {
  const lit = scene.materials.create({});
  const glowing = scene.materials.create({ unlit: true });
  const level = (solid: Part[], lights: Part[]) =>
    [solid, lights].flatMap((parts, i) =>
      parts.length > 0 ? { geometry: joined(scene, parts), material: i ? glowing : lit } : [],
    );
  const withFar = (near: ReturnType<typeof level>, far: ReturnType<typeof level>, error: number) =>
    scene.meshes.create({ primitives: near, lods: [{ primitives: far, error }] });

  const facades = FACADES.map((facade, f) => {
    const wall = box([12, STOREY, 12], [0, STOREY / 2, 0], facade);
    return [0, 0.15, 0.35, 0.7].map((share) => {
      const mean = DARK.map((dark, i) => dark + (LIT[i] * 0.75 - dark) * share) as [number, number, number];
      const band = [box([12.1, 1.1, 9], [0, 1.7, 0], mean), box([9, 1.1, 12.1], [0, 1.7, 0], mean)];
      return withFar(level([wall], windows(share, f * 9 + share * 50, f & 1 ? 1.4 : 2.2)), level([wall], band), 1.2);
    });
  });

  const green: Triple = [0.04, 0.17, 0.06];
  const crown: Part = { shape: sphereGeometry({ radius: 1.7, segments: 10 }), at: [0, 4, 0], color: green };
  const trunk: Part = {
    shape: cylinderGeometry({ radius: 0.16, height: 3, segments: 6 }),
    at: [0, 1.5, 0],
    color: DARK,
  };
  const dashes = times(7, (i) => [
    box([3, 0.04, 0.2], [(i - 3) * 6.5, 0, PITCH / 2], STONE),
    box([0.2, 0.04, 3], [PITCH / 2, 0, (i - 3) * 6.5], STONE),
  ]);
  const asphalt = box([1, 0.2, 1], [0, -0.1, 0], [0.06, 0.06, 0.07]);
  const kerb = box([47, 0.3, 47], [0, 0, 0], [0.42, 0.36, 0.3]);
  const car = [box([1.8, 0.7, 4.2], [0, 0.6, 0], [0.9, 0.9, 0.9]), box([1.6, 0.6, 2.1], [0, 1.2, -0.3], DARK)];
  const beams = [
    box([1.6, 0.4, 0.4], [0, 0.8, 2], [1, 0.97, 0.85]),
    box([1.6, 0.4, 0.4], [0, 0.8, -2], [1, 0.04, 0.02]),
  ];

  return {
    facades,
    ground: scene.meshes.create({ primitives: [primitive(scene, [asphalt], LAMPLIT)] }),
    pavement: withFar(level([kerb, ...dashes], []), level([kerb], []), 0.5),
    shop: model(scene, [box([12.05, STOREY, 12.05], [0, STOREY / 2, 0], [0.04, 0.04, 0.05])], windows(0.8, 3, 2.3)),
    roof: model(scene, [box([12.5, 0.5, 12.5], [0, 0.25, 0], STONE), box([3, 1.8, 4], [-2, 1.4, -1], STONE)]),
    tree: withFar(level([crown, trunk], []), level([box([2.6, 2.6, 2.6], [0, 4, 0], green)], []), 0.5),
    lamp: model(scene, [box([0.14, 5, 0.14], [0, -2.5, 0], DARK)], [box([0.7, 0.5, 0.7], [0, 0, 0], [1, 0.8, 0.45])]),
    car: model(scene, car, beams),
  };
}
