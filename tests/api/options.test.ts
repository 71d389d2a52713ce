// Every option of these calls, as the report of the public types lists them, so that a new one is tried too.
import { readFileSync } from 'node:fs';
import { boxGeometry, Scene } from 'helio-scene';
import { animationsOf, constraintsOf, shotListsOf } from 'helio-scene/animation';
import * as cad from 'helio-scene/cad';
import { chunksOf } from 'helio-scene/chunks';
import { fitView } from 'helio-scene/controls';
import { getIndexCells } from 'helio-scene/debug';
import { historyOf, prefabsOf } from 'helio-scene/edit';
import { exportGlb } from 'helio-scene/export';
import { loadScene, saveScene } from 'helio-scene/file';
import * as game from 'helio-scene/game';
import { loadGltf } from 'helio-scene/gltf';
import { dataLayersOf, queryRows } from 'helio-scene/layers';
import { generateLods } from 'helio-scene/lod';
import { queryNearest, querySphere } from 'helio-scene/queries';
import { cylinderGeometry, planeGeometry, sphereGeometry } from 'helio-scene/shapes';
import { startThreads } from 'helio-scene/threads';
import { fromThree, toThree } from 'helio-scene/three';
import { createStreamer } from 'helio-scene/tiles';
import { loadUsd } from 'helio-scene/usd';
import { Group } from 'three';
import { expect, test } from 'vitest';
import { jsonBytes } from '../support/gltf-builder.ts';
import { outcomeOf } from '../support/outcome.ts';

const REPORT = readFileSync(`${import.meta.dirname}/../../docs/api/report.api.md`, 'utf8');

/** The names of an interface's optional members, with those of its plain bases. */
function optionsOf(type) {
  const [, bases = '', body] = new RegExp(`^interface ${type}(?: extends (.*))? \\{$([^]*?)^\\}`, 'm').exec(REPORT);
  const inherited = bases.includes('<') ? [] : (bases.match(/\w+/g) ?? []).flatMap(optionsOf);
  return [...inherited, ...(body.match(/(?<=^ {4})\w+(?=\?)/gm) ?? [])];
}

function world() {
  const scene = new Scene();
  const geometry = scene.geometries.create(boxGeometry());
  const mesh = scene.meshes.create({ primitives: [{ geometry }] });
  const clip = scene.clips.create({ tracks: [TRACK] });
  const node = scene.createNode({ mesh, position: [0, 0, -5] });
  return { scene, geometry, mesh, clip, node, bare: scene.createNode(), view: scene.createView() };
}

const ORIGIN = [0, 0, 0];
const TRACK = { property: 'position', times: [0], values: ORIGIN };
const IMAGE = { width: 1, height: 1, pixels: new Uint8Array(4) };
const BOUNDS = { min: ORIGIN, max: [1, 1, 1] };
const RAY = { origin: ORIGIN, direction: [0, 0, -1] };
const ROW = { positions: ORIGIN, times: [0] };

