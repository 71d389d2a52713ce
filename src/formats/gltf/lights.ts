// KHR_lights_punctual.
import { type Light, type LightOptions, makeLight } from '../../graph/components/light.ts';
import type { Document } from './document.ts';
import type { JsonObject } from './json.ts';

export const LIGHTS_EXTENSION = 'KHR_lights_punctual';

const TYPES = { directional: 'directional', point: 'point', spot: 'spot' } as const;

/** The light of each node that has one, by the node's place in `sourceIndex`. */
export function readLights(document: Document, sourceIndex: Int32Array): Map<number, Light> {
  const list = document.root.object('extensions').object(LIGHTS_EXTENSION).list('lights');
  const read = new Map<number, Light>();
  const byNode = new Map<number, Light>();
  for (let i = 0; i < sourceIndex.length; i++) {
    if (sourceIndex[i] < 0 || (document.nodes.items[sourceIndex[i]] as JsonObject['fields']).extensions == null)
      continue;
    const use = document.nodes.at(sourceIndex[i]).object('extensions').object(LIGHTS_EXTENSION);
    if (!use.has('light')) continue;
    const index = use.index('light', list);
    const light = read.get(index) ?? readLight(list.at(index));
    read.set(index, light);
    byNode.set(i, light);
  }
  return byNode;
}

function readLight(json: JsonObject): Light {
  const type = json.choice('type', TYPES);
  const options: LightOptions = {
    type,
    color: json.numbers('color', 3, [1, 1, 1]),
    intensity: json.number('intensity', 1),
    // Writers that keep a light in a plain struct put 0 for no range.
    range: json.number('range', 0) || Infinity,
    ...(type === 'spot' && readCone(json.object('spot'))),
  };
  return json.blame('', () => Object.freeze(makeLight(options)));
}

function readCone(spot: JsonObject): Partial<LightOptions> {
  const outer = spot.number('outerConeAngle', Math.PI / 4);
  const inner = spot.number('innerConeAngle', 0);
  const outerAngle = Math.min(outer, Math.PI / 2);
  const innerAngle = Math.min(inner, outerAngle);
  // A float rounds π/2 up, and that deserves no warning.
  if (Math.max(outer - outerAngle, inner - innerAngle) > 1e-6) spot.warn('', 'a cone angle out of range was clamped');
  return { innerAngle, outerAngle };
}
