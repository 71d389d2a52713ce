// A motor with a planetary gearbox of two stages, drawn in millimetres along Z. Every part is a closed solid with a
// type and properties, and equal parts share one mesh.
import { type GeometryOptions, type NodeHandle, Scene } from 'helio-scene';
import { measureVolume } from 'helio-scene/cad';
import { quaternionFromAxisAngle } from 'helio-scene/math';
import { sphereGeometry } from 'helio-scene/shapes';
import type { FrameOptions } from 'helio-scene/webgpu';
import { around, circle, gear, type Point, path, plate, polar, tube, turned } from './machining.ts';

export const GEARBOX_LOOK: FrameOptions = { environmentIntensity: 1.1 };
/** The way to look at it, for `fitView`. */
export const GEARBOX_DIRECTION = [-1, -0.55, -0.9];

/** Densities are in kg/m³. */
const STOCK = {
  'Cast iron': { density: 7200, baseColor: [0.02, 0.16, 0.36, 1], metallic: 0, roughness: 0.42 },
  Aluminium: { density: 2700, baseColor: [0.72, 0.74, 0.77, 1], metallic: 0.6, roughness: 0.5 },
  Steel: { density: 7850, baseColor: [0.56, 0.57, 0.6, 1], metallic: 0.85, roughness: 0.35 },
  'Black steel': { density: 7850, baseColor: [0.06, 0.065, 0.075, 1], metallic: 0.5, roughness: 0.45 },
  'Painted steel': { density: 7850, baseColor: [0.9, 0.3, 0.02, 1], metallic: 0, roughness: 0.45 },
  Bronze: { density: 8800, baseColor: [0.85, 0.6, 0.24, 1], metallic: 0.8, roughness: 0.38 },
  Copper: { density: 8960, baseColor: [0.8, 0.3, 0.14, 1], metallic: 0.8, roughness: 0.4 },
};

const MODULE = 3.5;
const RING_TEETH = 72;
const BOLT_CIRCLE = around(16, (angle) => polar(150, angle + Math.PI / 16));
const BOLT_HOLES = BOLT_CIRCLE.map((centre) => circle(5.5, centre));

type Place = (parent: NodeHandle, z: number, at?: Point, turn?: number) => NodeHandle;

function openShop(scene: Scene) {
  const materials = new Map(
    Object.entries(STOCK).map(([name, look]) => [name, scene.materials.create({ name, ...look })]),
  );
  let number = 100;
  return {
    assembly: (name: string, parent: NodeHandle, z = 0, at: Point = [0, 0]) =>
      scene.createNode({ name, parent, position: [...at, z], metadata: { type: 'Assembly' } }),
    /** Designs a part, and returns the function that places a copy of it. */
    part(name: string, type: string, stock: keyof typeof STOCK, shape: GeometryOptions, more = {}): Place {
      const geometry = scene.geometries.create(shape);
      const mesh = scene.meshes.create({ name, primitives: [{ geometry, material: materials.get(stock) }] });
      const Part = { Number: `GD-${++number}`, Material: stock, ...more };
      return (parent, z, at = [0, 0], turn = 0) => {
        const quaternion = quaternionFromAxisAngle([0, 0, 1], turn);
        const node = scene.createNode({ name, parent, mesh, position: [...at, z], quaternion });
        const mass = measureVolume(scene, node).closedVolume * STOCK[stock].density;
        scene.metadata.set(node, { type, properties: { Part: { ...Part, 'Mass (kg)': +mass.toPrecision(3) } } });
        return node;
      };
    },
  };
}

type Shop = ReturnType<typeof openShop>;

export function buildGearbox(): Scene {
  const scene = new Scene();
  const shop = openShop(scene);
  const metadata = { type: 'Assembly', metersPerUnit: 0.001 };
  const root = scene.createNode({ name: 'Geared drive', scale: [0.001, 0.001, 0.001], metadata });
  addMotor(shop, shop.assembly('Motor', root, -460));
  addGearbox(shop, shop.assembly('Gearbox', root));
  addOutput(shop, shop.assembly('Output', root, 190));
  return scene;
}

/** 20 mm wide, with its balls in a cage. */
function designBearing({ part, assembly }: Shop, bore: number) {
  const pitch = bore + 13;
  const inner = part('Inner race', 'Bearing', 'Steel', tube(bore, pitch - 6, 20));
  const outer = part('Outer race', 'Bearing', 'Steel', tube(pitch + 6, pitch + 13, 20));
  const cage = part('Cage', 'Bearing', 'Bronze', tube(pitch - 3, pitch + 3, 2));
  const ball = part('Ball', 'Bearing', 'Steel', sphereGeometry({ radius: 5.95, segments: 20, rings: 12 }));
  return (parent: NodeHandle, z: number, at?: Point) => {
    const bearing = assembly(`Bearing ${bore * 2} × ${(pitch + 13) * 2}`, parent, z, at);
    for (const [place, depth] of [
      [inner, 0],
      [outer, 0],
      [cage, 2],
    ] as const)
      place(bearing, depth);
    around(Math.floor(pitch / 2.4), (angle) => ball(bearing, 10, polar(pitch, angle)));
  };
}

