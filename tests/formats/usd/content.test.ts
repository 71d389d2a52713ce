// What a stage draws, by hand calculation from the schemas.
import { Scene } from 'helio-scene';
import { animationsOf } from 'helio-scene/animation';
import { querySphere } from 'helio-scene/queries';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { mapPoint } from '../../../src/base/affine.ts';
import { expectNear, from } from '../../support/cube-scene.ts';
import { layer, ops, prim, SQUARE } from '../../support/usd-cases.ts';
import { load } from '../../support/usd-stage.ts';

async function open(files, options) {
  const [scene, asset] = [new Scene(), await load(files, options)];
  const root = scene.instantiate(asset);
  const partsOf = (path) =>
    scene.meshes.get(scene.getMesh(scene.findById(path))).primitives.map(({ geometry, material }) => ({
      geometry: scene.geometries.get(geometry),
      material: scene.materials.get(material),
    }));
  const placed = (path, point) => {
    const m = scene.getWorldMatrix(scene.findById(path));
    return [0, 1, 2].map((i) => m[i] * point[0] + m[4 + i] * point[1] + m[8 + i] * point[2] + m[12 + i]);
  };
  return { scene, asset, root, partsOf, placed };
}

test.each(['metersPerUnit = 0.01', ''])('Z up and centimetres become Y up and metres: "%s"', async (unit) => {
  const { placed } = await open(layer(prim('def Xform "A"'), `upAxis = "Z"\n${unit}`));
  expectNear(placed('/A', [100, 200, 300]), [1, 3, -2]);
});

test('operations apply from the last to the first, about their pivot', async () => {
  const stack = ops(
    'double3 xformOp:translate = (10, 0, 0)',
    'float3 xformOp:translate:pivot = (1, 0, 0)',
    'float3 xformOp:rotateXYZ = (90, 0, 90)',
    '!invert!xformOp:translate:pivot',
  );
  const { placed } = await open(layer(prim('def Xform "A"', stack)));
  expectNear([...placed('/A', [2, 0, 0]), ...placed('/A', [100, 200, 300])], [11, 1, 0, 311, 99, 200]);
});

describe('a mesh', () => {
  // An L of 3 squares, from the corner at which a fan would cover the notch.
  const L = `
    point3f[] points = [(2, 1, 0), (1, 1, 0), (1, 2, 0), (0, 2, 0), (0, 0, 0), (2, 0, 0)]
    int[] faceVertexCounts = [6]
    int[] faceVertexIndices = [0, 1, 2, 3, 4, 5]`;
  const STRIP = `
    point3f[] points = [(0, 0, 0), (1, 0, 0), (2, 0, 0), (3, 0, 0), (0, 1, 0), (1, 1, 0), (2, 1, 0), (3, 1, 0)]
    int[] faceVertexCounts = [4, 4, 4]
    int[] faceVertexIndices = [0, 1, 5, 4, 1, 2, 6, 5, 2, 3, 7, 6]
    uniform token subdivisionScheme = "none"`;

  test.each([
    ['rightHanded', 1],
    ['leftHanded', -1],
  ])('with a concave face is covered exactly, and faces the way that %s says', async (orientation, facing) => {
    const { scene, partsOf, asset } = await open(
      layer(prim('def Mesh "L"', L, `uniform token orientation = "${orientation}"`)),
    );
    const hits = (side) =>
      [
        [0.5, 1.5],
        [1.5, 0.5],
        [0.4, 0.3],
        [1.3, 1.3],
      ].map(([x, y]) => scene.raycast({ origin: [x, y, side], direction: [0, 0, -side] }) !== null);
    expect([hits(facing), hits(-facing)]).toEqual([
      [true, true, true, false],
      [false, false, false, false],
    ]);
    expectNear(partsOf('/L')[0].geometry.normals.slice(0, 3), [0, 0, facing]);
    expect(asset.warnings).toEqual(['stage.usda: "/L": a subdivision surface is drawn as its cage']);
  });

  test('splits a point only where its corners differ, and turns v over', async () => {
    const { partsOf } = await open(
      layer(
        prim(
          'def Mesh "M"',
          STRIP,
          'color3f[] primvars:displayColor = [(1, 0, 0), (1, 0, 0), (0, 0, 1)] (interpolation = "uniform")',
          'texCoord2f[] primvars:map1 = [(0, 0), (0, 0.75)] (interpolation = "faceVarying")',
          'int[] primvars:map1:indices = [0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1]',
        ),
      ),
    );
    const [{ geometry }] = partsOf('/M');
    const { positions, uvs, colors, indices } = geometry;
    expect([geometry.vertexCount, indices.length]).toEqual([10, 18]);
    indices.forEach((vertex, corner) => {
      expect([uvs[vertex * 2 + 1], colors[vertex * 4 + 2]]).toEqual([
        positions[vertex * 3 + 1] ? 0.25 : 1,
        corner < 12 ? 0 : 1,
      ]);
    });
  });

  test('has a primitive for each subset and one for the rest, and none for its holes', async () => {
    const subset = prim(
      'def GeomSubset "Left"',
      'uniform token familyName = "materialBind"',
      'int[] indices = [0]',
      'rel material:binding = </Look>',
    );
    const { partsOf } = await open(
      layer(`${prim('def Mesh "M"', STRIP, 'int[] holeIndices = [1]', subset)}\n${surface()}`),
    );
    expect(
      partsOf('/M').map(({ geometry, material }) => [material.name, geometry.bounds.min[0], geometry.bounds.max[0]]),
    ).toEqual([
      ['Look', 0, 1],
      ['displayColor', 2, 3],
    ]);
  });

  test("takes an ancestor's constant colour as its node's, so that colours split no draw", async () => {
    const group = (name, color) =>
      prim(
        `def Xform "${name}"`,
        `color3f[] primvars:displayColor = [${color}]`,
        prim('def "M" (references = </Shape>)'),
      );
    const { scene } = await open(
      layer([prim('over Mesh "Shape"', SQUARE), group('A', '(1, 0, 0)'), group('B', '(0, 1, 0)')].join('\n')),
    );
    const view = scene.createView();
    view.setCamera({ position: [0, 0, 5] });
    view.cull();
    expect([scene.getColor(scene.findById('/B/M')), view.visibleCount, view.drawCount]).toEqual([[0, 1, 0, 1], 2, 1]);
  });
});

