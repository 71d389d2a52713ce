import { isSceneFile } from '../protocol.ts';

export interface OpenedFile {
  readonly size: number;
  readonly stamp: string;
  readonly stream: ReadableStream<Uint8Array>;
}

/** Files that refer to each other by relative paths: those that `helio view` serves, or those that the user gave. */
export interface Folder {
  /** What there is to choose from. */
  readonly paths: readonly string[];
  readonly findRepeats?: boolean;
  /** Null if there is no such file. It rejects with words that can follow the file's name. */
  open(path: string, signal?: AbortSignal): Promise<OpenedFile | null>;
  /** Absent where the browser does not let the page see changes. */
  stamps?(paths: readonly string[]): Promise<string[]>;
  /** Absent where files have no URL that a worker could fetch. */
  urlOf?(path: string): string;
}

export const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/** With its last slash, or empty. */
export const folderOf = (path: string): string => path.slice(0, path.lastIndexOf('/') + 1);

/** The files that the user may have meant, the shallowest first. All that lies around a `tileset.json` is its tiles. */
export function candidatesOf(paths: readonly string[]): string[] {
  if (paths.length === 1) return [...paths];
  const scenes = paths.filter(isSceneFile);
  const tiled = new Set(scenes.filter((path) => nameOf(path) === 'tileset.json').map(folderOf));
  const isTile = (path: string): boolean => {
    let folder = '';
    for (const step of path.split('/')) {
      if (tiled.has(folder)) return path !== `${folder}tileset.json` && /\.(glb|gltf|json)$/i.test(path);
      folder += `${step}/`;
    }
    return false;
  };
  const depthOf = (path: string): number => path.split('/').length;
  const byName = new Intl.Collator('en', { numeric: true }).compare;
  return scenes.filter((path) => !isTile(path)).sort((a, b) => depthOf(a) - depthOf(b) || byName(a, b));
}
