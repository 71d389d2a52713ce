// A city of a million nodes: every storey, tree, lamp and car is one, and can be picked, moved and hidden.
import { type MeshHandle, type NodeHandle, Scene } from 'helio-scene';
import { defineComponent } from 'helio-scene/components';
import { scriptsOf } from 'helio-scene/game';
import { quaternionFromAxisAngle } from 'helio-scene/math';
import { noise } from './city-props.ts';
import { SUN } from './dusk.ts';
import { metropolisMeshes, PITCH, STOREY } from './metropolis-props.ts';
import { times } from './parts.ts';

/** Blocks along a district's side. */
const SIDE = 10;
const NODES_A_DISTRICT = 10_000;
/** Of a block's buildings, around a yard. */
const PLOTS = [-1, 0, 1].flatMap((x) => [-1, 0, 1].flatMap((z) => (x || z ? [[x * 13.5, 0, z * 13.5]] : [])));
const aroundKerb = (along: number, y: number) =>
  [-22.4, 22.4].flatMap((kerb) => [
    [kerb, y, along * Math.sign(kerb)],
    [-along * Math.sign(kerb), y, kerb],
  ]);
const TREES = [-14, -6, 14].flatMap((along) => aroundKerb(along, 0));
const LAMPS = aroundKerb(5, 5);
/** In metres a second. */
const SPEED = 12;
export const METROPOLIS_FOCUS = [2.7 * PITCH, 22, 17 * PITCH];

const turned = (quarters: number) => quaternionFromAxisAngle([0, 1, 0], (quarters * Math.PI) / 2);

/** `across` districts each way, of 10,000 nodes each. `onProgress` is awaited after each, so that a page stays alive. */
export async function buildMetropolis(across = 10, onProgress?: (share: number) => unknown): Promise<Scene> {
  const scene = new Scene();
  const meshes = metropolisMeshes(scene);
  const size = across * SIDE * PITCH;
  const city = scene.createNode({ name: 'City' });
  scene.createNode({ name: 'Ground', parent: city, mesh: meshes.ground, scale: [size + PITCH, 1, size + PITCH] });
  const light = { type: 'directional', color: [1, 0.52, 0.25], intensity: 3, castShadow: true } as const;
  scene.lookAt(scene.createNode({ name: 'Sun', parent: city, position: SUN, light }), [0, 0, 0]);
  addTraffic(scene, city, meshes.car, across * SIDE);

  const districts = times(across * across, (d) => {
    const [column, row] = [d % across, Math.floor(d / across)];
    const [west, north] = [(column / across - 0.5) * size, (row / across - 0.5) * size];
    const name = `District ${String.fromCharCode(65 + column)}${row + 1}`;
    return { node: scene.createNode({ name, parent: city, position: [west, 0, north] }), west, north };
  });
  const places = times(SIDE * SIDE, (b) => ({
    x: ((b % SIDE) + 0.5) * PITCH,
    z: (Math.floor(b / SIDE) + 0.5) * PITCH,
  }));
  const wishes = districts.flatMap(({ west, north }) =>
    places.flatMap(({ x, z }) => PLOTS.map(([dx, , dz]) => tallness((west + x + dx) / size, (north + z + dz) / size))),
  );
  // Storeys make up the number.
  const others = districts.length * places.length * (1 + PLOTS.length * 2 + TREES.length + LAMPS.length);
  const storeys = shareOut(districts.length * NODES_A_DISTRICT - scene.nodeCount - others, wishes);

  let building = 0;
  for (const [d, district] of districts.entries()) {
    for (const [b, { x, z }] of places.entries()) {
      const options = { name: `Block ${b + 1}`, parent: district.node, mesh: meshes.pavement, position: [x, 0, z] };
      const parent = scene.createNode(options);
      for (const position of PLOTS) addBuilding(scene, meshes, parent, position, storeys[building], building++);
      for (const position of TREES) scene.createNode({ name: 'Tree', parent, mesh: meshes.tree, position });
      for (const position of LAMPS) scene.createNode({ name: 'Lamp', parent, mesh: meshes.lamp, position });
    }
    await onProgress?.((d + 1) / districts.length);
  }
  return scene;
}

