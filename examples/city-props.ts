// The meshes of the city corner. Two streets cross at the origin, along X and Z.
import type { Scene } from 'helio-scene';
import { cylinderGeometry, sphereGeometry } from 'helio-scene/shapes';
import { box, model, type Part, primitive, type Triple, times } from './parts.ts';

const WARM: Triple = [1, 0.62, 0.22];
const STONE: Triple = [0.5, 0.45, 0.4];
const PAINT: Triple = [0.62, 0.62, 0.6];
const NEON: Triple = [1, 0.08, 0.4];
export const FACADES: Triple[] = [
  [0.14, 0.2, 0.3],
  [0.46, 0.33, 0.22],
  [0.1, 0.22, 0.22],
  [0.3, 0.26, 0.3],
  [0.38, 0.17, 0.1],
];

/** The same number from 0 to 1 for the same seed, so that every run draws the same city. */
export const noise = (seed: number) => Math.abs(Math.sin(seed * 12.9898) * 43758.5453) % 1;

/** A 12 m square house with its foot's centre at `x`, `z`. A window is a bar through it, seen from both sides. */
function house(x: number, z: number, floors: number, facade: Triple): { lit: Part[]; glowing: Part[] } {
  const top = 4.4 + floors * 3;
  const lit = [
    box([12, top, 12], [x, top / 2, z], facade),
    box([12.3, 0.3, 12.3], [x, 4.2, z], STONE),
    box([12.6, 0.4, 12.6], [x, top, z], STONE),
    box([3, 1.6, 4], [x - 2, top + 1, z - 1], facade),
  ];
  const glowing: Part[] = [];
  for (let i = 0; i < floors * 8; i++) {
    const across = ((i % 4) - 1.5) * 2.7;
    const y = 6 + Math.floor(i / 8) * 3;
    const bar = (width: number, height: number, length: number, level: number, color: Triple) =>
      i & 4
        ? box([length, height, width], [x, level, z + across], color)
        : box([width, height, length], [x + across, level, z], color);
    const glow = noise(i + x * 3.1 + z * 7.7);
    glowing.push(bar(1.3, 1.7, 12.06, y, glow > 0.5 ? [glow, glow * glow * 0.64, glow * 0.2] : [0.015, 0.025, 0.055]));
    lit.push(bar(1.6, 0.12, 12.3, y - 0.9, STONE), bar(0.07, 1.7, 12.12, y, facade));
  }
  return { lit, glowing };
}

/** A house with shop windows along its ground floor. */
function store(x: number, z: number, floors: number, facade: Triple) {
  const { lit, glowing } = house(x, z, floors, facade);
  const light: Triple = noise(x - z) > 0.4 ? [0.75, 0.42, 0.15] : [0.1, 0.26, 0.34];
  const dark: Triple = [0.03, 0.03, 0.04];
  lit.push(box([12.1, 2.9, 10.6], [x, 1.7, z], dark), box([10.6, 2.9, 12.1], [x, 1.7, z], dark));
  for (const across of [-3.8, -1.3, 1.3, 3.8]) {
    glowing.push(box([12.2, 2, 2.2], [x, 1.8, z + across], light), box([2.2, 2, 12.2], [x + across, 1.8, z], light));
  }
  return { lit, glowing };
}

function tree(x: number, z: number): Part[] {
  const crown = sphereGeometry({ radius: 1.3 + noise(x + z) * 0.5, segments: 16 });
  return [
    { shape: cylinderGeometry({ radius: 0.14, height: 2.6, segments: 8 }), at: [x, 1.3, z], color: [0.1, 0.06, 0.03] },
    { shape: crown, at: [x, 3.5, z], color: [0.04, 0.17 + noise(x * z) * 0.08, 0.06] },
  ];
}

/** The roads and pavements, and the houses and trees along them. */
export function streetMesh(scene: Scene) {
  const asphalt = box([800, 0.2, 800], [0, -0.1, 0], [0.05, 0.052, 0.06]);
  const ground = [
    ...times(4, (i) => box([400, 0.15, 400], [i & 1 ? 205 : -205, 0.075, i & 2 ? 205 : -205], [0.19, 0.18, 0.2])),
    ...times(40, (i) => {
      const along = (12 + (i >> 1) * 5) * (i & 1 ? 1 : -1);
      return [box([2.4, 0.02, 0.16], [along, 0, 0], PAINT), box([0.16, 0.02, 2.4], [0, 0, along], PAINT)];
    }),
    ...times(16, (i) => {
      const [across, along] = [((i >> 1) - 3.5) * 1.15, i & 1 ? 7 : -7];
      return [box([0.55, 0.02, 2.6], [across, 0, along], PAINT), box([2.6, 0.02, 0.55], [along, 0, across], PAINT)];
    }),
  ];
  const houses = times(7, (i) => {
    const along = -28 - i * 13;
    const floors = (seed: number) => 1 + Math.floor(noise(seed + i) * 3.6);
    return [
      store(along, -15, floors(1), FACADES[i % 5]),
      store(-15, along, floors(20), FACADES[(i + 1) % 5]),
      store(15, along - 13, floors(40), FACADES[(i + 2) % 5]),
      store(along - 13, 15, floors(60), FACADES[(i + 3) % 5]),
    ];
  });
  const trees = times(3, (i) => [...tree(8.5, -12 - i * 9), ...tree(-20.5 - i * 9, 8), ...tree(-29.5 - i * 9, -7)]);
  const [lit, glowing] = [houses.flatMap((each) => each.lit), houses.flatMap((each) => each.glowing)];
  return scene.meshes.create({
    primitives: [
      primitive(scene, [...ground, ...trees, ...lit]),
      // After rain, so that the lamps show in it.
      primitive(scene, [asphalt], { roughness: 0.33 }),
      primitive(scene, glowing, { unlit: true }),
    ],
  });
}