function addMotor(shop: Shop, motor: NodeHandle): void {
  const { part, assembly } = shop;
  const fins = around(40, (angle) =>
    [
      [-0.032, 116],
      [-0.014, 136],
      [0.014, 136],
      [0.032, 116],
    ].map(([by, radius]) => polar(radius, angle + by)),
  );
  const slots = around(24, (angle) => polar(82, angle));
  const fan = around(11, (angle) => [
    polar(30, angle - 0.1),
    polar(112, angle + 0.2),
    polar(112, angle + 0.24),
    polar(30, angle + 0.1),
  ]);
  const vents = [48, 76, 104].flatMap((radius) => around(radius / 4, (angle) => circle(9, polar(radius, angle), 16)));
  const bearing = designBearing(shop, 18);

  const cooling = assembly('Cooling', motor);
  part('Grille', 'Housing', 'Cast iron', plate(circle(132), vents, 4))(cooling, 0);
  part('Cowl', 'Housing', 'Cast iron', tube(132, 138, 62))(cooling, 0);
  part('Fan', 'Rotor', 'Painted steel', plate(fan.flat(), [circle(18)], 26))(cooling, 14);
  const shield = part('End shield', 'Housing', 'Aluminium', tube(44, 120, 20));
  shield(motor, 50);
  bearing(motor, 50);

  const stator = assembly('Stator', motor, 70);
  part('Frame', 'Housing', 'Cast iron', plate(fins.flat(), [circle(104)], 260))(stator, 0);
  part(
    'Core',
    'Stator',
    'Black steel',
    plate(circle(104), [circle(64), ...slots.map((at) => circle(8, at))], 180),
  )(stator, 40);
  const winding = part('Winding', 'Stator', 'Copper', tube(0, 7.8, 184));
  for (const at of slots) winding(stator, 38, at);
  const head = part('Winding head', 'Stator', 'Copper', turned(circle(15, [82, 0])));
  for (const z of [23, 237]) head(stator, z);
  const box = path(-50, 136, 50, 136, 50, 176, 42, 184, -42, 184, -50, 176);
  part('Terminal box', 'Housing', 'Cast iron', plate(box, [], 110))(stator, 120);
  const gland = part('Cable gland', 'Fastener', 'Bronze', tube(7, 14, 14, 6));
  for (const x of [-22, 22]) gland(stator, 106, [x, 160]);

  const rotor = assembly('Rotor', motor);
  part('Rotor core', 'Rotor', 'Aluminium', tube(18, 63.5, 180))(rotor, 110);
  part('Motor shaft', 'Shaft', 'Steel', tube(0, 18, 532), { 'Speed (rpm)': 1440 })(rotor, 10);
  shield(motor, 330);
  bearing(motor, 330);
  const lantern = path(100, 0, 120, 0, 120, 12, 110, 18, 110, 70, 138, 98, 138, 110, 128, 110, 128, 100, 100, 74);
  part('Lantern', 'Housing', 'Aluminium', turned(lantern))(motor, 350);
}

function addGearbox(shop: Shop, gearbox: NodeHandle): void {
  const { part, assembly } = shop;
  const foot = [
    ...circle(168).slice(0, 43),
    ...path(-160, -190, -200, -190, -200, -210, 200, -210, 200, -190, 160, -190),
    ...circle(168).slice(66),
  ];
  part('Rear plate', 'Housing', 'Cast iron', plate(foot, [circle(128), ...BOLT_HOLES], 18))(gearbox, 0);
  addStage(shop, assembly('First stage', gearbox, 18), { sun: 18, planets: 3, bore: 18, speed: 1440 });
  addStage(shop, assembly('Second stage', gearbox, 94), { sun: 24, planets: 4, bore: 24, speed: 288 });

  const windows = around(4, (angle) => [
    ...Array.from({ length: 15 }, (_, i) => polar(134, angle - 0.63 + i * 0.09)),
    ...Array.from({ length: 9 }, (_, i) => polar(66, angle + 0.48 - i * 0.12)),
  ]);
  const front = assembly('Front', gearbox, 170);
  part('Front plate', 'Housing', 'Cast iron', plate(foot, [circle(56), ...windows, ...BOLT_HOLES], 20))(front, 0);
  designBearing(shop, 30)(front, 0);

  const bolts = assembly('Tie bolts', gearbox);
  const stud = part('Stud M10 × 220', 'Fastener', 'Black steel', tube(0, 5, 220));
  const washer = part('Washer 10', 'Fastener', 'Steel', tube(5.3, 10.5, 2));
  const nut = part('Nut M10', 'Fastener', 'Steel', tube(5, 9.8, 8, 6), { 'Torque (Nm)': 48 });
  BOLT_CIRCLE.forEach((at, i) => {
    const bolt = assembly(`Tie bolt ${i + 1}`, bolts, 0, at);
    for (const [place, z] of [
      [nut, -10],
      [washer, -2],
      [stud, -15],
      [washer, 190],
      [nut, 192],
    ] as const) {
      place(bolt, z, [0, 0], i);
    }
  });
}

