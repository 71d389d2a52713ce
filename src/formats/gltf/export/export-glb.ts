// An export has two steps:
//
//   draft  at once, the scene as glTF's JSON, with copies of the numbers and images that go with it
//   pack   glTF-Transform lays those out as accessors and buffer views, and writes the container
import { checkBoolean, checkFunction, checkObject } from '../../../base/arguments.ts';
import { invalid } from '../../../base/errors.ts';
import type { NodeHandle } from '../../../base/handles.ts';
import { checkMetadata, type JsonObject } from '../../../base/json.ts';
import { Scene } from '../../../scene/scene.ts';
import { checkPath, writeWhole } from '../../write-whole.ts';
import { draftAnimations } from './animations.ts';
import { Draft } from './draft.ts';
import { Fixtures } from './fixtures.ts';
import { reportLosses } from './losses.ts';
import { Materials } from './materials.ts';
import { MeshNodes } from './mesh-nodes.ts';
import { Meshes } from './meshes.ts';
import { Nodes } from './nodes.ts';
import { type ImageKeeper, pack } from './pack.ts';
import { Skins } from './skins.ts';
import { Subject } from './subject.ts';

/** For `exportGlb`. */
export interface ExportGlbOptions {
  /** Exports only this node and its subtree. Default: the whole scene. */
  root?: NodeHandle | null;
  /** With `'local'`, the ancestors of `root` do not place it. Default: `'world'`. */
  space?: 'world' | 'local';
  /** The camera node to list first, which viewers start with. Default: the first in the tree. */
  camera?: NodeHandle | null;
  /** Whether each node's persistent id goes into its `extras`, for a re-import to match it by. Default: true. */
  ids?: boolean;
  /** The `extras` of the file's scene, which an import gives to the root of each copy. */
  metadata?: JsonObject | null;
  /** In Node, a file to write too. It is replaced whole or left as it was. */
  path?: string | URL;
  /** Told once of each kind of thing that glTF cannot hold. Default: `console.warn`. */
  onWarning?: (message: string) => void;
  /** @internal */
  keepImage?: ImageKeeper;
}

/** A `.glb` file of the scene as it is at the call, so it may be edited at once. Needs `@gltf-transform/core`. */
export async function exportGlb(scene: Scene, options: ExportGlbOptions = {}): Promise<Uint8Array<ArrayBuffer>> {
  if (!(scene instanceof Scene)) throw invalid('scene', 'a Scene', scene);
  const { root = null, space = 'world', camera = null, ids = true } = checkObject('options', options);
  const { onWarning = (warning) => console.warn(warning) } = options;
  checkFunction('onWarning', onWarning);
  const path = options.path === undefined ? null : checkPath(options.path);
  const subject = new Subject(scene.stages.graph, root, space);
  if (camera !== null && !(scene.cameras.has(camera) && subject.indexOf(camera) >= 0)) {
    throw invalid('camera', 'an exported node that has a camera', camera);
  }

  const draft = new Draft();
  const materials = new Materials(draft, subject.graph.library);
  const meshes = new Meshes(draft, subject.graph.library, materials);
  const nodes = new Nodes(draft, subject, meshes, checkBoolean('ids', ids));
  const fixtures = new Fixtures(draft, subject, nodes, camera);
  const meshNodes = new MeshNodes(draft, subject, nodes, meshes, new Skins(draft, subject, nodes));
  draftAnimations({ draft, subject, nodes, meshNodes, fixtures, materials });
  nodes.finish(checkMetadata(options.metadata));
  reportLosses(draft, subject);

  const bytes = await pack(draft, options.keepImage);
  for (const warning of draft.warnings()) onWarning(warning);
  if (path !== null) await writeWhole(path, bytes);
  return bytes;
}