/** Low on the whole, with towers towards the middle. `x` and `z` run from −0.5 to 0.5. */
function tallness(x: number, z: number): number {
  const downtown = Math.exp(-(x * x + z * z) * 110);
  const luck = noise(x * 917 + z * 131);
  return 2 + 3 * luck + (2 + 34 * downtown) * luck ** 14 + 4 * downtown;
}

/** Whole numbers in the proportions of `wishes`, which sum to `total`. */
function shareOut(total: number, wishes: number[]): number[] {
  const whole = wishes.reduce((sum, wish) => sum + wish);
  let [wished, given] = [0, 0];
  return wishes.map((wish) => {
    wished += wish;
    const share = Math.round((wished / whole) * total) - given;
    given += share;
    return share;
  });
}

function addBuilding(
  scene: Scene,
  { shop, roof, facades }: ReturnType<typeof metropolisMeshes>,
  block: NodeHandle,
  position: number[],
  storeys: number,
  seed: number,
): void {
  const name = storeys > 15 ? 'Tower' : 'House';
  const parent = scene.createNode({ name, parent: block, mesh: shop, position, quaternion: turned(seed) });
  const looks = facades[Math.floor(noise(seed) * facades.length)];
  for (let floor = 1; floor <= storeys; floor++) {
    const mesh = looks[Math.floor(noise(seed + floor * 0.37) * looks.length)];
    scene.createNode({ name: 'Storey', parent, mesh, position: [0, floor * STOREY, 0] });
  }
  scene.createNode({ name: 'Roof', parent, mesh: roof, position: [0, (storeys + 1) * STOREY, 0] });
}

/** A car for each block in each lane. They are spaced so that they take turns at the crossings. */
function addTraffic(scene: Scene, city: NodeHandle, mesh: MeshHandle, blocks: number): void {
  const half = (blocks * PITCH) / 2;
  const drives = defineComponent(scene, 'drive', { velocity: 'vec3' });
  const traffic = scene.createNode({ name: 'Traffic', parent: city });
  for (let street = 0; street < blocks * 2; street++) {
    const [isAvenue, middle] = [street & 1, (street >> 1) * PITCH - half];
    const parent = scene.createNode({
      name: `${isAvenue ? 'Avenue' : 'Street'} ${(street >> 1) + 1}`,
      parent: traffic,
    });
    for (let i = 0; i < blocks * 2; i++) {
      const [way, seed] = [i & 1 ? 1 : -1, street * 1000 + i];
      const along = ((i >> 1) + 0.5 + way * (isAvenue / 2 - 0.25) + (noise(seed) - 0.5) * 0.2) * PITCH - half;
      const car = scene.createNode({
        name: 'Car',
        parent,
        mesh,
        mobility: 'dynamic',
        position: isAvenue ? [middle - way * 2.2, 0, along] : [along, 0, middle + way * 2.2],
        quaternion: turned(isAvenue ? 1 - way : way),
        color: [0.3, 0.7, 1.1].map((step) => 0.6 + 0.4 * noise(seed + step)),
      });
      drives.set(car, { velocity: isAvenue ? [0, 0, way * SPEED] : [way * SPEED, 0, 0] });
    }
  }

  const position = [0, 0, 0];
  scriptsOf(scene).define('traffic', {
    update(_, dt) {
      if (dt === 0) return;
      drives.each(({ velocity }, cars) => {
        for (let i = 0; i < cars.length; i++) {
          scene.getPosition(cars[i], position);
          for (let axis = 0; axis < 3; axis++) {
            const speed = velocity[i * 3 + axis];
            position[axis] += speed * dt;
            // It leaves the city on one side, and comes back on the other.
            if (position[axis] * Math.sign(speed) > half) position[axis] -= 2 * half * Math.sign(speed);
          }
          scene.setPosition(cars[i], position);
        }
      });
    },
  });
  scriptsOf(scene).set(traffic, { run: 'traffic' });
}

/** From above an avenue, towards the towers. What is under two pixels is left out. */
export function viewMetropolis(scene: Scene) {
  const view = scene.createView({ shadowDistance: 900, minPixelSize: 2 });
  view.setCamera({ position: [3 * PITCH + 1, 46, 20 * PITCH], target: METROPOLIS_FOCUS, fovY: 0.8, near: 0.5 });
  return view;
}
