import { checkBoolean, checkFunction, checkObject } from '../../base/arguments.ts';
import { quote } from '../../base/errors.ts';
import { Scene, type SceneOptions } from '../../scene/scene.ts';
import { Progress, type ProgressOptions } from '../source/progress.ts';
import { type FileInput, openSource } from '../source/source.ts';
import type { ExternalResource } from './capture.ts';
import { isBinary, openBinary } from './encodings/binary.ts';
import { isText, openText } from './encodings/text.ts';
import { at, invalidFile, messageOf } from './faults.ts';
import { importOptionalKinds } from './restore/optional-kinds.ts';
import { restoreDocument } from './restore/restore.ts';
import { upgrade, type VersionedFile } from './versions.ts';

/** For `loadScene`. */
export interface LoadSceneOptions extends SceneOptions, ProgressOptions {
  /** The file's name, for messages. Default: the one in its URL or path. */
  name?: string;
  /**
   * Gives the content of a resource that the file refers to by its uri, as its table's `create` takes it.
   * For none, the resource stays pending; after a throw, it has failed. Without this option no uri is ever fetched.
   */
  resolveResource?: (
    resource: ExternalResource,
    scene: Scene,
  ) => object | null | undefined | PromiseLike<object | null | undefined>;
  /** Takes lines of the text form whose checksums do not match, as after an edit by hand. Default: false. */
  acceptEdits?: boolean;
  /**
   * Told, in plain words, of each field that this version does not know, and of each resource that `resolveResource`
   * failed. Default: `console.warn`.
   */
  onWarning?: (message: string) => void;
}

/** Reads what `saveScene` wrote, in either encoding, from its bytes, its URL, or in Node its path. */
export async function loadScene(file: FileInput, options: LoadSceneOptions = {}): Promise<Scene> {
  const { name, resolveResource, acceptEdits = false, onWarning = console.warn } = checkObject('options', options);
  if (resolveResource !== undefined) checkFunction('resolveResource', resolveResource);
  checkFunction('onWarning', onWarning);
  checkBoolean('acceptEdits', acceptEdits);
  const progress = new Progress(options);
  const isUnnamed = ArrayBuffer.isView(file) || file instanceof ArrayBuffer;
  let scene: Scene | undefined;
  try {
    return await progress.watch(async () => {
      const { bytes, label } = await openSource(file, { name: name ?? (isUnnamed ? 'scene' : undefined) }, progress);
      progress.startDecoding(0);
      progress.signal.throwIfAborted();
      const document = at(label, () => upgrade(openSaved(bytes, acceptEdits)));
      await importOptionalKinds(document);
      progress.signal.throwIfAborted();
      scene = new Scene({ kernels: options.kernels });
      const { graph } = scene.stages;
      const warnings = at(label, () => restoreDocument(graph, document, bytes.length));
      const failures = resolveResource ? await resolveAll(scene, resolveResource) : [];
      progress.signal.throwIfAborted();
      for (const warning of [...warnings, ...failures]) onWarning(`${label}: ${warning}`);
      progress.finish();
      return scene;
    });
  } catch (error) {
    scene?.dispose();
    throw error;
  }
}

/** Whether the bytes start as a saved scene does. */
export const isSavedScene = (bytes: Uint8Array): boolean => isBinary(bytes) || isText(bytes);

export function openSaved(bytes: Uint8Array, acceptEdits: boolean): VersionedFile {
  if (isBinary(bytes)) return openBinary(bytes);
  if (isText(bytes)) return openText(bytes, acceptEdits);
  throw invalidFile(
    bytes.length === 0 ? 'the file is empty' : 'the file is not a saved scene, or its start is damaged',
  );
}

/** All side by side. Returns a warning for each that failed. */
async function resolveAll(scene: Scene, resolve: NonNullable<LoadSceneOptions['resolveResource']>): Promise<string[]> {
  const loads = [...scene.stages.graph.library.tables].flatMap(([kind, table]) =>
    table.handles().map(async (handle) => {
      const uri = table.getUri(handle);
      if (uri === null || table.getState(handle) === 'ready') return [];
      try {
        const content = await resolve({ kind, id: table.getId(handle), uri }, scene);
        if (content != null) table.set(handle, content);
        return [];
      } catch (error) {
        if (table.has(handle)) table.fail(handle, messageOf(error));
        return [`the ${kind} at ${quote(uri)} failed: ${messageOf(error)}`];
      }
    }),
  );
  return (await Promise.all(loads)).flat();
}
