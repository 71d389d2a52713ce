// Two extensions that glTF has retired, and that older tiles still require.
import { readContainer } from '../../formats/gltf/container.ts';
import { type Fields, isFields, JsonObject } from '../../formats/gltf/json.ts';
import type { Report } from '../../formats/report.ts';
import { magicOf } from './file-parts.ts';

const CENTRE = 'CESIUM_RTC';
const TECHNIQUES = 'KHR_techniques_webgl';
const GLB_JSON_AT = 20;

/** A glTF file that needs neither, and the centre that it gave. */
export function modernise(bytes: Uint8Array, report: Report): { bytes: Uint8Array; centre: readonly number[] } {
  const isGlb = magicOf(bytes) === 'glTF' && bytes.length > GLB_JSON_AT;
  const end = isGlb ? GLB_JSON_AT + new DataView(bytes.buffer, bytes.byteOffset).getUint32(12, true) : bytes.length;
  const text = new TextDecoder().decode(bytes.slice(isGlb ? GLB_JSON_AT : 0, end));
  if (!text.includes(CENTRE) && !text.includes(TECHNIQUES)) return { bytes, centre: [0, 0, 0] };

  const json = new JsonObject(report, null, '', readContainer(bytes, report).json);
  const extensions = json.object('extensions');
  const others = (key: string) => json.list(key).items.filter((name) => name !== CENTRE && name !== TECHNIQUES);
  const modern = new TextEncoder().encode(
    spell(json, {
      ...json.fields,
      materials: json.list('materials').objects().map(withoutTechnique),
      extensions: { ...extensions.fields, [CENTRE]: undefined, [TECHNIQUES]: undefined },
      extensionsUsed: others('extensionsUsed'),
      extensionsRequired: others('extensionsRequired'),
    }),
  );
  const centre = extensions.object(CENTRE).floats('center', 3, [0, 0, 0]);
  return { bytes: isGlb ? withJson(bytes, end, modern) : modern, centre };
}

function spell(file: JsonObject, fields: Fields): string {
  try {
    return JSON.stringify(fields);
  } catch (cause) {
    throw file.error('', 'the JSON nests too deeply', 'LIMIT_EXCEEDED', cause);
  }
}

/** The technique's GLSL is not run. Its diffuse value is what most tiles show. */
function withoutTechnique(material: JsonObject): Fields {
  const extensions = material.object('extensions');
  if (!extensions.has(TECHNIQUES)) return material.fields;
  material.warn('extensions', 'GLSL is not run, so the material shows its diffuse colour or texture, unlit');
  const values = Object.entries(extensions.object(TECHNIQUES).object('values').fields);
  const [, diffuse] = values.find(([name]) => /diffuse/i.test(name)) ?? values.find(([, each]) => isFields(each)) ?? [];
  const isColor = Array.isArray(diffuse) && diffuse.length === 4;
  return {
    pbrMetallicRoughness: isFields(diffuse)
      ? { baseColorTexture: diffuse }
      : isColor
        ? { baseColorFactor: diffuse }
        : {},
    ...material.fields,
    extensions: { ...extensions.fields, [TECHNIQUES]: undefined, KHR_materials_unlit: {} },
  };
}

function withJson(glb: Uint8Array, jsonEnd: number, json: Uint8Array): Uint8Array {
  const length = Math.ceil(json.length / 4) * 4;
  const end = GLB_JSON_AT + length;
  const copy = new Uint8Array(end + glb.length - jsonEnd).fill(0x20, GLB_JSON_AT, end);
  copy.set(glb.subarray(0, GLB_JSON_AT));
  copy.set(json, GLB_JSON_AT);
  copy.set(glb.subarray(jsonEnd), end);
  const header = new DataView(copy.buffer);
  header.setUint32(8, header.getUint32(8, true) + copy.length - glb.length, true);
  header.setUint32(12, length, true);
  return copy;
}