const CALLS = {
  SceneOptions: (_, o) => new Scene(o).dispose(),
  NodeOptions: ({ scene }, o) => scene.createNode(o),
  ParentOptions: ({ scene, node, bare }, o) => scene.setParent(node, bare, o),
  MeshRendererOptions: ({ scene, node, mesh }, o) => scene.meshRenderers.set(node, { mesh, ...o }),
  PerspectiveOptions: ({ view }, o) => view.setCamera(o),
  OrthographicOptions: ({ view }, o) => view.setCamera({ projection: 'orthographic', height: 1, ...o }),
  LightOptions: ({ scene, node }, o) => scene.lights.set(node, { type: 'spot', ...o }),
  ProbeOptions: ({ scene, node }, o) => scene.probes.set(node, o),
  ViewOptions: ({ scene }, o) => scene.createView(o),
  Ray: ({ scene }, o) => scene.raycast({ ...RAY, ...o }),
  RayOptions: ({ scene }, o) => scene.raycast(RAY, o),
  ResourceIdentity: ({ scene }, o) => scene.materials.reserve(o),
  GeometryOptions: ({ scene }, o) => scene.geometries.create({ positions: new Float32Array(9), ...o }),
  MaterialOptions: ({ scene }, o) => scene.materials.create(o),
  SpecularGlossinessOptions: ({ scene }, o) => scene.materials.create({ specularGlossiness: o }),
  MaterialExtensionOptions: ({ scene }, o) => scene.materials.create({ extensions: { EXT_a: o } }),
  TextureOptions: ({ scene }, o) => scene.textures.create({ image: IMAGE, ...o }),
  TextureSlotOptions: ({ scene }, o) =>
    scene.materials.create({ normalTexture: { texture: scene.textures.reserve(), ...o } }),
  MeshOptions: ({ scene }, o) => scene.meshes.create({ primitives: [], ...o }),
  PrimitiveOptions: ({ scene, geometry }, o) => scene.meshes.create({ primitives: [{ geometry, ...o }] }),
  LodOptions: ({ scene }, o) => scene.meshes.create({ primitives: [], lods: [{ primitives: [], error: 1, ...o }] }),
  TrackOptions: ({ scene }, o) => scene.clips.create({ tracks: [{ ...TRACK, ...o }] }),
  SkeletonOptions: ({ scene, node }, o) =>
    scene.skeletons.create({ inverseBindMatrices: scene.getWorldMatrix(node), ...o }),
  BoxOptions: (_, o) => boxGeometry(o),
  CylinderOptions: (_, o) => cylinderGeometry(o),
  PlaneOptions: (_, o) => planeGeometry(o),
  SphereOptions: (_, o) => sphereGeometry(o),
  AnimationOptions: ({ scene, node }, o) => animationsOf(scene).set(node, o),
  PlaybackOptions: ({ scene, node, clip }, o) => animationsOf(scene).set(node, { playbacks: [{ clip, ...o }] }),
  PlayOptions: ({ scene, node, clip }, o) => animationsOf(scene).play(node, clip, o),
  ConstraintOptions: ({ scene, node }, o) => constraintsOf(scene).set(node, o),
  ShotListOptions: ({ scene, node }, o) => shotListsOf(scene).set(node, { shots: [{ start: 0, camera: null }], ...o }),
  ColorByOptions: ({ scene }, o) => cad.colorBy(scene, 'type', o),
  ExplodeOptions: ({ scene }, o) => cad.explode(scene, null, 1, o),
  HighlightOptions: ({ scene, node }, o) => cad.highlight(scene, node, o),
  IsolateOptions: ({ scene, node }, o) => cad.isolate(scene, node, o),
  MeasureOptions: ({ scene }, o) => cad.measureArea(scene, null, o),
  SearchQuery: ({ scene }, o) => cad.searchNodes(scene, o),
  SectionOptions: ({ scene, bare }, o) => cad.sectionsOf(scene).set(bare, o),
  SnapOptions: ({ view }, o) => cad.snap(view, 960, 540, o),
  ChunkOptions: ({ scene, node }, o) => chunksOf(scene).set(node, o),
  FitViewOptions: ({ view }, o) => fitView(view, null, { direction: [0, 0, -1], ...o }),
  IndexCellsOptions: ({ scene }, o) => getIndexCells(scene, o),
  TransactionOptions: ({ scene }, o) => historyOf(scene).transaction(() => {}, o),
  PrefabOptions: ({ scene, node }, o) => prefabsOf(scene).create({ from: node, ...o }),
  ExportGlbOptions: ({ scene }, o) => exportGlb(scene, o),
  SaveSceneOptions: ({ scene }, o) => saveScene(scene, o),
  LoadSceneOptions: async ({ scene }, o) => (await loadScene(await saveScene(scene), o)).dispose(),
  LoadGltfOptions: (_, o) => loadGltf(jsonBytes({ asset: { version: '2.0' }, scenes: [{}] }), o),
  LoadUsdOptions: (_, o) => loadUsd(Buffer.from('#usda 1.0\ndef Xform "A" {}\n'), o),
  InstanceSetOptions: ({ scene, node }, o) => game.instanceSetsOf(scene).set(node, { ...ROW, ...o }),
  PhysicsProxyOptions: ({ scene, node }, o) => game.physicsProxiesOf(scene).set(node, o),
  PoolOptions: ({ scene }, o) => game.createPool(scene, { create: () => scene.createNode(), ...o }),
  ScriptsOptions: ({ scene, node }, o) => game.scriptsOf(scene).set(node, { run: 'a', ...o }),
  TriggerOptions: ({ scene, node }, o) => game.triggersOf(scene).set(node, o),
  DataLayerOptions: ({ scene, bare }, o) => dataLayersOf(scene).set(bare, { type: 'points', ...ROW, ...o }),
  RowQuery({ scene, bare }, o) {
    dataLayersOf(scene).set(bare, { type: 'points', positions: ORIGIN });
    queryRows(scene, bare, o);
  },
  GenerateLodsOptions: ({ scene, mesh }, o) => generateLods(scene, mesh, o),
  NearestOptions: ({ scene }, o) => queryNearest(scene, ORIGIN, o),
  OverlapOptions: ({ scene }, o) => querySphere(scene, { center: ORIGIN, radius: 9 }, o),
  ThreadsOptions: ({ scene }, o) => startThreads(scene, { ...o, workers: o.workers ?? 0 }),
  ToThreeOptions: ({ scene }, o) => toThree(scene, o),
  FromThreeOptions: (_, o) => fromThree(new Group(), o).scene.dispose(),
  StreamerOptions: ({ scene }, o) => createStreamer(scene, o),
  StreamLayerOptions: ({ scene }, o) => createStreamer(scene).addCells({ bounds: BOUNDS }, o),
  Cell: ({ scene }, o) => createStreamer(scene).addCells({ bounds: BOUNDS, ...o }),
};

async function outcomeWith(call, options) {
  const made = world();
  const outcome = await outcomeOf(() => call(made, options));
  made.scene.dispose();
  return outcome;
}

test.each(Object.entries(CALLS))('%s: undefined is absent, and a value of no use is refused', async (type, call) => {
  const names = optionsOf(type);
  expect(names).not.toEqual([]);
  expect(await outcomeWith(call, Object.fromEntries(names.map((name) => [name, undefined])))).toBe('returned');
  const others = [];
  for (const name of names) {
    const outcome = await outcomeWith(call, { [name]: 1n });
    if (outcome !== 'INVALID_ARGUMENT') others.push(`${name}: ${outcome}`);
  }
  expect(others).toEqual([]);
});
