import { HelioError } from '../../../base/errors.ts';
import { IntList } from '../../../base/int-list.ts';
import type { Descriptions } from '../properties.ts';
import { Entities } from '../step/entities.ts';
import { Expansion } from '../step/expansion.ts';
import { idsOf } from '../step/values.ts';
import type { Schema } from './library.ts';

/** The relationships that describe a product, with where each has the description. All have the products fifth. */
const DESCRIBING = new Map([
  ['IFCRELDEFINESBYPROPERTIES', 5],
  ['IFCRELDEFINESBYTYPE', 5],
  ['IFCRELASSOCIATESMATERIAL', 5],
  ['IFCRELASSOCIATESCLASSIFICATION', 5],
  ['IFCRELASSIGNSTOGROUP', 6],
]);
const DETAILS = /^IFC(PROPERTY|COMPLEXPROPERTY|QUANTITY|PHYSICAL|MATERIAL|CLASSIFICATION|SIUNIT|CONVERSIONBASEDUNIT)/;

/** Of the text of all products' properties, over the file's size. Products of 200 bytes may each share 50 kB of sets. */
const MAX_PROPERTY_RATIO = 256;
/** Any file may have this much more. */
const FREE_PROPERTY_BYTES = 2 ** 24;

const tooMany = () =>
  new HelioError(
    'LIMIT_EXCEEDED',
    `its properties repeat each other to more than ${MAX_PROPERTY_RATIO} times its size; to load it without them, set properties to false`,
  );

/** Keeps of a file what its products' properties are read from, and none of its geometry. */
export function describe(entities: Entities, schema: Schema): Descriptions {
  const size = entities.index.text.length;
  const lists = new Map<number, number[]>();
  let linkCount = 0;
  for (const relationship of entities.ofClass((name) => DESCRIBING.has(name))) {
    const values = entities.valuesOf(relationship);
    const descriptions = idsOf(values[DESCRIBING.get(entities.classOf(relationship)) as number]);
    for (const id of idsOf(values[4])) {
      // One relationship may give many sets to many products. A link in a list of its own would take several bytes.
      linkCount += descriptions.length;
      if (linkCount > FREE_PROPERTY_BYTES / 16 + size) throw tooMany();
      if (!lists.has(id)) lists.set(id, []);
      for (const description of descriptions) lists.get(id)?.push(description);
    }
  }
  const described = Uint32Array.from(lists.keys()).sort();
  const starts = new Uint32Array(described.length + 1);
  const links = new IntList();
  described.forEach((id, i) => {
    for (const description of lists.get(id) ?? []) links.push(description);
    starts[i + 1] = links.length;
  });

  const [isObject, isSet] = [schema.kindOf('IFCOBJECTDEFINITION'), schema.kindOf('IFCPROPERTYSETDEFINITION')];
  const [isType, isGroup] = [schema.kindOf('IFCTYPEOBJECT'), schema.kindOf('IFCGROUP')];
  const named = entities.index.classes.filter((name) => isObject(name) || isSet(name));
  const roleOf = (name: string) => (isSet(name) ? 'set' : isType(name) ? 'type' : isGroup(name) ? 'group' : 'product');
  const classes: Descriptions['classes'] = new Map(
    named.map((name) => [
      name,
      { name: schema.spelling(name), attributes: schema.attributes(name), role: roleOf(name) },
    ]),
  );
  const index = entities.extract((name) => classes.has(name) || DETAILS.test(name));
  // Only a type passes its descriptions on. A group's own groups are not read.
  const more = new Map([...lists].filter(([id]) => classes.get(entities.classOf(id))?.role !== 'group'));
  const expansion = new Expansion(new Entities(index), { loopBytes: 0, more });
  if (described.reduce((sum, id) => sum + expansion.bytesOf(id), 0) > FREE_PROPERTY_BYTES + MAX_PROPERTY_RATIO * size)
    throw tooMany();
  return { index, classes, described, starts, links: new Uint32Array(links.array.subarray(0, links.length)) };
}
