// Stages of text layers: the scanner, composition and conversion.
import { loadUsd } from 'helio-scene/usd';
import { CASES, layer, ops, prim, SQUARE } from '../../usd-cases.ts';
import { randomStage } from '../../usd-random.ts';
import { mutateBytes, mutateFile, mutateText, oneOf } from '../mutate.ts';
import { refusedOrUsable, useAsset } from '../oracle.ts';

const shader = (name, id, ...lines) => prim(`def Shader "${name}"`, `uniform token info:id = "${id}"`, ...lines);

/** What the cases that OpenUSD checks do not have: paint, textures, strands, lenses and lights. */
const STUDIO = {
  'root.usda': layer(
    [
      prim(
        'def Mesh "Card"',
        SQUARE.replace('[4]', '[4, 3]').replace('2, 3]', '2, 3, 0, 2, 1]').replace('(1, 1, 0)', '(0.2, 0.2, 0)'),
        'int[] holeIndices = []',
        'normal3f[] normals = [(0, 0, 1), (0, 0, -1)] (interpolation = "uniform")',
        'texCoord2f[] primvars:st = [(0, 0), (1, 1)] (interpolation = "faceVarying")',
        'int[] primvars:st:indices = [0, 1, 0, 1, 1, 0, 1]',
        'float[] primvars:displayOpacity = [1, 0.5, 1, 1] (interpolation = "vertex"; elementSize = 1)',
        prim('def GeomSubset "Front"', 'int[] indices = [0]', 'rel material:binding = </Paint>'),
      ),
      prim(
        'def Material "Paint"',
        'token outputs:surface.connect = </Paint/Surface.outputs:surface>',
        shader(
          'Surface',
          'UsdPreviewSurface',
          'color3f inputs:diffuseColor.connect = </Paint/Image.outputs:rgb>',
          'float inputs:roughness.connect = </Paint/Image.outputs:a>',
          'color3f inputs:emissiveColor = (2, 1, 0)',
          'float inputs:opacity = 0.5\nfloat inputs:opacityThreshold = 0.25',
        ),
        shader(
          'Image',
          'UsdUVTexture',
          'asset inputs:file = @paint.tga@',
          'float4 inputs:scale = (1, 2, 1, 1)\nfloat4 inputs:bias = (0, 0, 0.1, 0)',
          'float2 inputs:st.connect = </Paint/Place.outputs:result>',
        ),
        shader('Place', 'UsdTransform2d', 'float inputs:rotation = 30\nfloat2 inputs:scale = (2, 2)'),
      ),
      prim(
        'def BasisCurves "Hair"',
        'point3f[] points = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 0, 1), (0, 1, 1)]',
        'int[] curveVertexCounts = [3, 2]\nuniform token wrap = "periodic"',
        'color3f[] primvars:displayColor = [(1, 0, 0), (0, 1, 0)] (interpolation = "uniform")',
      ),
      prim('def Points "Dust"', 'point3f[] points = [(0, 0, 0), (1, 2, 3)]'),
      prim(
        'def Camera "Eye"',
        ops('float xformOp:rotateY.timeSamples = { 0: 0, 10: 90 }'),
        'float focalLength.timeSamples = { 0: 50, 10: 80 }',
        'float2 clippingRange = (0.1, 100)\nfloat verticalAperture = 15',
      ),
      prim(
        'def SphereLight "Bulb"',
        'float inputs:intensity.timeSamples = { 0: 5, 10: 9 }',
        'float inputs:exposure = 2\nfloat inputs:radius = 0.1\nfloat inputs:shaping:cone:angle = 40',
      ),
    ].join('\n'),
    'metersPerUnit = 0.5\nupAxis = "Z"\ntimeCodesPerSecond = 24\nstartTimeCode = 0\nendTimeCode = 10',
  ),
  // Two by two pixels of 32 bits, in runs.
  'paint.tga': Buffer.of(0, 0, 10, ...Array(9).fill(0), 2, 0, 2, 0, 32, 0, 130, 1, 2, 3, 4, 0, 5, 6, 7, 8),
};

export const asBytes = (files) =>
  Object.fromEntries(Object.entries(files).map(([path, file]) => [path, Buffer.from(file)]));

const ALL_TEXT = [STUDIO, ...Object.values(CASES)].map((files) => Object.values(files)[0]).join('\n');
/** Paths, asset paths, strings, lists, samples, metadata, types, and whole lines of a property. */
const PARTS = [
  /<[^<>\n]*>/g,
  /@[^@\n]*@/g,
  /"[^"\n]*"/g,
  /(?<== )(\[.*\]|\(.*\)|\{.*\}|[-\d.]+|".*")/g,
  /^\w.* = .*[^{(]$/gm,
  /(?<=def )\w+/g,
  /^\w+(\[\])? /gm,
];

/** Swaps a part for one of its kind, from this file or from any seed. */
function swapPart(bytes, random) {
  const text = Buffer.from(bytes).toString();
  const kind = random.pick(PARTS);
  const { 0: old, index } = random.pick([...text.matchAll(kind)]);
  const other = random.pick((random.chance(0.5) ? text : ALL_TEXT).match(kind));
  const part = kind.multiline && random.chance(0.5) ? `${other}\n${old}` : other;
  return Buffer.from(text.slice(0, index) + part + text.slice(index + old.length));
}

export default {
  seeds: () =>
    [STUDIO, STUDIO, STUDIO, ...Object.values(CASES), ...[19, 20, 22].map((seed) => randomStage(seed, true))].map(
      asBytes,
    ),
  mutate: (bytes, random, path) =>
    path.endsWith('.tga')
      ? mutateBytes(bytes, random)
      : mutateFile(bytes, random, () =>
          oneOf(
            random,
            () => mutateText(bytes, random),
            () => swapPart(bytes, random),
          ),
        ),
  run: (url, bytes) => refusedOrUsable(() => loadUsd(bytes, { baseUrl: url }), useAsset),
};
