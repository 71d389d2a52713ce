// A folder imports only from the stages before it. Folders of one stage do not import each other.
const stages = [
  ['base'],
  ['memory'],
  ['kernels'],
  ['graph'],
  ['spatial'],
  ['view'],
  ['scene'],
  ['codecs'],
  ['webgpu', 'controls', 'formats', 'ecs', 'lod', 'three', 'cad', 'debug'],
  ['tiles', 'threads'],
  ['inspector'],
  ['cli'],
];
// The same inside the renderer, for what runs: types, shader text and what is fetched late may come from anywhere.
const rendererStages = [
  ['device'],
  ['tables', 'camera'],
  ['geometry', 'textures', 'instances', 'lights', 'environment'],
  ['draws'],
  ['culling', 'bulk', 'caps', 'materials'],
  ['paths', 'edges'],
  ['passes'],
  ['shadows'],
  ['view'],
];
const core = `^src/(index\\.ts|(${stages.slice(0, 7).flat().join('|')})/)`;
const entries = Object.values(require('./tsconfig.json').compilerOptions.paths).map(([path]) => `^${path.slice(2)}$`);

const oneWay = (root, order, more) =>
  order.flatMap((folders, stage) =>
    folders.map((folder) => ({
      name: `direction-${folder}`,
      severity: 'error',
      from: { path: `^${root}/${folder}/` },
      to: { path: `^${root}/`, pathNot: `^${root}/(${[...order.slice(0, stage).flat(), folder].join('|')})/`, ...more },
    })),
  );

module.exports = {
  forbidden: [
    ...oneWay('src', stages),
    ...oneWay('src/webgpu', rendererStages, {
      path: '^src/webgpu/.+/.+ts$',
      dependencyTypesNot: ['type-only', 'dynamic-import'],
    }),
    {
      name: 'inspector-imports-by-package-name',
      severity: 'error',
      from: { path: '^src/inspector/' },
      to: { path: '^src/', pathNot: '^src/inspector/' },
    },
    { name: 'exports-are-for-users', severity: 'error', from: { pathNot: '^src/inspector/' }, to: { path: entries } },
    { name: 'core-has-no-dependency', severity: 'error', from: { path: core }, to: { pathNot: core } },
    {
      name: 'no-cycle',
      severity: 'error',
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } },
    },
  ],
  options: { doNotFollow: { path: 'node_modules' }, tsPreCompilationDeps: true },
};
