// Properties stay as the text that the file has for them until they are read.
import type { Json, JsonObject } from '../../base/json.ts';
import { Entities, type EntityIndex } from './step/entities.ts';
import { idOf, idsOf, type StepValue, textOf } from './step/values.ts';
import { readUnit } from './units.ts';

export interface IfcClass {
  /** Such as `IfcWall`. */
  readonly name: string;
  readonly attributes: readonly string[];
  readonly role: 'product' | 'type' | 'set' | 'group';
}

export interface Descriptions {
  readonly index: EntityIndex;
  /** By the name in capitals. */
  readonly classes: ReadonlyMap<string, IfcClass>;
  /** Ascending. The sets, type, materials, classes and groups of the `i`th are in `links`, from `starts[i]` on. */
  readonly described: Uint32Array;
  readonly starts: Uint32Array;
  readonly links: Uint32Array;
}

type Entry = readonly [name: string, value: Json];

/** Complex properties within each other. */
const MAX_PROPERTY_DEPTH = 8;

const SOURCE = Symbol('source');
/** One getter serves all, so that the objects share their shape. */
const PROPERTIES = {
  enumerable: true,
  get(this: { [SOURCE]: readonly [PropertyReader, number] }): JsonObject {
    return this[SOURCE][0].propertiesOf(this[SOURCE][1]);
  },
};

export class PropertyReader {
  private readonly descriptions: Descriptions;
  private readonly entities: Entities;
  /** By entity: a product's sets, or a set's values. Products share the sets that the file shares. */
  private readonly known = new Map<number, JsonObject>();
  private readonly setNames = new Map<number, string>();
  private readonly materials = new Map<number, string[]>();
  private places: Map<number, number> | undefined;

  constructor(descriptions: Descriptions) {
    this.descriptions = descriptions;
    this.entities = new Entities(descriptions.index);
  }

  /** `fields`, frozen, with the product's `properties` among them. */
  metadataOf(id: number, fields: object): JsonObject {
    Object.defineProperty(fields, 'properties', PROPERTIES);
    return Object.freeze(Object.defineProperty(fields, SOURCE, { value: [this, id] })) as JsonObject;
  }

  private typeOf(id: number): string {
    return this.classOf(id)?.name ?? '';
  }

  propertiesOf(id: number): JsonObject {
    const properties = this.known.get(id) ?? this.read(id);
    this.known.set(id, properties);
    return properties;
  }

  /** What a product says itself wins over what its type says, property by property. */
  private read(id: number): JsonObject {
    const own = this.linksOf(id);
    const type = own.find((link) => this.classOf(link)?.role === 'type') ?? 0;
    const typeValues = this.entities.valuesOf(type);
    const inherited = [...idsOf(typeValues[5]), ...this.linksOf(type)];
    const attributes = new Map(this.attributesOf(id));
    if (type) attributes.set('TypeName', textOf(typeValues[2]));
    const predefined = new Map(this.attributesOf(type)).get('PredefinedType');
    if (predefined && (attributes.get('PredefinedType') ?? 'NOTDEFINED') === 'NOTDEFINED')
      attributes.set('PredefinedType', predefined);

    const sets = new Map<string, JsonObject[]>();
    for (const links of [inherited, own]) {
      const names = { Material: new Set<string>(), Classification: new Set<string>(), Group: new Set<string>() };
      for (const link of links) {
        const [name, role] = [this.entities.classOf(link), this.classOf(link)?.role];
        if (role === 'set') {
          const values = this.known.get(link) ?? this.readSet(link);
          const setName = this.setNames.get(link) as string;
          if (!sets.get(setName)?.push(values)) sets.set(setName, [values]);
        } else if (role === 'group') names.Group.add(textOf(this.entities.valuesOf(link)[2]));
        else if (name.startsWith('IFCMATERIAL')) for (const each of this.materialsOf(link)) names.Material.add(each);
        else if (name === 'IFCCLASSIFICATIONREFERENCE')
          names.Classification.add(this.entities.valuesOf(link).slice(1, 3).map(textOf).join(' ').trim());
      }
      for (const [name, found] of Object.entries(names))
        if (found.size > 0) attributes.set(name, oneOrList([...found]));
    }
    const joined = (all: readonly JsonObject[]) => (all.length === 1 ? all[0] : frozen(all.flatMap(Object.entries)));
    const Attributes = joined([...(sets.get('Attributes') ?? []), frozen(attributes)]);
    sets.delete('Attributes');
    return frozen([['Attributes', Attributes], ...Array.from(sets, ([name, all]) => [name, joined(all)] as const)]);
  }