/** The house on the corner, around its own origin. Its door is in the middle of the +Z side. */
export function shopMesh(scene: Scene) {
  const { lit, glowing } = house(0, 0, 2, [0.42, 0.11, 0.07]);
  const stripe = (i: number): Triple => (i & 1 ? [0.8, 0.76, 0.66] : [0.02, 0.3, 0.27]);
  const front = [
    box([12.1, 3.1, 12.1], [0, 1.55, 0], [0.02, 0.09, 0.09]),
    ...times(15, (i) => box([0.76, 0.3, 1.3], [(i - 7) * 0.76, 3.2, 6.65], stripe(i))),
    ...times(15, (i) => box([1.3, 0.3, 0.76], [6.65, 3.2, (i - 7) * 0.76], stripe(i))),
  ];
  const panes = [
    ...[-4.6, -2.6, 2.6, 4.6].map((x) => box([1.85, 2, 0.1], [x, 1.8, 6.05], WARM)),
    ...times(5, (i) => box([0.1, 2, 1.95], [6.05, 1.8, (i - 2) * 2.15], WARM)),
    box([1.5, 2.5, 0.1], [0, 1.45, 6.05], WARM),
  ];
  return model(scene, [...lit, ...front], [...glowing, ...panes]);
}

/** "CAFE" in tubes; from further off, a bar on a board; and last, one card that faces the camera. */
export function signMesh(scene: Scene) {
  // Each letter's strokes: top, middle, bottom, left, right.
  const strokes = [box([0.8, 0.14, 0.1], [0, 0.5, 0], NEON), box([0.7, 0.14, 0.1], [0, 0, 0], NEON)];
  strokes.push({ ...strokes[0], at: [0, -0.5, 0] }, box([0.14, 1.14, 0.1], [-0.35, 0, 0], NEON));
  strokes.push({ ...strokes[3], at: [0.35, 0, 0] });
  const tubes = ['023', '0134', '013', '0123'].flatMap((letter, i) =>
    Array.from(letter, (stroke): Part => {
      const { at, ...rest } = strokes[Number(stroke)];
      return { ...rest, at: [at[0] + (i - 1.5) * 1.15, at[1], 0.15] };
    }),
  );
  const board = [box([5.2, 1.8, 0.1], [0, 0, 0], [0.1, 0.8, 0.9]), box([5, 1.6, 0.14], [0, 0, 0], [0.02, 0.005, 0.02])];
  const level = (parts: Part[]) => [primitive(scene, parts, { unlit: true })];
  return scene.meshes.create({
    primitives: level([...board, ...tubes]),
    lods: [
      { primitives: level([board[1], box([4.2, 1, 0.1], [0, 0, 0.15], NEON)]), error: 0.15 },
      { primitives: level([box([4.6, 1.3, 0.01], [0, 0, 0], NEON)]), error: 0.6, billboard: true },
    ],
  });
}

/** A post with a globe at the origin. It is one primitive, so that all the lamps in view are one draw. */
export function lampMesh(scene: Scene, height: number) {
  const iron: Triple = [0.012, 0.014, 0.018];
  const parts: Part[] = [
    { shape: sphereGeometry({ radius: 0.26, segments: 16 }), at: [0, 0, 0], color: [3, 1.6, 0.7] },
    {
      shape: cylinderGeometry({ radius: 0.34, radiusTop: 0, height: 0.2, segments: 12 }),
      at: [0, 0.28, 0],
      color: iron,
    },
    {
      shape: cylinderGeometry({ radius: 0.09, radiusTop: 0.04, height, segments: 8 }),
      at: [0, -height / 2 - 0.25, 0],
      color: iron,
    },
  ];
  return scene.meshes.create({ primitives: [primitive(scene, parts, { unlit: true })] });
}
