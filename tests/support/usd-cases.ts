// Small stages, one for each arc and each part of the schemas. `scripts/usd-reference.ts` records what OpenUSD makes of them.

export const layer = (body, metadata = 'metersPerUnit = 1') => `#usda 1.0\n(\n${metadata}\n)\n${body}\n`;

/** A prim, a line at a time. */
export const prim = (head, ...lines) => `${head}\n{\n${lines.join('\n')}\n}`;

export const ops = (...entries) => {
  const names = entries.map((entry) => (entry.startsWith('!') ? entry : /xformOp[\w:]*/.exec(entry)[0]));
  return [
    ...entries.filter((entry) => !entry.startsWith('!')),
    `uniform token[] xformOpOrder = ${JSON.stringify(names)}`,
  ].join('\n');
};

const at = (x) => ops(`double3 xformOp:translate = (${x}, 0, 0)`);
const size = (length) => `double size = ${length}`;
const slide = ops('double3 xformOp:translate.timeSamples = { 0: (0, 0, 0), 24: (24, 0, 0) }');
const asset = (body, more = '') => layer(body, `defaultPrim = "Asset"\n${more}`);
const TIMED = 'metersPerUnit = 1\nstartTimeCode = 2\nendTimeCode = 48';
const BINDS = '(\nprepend apiSchemas = ["MaterialBindingAPI"]\n)';
const SKEL = '(\nprepend apiSchemas = ["SkelBindingAPI"]\n)';
const shift = (x, y) => `((1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (${x}, ${y}, 0, 1))`;
const variants = (set, choices) =>
  `variantSet "${set}" = {\n${Object.entries(choices)
    .map(([head, body]) => prim(head.includes('"') ? head : `"${head}"`, body))
    .join('\n')}\n}`;
const material = (path) =>
  prim(
    `def Material "${path.split('/').at(-1)}"`,
    `token outputs:surface.connect = <${path}/Surface.outputs:surface>`,
    prim('def Shader "Surface"', 'uniform token info:id = "UsdPreviewSurface"', 'token outputs:surface'),
  );

export const SQUARE = `
point3f[] points = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]
int[] faceVertexCounts = [4]
int[] faceVertexIndices = [0, 1, 2, 3]
uniform token subdivisionScheme = "none"`;

