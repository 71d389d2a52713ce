// What the page and the server of `helio view` agree on.

/** Where the page learns what to open. It is `null` there for the gallery. */
export const SESSION_URL = '/session.json';

export const IFC_WASM_URL = '/peers/web-ifc/web-ifc.wasm';

export interface Session {
  /** The folder's name. */
  readonly name: string;
  /** A GET below this URL gives a file, with its stamp as the ETag. A POST of paths to it gives their stamps. */
  readonly url: string;
  /** The file that was named, or the scene files of the folder that was. */
  readonly paths: readonly string[];
  /** For the importers, as the command line says. */
  readonly findRepeats?: boolean;
}

/** The stamp of a file that cannot be had. Any other stamp changes whenever its file does. */
export const ABSENT = '';

const SCENE_EXTENSIONS = [
  '.gltf',
  '.glb',
  '.usd',
  '.usda',
  '.usdc',
  '.usdz',
  '.ifc',
  '.ifczip',
  '.helio',
  '.helio.jsonl',
];

/** Whether a file among others is one to open, and not one that those refer to. */
export function isSceneFile(path: string): boolean {
  const name = path.slice(path.lastIndexOf('/') + 1).toLowerCase();
  return /tileset.*\.json$/.test(name) || SCENE_EXTENSIONS.some((extension) => name.endsWith(extension));
}

/** Whether a folder's walk leaves this entry out. */
export const isPassedOver = (name: string): boolean => name.startsWith('.') || name === 'node_modules';
