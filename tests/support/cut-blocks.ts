// Random blocks under random sections, and what a ray must hit there, worked out from intervals along it.
import { boxGeometry, Scene } from 'helio-scene';
import { sectionsOf } from 'helio-scene/cad';
import { instanceSetsOf } from 'helio-scene/game';
import { AXES, dot, minus, plus, rotate, times } from './model-math.ts';

export const SURVEY = [2_600_000.123, 500.789, -1_200_000.456];

/** Each side of a box or a plane, as its outward normal and a point of it. */
function sidesOf({ position, quaternion, scale }, shape = 'box') {
  const axis = (i) =>
    rotate(
      quaternion,
      AXES.map((j) => (i === j ? Math.sign(scale[i]) : 0)),
    );
  if (shape === 'plane') return [{ normal: axis(2), point: position }];
  return AXES.flatMap((i) =>
    [1, -1].map((side) => ({
      normal: times(axis(i), side),
      point: plus(position, times(axis(i), (side * Math.abs(scale[i])) / 2)),
    })),
  );
}

/** Where a ray is inside all the sides, and by which it enters. */
function stretchOf({ origin, direction }, sides) {
  const stretch = { enter: -Infinity, leave: Infinity, side: null };
  for (const side of sides) {
    const slope = dot(side.normal, direction);
    const distance = dot(side.normal, minus(side.point, origin)) / slope;
    if (slope > 0) stretch.leave = Math.min(stretch.leave, distance);
    else if (distance > stretch.enter) Object.assign(stretch, { enter: distance, side });
  }
  return stretch;
}

/** Unlit blocks about `centre`, which overlap; half are mirrored, and some are the rows of an instance set. */
export function cutBlocks(random, shapes, centre, kernels = 'auto') {
  const scene = new Scene({ kernels });
  const root = scene.createNode({ position: centre });
  const geometry = scene.geometries.create(boxGeometry());
  const mesh = scene.meshes.create({ primitives: [{ geometry, material: scene.materials.create({ unlit: true }) }] });
  const poseOf = (reach, low, high, mirrors = true) => ({
    position: random.vector(reach).map(Math.fround),
    quaternion: random.quaternion(),
    scale: AXES.map(() => Math.fround(random.between(low, high)) * (mirrors && random.chance(0.5) ? -1 : 1)),
  });
  const blocks = Array.from({ length: 14 }, (_, i) => {
    const pose = poseOf(2, 0.7, 3);
    const color = [(i + 1) * 16, 0, 255, 255];
    const node = scene.createNode({ parent: root, mesh, ...pose, color: color.map((byte) => byte / 255) });
    return { node, instance: 0, color, pose, sides: sidesOf(pose) };
  });
  const set = scene.createNode({ parent: root, mesh });
  const rows = [
    [255, 0, 0, 255],
    [0, 255, 0, 255],
    [255, 255, 0, 255],
  ].map((color, instance) => {
    const pose = poseOf(2, 0.7, 3, false);
    return { node: set, instance, color, pose, sides: sidesOf(pose) };
  });
  instanceSetsOf(scene).set(set, {
    positions: rows.flatMap(({ pose }) => pose.position),
    quaternions: rows.flatMap(({ pose }) => pose.quaternion),
    scales: rows.flatMap(({ pose }) => pose.scale),
    colors: rows.flatMap(({ color }) => color),
  });
  blocks.push(...rows);

  const cuts = shapes.flatMap((shape) => {
    const pose = poseOf(0.4, 2.5, 4);
    // A plane keeps the centre, so that several leave something.
    if (shape === 'plane') pose.position = times(sidesOf(pose, shape)[0].normal, random.between(0.3, 1));
    const section = scene.createNode({ parent: root, ...pose });
    sectionsOf(scene).set(section, { shape, outline: false });
    return sidesOf(pose, shape).map((side) => ({ ...side, section }));
  });

  /** The nearest hits of a ray from outside all blocks: several, where caps overlap. */
  const hitsOf = ({ origin, direction }) => {
    const ray = { origin: minus(origin, centre), direction };
    const hits = blocks
      .map((block) => ({ ...block, ...stretchOf(ray, [...block.sides, ...cuts]) }))
      .filter(({ enter, leave }) => enter < leave);
    const nearest = Math.min(...hits.map(({ enter }) => enter));
    return hits.filter(({ enter }) => enter === nearest);
  };
  return { scene, blocks, cuts, hitsOf };
}
