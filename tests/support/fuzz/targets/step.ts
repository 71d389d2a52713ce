// What is read of an IFC file before web-ifc starts, which is many times as quick to try: archives, statements and values.
import { zipSync } from 'fflate';
import { mendAxes } from '../../../../src/formats/ifc/read/axes.ts';
import { stepTextOf } from '../../../../src/formats/ifc/read/container.ts';
import { readProject } from '../../../../src/formats/ifc/read/project.ts';
import { scanStep } from '../../../../src/formats/ifc/step/scan.ts';
import { mutateZip } from '../mutate-zip.ts';
import { refusedOrUsable } from '../oracle.ts';
import ifc from './ifc.ts';

function readAll({ entities, schema }) {
  for (const id of entities.ofClass(() => true)) entities.valuesOf(id);
  const { metersPerUnit } = readProject(entities, schema);
  const axes = mendAxes(entities).flatMap((mend) => [...mend.axes.values()].flat());
  if (![metersPerUnit, ...axes].every(Number.isFinite)) throw new Error('a unit or an axis is not finite');
}

export default {
  seeds() {
    const plain = ifc.seeds();
    return [...plain, ...[0, 6].map((level) => ({ 'a.ifczip': zipSync(plain[0], { level, mtime: '2000-01-01' }) }))];
  },
  mutate: (bytes, random, path) => (path === 'a.ifc' ? ifc.mutate : mutateZip)(bytes, random),
  run: (_, bytes) => refusedOrUsable(() => scanStep(stepTextOf(bytes)), readAll),
};
