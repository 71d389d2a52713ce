// A load has three steps, so that it waits once and fetches only what the chosen scene uses:
//
//   plan    walk the JSON from the scene down, check it, and note the bytes that it needs
//   fetch   buffers, images and decoders, side by side
//   decode  accessors into geometries
import { checkInteger, checkObject } from '../../base/arguments.ts';
import { invalid } from '../../base/errors.ts';
import { Asset } from '../../scene/asset.ts';
import { checkRepeats, type RepeatOptions, withRepeatsShared } from '../repeats/options.ts';
import { Report } from '../report.ts';
import { Progress } from '../source/progress.ts';
import { type FileInput, openSource, type Source, type SourceOptions } from '../source/source.ts';
import { Accessors } from './accessors.ts';
import { Budget } from './budget.ts';
import { Buffers } from './buffers.ts';
import { readCamera } from './cameras.ts';
import { readContainer } from './container.ts';
import { Document } from './document.ts';
import { Geometries } from './geometries.ts';
import { readHierarchy } from './hierarchy.ts';
import { admitInstances, decodeInstances, planInstances } from './instancing.ts';
import { importMotion } from './lazy-motion.ts';
import { readLights } from './lights.ts';
import { Lods } from './lods.ts';
import { Materials } from './materials.ts';
import { admitPrimitives, Meshes, withMaterialLevels } from './meshes.ts';
import { nodeComponents } from './node-components.ts';
import { readNodes } from './nodes.ts';
import { Textures } from './textures.ts';
import { Variants } from './variants.ts';

/** For `loadGltf`. */
export interface LoadGltfOptions extends SourceOptions, RepeatOptions {
  /** The index or name of the scene to take. Default: the file's own choice, else its first. */
  scene?: number | string;
  /** @internal Of a tile, whose many files count as one. */
  budget?: Budget;
}

/** Reads a `.gltf` or `.glb` file, told apart by content. `scene.instantiate` puts copies of the result in a scene. */
export async function loadGltf(file: FileInput, options: LoadGltfOptions = {}): Promise<Asset> {
  const { scene } = checkObject('options', options);
  if (typeof scene === 'number') checkInteger('scene', scene, 0);
  else if (scene !== undefined && typeof scene !== 'string') throw invalid('scene', 'an index or a name', scene);

  const repeats = checkRepeats(options);
  const progress = new Progress(options);
  return progress.watch(async () => {
    const source = await openSource(file, options, progress);
    const budget = options.budget ?? new Budget(() => source.bytes.length + source.siblings.byteCount);
    return readGltf(source, budget, scene, repeats, progress);
  });
}

async function readGltf(
  source: Source,
  budget: Budget,
  scene: LoadGltfOptions['scene'],
  repeats: number | null,
  progress: Progress,
): Promise<Asset> {
  const report = new Report(source.label);
  const { json, binary } = readContainer(source.bytes, report);
  const document = new Document(json, report);
  const buffers = new Buffers(document, binary, source.siblings, budget);
  const accessors = new Accessors(document, buffers, budget);
  const textures = new Textures(document, buffers, source.siblings, budget);
  const materials = new Materials(document, textures);
  const geometries = new Geometries(accessors, budget);
  const meshes = new Meshes(document, geometries, materials, new Variants(document, budget));

  const hierarchy = readHierarchy(document, scene);
  const instanceSets = planInstances(document, accessors, hierarchy);
  await admitInstances(instanceSets, buffers, budget);
  const read = readNodes(document, hierarchy, instanceSets);
  const { nodes, usedMeshes, usedCameras } = read;
  const cameras = usedCameras.map((index) => readCamera(document.cameras.at(index)));
  const lights = readLights(document, nodes.sourceIndex);
  const plannedMeshes = usedMeshes.map((index) => meshes.plan(index));
  const lods = new Lods(document, meshes, budget, nodes, read.detailed);
  const Motion = await importMotion(document, usedMeshes);
  const motion = Motion && new Motion(document, accessors, materials, budget, read);
  document.noteDeclared();

  await Promise.all([buffers.fetch(), textures.fetch(), accessors.draco.fetch()]);

  const streams = accessors.draco.list;
  progress.startDecoding(streams.length + geometries.plans.length + instanceSets.length + (motion?.steps ?? 0));
  await progress.map(streams, (stream) => accessors.draco.decode(stream));
  const decoded = await progress.map(geometries.plans, (plan) => geometries.decode(plan));
  await progress.map(instanceSets, (set) => decodeInstances(set, accessors, nodes.poses, nodes.colors));
  const builtMeshes = plannedMeshes.map((planned) => withMaterialLevels(planned, decoded));
  const proxies = lods.build(builtMeshes, decoded);
  admitPrimitives(document, budget, nodes.mesh, builtMeshes);
  const { skeletons, clips, components } = (await motion?.decode(progress, builtMeshes, decoded, cameras)) ?? {
    skeletons: [],
    clips: [],
    components: [],
  };

  const content = {
    nodes,
    cameras,
    lights,
    meshes: builtMeshes,
    geometries: decoded,
    materials: materials.list,
    textures: textures.build(),
    skeletons,
    clips,
    components: [...nodeComponents(read.metadata, instanceSets, proxies), ...components],
    hidden: read.hidden,
  };
  const shared = await withRepeatsShared(content, repeats, progress);
  progress.finish();
  return new Asset(source.stem, shared, report.warnings());
}
