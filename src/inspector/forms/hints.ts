// Components and resources are plain data, so a form follows from a value. Hints add what the value cannot tell.
import type { Fields } from 'helio-scene/components';
import type { ResourceKind } from '../resources/resource-kinds.ts';

export type Values = Readonly<Record<string, unknown>>;

/** For a list, it tells of the items. */
export interface Hint {
  readonly type?: 'angle' | 'color' | 'mask' | 'json' | 'code' | 'slot' | 'node' | ResourceKind;
  readonly label?: string;
  readonly choices?: readonly (string | number)[];
  readonly step?: number;
  readonly min?: number;
  readonly max?: number;
  /** Whether a handle may be null. */
  readonly optional?: boolean;
  /** What a field that may be null holds when it is switched on. */
  readonly blank?: unknown;
  readonly readOnly?: boolean;
  /** Whether the names of its fields are the user's, which mean nothing here. */
  readonly isFree?: boolean;
  /** Whether the field applies, given those beside it. */
  when?(siblings: Values): boolean;
  /** Other fields that have to change with it. */
  also?(value: unknown): Values;
}

export type Hints = Readonly<Record<string, Hint>>;

const SHARE: Hint = { min: 0, max: 1, step: 0.01 };
const AMOUNT: Hint = { min: 0 };
const WHOLE: Hint = { step: 1 };
const NODE: Hint = { type: 'node', optional: true };
const MATERIAL: Hint = { type: 'material', optional: true };
const JSON_DATA: Hint = { type: 'json' };
const NEVER: Hint = { when: () => false };
const RULE: Hint = { blank: { target: null } };
const WRAP: Hint = { choices: ['repeat', 'mirror-repeat', 'clamp-to-edge'] };
const FILTER: Hint = { choices: ['linear', 'nearest'] };

const whenIs = (field: string, ...values: unknown[]): Hint => ({
  when: (siblings) => values.includes(siblings[field]),
});
const whenSet = (field: string): Hint => ({ when: (siblings) => siblings[field] !== null });
const slot = (label: string): Hint => ({ type: 'slot', label });

/** The built-in kinds use a name for one meaning, at any depth. */
const SHARED: Hints = {
  mesh: { type: 'mesh' },
  geometry: { type: 'geometry' },
  material: MATERIAL,
  materials: MATERIAL,
  texture: { type: 'texture' },
  skeleton: { type: 'skeleton' },
  clip: { type: 'clip' },
  clips: { type: 'clip' },
  target: NODE,
  targets: NODE,
  joints: NODE,
  layers: { type: 'mask' },
  color: { type: 'color', label: 'Colour' },
  renderOrder: WHOLE,
  mobility: { choices: ['auto', 'static', 'dynamic'] },
  data: JSON_DATA,
  metadata: JSON_DATA,
  rotation: { type: 'angle' },
  uvSet: { label: 'UV set', choices: [0, 1] },
};

const FIXED: Hint = { readOnly: true };
const ROWS: Hints = {
  count: FIXED,
  texts: FIXED,
  gpuRows: FIXED,
  time: { blank: [-Infinity, Infinity] },
  classes: { type: 'json', optional: true },
  colorBy: { label: 'Colour by', choices: ['value', 'class', 'none'] },
  palette: { type: 'color' },
};

