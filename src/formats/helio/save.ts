import { checkBoolean, checkChoice, checkObject } from '../../base/arguments.ts';
import { HelioError, invalid } from '../../base/errors.ts';
import { Scene } from '../../scene/scene.ts';
import { checkPath, writeWhole } from '../write-whole.ts';
import { captureDocument, type ExternalResource } from './capture.ts';
import { encodeBinary } from './encodings/binary.ts';
import { encodeText } from './encodings/text.ts';
import { VERSION } from './versions.ts';

/** For `saveScene`. */
export interface SaveSceneOptions {
  /**
   * Compact bytes, or lines of JSON that merge. Default: `'text'` for a `path` that ends in `.jsonl`, else `'binary'`.
   */
  encoding?: 'binary' | 'text';
  /** In Node, a file to write too. It is replaced whole or left as it was, even if the power fails. */
  path?: string | URL;
  /**
   * Whether a resource that has a uri is saved with its content. If not, `loadScene` asks its `resolveResource` for that.
   * A resource with no uri, and a prefab, always is. Default: true.
   */
  embed?: boolean | ((resource: ExternalResource) => boolean);
}

const ENCODERS = { binary: encodeBinary, text: encodeText };

/** The scene as it is at the call, so it may be edited at once. Its history, views and scripts' states are not saved. */
export async function saveScene(scene: Scene, options: SaveSceneOptions = {}): Promise<Uint8Array<ArrayBuffer>> {
  if (!(scene instanceof Scene)) throw invalid('scene', 'a Scene', scene);
  const { embed = true } = checkObject('options', options);
  const path = options.path === undefined ? null : checkPath(options.path);
  const { encoding = path && /\.jsonl$/i.test(path) ? 'text' : 'binary' } = options;
  const encode = ENCODERS[checkChoice('encoding', encoding, ['binary', 'text'])];
  if (typeof embed !== 'function') checkBoolean('embed', embed);
  const { graph } = scene.stages;
  graph.assertLive();

  const document = captureDocument(graph, typeof embed === 'function' ? embed : () => embed);
  const bytes = withinLimits(() => encode(document, VERSION));
  if (path !== null) await writeWhole(path, bytes);
  return bytes;
}

/** An engine has a longest string, 512 MiB in V8, and may refuse a large buffer. */
function withinLimits(encode: () => Uint8Array<ArrayBuffer>): Uint8Array<ArrayBuffer> {
  try {
    return encode();
  } catch (cause) {
    if (!(cause instanceof RangeError)) throw cause;
    throw new HelioError('LIMIT_EXCEEDED', `the scene is too large to save in this encoding: ${cause.message}`, {
      cause,
    });
  }
}