  private readSet(id: number): JsonObject {
    const values = this.entities.valuesOf(id);
    const name = this.entities.classOf(id);
    const members = name === 'IFCPROPERTYSET' ? values[4] : name === 'IFCELEMENTQUANTITY' ? values[5] : undefined;
    const entries: Entry[] = members === undefined ? this.attributesOf(id, 4) : [];
    this.addProperties(entries, idsOf(members), '', new Set(), 0);
    this.setNames.set(id, (members !== undefined && textOf(values[2])) || this.typeOf(id));
    return this.known.set(id, frozen(entries)).get(id) as JsonObject;
  }

  /** Those of a complex property are named `Outer.Inner`. */
  private addProperties(entries: Entry[], ids: number[], prefix: string, seen: Set<number>, depth: number): void {
    for (const id of ids) {
      const [own, , a, b, c, d, e] = this.entities.valuesOf(id);
      const name = prefix + textOf(own);
      const add = (value: Json, unit?: StepValue): void => {
        entries.push([name, value]);
        const named = readUnit(this.entities, idOf(unit));
        if (named) entries.push([`${name} (unit)`, named.name]);
      };
      const kind = this.entities.classOf(id);
      if (kind === 'IFCPROPERTYSINGLEVALUE' || kind === 'IFCPROPERTYLISTVALUE') add(plain(a), b);
      else if (kind === 'IFCPROPERTYENUMERATEDVALUE')
        add(Array.isArray(a) ? oneOrList(a.map((each) => plain(each))) : plain(a));
      else if (kind === 'IFCPROPERTYBOUNDEDVALUE')
        add(Object.freeze({ lower: plain(b), upper: plain(a), setPoint: plain(d) }), c);
      else if (kind === 'IFCPROPERTYTABLEVALUE') add(Object.freeze({ defining: plain(a), defined: plain(b) }), e);
      else if (kind === 'IFCPROPERTYREFERENCEVALUE') add(this.materialsOf(idOf(b))[0] ?? null);
      else if (kind.startsWith('IFCQUANTITY')) add(plain(b), a);
      else if (kind.includes('COMPLEX') && depth < MAX_PROPERTY_DEPTH && seen.size < seen.add(id).size)
        this.addProperties(entries, idsOf(kind === 'IFCCOMPLEXPROPERTY' ? b : a), `${name}.`, seen, depth + 1);
    }
  }

  /** Those that hold a value, and not a reference. */
  private attributesOf(id: number, from = 0): Entry[] {
    const values = this.entities.valuesOf(id);
    return (this.classOf(id)?.attributes ?? []).flatMap((name, i) => {
      const value = i < from || idsOf(values[i]).length > 0 ? null : plain(values[i]);
      return value === null || value === '' ? [] : [[name, value] as const];
    });
  }

  /** Of a material, or of the layers, profiles, constituents or list that lead to materials. */
  private materialsOf(id: number): string[] {
    let names = this.materials.get(id);
    if (names) return names;
    names = [];
    const reached = new Set([id]);
    for (const each of reached) {
      const name = this.entities.classOf(each);
      if (name === 'IFCMATERIAL') names.push(textOf(this.entities.valuesOf(each)[0]));
      else if (name.startsWith('IFCMATERIAL'))
        for (const next of this.entities.valuesOf(each).flatMap(idsOf)) reached.add(next);
    }
    this.materials.set(id, names);
    return names;
  }

  private linksOf(id: number): number[] {
    const { described, starts, links } = this.descriptions;
    this.places ??= new Map(Array.from(described, (each, i) => [each, i]));
    const place = this.places.get(id);
    return place === undefined ? [] : Array.from(links.subarray(starts[place], starts[place + 1]));
  }

  private classOf(id: number): IfcClass | undefined {
    return this.descriptions.classes.get(this.entities.classOf(id));
  }
}

const frozen = (entries: Iterable<Entry>): JsonObject => Object.freeze(Object.fromEntries(entries));

const oneOrList = (items: Json[]): Json => (items.length === 1 ? items[0] : Object.freeze(items));

/** A reference is null, and so is what lies deeper than a list of lists. */
function plain(value: StepValue | undefined, depth = 0): Json {
  if (Array.isArray(value)) return depth < 2 ? Object.freeze(value.map((item) => plain(item, depth + 1))) : null;
  return typeof value === 'object' ? null : (value ?? null);
}
