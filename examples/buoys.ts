// A hundred days of made-up ocean data: drifting buoys, the tracks of some, islands of voxels, and station names.
import { Scene } from 'helio-scene';
import { dataLayersOf } from 'helio-scene/layers';

export const DAYS = 100;
const REACH = 100;
export const BUOYS_LOOK = { clearColor: [0.004, 0.012, 0.03] };
export const BUOYS_CAMERA = { position: [0, 190, 190], target: [0, 0, 30] };

const STATIONS = ['Station', 'Станция', 'Σταθμός', 'محطة', 'תחנה', '観測点', 'Trạm', 'Stöð'];

/** The same numbers from 0 to 1 on every run. */
function sequence(seed: number): () => number {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

/** Each buoy circles in a gyre, and reports once a day. */
function reportsOf(buoys: number) {
  const next = sequence(1);
  const positions = new Float32Array(buoys * DAYS * 3);
  const values = new Float32Array(buoys * DAYS);
  const times = new Uint8Array(buoys * DAYS);
  const classes = new Uint8Array(buoys * DAYS);
  for (let buoy = 0; buoy < buoys; buoy++) {
    const [radius, start] = [Math.sqrt(next()) * REACH, next() * 2 * Math.PI];
    for (let day = 0, row = buoy * DAYS; day < DAYS; day++, row++) {
      const angle = start + day / (15 + radius / 2);
      const swing = radius * (1 + 0.08 * Math.sin(angle * 5 + day / 9));
      positions.set([swing * Math.cos(angle), 0, swing * Math.sin(angle)], row * 3);
      values[row] = 17 + 9 * Math.sin(start * 2 + radius / 18) + 3 * Math.sin(day / 16);
      times[row] = day;
      classes[row] = buoy % 3;
    }
  }
  return { positions, values, times, classes };
}

/** A segment for each day of the first few buoys. */
function tracksOf({ positions, times, classes }: ReturnType<typeof reportsOf>, buoys: number) {
  const rows = Array.from({ length: buoys * DAYS }, (_, row) => row).filter((row) => times[row] > 0);
  return {
    positions: rows.flatMap((row) => [...positions.subarray(row * 3 - 3, row * 3 + 3)]),
    times: rows.map((row) => times[row]),
    classes: rows.map((row) => classes[row]),
  };
}

function islands() {
  const positions: number[] = [];
  for (let x = -40; x <= 40; x += 2) {
    for (let z = -40; z <= 40; z += 2) {
      const height = 12 - Math.hypot(x, z) / 2 + 5 * Math.sin(x / 6) * Math.cos(z / 7);
      for (let y = 1; y < height; y += 2) positions.push(x, y, z);
    }
  }
  return { positions, values: positions.filter((_, i) => i % 3 === 1) };
}

function stationsOf(count: number) {
  const next = sequence(2);
  const places = Array.from({ length: count }, () => [(1.15 + next() / 2) * REACH, next() * 2 * Math.PI]);
  return {
    positions: places.flatMap(([radius, angle]) => [radius * Math.cos(angle), 1, radius * Math.sin(angle)]),
    texts: places.map((_, i) => `${STATIONS[i % STATIONS.length]} ${i}`),
  };
}

/** Four nodes, whatever the amount of data. */
export function buildBuoys(buoys = 20_000, stationCount = 100_000) {
  const scene = new Scene();
  const layers = dataLayersOf(scene);
  const [reports, tracks, land, stations] = ['Reports', 'Tracks', 'Islands', 'Stations'].map((name) =>
    scene.createNode({ name }),
  );
  const data = reportsOf(buoys);
  layers.set(reports, { type: 'points', size: 4, ...data });
  layers.set(tracks, { type: 'lines', size: 2.5, ...tracksOf(data, 40) });
  scene.setPosition(tracks, [0, 0.5, 0]);
  const palette = [
    [0.7, 0.55, 0.3],
    [0.08, 0.3, 0.05],
    [0.5, 0.5, 0.5],
  ];
  layers.set(land, { type: 'voxels', size: 2, palette, ...islands() });
  layers.set(stations, { type: 'labels', ...stationsOf(stationCount) });

  return {
    scene,
    /** Shows one day's reports, and the three weeks of track that led to them. It uploads no data. */
    show(day: number, fleets: readonly number[]): void {
      layers.update(reports, { filter: { time: [day, day], classes: fleets } });
      layers.update(tracks, { filter: { time: [day - 21, day], classes: fleets } });
    },
  };
}