/** The first file of each is its root. */
export const CASES = {
  sublayers: {
    'root.usda': layer(
      [
        prim('over "A"', size(1)),
        prim('over "Off" (\nactive = false\n)'),
        prim('over "Blocked"', 'double size = None'),
      ].join('\n'),
      `${TIMED}\nsubLayers = [@strong.usda@, @sub/weak.usda@ (offset = 4; scale = 0.5)]`,
    ),
    'strong.usda': layer(
      [prim('over "A"', size(5), at(1)), prim('over "Undefined"', prim('def Cube "Inner"'))].join('\n'),
    ),
    'sub/weak.usda': layer(
      ['A', 'B', 'Off', 'Blocked'].map((name) => prim(`def Cube "${name}"`, size(7), slide)).join('\n'),
      'timeCodesPerSecond = 12\nupAxis = "Z"',
    ),
  },
  references: {
    'root.usda': layer(
      [
        prim('def "Default" (\nreferences = @parts/a.usda@ (offset = 10; scale = 2)\n)'),
        prim('def "Two" (\nreferences = [@parts/b.usda@, @parts/a.usda@]\n)', prim('over "Box"', size(9))),
        prim('def "Child" (\nreferences = @parts/a.usda@</Asset/Box>\n)'),
        prim('def "Inside" (\nreferences = </Two/Box>\n)', at(3)),
        prim('def "Edited" (\ndelete references = @parts/a.usda@\nappend references = @parts/b.usda@\n)'),
      ].join('\n'),
      `${TIMED}\nsubLayers = [@weak.usda@]`,
    ),
    'weak.usda': layer(prim('def "Edited" (\nprepend references = @parts/a.usda@\n)')),
    'parts/a.usda': asset(prim('def Xform "Asset"', prim('def Cube "Box"', size(3), slide)), 'timeCodesPerSecond = 48'),
    'parts/b.usda': asset(
      prim('def Xform "Asset" (\nreferences = @../parts/./c.usda@\n)', at(5), prim('def Cube "Box"', at(6))),
    ),
    'parts/c.usda': asset(prim('def Xform "Asset"', prim('def Cube "Extra"', size(4)))),
  },
  payloads: {
    'root.usda': layer(prim('def "A" (\npayload = @heavy.usda@\nreferences = @light.usda@\n)')),
    'light.usda': asset(prim('def Xform "Asset"', prim('over "Box"', size(1)))),
    'heavy.usda': asset(prim('def Xform "Asset"', at(2), prim('def Cube "Box"', size(8), at(3)))),
  },
  inherits: {
    'root.usda': layer(
      [
        prim('class "Tree"', prim('over "Crown"', size(6))),
        prim('def "Oak" (\nreferences = @tree.usda@\n)'),
        prim('def "Pruned" (\nreferences = @tree.usda@\n)', prim('over "Crown"', size(1))),
      ].join('\n'),
    ),
    'tree.usda': asset(
      [
        prim('class "Plant"', prim('def Cube "Root"', size(3))),
        prim('class "Tree" (\ninherits = </Plant>\n)', prim('def Cube "Crown"', size(4), at(1))),
        prim('def Xform "Asset" (\ninherits = </Tree>\n)', prim('over "Crown"', size(5))),
      ].join('\n'),
    ),
  },
  specializes: {
    'root.usda': layer(
      [prim('over "Metal"', size(6), at(7)), prim('def "A" (\nreferences = @metals.usda@\n)')].join('\n'),
    ),
    'metals.usda': asset(
      [prim('def Cube "Metal"', size(4), at(1)), prim('def "Asset" (\nspecializes = </Metal>\n)', size(5))].join('\n'),
    ),
  },
  variants: {
    'root.usda': layer(
      [
        prim('def "Own" (\nreferences = @car.usda@\n)'),
        prim('def "Van" (\nreferences = @car.usda@\nvariants = {\nstring body = "van"\n}\n)'),
        prim('def "Long" (\nreferences = @car.usda@\nvariants = {\nstring body = "van"\nstring length = "long"\n}\n)'),
      ].join('\n'),
    ),
    'car.usda': asset(
      prim(
        'def Xform "Asset" (\nvariantSets = "body"\nvariants = {\nstring body = "coupe"\n}\n)',
        prim('def Cube "Seat"', size(1)),
        variants('body', {
          coupe: prim('over "Seat"', size(2), at(1)),
          '"van" (\nvariantSets = "length"\nvariants = {\nstring length = "short"\n}\n)': variants('length', {
            short: prim('def Cube "Hold"', size(3)),
            long: prim('def Cube "Hold"', size(4)),
          }),
        }),
      ),
    ),
  },
  'the order of strength': {
    // Each cube lacks the opinion that wins on the one before it.
    'root.usda': layer(
      [
        prim('class Cube "Class"', size(2)),
        prim('class Cube "Base"', size(6)),
        prim('class Cube "Referred"', size(4)),
        prim('class Cube "Loaded"', size(5)),
        ...[0, 1, 2, 3, 4, 5].map((i) => {
          const arcs = [
            '',
            'inherits = </Class>',
            'variants = {\nstring v = "on"\n}',
            'references = </Referred>',
            'payload = </Loaded>',
            'specializes = </Base>',
          ];
          return prim(
            `def Cube "C${i}" (\nvariantSets = "v"\n${arcs.slice(i).join('\n')}\n)`,
            i === 0 ? size(1) : '',
            variants('v', { on: size(3) }),
          );
        }),
      ].join('\n'),
    ),
  },
  instances: {
    'root.usda': layer(
      [
        material('/Rust'),
        prim('def "A" (\ninstanceable = true\nreferences = @bolt.usda@\n)', at(1), prim('over "Head"', size(9))),
        prim('def "B" (\ninstanceable = true\nreferences = @bolt.usda@\n)', at(2)),
        prim(
          'def "C" (\ninstanceable = true\nreferences = @bolt.usda@\nprepend apiSchemas = ["MaterialBindingAPI"]\n)',
          'rel material:binding = </Rust>',
        ),
      ].join('\n'),
    ),
    'bolt.usda': asset(
      prim(
        'def Xform "Asset"',
        material('/Asset/Steel'),
        prim(`def Cube "Head" ${BINDS}`, 'rel material:binding = </Asset/Steel>'),
        prim('def Cube "Shaft"', size(1)),
      ),
    ),
  },
  'transform operations': {
    'root.usda': layer(
      prim(
        'def Xform "Top"',
        ops('float xformOp:rotateY.timeSamples = { 0: 0, 48: 720 }', 'float3 xformOp:scale = (1, 2, 3)'),
        ...['XYZ', 'XZY', 'YXZ', 'YZX', 'ZXY', 'ZYX'].map((axes) =>
          prim(`def Xform "${axes}"`, ops(`float3 xformOp:rotate${axes} = (10, 20, 35)`)),
        ),
        prim(
          'def Xform "Single"',
          ops(
            'double xformOp:translateY = 2',
            'half xformOp:rotateX = 30.1',
            'float xformOp:scaleZ = -2',
            'double xformOp:rotateZ:tilt = 5',
          ),
        ),
        prim(
          'def Xform "Pivot"',
          ops(
            'float3 xformOp:translate:pivot = (1, 2, 0)',
            'float3 xformOp:rotateZXY.timeSamples = { 0: (0, 0, 0), 40: (50, 200, 90) }',
            '!invert!xformOp:translate:pivot',
          ),
        ),
        prim(
          'def Xform "Orient"',
          ops('quatf xformOp:orient.timeSamples = { 4: (1, 0, 0, 0), 30: (-0.6, 0.8, 0, 0) }'),
        ),
        prim(
          'def Xform "Sheared"',
          ops('matrix4d xformOp:transform = ((1, 0, 0, 0), (0.5, 1, 0, 0), (0, 0, 1, 0), (4, 5, 6, 1))'),
        ),
        prim('def Scope "Scope"', at(100), prim('def Xform "Below"', at(1))),
      ) +
        `\n${prim('def Xform "Mover"', slide, prim('def Xform "Free"', ops('double3 xformOp:translate:lost = (9, 9, 9)', '!resetXformStack!', 'double3 xformOp:translate = (0, 1, 0)'), prim('def Cube "Box"', at(1))))}`,
      'upAxis = "Z"\nmetersPerUnit = 0.5\nstartTimeCode = 2\nendTimeCode = 48',
    ),
  },
  shapes: {
    'root.usda': layer(
      Array.from('XYZ', (axis) =>
        prim(
          `def Xform "${axis}"`,
          ...Object.entries({
            Capsule: 'double radius = 0.7\ndouble height = 3',
            Cone: 'double radius = 2\ndouble height = 5',
            Cylinder: 'double height = 7',
            Cylinder_1: 'double radiusTop = 3',
            Plane: 'double width = 3\ndouble length = 5',
          }).map(([type, sizes]) => prim(`def ${type} "${type}"`, sizes, `uniform token axis = "${axis}"`)),
        ),
      )
        .concat(prim('def Sphere "Ball"', 'double radius = 1.5'), prim('def Capsule_1 "Pill"'))
        .join('\n'),
    ),
  },
  'visibility and purpose': {
    'root.usda': layer(
      [
        prim(
          'def Xform "Hidden"',
          'token visibility = "invisible"',
          prim('def Cube "Box"', 'token visibility = "inherited"'),
        ),
        prim(
          'def Cube "Blinks"',
          'token visibility.timeSamples = { 0: "inherited", 10: "invisible", 30: "inherited" }',
        ),
        prim(
          'def Scope "Proxy"',
          'uniform token purpose = "proxy"',
          prim('def Cube "Box"'),
          prim('def Cube "Shown"', 'uniform token purpose = "render"'),
        ),
        prim('def Cube "Guide"', 'uniform token purpose = "guide"'),
      ].join('\n'),
      TIMED,
    ),
  },
  'material bindings': {
    'root.usda': layer(
      [
        prim('over "Looks"', ...['Red', 'Green', 'Blue', 'Quick'].map((name) => material(`/Looks/${name}`))),
        prim(
          `def Xform "Weak" ${BINDS}`,
          'rel material:binding = </Looks/Red>',
          prim('def Cube "Heir"'),
          prim(`def Cube "Own" ${BINDS}`, 'rel material:binding = <../../Looks/Green>'),
          prim(
            `def Cube "Preview" ${BINDS}`,
            'rel material:binding = </Looks/Green>',
            'rel material:binding:preview = </Looks/Quick>',
          ),
        ),
        prim(
          `def Xform "Strong" ${BINDS}`,
          'rel material:binding = </Looks/Red> (\nbindMaterialAs = "strongerThanDescendants"\n)',
          prim(`def Cube "Own" ${BINDS}`, 'rel material:binding = </Looks/Green>'),
        ),
        prim(
          'def Xform "Set" (\nprepend apiSchemas = ["MaterialBindingAPI", "CollectionAPI:cold"]\n)',
          'rel collection:cold:includes = </Set/In>',
          'rel collection:cold:excludes = </Set/In/Out>',
          'rel material:binding = </Looks/Red>',
          'rel material:binding:collection:cold = [</Set.collection:cold>, </Looks/Blue>]',
          prim('def Xform "In"', prim('def Cube "Box"'), prim('def Cube "Out"')),
        ),
      ].join('\n'),
    ),
  },
  'a point instancer': {
    'root.usda': layer(
      prim(
        'def PointInstancer "Rocks" (\nappend inactiveIds = [12]\n)',
        at(10),
        'rel prototypes = [</Rocks/Kinds/Plain>, </Rocks/Kinds/Moved>]',
        `int[] protoIndices = [${Array.from({ length: 20 }, (_, i) => i % 2)}]`,
        `int64[] ids = [${Array.from({ length: 20 }, (_, i) => i + 10)}]`,
        `point3f[] positions.timeSamples = {${[0, 48].map((time) => `${time}: [${Array.from({ length: 20 }, (_, i) => `(${i}, ${time * i}, 0)`)}]`)}}`,
        `quath[] orientations = [${Array.from({ length: 20 }, (_, i) => (i % 3 ? '(1, 0, 0, 0)' : '(0.5, 0.5, -0.5, 0.5)'))}]`,
        `float3[] scales = [${Array.from({ length: 20 }, (_, i) => `(1, ${1 + i / 4}, 1)`)}]`,
        prim('over "Kinds"', at(50), prim('def Cube "Plain"'), prim('def Cube "Moved"', at(3))),
      ),
      TIMED,
    ),
  },
  'a skeleton': {
    'root.usda': layer(
      prim(
        `def SkelRoot "Arm" ${SKEL}`,
        at(5),
        'rel skel:skeleton = </Arm/Bones>',
        'rel skel:animationSource = </Arm/Wave>',
        prim(
          `def Mesh "Skin" ${SKEL}`,
          SQUARE,
          at(100),
          'uniform token[] skel:joints = ["Upper/Lower", "Upper", "Spare"]',
          `matrix4d primvars:skel:geomBindTransform = ${shift(0.5, 0)}`,
          'int[] primvars:skel:jointIndices = [1, 0, 1, 2, 0, 1, 0, 0] (\nelementSize = 2\ninterpolation = "vertex"\n)',
          'float[] primvars:skel:jointWeights = [1, 0, 0.5, 0.5, 0.75, 0.25, 1, 0] (\nelementSize = 2\ninterpolation = "vertex"\n)',
          'uniform token[] skel:blendShapes = ["bulge"]',
          'rel skel:blendShapeTargets = </Arm/Skin/Bulge>',
          prim(
            'def BlendShape "Bulge"',
            'uniform vector3f[] offsets = [(0, 0, 2)]',
            'uniform int[] pointIndices = [2]',
          ),
        ),
        prim(
          `def Skeleton "Bones" ${SKEL}`,
          at(1),
          'uniform token[] joints = ["Upper", "Spare", "Upper/Lower"]',
          `uniform matrix4d[] bindTransforms = [${[shift(0, 0), shift(2, 0), shift(0, 1)]}]`,
          `uniform matrix4d[] restTransforms = [${[shift(0, 0), shift(3, 0), shift(0, 1)]}]`,
        ),
        prim(
          'def SkelAnimation "Wave"',
          'uniform token[] joints = ["Upper/Lower", "Upper"]',
          'float3[] translations = [(0, 1, 0), (0, 0, 1)]',
          'quatf[] rotations.timeSamples = { 0: [(1, 0, 0, 0), (1, 0, 0, 0)], 48: [(0.6, 0, 0, 0.8), (0.8, 0.6, 0, 0)] }',
          'half3[] scales = [(1, 2, 1), (1, 1, 1)]',
          'uniform token[] blendShapes = ["other", "bulge"]',
          'float[] blendShapeWeights.timeSamples = { 0: [9, 0], 48: [9, 1] }',
        ),
      ),
      `${TIMED}\nupAxis = "Z"`,
    ),
  },
  'every kind of value': {
    'root.usda': `#usda 1.0
(
    "A comment"; doc = """Two
lines, with a " in them"""
    metersPerUnit = 1
)
# A comment
def Mesh "Größe" (  // another
    kind = "component"
    customData = {
        bool yes = 1; int small = -5; int64 large = -5000000000; uint wide = 4000000000
        double exact = 0.1; double short = 0.5; half half = 0.1; timecode time = 3
        string "a key" = 'it\\'s \\x41\\n'; token word = "w"; asset file = @@@a@b.png@@@
        asset[] files = [@a.png@, @b.png@]; string[] texts = ["a", "b"]; token[] none = []
        int3 inlined = (1, -2, 3); double2 pair = (0.1, 1e3); half2 halves = (0.5, 0.1); quatd turn = (1, 2, 3, 4)
        matrix2d diagonal = ((2, 0), (0, 3)); matrix3d full = ((1, 2, 3), (4, 5, 6), (7, 8, 9))
        float[] whole = [${Array.from({ length: 20 }, (_, i) => i * i - 50)}]
        double[] few = [${Array.from({ length: 40 }, (_, i) => [0.25, -0.1][i % 2])}]
        int64[] steps = [${Array.from({ length: 20 }, (_, i) => (-6) ** i)}]
        dictionary inner = { dictionary empty = {}
        }
    }
)
{
    /* A block
       comment */
    ${SQUARE}
    custom string userProperties:part = "A-7"
}
`,
  },
};
