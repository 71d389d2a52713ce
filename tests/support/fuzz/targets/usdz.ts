// Packages, stored and deflated, alone and within each other.
import { zipSync } from 'fflate';
import { CASES, layer, prim } from '../../usd-cases.ts';
import { cratesOf } from '../../usd-crate.ts';
import { mutateZip } from '../mutate-zip.ts';
import usda, { asBytes } from './usda.ts';

const pack = (files, level) => zipSync(asBytes(files), { level, mtime: '2000-01-01' });

export default {
  seeds() {
    const kit = pack(CASES.references, 0);
    const root = layer(prim('def "A" (references = [@kit.usdz@</Two>, @kit.usdz[parts/c.usda]@])'));
    return [kit, pack(cratesOf('variants'), 6), pack({ 'root.usda': root, 'kit.usdz': kit }, 6)].map((file) => ({
      'a.usdz': file,
    }));
  },
  mutate: mutateZip,
  run: usda.run,
};
