// The gallery's scenes are the examples' own code, each fetched when it is chosen.
import type { SceneDocument, Task } from '../document.ts';

export type Shown = Omit<SceneDocument, 'name'>;

export interface Exhibit {
  readonly id: string;
  readonly title: string;
  readonly text: string;
  open(task: Task): Promise<Shown>;
}

const dusk = async () => (await import('../../../../examples/dusk.ts')).DUSK;

export const EXHIBITS: readonly Exhibit[] = [
  {
    id: 'metropolis',
    title: 'Metropolis',
    text: '1,000,000 nodes. Every storey, tree and lamp is one, and 40,000 cars drive.',
    async open({ signal, report }) {
      const { buildMetropolis, METROPOLIS_FOCUS, viewMetropolis } = await import('../../../../examples/metropolis.ts');
      const scene = await buildMetropolis(10, async (share) => {
        report(`Building: ${Math.round(share * 100)} of 100 districts`, share);
        await nextTask();
        signal.throwIfAborted();
      });
      return { scene, view: viewMetropolis(scene), look: await dusk(), start: { target: METROPOLIS_FOCUS } };
    },
  },
  {
    id: 'city-corner',
    title: 'City corner',
    text: 'A shop, a car and 80 lamps: shared meshes, levels of detail, glass and shadows.',
    async open() {
      const { buildCityCorner, viewCityCorner } = await import('../../../../examples/city-corner.ts');
      const scene = buildCityCorner();
      return { scene, view: viewCityCorner(scene), look: await dusk(), start: { camera: scene.cameras.nodes()[0] } };
    },
  },
  {
    id: 'garage',
    title: 'Garage',
    text: 'A probe shows the lamps in the paint. Make the car vanish, and ask why.',
    async open() {
      const { buildGarage, GARAGE_LOOK, viewGarage } = await import('../../../../examples/garage.ts');
      const scene = buildGarage();
      return { scene, view: viewGarage(scene), look: GARAGE_LOOK, start: { camera: scene.cameras.nodes()[0] } };
    },
  },
  {
    id: 'gearbox',
    title: 'Gearbox',
    text: 'A CAD assembly with properties on each part. Isolate, cut and measure it.',
    async open() {
      const { buildGearbox, GEARBOX_DIRECTION, GEARBOX_LOOK } = await import('../../../../examples/gearbox.ts');
      const { fitView } = await import('helio-scene/controls');
      const scene = buildGearbox();
      const view = scene.createView();
      view.setCamera({ near: 0.01, fovY: 0.5 });
      // The picture has no size yet. What fits a square fits any that is wider.
      view.setViewport(1, 1);
      const target = fitView(view, null, { direction: GEARBOX_DIRECTION }) ?? undefined;
      return { scene, view, look: GEARBOX_LOOK, start: { target } };
    },
  },
  {
    id: 'beacons',
    title: 'Beacons',
    text: 'A game to play: a streamed meadow, a skinned knight, triggers and a pool of sparks.',
    open: async () => ({ ...(await import('./game.tsx')).showGame(), look: await dusk() }),
  },
  {
    id: 'buoys',
    title: 'Buoys',
    text: 'Two million data points over 100 days, with tracks, voxels and labels, in four nodes.',
    open: async () => (await import('./buoys.tsx')).showBuoys(),
  },
  {
    id: 'shoal',
    title: 'Shoal',
    text: '600 skinned fish in one draw, and a list of shots that cuts between two cameras.',
    async open() {
      const { buildShoal, SHOAL_LOOK } = await import('../../../../examples/shoal.ts');
      const { scene, view } = buildShoal();
      return { scene, view, look: SHOAL_LOOK };
    },
  },
  {
    id: 'island',
    title: 'Island',
    text: 'Five nodes whose matrices can be worked out by hand, in one instanced draw.',
    async open() {
      const { buildIsland, ISLAND_SEA } = await import('../../../../examples/island.ts');
      const scene = buildIsland();
      const view = scene.createView();
      const target = [-0.8, -0.3, 0];
      view.setCamera({ position: [2, 5.2, 5.6], target, fovY: 0.75 });
      return { scene, view, look: { clearColor: ISLAND_SEA }, start: { target } };
    },
  },
];

/** Unlike a timer, it is not held back in a hidden tab. */
function nextTask(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => {
    port1.onmessage = resolve;
  }).finally(() => port1.close());
}
