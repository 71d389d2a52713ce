import { checkNumber, checkNumbers, checkObject, checkString, isList } from '../../base/arguments.ts';
import { HelioError, invalid, quote } from '../../base/errors.ts';

/** WGSL of your own, run within the standard material. */
export interface MaterialShaderOptions {
  /** Defines `fn shade(surface: ptr<function, Surface>)`, `fn displace(vertex: Vertex) -> vec3f`, or both. */
  code: string;
  /** The code reads each as `parameters.name`: a number as an `f32`, and 2, 3 or 4 numbers as a vector. */
  parameters?: Readonly<Record<string, number | ArrayLike<number>>>;
  /** How far `displace` may move a vertex, in the mesh's units. Bounds grow by it, for culling. Default: 0. */
  margin?: number;
}

/** A material's own code, with every default filled in. */
export interface MaterialShader extends Readonly<Required<MaterialShaderOptions>> {
  readonly parameters: Readonly<Record<string, number | readonly number[]>>;
}

/** Each takes 16 bytes of a uniform buffer, and every device allows one of 16 KiB. */
const MAX_PARAMETERS = 256;

/** Which of the two functions the code defines. */
export function hooksOf(code: string): { shade: boolean; displace: boolean } {
  const bare = code.replace(/\/\/.*|\/\*[\s\S]*?(\*\/|$)/g, ' ');
  return { shade: /\bfn\s+shade\s*\(/.test(bare), displace: /\bfn\s+displace\s*\(/.test(bare) };
}

export function makeMaterialShader(options: MaterialShaderOptions): MaterialShader {
  const { code, parameters = {}, margin = 0 } = checkObject('shader', options);
  const { shade, displace } = hooksOf(checkString('shader.code', code));
  if (!shade && !displace) throw invalid('shader.code', 'WGSL that defines `fn shade` or `fn displace`', code);
  checkNumber('shader.margin', margin, 0);
  const entries = Object.entries(checkObject('shader.parameters', parameters));
  if (entries.length > MAX_PARAMETERS) {
    throw new HelioError('LIMIT_EXCEEDED', `a shader has up to ${MAX_PARAMETERS} parameters, not ${entries.length}`);
  }
  const checked = entries.map(([name, value]) => [name, checkParameter(name, value)]);
  return Object.freeze({ code, parameters: Object.freeze(Object.fromEntries(checked)), margin });
}

function checkParameter(name: string, value: number | ArrayLike<number>): number | readonly number[] {
  if (!/^[A-Za-z]\w*$/.test(name)) throw invalid("a parameter's name", 'a WGSL identifier', name);
  const label = `the parameter ${quote(name)}`;
  if (!isList(value)) return checkNumber(label, value);
  if (value.length < 2 || value.length > 4) throw invalid(label, 'a number, or 2, 3 or 4 numbers', value);
  return Object.freeze(checkNumbers(label, value, value.length));
}
