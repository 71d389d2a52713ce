// Reads a material's network of shaders: a UsdPreviewSurface, and the textures and primvars that feed it.
import { quote } from '../../../base/errors.ts';
import type { TextureWrap } from '../../../graph/resources/texture.ts';
import type { TextureSlotOptions } from '../../../graph/resources/texture-slot.ts';
import type { Place } from '../compose/files.ts';
import type { Prim } from '../compose/prim.ts';
import { AssetPath, isNumbers } from '../layer/layer.ts';
import { splitProperty } from '../layer/paths.ts';
import { radians } from './transform.ts';

/** One output of a UsdUVTexture. */
export interface TextureInput {
  readonly asset: string;
  readonly anchor: Place;
  /** Of r, g, b, a: the channel that gives each part of the input. */
  readonly channels: readonly number[];
  readonly scale: readonly number[];
  readonly bias: readonly number[];
  readonly colorSpace: string;
  readonly wrap: readonly TextureWrap[];
  readonly uvName: string;
  readonly placement: Pick<TextureSlotOptions, 'scale' | 'rotation' | 'offset'>;
}

export interface Input {
  /** With a texture, it stands in if the image cannot be had. */
  readonly value: readonly number[];
  readonly texture?: TextureInput;
  readonly primvar?: string;
}

/** Connections pass through materials and node graphs, and could go round for ever. */
const MAX_HOPS = 64;
const WRAPS = new Map<string, TextureWrap>([
  ['clamp', 'clamp-to-edge'],
  ['black', 'clamp-to-edge'],
  ['mirror', 'mirror-repeat'],
]);

/** MaterialX has the same nodes under longer names. */
const idOf = (shader: Prim): string => shader.token('info:id').replace(/^ND_/, '');

/** The shader and output that an attribute is connected to; and the outermost attribute on the way that has a value. */
function follow(start: Prim, startName: string): { shader?: Prim; output: string; holder: Prim; name: string } {
  const held = { holder: start, name: startName };
  for (let [prim, name, hops] = [start, startName, 0]; hops < MAX_HOPS; hops++) {
    if (prim.attribute(name)) [held.holder, held.name] = [prim, name];
    const [path = ''] = prim.targets(name, 'connectionPaths');
    const [primPath, property] = splitProperty(path);
    const source = property === '' ? null : prim.find(primPath);
    if (!source) break;
    if (source.type === 'Shader' && property.startsWith('outputs:'))
      return { shader: source, output: property.slice(8), ...held };
    [prim, name] = [source, property];
  }
  return { output: '', ...held };
}

function numbersOf(shader: Prim, input: string, blank: readonly number[]): number[] {
  const { holder, name } = follow(shader, `inputs:${input}`);
  const value = holder.value(name);
  const given = isNumbers(value)
    ? value
    : typeof value === 'number' || typeof value === 'boolean'
      ? blank.map(() => +value)
      : [];
  return blank.map((part, i) => (Number.isFinite(given[i]) ? given[i] : part));
}

function textOf(shader: Prim, input: string): string {
  const { holder, name } = follow(shader, `inputs:${input}`);
  return holder.token(name);
}

export function previewSurfaceOf(material: Prim): Prim | null {
  const shaders = ['outputs:surface', 'outputs:mtlx:surface'].map((name) => follow(material, name).shader);
  return shaders.find((shader) => shader && idOf(shader).startsWith('UsdPreviewSurface')) ?? null;
}

/** `blank` is the input's default, and tells its width. */
export function readInput(surface: Prim, input: string, blank: readonly number[]): Input {
  const { shader, output } = follow(surface, `inputs:${input}`);
  const value = numbersOf(surface, input, blank);
  if (!shader) return { value };
  if (idOf(shader).startsWith('UsdPrimvarReader')) return { value, primvar: textOf(shader, 'varname') };
  if (idOf(shader).startsWith('UsdUVTexture')) return readTexture(shader, output, value);
  shader.warn(`the shader ${quote(shader.token('info:id'))} is not read, so ${quote(input)} keeps its own value`);
  return { value };
}

function readTexture(shader: Prim, output: string, own: readonly number[]): Input {
  const channels = own.map((_, i) => (output.length === 1 ? Math.max('rgba'.indexOf(output), 0) : i));
  const partsOf = (input: string, blank: number[]) =>
    channels.map((channel) => numbersOf(shader, input, blank)[channel]);
  const value = shader.attribute('inputs:fallback') ? partsOf('fallback', [0, 0, 0, 1]) : own;
  const { holder, name } = follow(shader, 'inputs:file');
  const file = holder.value(name);
  if (!(file instanceof AssetPath) || file.path === '') return { value };
  if (file.path.includes('<UDIM>')) shader.warn('of a UDIM texture, only the tile 1001 is read');
  const wraps = ['wrapS', 'wrapT'].map((input) => textOf(shader, input));
  if (wraps.includes('black')) shader.warn('a texture that is black beyond its edge is clamped instead');
  const texture = {
    asset: file.path.replace('<UDIM>', '1001'),
    anchor: holder.attribute(name)?.layer.place as Place,
    channels,
    scale: partsOf('scale', [1, 1, 1, 1]),
    bias: partsOf('bias', [0, 0, 0, 0]),
    colorSpace: textOf(shader, 'sourceColorSpace'),
    wrap: wraps.map((wrap) => WRAPS.get(wrap) ?? 'repeat'),
    ...readCoordinates(shader),
  };
  return { value, texture };
}

function readCoordinates(texture: Prim): Pick<TextureInput, 'uvName' | 'placement'> {
  let source = follow(texture, 'inputs:st').shader;
  let placement = {};
  if (source && idOf(source).startsWith('UsdTransform2d')) {
    const [scale, [x, y]] = [numbersOf(source, 'scale', [1, 1]), numbersOf(source, 'translation', [0, 0])];
    const rotation = radians(numbersOf(source, 'rotation', [0])[0]);
    // The same map, for coordinates that start at the top.
    placement = { scale, rotation, offset: [x - scale[1] * Math.sin(rotation), 1 - y - scale[1] * Math.cos(rotation)] };
    source = follow(source, 'inputs:in').shader;
  }
  if (source && !idOf(source).startsWith('UsdPrimvarReader')) {
    source.warn(`the shader ${quote(source.token('info:id'))} is not read, so a texture takes the primvar "st"`);
  }
  return { uvName: (source && textOf(source, 'varname')) || 'st', placement };
}
