// A load has three steps, so that it waits once and fetches only what the chosen scene uses:
//
//   plan    walk the JSON from the scene down, check it, and note the bytes that it needs
//   fetch   buffers and images, side by side
//   decode  accessors into geometries
import { checkInteger, checkObject } from '../../base/arguments.ts';
import { invalid } from '../../base/errors.ts';
import { Asset } from '../../scene/asset.ts';
import { Report } from '../report.ts';
import { type FileInput, openSource, type SourceOptions } from '../source/source.ts';
import { Accessors } from './accessors.ts';
import { Budget } from './budget.ts';
import { Buffers } from './buffers.ts';
import { readCamera } from './cameras.ts';
import { readContainer } from './container.ts';
import { Document } from './document.ts';
import { Geometries } from './geometries.ts';
import { readLights } from './lights.ts';
import { Materials } from './materials.ts';
import { readMesh } from './meshes.ts';
import { readNodes } from './nodes.ts';
import { Textures } from './textures.ts';

export interface LoadGltfOptions extends SourceOptions {
  /** The index or name of the scene to take. Default: the file's own choice, else its first. */
  scene?: number | string;
}

/** Reads a `.gltf` or `.glb` file, told apart by content. `scene.instantiate` puts copies of the result in a scene. */
export async function loadGltf(file: FileInput, options: LoadGltfOptions = {}): Promise<Asset> {
  const { scene } = checkObject('options', options);
  if (typeof scene === 'number') checkInteger('scene', scene, 0);
  else if (scene !== undefined && typeof scene !== 'string') throw invalid('scene', 'an index or a name', scene);

  const source = await openSource(file, options);
  const report = new Report(source.label);
  const { json, binary } = readContainer(source.bytes, report);
  const document = new Document(json, report);
  const budget = new Budget(source);
  const buffers = new Buffers(document, binary, source.siblings);
  const textures = new Textures(document, buffers, source.siblings, budget);
  const materials = new Materials(document, textures);
  const geometries = new Geometries(new Accessors(document, buffers, budget), budget);

  const { nodes, usedMeshes, usedCameras } = readNodes(document, scene);
  const cameras = usedCameras.map((index) => readCamera(document.cameras.at(index)));
  const lights = readLights(document, nodes.sourceIndex);
  const meshes = usedMeshes.map((index) => readMesh(document, index, geometries, materials));

  try {
    await Promise.all([buffers.fetch(), textures.fetch()]);
  } finally {
    source.siblings.close();
  }

  const content = {
    nodes,
    cameras,
    lights,
    meshes,
    geometries: geometries.decode(),
    materials: materials.list,
    textures: textures.build(),
    skeletons: [],
    clips: [],
    components: [],
    hidden: [],
    animationCount: document.animations.length,
  };
  return new Asset(source.stem, content, report.warnings());
}
