// Material extensions that have no field are kept as data. By glTF's convention a member whose name ends in "Texture"
// refers to a texture, so an extension's textures can be found without knowing it.
import type { JsonObject as Values } from '../../base/json.ts';
import type { Document } from './document.ts';
import { keepJson } from './extras.ts';
import { type Fields, isFields, isIndex, type JsonObject } from './json.ts';

export interface KeptExtension {
  readonly name: string;
  readonly values: Values;
  /** The references to textures, by their paths within the extension. */
  readonly infos: readonly (readonly [path: string, info: JsonObject])[];
}

/** These point into lists of the file that are not kept. */
const NOT_KEPT = ['KHR_techniques_webgl', 'KHR_xmp', 'KHR_xmp_json_ld'];

/** Each of many textures below one long key would copy it. */
const LONGEST_PATH = 256;

export function keepExtensions(document: Document, material: JsonObject): KeptExtension[] {
  const extensions = material.object('extensions');
  return Object.entries(extensions.fields).flatMap(([name, fields]) => {
    if (document.reads(name) || NOT_KEPT.includes(name) || !isFields(fields)) return [];
    // From here on, its depth is limited.
    if (!keepJson(extensions, name, fields)) return [];
    document.noteKept(material, name);
    const infos: [string, JsonObject][] = [];
    const json = extensions.object(name);
    const strip = (value: unknown, path: string): unknown => {
      if (Array.isArray(value)) return value.map((item, i) => strip(item, `${path}/${i}`));
      if (!isFields(value)) return value;
      if (path.length <= LONGEST_PATH && path.endsWith('Texture') && isIndex(value.index, Infinity)) {
        infos.push([path.slice(1), json.member(path.slice(1), value)]);
        const { index: _index, texCoord: _texCoord, extensions: _extensions, ...rest } = value;
        return Object.keys(rest).length > 0 ? rest : undefined;
      }
      const step = (key: string) => key.replaceAll('~', '~0').replaceAll('/', '~1');
      return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, strip(item, `${path}/${step(key)}`)]));
    };
    return [{ name, values: strip(fields, '') as Fields as Values, infos }];
  });
}