test('points are points, and curves are lines', async () => {
  const points = 'point3f[] points = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (5, 0, 0), (6, 0, 0)]';
  const curves = prim(
    'def BasisCurves "C"',
    points,
    'int[] curveVertexCounts = [3, 2]',
    'uniform token type = "linear"',
    'uniform token wrap = "periodic"',
  );
  const { partsOf } = await open(layer(`${prim('def Points "P"', points)}\n${curves}`));
  expect(partsOf('/P')[0].geometry).toMatchObject({ topology: 'points', vertexCount: 5 });
  expect(Array.from(partsOf('/C')[0].geometry.indices)).toEqual([0, 1, 1, 2, 2, 0, 3, 4]);
});

/** The material `/Look`, whose surface has these inputs and these shaders beside it. */
function surface(inputs = [], ...others) {
  const shader = prim('def Shader "Surface"', 'uniform token info:id = "UsdPreviewSurface"', ...inputs);
  return prim('def Material "Look"', 'token outputs:surface.connect = <Surface.outputs:surface>', shader, ...others);
}

describe('a preview surface', () => {
  const texture = (name, file, ...inputs) =>
    prim(`def Shader "${name}"`, 'uniform token info:id = "UsdUVTexture"', `asset inputs:file = @${file}@`, ...inputs);
  const fed = (input, output) => `float inputs:${input}.connect = </Look/${output}>`;
  const png = (...pixel) =>
    sharp(Uint8Array.from(pixel), { raw: { width: 1, height: 1, channels: 4 } })
      .png()
      .toBuffer();

  async function lookOf(material, images = {}, ...meshLines) {
    const mesh = prim('def Mesh "M"', SQUARE, 'rel material:binding = </Look>', ...meshLines);
    const { scene, partsOf, asset } = await open({ 'stage.usda': layer(`${mesh}\n${material}`), ...images });
    const [part] = partsOf('/M');
    return { ...part, warnings: asset.warnings, textureOf: (slot) => scene.textures.get(part.material[slot].texture) };
  }

  test("has USD's defaults, and takes values through the material's own inputs", async () => {
    const inputs = [
      'float inputs:opacity = 0.5',
      'float inputs:metallic.connect = </Look.inputs:shine>',
      'color3f inputs:emissiveColor = (4, 2, 0)',
    ];
    const { material } = await lookOf(
      surface(inputs, 'float inputs:shine = 0.75'),
      {},
      'uniform bool doubleSided = true',
    );
    expect(material).toMatchObject({
      baseColor: [0.18, 0.18, 0.18, 0.5],
      alphaMode: 'blend',
      roughness: 0.5,
      metallic: 0.75,
    });
    expect(material).toMatchObject({ emissive: [1, 0.5, 0], emissiveStrength: 4, doubleSided: true });
  });

  test('uses an image as it is where it fits, with its scale as a factor', async () => {
    const bytes = await png(10, 20, 30, 40);
    const inputs = [
      fed('diffuseColor', 'T.outputs:rgb'),
      fed('opacity', 'T.outputs:a'),
      'float inputs:opacityThreshold = 0.25',
    ];
    const shader = texture(
      'T',
      'maps/old 50%.png',
      'float4 inputs:scale = (0.5, 1, 1, 1)',
      'token inputs:wrapS = "mirror"',
    );
    const { material, textureOf } = await lookOf(surface(inputs, shader), { 'maps/old 50%.png': bytes });
    expect(material).toMatchObject({ baseColor: [0.5, 1, 1, 1], alphaMode: 'mask', alphaCutoff: 0.25 });
    expect(textureOf('baseColorTexture')).toMatchObject({
      wrapU: 'mirror-repeat',
      image: { bytes: new Uint8Array(bytes) },
    });
  });

  test('packs channels anew where it does not, from PNG and TGA alike', async () => {
    // Two pixels of grey in one run, above two that are spelt out, from the bottom row up.
    const tga = Uint8Array.of(0, 0, 11, ...new Array(9).fill(0), 2, 0, 2, 0, 8, 0, 1, 51, 102, 0x81, 255);
    const inputs = [fed('roughness', 'Gloss.outputs:r'), fed('metallic', 'Metal.outputs:a')];
    const gloss = texture(
      'Gloss',
      'gloss.tga',
      'float4 inputs:scale = (-1, -1, -1, 1)',
      'float4 inputs:bias = (1, 1, 1, 0)',
    );
    const { material, textureOf } = await lookOf(surface(inputs, gloss, texture('Metal', 'metal.png')), {
      'gloss.tga': tga,
      'metal.png': await png(1, 2, 3, 200),
    });
    const { pixels } = textureOf('metallicRoughnessTexture').image;
    expect([material.roughness, material.metallic]).toEqual([1, 1]);
    expect([0, 4, 8, 12].map((at) => [pixels[at + 1], pixels[at + 2]])).toEqual([
      [0, 200],
      [0, 200],
      [204, 200],
      [153, 200],
    ]);
  });

  test('a TGA image in runs that is cut short anywhere is left out', async () => {
    const tga = Uint8Array.of(0, 0, 11, ...new Array(9).fill(0), 2, 0, 2, 0, 8, 0, 1, 51, 102, 0x81, 255);
    const shaders = surface([fed('roughness', 'Gloss.outputs:r')], texture('Gloss', 'gloss.tga'));
    for (let length = 1; length < tga.length; length++) {
      const { material } = await lookOf(shaders, { 'gloss.tga': tga.slice(0, length) });
      expect(material.metallicRoughnessTexture).toBeNull();
    }
  });

  test('has its clearcoat, with the roughness that USD gives by default', async () => {
    const { material } = await lookOf(surface(['float inputs:clearcoat = 0.75']));
    expect(material.extensions.KHR_materials_clearcoat.values).toEqual({
      clearcoatFactor: 0.75,
      clearcoatRoughnessFactor: 0.01,
    });
  });

  test('reads the primvar that its texture names, and places the texture as UsdTransform2d does', async () => {
    const reader = prim(
      'def Shader "R"',
      'uniform token info:id = "UsdPrimvarReader_float2"',
      'string inputs:varname = "decal"',
    );
    const move = prim(
      'def Shader "X"',
      'uniform token info:id = "UsdTransform2d"',
      fed('in', 'R.outputs:result'),
      'float2 inputs:scale = (2, 3)',
      'float inputs:rotation = 90',
      'float2 inputs:translation = (0.1, 0.2)',
    );
    const shaders = [texture('T', 'a.png', fed('st', 'X.outputs:result')), move, reader];
    const primvars = ['texCoord2f[] primvars:st = [(9, 9)]', 'texCoord2f[] primvars:decal = [(0.5, 0.25)]'];
    const { material, geometry } = await lookOf(
      surface([fed('diffuseColor', 'T.outputs:rgb')], ...shaders),
      { 'a.png': await png(0, 0, 0, 0) },
      ...primvars,
    );
    const { scale, rotation, offset } = material.baseColorTexture;
    const [cos, sin] = [Math.cos(rotation), Math.sin(rotation)];
    const glTF = [
      cos * scale[0],
      sin * scale[1],
      0,
      offset[0],
      -sin * scale[0],
      cos * scale[1],
      0,
      offset[1],
      0,
      0,
      0,
      0,
    ];
    // (0.5, 0.25) is scaled to (1, 0.75), turned to (−0.75, 1) and moved to (−0.65, 1.2), which is −0.2 from the top.
    expectNear(mapPoint(glTF, [geometry.uvs[0], geometry.uvs[1], 0]), [-0.65, -0.2, 0]);
  });

  test('falls back where an image is missing, and tells of that and of all that is not drawn', async () => {
    const inputs = [
      fed('diffuseColor', 'T.outputs:rgb'),
      'float inputs:displacement = 1',
      fed('roughness', 'N.outputs:out'),
    ];
    const noise = prim('def Shader "N"', 'uniform token info:id = "ND_noise3d_float"');
    const { material, warnings } = await lookOf(
      surface(inputs, texture('T', 'gone.png', 'float4 inputs:fallback = (0, 1, 0, 1)'), noise),
    );
    expect(material).toMatchObject({ baseColor: [0, 1, 0, 1], baseColorTexture: null });
    expect(warnings).toEqual(
      ['displacement', 'ND_noise3d_float', 'gone.png'].map((name) => expect.stringContaining(`"${name}"`)),
    );
  });
});

