// What holds for a model as a whole: its units, and where it lies on a map.
import type { Affine } from '../../../base/affine.ts';
import type { JsonObject } from '../../../base/json.ts';
import type { Entities } from '../step/entities.ts';
import { idOf, numberOf, textOf } from '../step/values.ts';
import { readUnit, readUnits } from '../units.ts';

export interface Project {
  /** 0 if the file has none. */
  readonly id: number;
  readonly metersPerUnit: number;
  /** X is east and −Z is north. Null if the file does not say. */
  readonly mapFromModel: Affine | null;
  readonly metadata: JsonObject;
}

export function readProject(entities: Entities, schema: string): Project {
  const [id = 0] = entities.ofClass((name) => name === 'IFCPROJECT');
  const units = readUnits(entities, id);
  const metersPerUnit = units.get('length')?.size ?? 1;
  const metadata = {
    schema,
    metersPerUnit,
    units: Object.fromEntries(Array.from(units, ([of, { name }]) => [of, name])),
  };
  const [conversion] = entities.ofClass((name) => name.startsWith('IFCMAPCONVERSION'));
  if (!conversion) return { id, metersPerUnit, mapFromModel: null, metadata };

  const [, target, ...numbers] = entities.valuesOf(conversion);
  const system = entities.valuesOf(idOf(target));
  const size = system.map((value) => readUnit(entities, idOf(value))).find(Boolean)?.size ?? metersPerUnit;
  const [eastings, northings, height] = [0, 1, 2].map((i) => numberOf(numbers[i]) * size);
  const rotation = Math.atan2(numberOf(numbers[4]), numberOf(numbers[3]));
  const [cos, sin] = [Math.cos(rotation), Math.sin(rotation)];
  return {
    id,
    metersPerUnit,
    mapFromModel: [cos, 0, sin, eastings, 0, 1, 0, height, -sin, 0, cos, -northings],
    metadata: { ...metadata, mapConversion: { system: textOf(system[0]), eastings, northings, height, rotation } },
  };
}