const BY_KIND: Readonly<Record<string, Hints>> = {
  'helio.meshRenderer': { material: { ...MATERIAL, label: 'Override' }, materials: { ...MATERIAL, label: 'Slots' } },
  'helio.camera': {
    projection: {
      choices: ['perspective', 'orthographic'],
      also: (projection) => ({ near: 0.1, ...(projection === 'orthographic' ? { height: 10, far: 10_000 } : {}) }),
    },
    fovY: { type: 'angle', label: 'Field of view', min: 1, max: 179 },
    aspect: { blank: 16 / 9, step: 0.01 },
  },
  'helio.light': {
    type: { choices: ['directional', 'point', 'spot'] },
    intensity: AMOUNT,
    range: whenIs('type', 'point', 'spot'),
    innerAngle: { type: 'angle', min: 0, max: 90, ...whenIs('type', 'spot') },
    outerAngle: { type: 'angle', min: 0, max: 90, ...whenIs('type', 'spot') },
  },
  'helio.probe': { resolution: { choices: [16, 32, 64, 128, 256, 512, 1024, 2048] } },
  'helio.trigger': {
    shape: { choices: ['box', 'sphere'] },
    size: whenIs('shape', 'box'),
    radius: whenIs('shape', 'sphere'),
  },
  'helio.section': {
    shape: { choices: ['plane', 'box'] },
    size: whenIs('shape', 'box'),
    capColor: { type: 'color', label: 'Cap colour', blank: [0.8, 0.2, 0.1, 1] },
  },
  'helio.scripts': { run: JSON_DATA },
  'helio.physicsProxy': { leader: { choices: ['body', 'node'] } },
  'helio.gpuInstance': { index: FIXED },
  'helio.animation': { rest: NEVER, fade: NEVER, layer: WHOLE, weight: { ...AMOUNT, step: 0.01 } },
  'helio.morph': { weights: { step: 0.01 } },
  'helio.constraint': { parent: RULE, copyPosition: RULE, copyRotation: RULE, lookAt: RULE, copyScale: RULE },
  'helio.shotList': { camera: NODE, clock: NODE },
  'helio.instanceSet': ROWS,
  'helio.dataLayer': { ...ROWS, type: FIXED },
  mesh: { lods: { label: 'Levels of detail' } },
  material: {
    baseColor: { type: 'color', label: 'Base colour' },
    emissive: { type: 'color' },
    specular: { type: 'color' },
    emissiveStrength: { ...AMOUNT, label: 'Emissive gain' },
    metallic: SHARE,
    roughness: SHARE,
    glossiness: SHARE,
    alphaMode: { choices: ['opaque', 'mask', 'blend'] },
    alphaCutoff: { ...SHARE, ...whenIs('alphaMode', 'mask') },
    baseColorTexture: slot('Colour map'),
    metallicRoughnessTexture: slot('Metal-rough'),
    normalTexture: slot('Normal map'),
    occlusionTexture: slot('Occlusion map'),
    emissiveTexture: slot('Emissive map'),
    normalScale: whenSet('normalTexture'),
    occlusionStrength: { ...SHARE, label: 'Occlusion', ...whenSet('occlusionTexture') },
    code: { type: 'code', label: 'WGSL' },
    values: JSON_DATA,
    parameters: { isFree: true },
  },
  texture: {
    image: NEVER,
    wrapU: WRAP,
    wrapV: WRAP,
    magFilter: FILTER,
    minFilter: FILTER,
    mipmapFilter: { choices: ['linear', 'nearest', 'none'] },
  },
  geometry: {
    joints: {},
    topology: FIXED,
    vertexCount: FIXED,
    bounds: FIXED,
    morphTargets: FIXED,
    uvs: { label: 'UVs' },
    uvs1: { label: 'UVs 1' },
    colors: { label: 'Colours' },
  },
  clip: { target: {}, tracks: FIXED, duration: FIXED },
  prefab: { content: NEVER, ids: NEVER },
  view: {
    minPixelSize: { ...AMOUNT, label: 'Min pixel size' },
    lodBias: { label: 'LOD bias' },
    lodHysteresis: { ...AMOUNT, label: 'LOD hysteresis', step: 0.01 },
    shadowLodBias: { label: 'Shadow LOD' },
    shadowDistance: { label: 'Shadow reach', step: 1 },
  },
};

/** For a built-in kind of component, by its name, or a kind of resource. */
export const hintsOf = (kind: string): Hints => ({ ...SHARED, ...BY_KIND[kind] });

/** For a kind that a program or a file defined. */
export function hintsOfFields(fields: Fields): Hints {
  const hintOf = (type: Fields[string]): Hint =>
    /^(number|boolean|string|vec\d)$/.test(type) ? {} : { type: type as Hint['type'], optional: true };
  return Object.fromEntries(Object.entries(fields).map(([name, type]) => [name, { ...hintOf(type), label: name }]));
}

/** `'castShadow'` gives "Cast shadow". */
export function wordsOf(name: string): string {
  const words = name
    .replace(/([a-z])([A-Z])(?=[a-z])/g, (_, a, b) => `${a} ${b.toLowerCase()}`)
    .replace(/([a-z])([A-Z])$/, '$1 $2');
  return words.charAt(0).toUpperCase() + words.slice(1);
}