test("a camera's lens comes from its film back, its lengths are in metres, and it can zoom", async () => {
  const back = 'float horizontalAperture = 40\nfloat verticalAperture = 20\nfloat2 clippingRange = (10, 5000)';
  const zoom = prim(
    'def Camera "Zoom"',
    back,
    'float focalLength.timeSamples = { 0: 10, 24: 30 }',
    'float horizontalApertureOffset = 10',
  );
  const { scene, root } = await open(
    layer(`${zoom}\n${prim('def Camera "Flat"', back, 'token projection = "orthographic"')}`, ''),
  );
  const lens = (path) => scene.cameras.get(scene.findById(path));
  expect(lens('/Zoom')).toMatchObject({ fovY: Math.PI / 2, aspect: 2, near: 0.1, far: 50, shift: [0.25, 0] });
  expect(lens('/Flat')).toMatchObject({ projection: 'orthographic', height: 0.02 });
  animationsOf(scene).play(root);
  scene.update(0.5);
  expect(lens('/Zoom').fovY).toBeCloseTo(2 * Math.atan(10 / 20), 3);
});

test('a light is as bright from straight ahead as its luminance over its area', async () => {
  const lights = {
    'DistantLight "Sun"': 'float inputs:intensity = 3\nbool inputs:normalize = 1\nfloat inputs:exposure = 2',
    'SphereLight "Bulb"': 'float inputs:intensity = 1000\nfloat inputs:radius = 10\ncolor3f inputs:color = (1, 0.5, 0)',
    'RectLight "Panel"': 'float intensity = 10\nfloat width = 200\nfloat height = 100',
    'SphereLight "Spot"': 'float inputs:shaping:cone:angle = 30\nfloat inputs:shaping:cone:softness = 0.5',
    'DomeLight "Sky"': '',
  };
  const { scene, asset } = await open(
    layer(
      Object.entries(lights)
        .map(([head, body]) => prim(`def ${head}`, body))
        .join('\n'),
      '',
    ),
  );
  const light = (path) => scene.lights.get(scene.findById(path));
  expect(light('/Sun')).toMatchObject({ type: 'directional', intensity: 12 });
  expect(light('/Bulb')).toMatchObject({ type: 'point', color: [1, 0.5, 0], intensity: expect.closeTo(10 * Math.PI) });
  expect(light('/Panel')).toMatchObject({ type: 'spot', intensity: expect.closeTo(20), outerAngle: Math.PI / 2 });
  expectNear([light('/Spot').innerAngle, light('/Spot').outerAngle], [Math.PI / 12, Math.PI / 6]);
  expect(asset.warnings).toEqual([expect.stringContaining('"DomeLight" is not drawn')]);
});

test('point instancers nest, hide by id, and share one geometry', async () => {
  const instancer = (name, prototype, step, ...more) =>
    prim(
      `def PointInstancer "${name}"`,
      `rel prototypes = <${prototype}>`,
      'int[] protoIndices = [0, 0, 0]',
      `point3f[] positions = [${[0, 1, 2].map((i) => `(${step.map((x) => x * i)})`)}]`,
      ...more,
    );
  const { scene } = await open(
    layer(
      instancer(
        'Forest',
        '/Forest/Row',
        [0, 10, 0],
        'int64[] invisibleIds = [1]',
        instancer('Row', '/Forest/Row/Tree', [5, 0, 0], prim('def Cube "Tree"')),
      ),
    ),
  );
  expect([
    querySphere(scene, { center: [0, 0, 0], radius: 99 }).length,
    scene.meshRenderers.count,
    scene.geometries.count,
  ]).toEqual([6, 9, 1]);
  expect([scene.getId(scene.getParent(scene.raycast(from(10, 20)).node)), scene.raycast(from(5, 10))]).toEqual([
    '/Forest[2]',
    null,
  ]);
});
