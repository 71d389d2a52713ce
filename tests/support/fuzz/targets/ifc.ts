// Whole models, through web-ifc.
import { loadIfc } from 'helio-scene/ifc';
import { describedWall, furnishedRoom, house, solids } from '../../ifc-samples.ts';
import { mutateFile, mutateText, oneOf } from '../mutate.ts';
import { refusedOrUsable, useAsset } from '../oracle.ts';

const DEEP = '('.repeat(20_000) + ')'.repeat(20_000);
const ODD_VALUES = ['$', '*', '()', '(())', "''", '.T.', '0', '#0', '#99999', '#4294967295', 'IFCLABEL()', DEEP];
const ODD_STRINGS = String.raw`\X2\D800\X0\ \X4\FFFFFFFF\X0\ \X2\0\X0\ \PI\\S\~ \S\ \X\00 '' /* ; \ " #1`.split(' ');
const ODD_REALS = ['0.', '-1.', '1.E-30', '1.E6', '1.E15', '1.E308', '1.E999'];
const VALUE = /(?<=[(,])(#\d+|'[^']*'|\$|[-\d.E]+|\([^()]*\))(?=[,)])/g;

/** Leads a reference elsewhere, which makes cycles; or changes a class, a value, a number or a string. */
function mutateEntity(bytes, random) {
  const text = Buffer.from(bytes).toString('latin1');
  const swap =
    (kind, choose = (all) => random.pick(all)[0]) =>
    () => {
      const all = [...text.matchAll(kind)];
      const { 0: old, index } = random.pick(all);
      return Buffer.from(text.slice(0, index) + choose(all, old) + text.slice(index + old.length), 'latin1');
    };
  return oneOf(
    random,
    swap(/#\d+(?=[,)])/g),
    swap(/#\d+(?=[,)])/g, (_, old) => `#${Math.abs(+old.slice(1) + random.below(9) - 3)}`),
    swap(/(?<==)IFC\w+/g),
    swap(VALUE),
    swap(VALUE, () => random.pick(ODD_VALUES)),
    swap(/(?<=[(,])-?\d+\.[\dE-]*/g, () => random.pick(ODD_REALS)),
    swap(/(?<=[(,]')/g, () => random.pick(ODD_STRINGS)),
    () => mutateText(bytes, random),
  );
}

export default {
  seeds: () => [house, describedWall, furnishedRoom, solids].map((make) => ({ 'a.ifc': make().bytes() })),
  mutate: (bytes, random) => mutateFile(bytes, random, mutateEntity),
  run: (_, bytes) =>
    refusedOrUsable(() => loadIfc(bytes, { worker: false, spaces: true, mapConversion: true }), useAsset),
};
