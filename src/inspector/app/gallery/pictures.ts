import beacons from './pictures/beacons.webp';
import buoys from './pictures/buoys.webp';
import cityCorner from './pictures/city-corner.webp';
import garage from './pictures/garage.webp';
import gearbox from './pictures/gearbox.webp';
import island from './pictures/island.webp';
import metropolis from './pictures/metropolis.webp';
import shoal from './pictures/shoal.webp';

/** Data URLs, by the exhibit's id. */
export const PICTURES: Record<string, string> = {
  beacons,
  buoys,
  'city-corner': cityCorner,
  garage,
  gearbox,
  island,
  metropolis,
  shoal,
};
