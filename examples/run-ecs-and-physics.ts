// Prints a few frames of the bitECS fleet and of the Rapier ferry.
import { buildFleet } from './bitecs-fleet.ts';
import { buildFerry } from './rapier-ferry.ts';

const { frame } = buildFleet(1000, 10);
console.log('A fleet of 1,000 ships in bitECS, of which 10 move');
console.table([frame(1 / 60), frame(1 / 60), frame(0)]);

const { scene, ferry, crate } = await buildFerry();
const rounded = (xyz: number[]) => xyz.map((value) => value.toFixed(2)).join(', ');
const seconds = Array.from({ length: 4 }, () => {
  for (let i = 0; i < 60; i++) scene.update(1 / 60);
  return {
    'ferry, m': rounded(scene.getWorldPosition(ferry)),
    'crate, m': rounded(scene.getWorldPosition(crate)),
    'crate on the ferry, cm': rounded(scene.getPosition(crate)),
  };
});
console.log('A crate that Rapier drops on a sailing ferry, each second');
console.table(seconds);
