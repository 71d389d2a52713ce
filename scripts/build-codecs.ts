// Turns the Draco and Basis Universal decoders into plain modules with their WebAssembly inside. As published, one
// requires Node's `fs` and the other exports nothing, so no bundler could take either to a page unaided.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';

const fromRoot = (path: string) => new URL(`../${path}`, import.meta.url);
const read = (path: string) => readFileSync(fromRoot(`node_modules/${path}`));
const readNotice = (name: string) => readFileSync(fromRoot(`scripts/notices/${name}.txt`));

/**
 * Emscripten's embind writes its bindings as text for `new Function`, which a content security policy forbids. These
 * closures do the same, with the variables that are in scope at each place.
 */
const WITHOUT_EVAL = {
  'newFunc(Function,args)(...closureArgs)': `function (...given) {
    const types = argTypes.slice(isClassMethodFunc ? 1 : 2);
    const destructors = needsDestructorStack ? [] : null;
    const wired = (isClassMethodFunc ? [this, ...given] : given).map((value, i) => types[i].toWireType(destructors, value));
    const result = cppInvokerFunc(cppTargetFunc, ...wired);
    if (destructors) runDestructors(destructors);
    else types.forEach(({ destructorFunction }, i) => destructorFunction?.(wired[i]));
    return returns ? argTypes[0].fromWireType(result) : undefined;
  }`,
  'newFunc(Function,params)(...args)': `(object, callee, destructorsAt, at) => {
    const values = types.map((type) => type.readValueFromPointer((at += type.argPackAdvance) - type.argPackAdvance));
    const result = kind === 1 ? new callee(...values) : callee.call(object, ...values);
    return retType.isVoid ? undefined : emval_returnValue(retType, destructorsAt, result);
  }`,
};

const CODECS = [
  {
    name: 'draco',
    credit: 'Draco, Copyright The Draco Authors',
    script: 'draco3dgltf/draco_decoder_gltf_nodejs.js',
    binary: 'draco3dgltf/draco_decoder_gltf.wasm',
    factory: 'DracoDecoderModule',
  },
  {
    name: 'basis',
    credit: 'Basis Universal, Copyright Binomial LLC',
    script: 'three/examples/jsm/libs/basis/basis_transcoder.js',
    binary: 'three/examples/jsm/libs/basis/basis_transcoder.wasm',
    factory: 'BASIS',
  },
];

/** With these undefined, an Emscripten script takes itself to be outside Node, and reads no file. */
const HIDDEN = 'process, require, module, exports, define, __dirname, __filename';

for (const { name, credit, script, binary, factory } of CODECS) {
  let code = String(read(script)).replaceAll('globalThis.process', 'process');
  for (const [text, closure] of Object.entries(WITHOUT_EVAL)) code = code.replace(text, closure);
  const lines = [
    `/*! ${credit}. Apache License 2.0; see THIRD-PARTY.txt. Changed: wrapped as a module that reads no file and evaluates no text. */`,
    `export const binary = '${read(binary).toString('base64')}';`,
    `const define = (${HIDDEN}) => {\n${code}\nreturn ${factory};\n};`,
    'export const create = (settings) => define()(settings);',
  ];
  writeFileSync(fromRoot(`src/codecs/${name}.generated.js`), `${lines.join('\n')}\n`);
}

const notices = [
  ...['earcut', 'fflate', 'preact', '@preact/signals', '@preact/signals-core', '@lucide/icons'].map(
    (name) => `${name} is included under these terms:\n\n${read(`${name}/LICENSE`)}`,
  ),
  `The decoder of meshoptimizer is included under these terms:\n\n${read('meshoptimizer/LICENSE.md')}`,
  `${CODECS.map(({ credit }) => credit).join(', and\n')}, are included under these terms:`,
  // Neither package holds the text of its licence.
  read('gltf-validator/LICENSE'),
  `Basis Universal holds the decoder of Zstandard, under these terms:\n\n${readNotice('zstandard')}`,
  `Both hold code of Emscripten, under these terms:\n\n${readNotice('emscripten')}`,
];
mkdirSync(fromRoot('.cache'), { recursive: true });
writeFileSync(fromRoot('.cache/THIRD-PARTY.txt'), notices.join('\n\n'));