function addStage(shop: Shop, stage: NodeHandle, { sun, planets, bore, speed }: Record<string, number>): void {
  const { part, assembly } = shop;
  const teeth = (RING_TEETH - sun) / 2;
  const orbit = ((sun + teeth) * MODULE) / 2;
  const gearOf = (Teeth: number) => ({ Teeth, 'Module (mm)': MODULE });
  const inside = gear(RING_TEETH, MODULE, { internal: true, turn: teeth % 2 === 0 ? Math.PI / RING_TEETH : 0 });
  part('Spacer', 'Housing', 'Aluminium', plate(circle(164), [circle(136), ...BOLT_HOLES], 32))(stage, 0);
  part('Ring gear', 'Gear', 'Steel', plate(circle(168), [inside, ...BOLT_HOLES], 44), gearOf(RING_TEETH))(stage, 32);
  const sunShape = plate(gear(sun, MODULE), [circle(bore)], 30);
  const isFirst = planets === 3;
  part('Sun gear', 'Gear', 'Steel', sunShape, { ...gearOf(sun), 'Speed (rpm)': speed })(stage, 34);

  const carrier = assembly('Carrier', stage);
  const pins = around(planets, (angle) => polar(orbit, angle));
  const arms = around(planets, (angle) => [
    ...Array.from({ length: 9 }, (_, i): Point => {
      const [[x, y], [dx, dy]] = [polar(orbit, angle), polar(17, angle + (i - 4) * 0.35)];
      return [x + dx, y + dy];
    }),
    polar(46, angle + Math.PI / planets),
  ]);
  const holes = [circle(isFirst ? 24 : 30), ...pins.map((at) => circle(8, at))];
  part('Spider', 'Carrier', 'Painted steel', plate(arms.flat(), holes, 8))(carrier, 66);
  if (isFirst) part('Sun shaft', 'Shaft', 'Steel', tube(0, 24, 74), { 'Speed (rpm)': 288 })(carrier, 66);
  const wheel = part('Planet gear', 'Gear', 'Bronze', plate(gear(teeth, MODULE), [circle(24)], 30), gearOf(teeth));
  const pin = part('Pin', 'Shaft', 'Black steel', tube(0, 8, 42));
  const sleeve = part('Sleeve', 'Bearing', 'Steel', tube(8, 16, 30));
  const roller = part('Roller', 'Bearing', 'Steel', tube(0, 3.95, 28, 16));
  around(planets, (angle, i) => {
    const planet = assembly(`Planet ${i + 1}`, carrier, 34, pins[i]);
    // Turned so that a gap faces each tooth of the sun.
    wheel(planet, 0, [0, 0], angle + Math.PI - (Math.PI - angle * sun) / teeth);
    pin(planet, -1);
    sleeve(planet, 0);
    around(14, (at) => roller(planet, 1, polar(20, at)));
  });
}

function addOutput({ part, assembly }: Shop, output: NodeHandle): void {
  const studs = around(8, (angle) => polar(54, angle));
  part('Output shaft', 'Shaft', 'Steel', tube(0, 30, 138), { 'Speed (rpm)': 72 })(output, -30);
  part('Seal', 'Housing', 'Black steel', tube(30, 46, 8))(output, 0);
  const coupling = assembly('Coupling', output, 50);
  part('Hub', 'Coupling', 'Painted steel', tube(30, 42, 36))(coupling, 0);
  const flange = plate(circle(70), [circle(30), ...studs.map((at) => circle(4.5, at))], 14);
  part('Flange', 'Coupling', 'Painted steel', flange)(coupling, 36);
  const shape = path(0, -8, 6.5, -8, 6.5, 0, 4, 0, 4, 27, 3, 28, 0, 28);
  const screw = part('Screw M8 × 28', 'Fastener', 'Black steel', turned(shape, 24), { 'Torque (Nm)': 25 });
  for (const at of studs) screw(coupling, 36, at);
}
