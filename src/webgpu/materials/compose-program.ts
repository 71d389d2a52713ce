import { HelioError } from '../../base/errors.ts';
import { hooksOf, type MaterialShader } from '../../graph/resources/material-shader.ts';
import cameraSource from '../camera/camera.wgsl';
import capSource from '../caps/cap.wgsl';
import deformSource from '../draws/deform.wgsl';
import placeSource from '../draws/place.wgsl';
import { rowCode } from '../draws/row-code.ts';
import vertexSource from '../draws/vertex.wgsl';
import ambientSource from '../environment/ambient.wgsl';
import directSource from '../lights/direct.wgsl';
import lightsSource from '../lights/lights.wgsl';
import entriesSource from '../passes/entries.wgsl';
import lookSource from '../passes/look.wgsl';
import shadowsSource from '../shadows/shadows.wgsl';
import brdfSource from './brdf.wgsl';
import layersSource from './layers.wgsl';
import materialSource from './material.wgsl';
import noLayersSource from './no-layers.wgsl';

const SOURCES = [
  cameraSource,
  vertexSource,
  lookSource,
  materialSource,
  brdfSource,
  ambientSource,
  lightsSource,
  shadowsSource,
  directSource,
  entriesSource,
];

const NO_DISPLACE = 'fn displace(vertex: Vertex) -> vec3f { return vec3f(0); }';
const NO_SHADE = 'fn shade(surface: ptr<function, Surface>) {}';

const DECLARATION = /^(?:@.*\) )?(?:fn|const|struct|alias|var(?:<.*?>)?) (\w+)/gm;
/** What a material's own code may use, and the entry points. */
const KEPT =
  /^(Vertex|Surface|\w+(Texture|Sampler)|place|placeCaster|paint|paintSamples|paintGhost|cutCaster|identify)$/;

/** Which files a module is composed of. */
export interface ProgramKind {
  /** Whether it is for nodes with rows, whose points and lines are quads. */
  readonly forRows: boolean;
  /** Whether it is for materials with clearcoat, sheen or transmission. */
  readonly isLayered: boolean;
}

/** All that tells one shader module from another: the code, and the names and widths of the parameters. */
export function programKey({ code, parameters }: MaterialShader): string {
  const fields = Object.entries(parameters).map(
    ([name, value]) => `@align(16) ${name}: ${typeof value === 'number' ? 'f32' : `vec${value.length}f`},`,
  );
  if (fields.length === 0) return code;
  return `${code}\nstruct HelioParameters { ${fields.join(' ')} }\n@group(2) @binding(1) var<uniform> parameters: HelioParameters;`;
}

/** A material's own code comes first, so that the compiler's line numbers are its author's. */
export function composeProgram(shader: MaterialShader | null, { forRows, isLayered }: ProgramKind): string {
  const placing = forRows ? [rowCode.loaded.rowsSource] : [placeSource, deformSource, capSource];
  const engine = [...SOURCES, ...placing, isLayered ? layersSource : noLayersSource].join('\n');
  if (!shader) return [engine, NO_DISPLACE, NO_SHADE].join('\n');
  const { shade, displace } = hooksOf(shader.code);
  return [programKey(shader), withPrivateNames(engine), displace ? '' : NO_DISPLACE, shade ? '' : NO_SHADE].join('\n');
}

/** WGSL has one scope for a whole module. With ours prefixed, a material is free to have a `PI` or a `direction`. */
function withPrivateNames(source: string): string {
  const names = Array.from(source.matchAll(DECLARATION), ([, name]) => name).filter((name) => !KEPT.test(name));
  return source.replace(new RegExp(`\\b(${names.join('|')})\\b`, 'g'), 'helio_$1');
}

/** Says where a material's own code is wrong, or else what the pipeline was refused for. */
export async function describeFailure(module: GPUShaderModule, shader: MaterialShader | null, cause: unknown) {
  const { messages } = await module.getCompilationInfo();
  const error = [...messages].find(({ type }) => type === 'error');
  const ownLines = shader?.code.split('\n').length ?? 0;
  const place = error && error.lineNum <= ownLines ? `line ${error.lineNum}, column ${error.linePos}: ` : '';
  const why = (error ?? (cause as Error)).message.split('\n')[0];
  const code = shader ? 'INVALID_ARGUMENT' : 'UNSUPPORTED';
  return new HelioError(code, `${module.label} does not compile: ${place}${why}`, { cause });
}
