// The city corner and the garage, to pixels. Each test changes one thing, and finds it where geometry says it is.
import { describe, expect, test } from 'vitest';
import { buildCityCorner, viewCityCorner } from '../../examples/city-corner.ts';
import { DUSK } from '../../examples/dusk.ts';
import { buildGarage, GARAGE_LOOK, viewGarage } from '../../examples/garage.ts';
import { useRenderer } from '../support/gpu.ts';
import { DOWN, minus, unit } from '../support/gpu-light.ts';
import { pixelAt } from '../support/gpu-pixels.ts';

const gpu = useRenderer({ antialias: false, shadowMapSize: 512 });

/** Gives the colour at any point of the world. */
async function picture(view, options) {
  const image = await gpu.renderer.renderToImage(view, { width: 320, height: 180, ...options });
  return (point) => pixelAt(image, ...['x', 'y'].map((axis) => Math.floor(view.pixelFromPoint(point)[axis])));
}

describe('the city corner at dusk', () => {
  function open() {
    const scene = buildCityCorner();
    return { scene, view: viewCityCorner(scene), at: (path) => scene.find(`CityBlock_Root/${path}`) };
  }

  test('each of the 80 lamps lights the road beside it', async () => {
    const { scene, view, at } = open();
    const lamps = scene.getChildren(at('Lamp_Group'));
    view.setCamera({ projection: 'orthographic', position: [0, 50, 0], quaternion: DOWN, height: 210 });
    const options = { ...DUSK, width: 256, height: 256 };
    const beside = lamps.map((lamp) =>
      scene.getWorldPosition(lamp).map((value) => (Math.abs(value) < 6 ? value * 0.6 : value)),
    );
    const lit = beside.map(await picture(view, options));
    for (const lamp of lamps) scene.lights.destroy(lamp);
    const dark = beside.map(await picture(view, options));
    expect(lit.filter(([red], i) => red > dark[i][0] + 10)).toHaveLength(80);
  });

  test('the car throws its shadow away from the sun, and the shop shows through its glass door', async () => {
    const { scene, view, at } = open();
    // The middle of the body, 0.63 up, as the sun at (−94, 27, 20) sees it on the road; and the pane behind the door.
    const [shade, pane] = [
      [-0.2, 0, -1.97],
      [-14.7, 1.5, -8.9],
    ];
    const whole = await picture(view, DUSK);
    scene.setVisible(at('Car_Rig/Body'), false);
    scene.setVisible(at('Shop_Group/Glass_Door'), false);
    const bare = await picture(view, DUSK);
    expect(whole(shade)[0]).toBeLessThan(bare(shade)[0] - 10);
    // The pane glows with a red of 1, and the glass lets 55% through: code 196, and what the glass itself adds.
    expect(bare(pane)[0]).toBe(255);
    expect(whole(pane)[0]).toSatisfy((red) => red >= 196 && red < 225);
  });
});

test("the garage's car shows each lamp's bulb, by the probe alone", async () => {
  const scene = buildGarage();
  const view = viewGarage(scene);
  const at = (path) => scene.find(`Garage_Root/${path}`);
  const lamps = scene.getChildren(at('Light_Group'));
  for (const lamp of lamps) scene.lights.destroy(lamp);
  const probe = scene.getWorldPosition(at('Reflection_Probe'));
  // The roof is level at its middle, so from these places it mirrors what the probe sees of a bulb, and of neither.
  const roof = [0, 1.45, -0.3];
  const brightnessTowards = async (point) => {
    const [x, y, z] = unit(minus(point, probe));
    view.setCamera({ position: [roof[0] - x, roof[1] + y, roof[2] - z], target: roof, fovY: 0.1 });
    return (await picture(view, { ...GARAGE_LOOK, width: 9, height: 9 }))(roof)[2];
  };
  const [left, right] = lamps.map((lamp) => scene.getWorldPosition(lamp));
  for (const bulb of [left, right]) expect(await brightnessTowards(bulb)).toBeGreaterThan(230);
  expect(await brightnessTowards([0, 2.7, 0])).toBeLessThan(120);
  scene.probes.destroy(at('Reflection_Probe'));
  expect(await brightnessTowards(left)).toBeLessThan(120);
});
