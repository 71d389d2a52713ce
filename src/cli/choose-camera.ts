import { HelioError, quote } from '../base/errors.ts';
import type { NodeHandle } from '../base/handles.ts';
import type { Bounds } from '../base/vectors.ts';
import type { Camera, CameraOptions } from '../graph/components/camera.ts';
import type { View } from '../view/view.ts';
import { frameScene } from './frame-scene.ts';
import type { OpenedFile } from './open-file.ts';
import { someOf } from './word-lists.ts';

export interface AimOptions {
  /** The name or path of a camera node. */
  camera?: string;
  /** What a camera that frames the scene must hold. Default: the scene as it stands. */
  measure?: (() => Bounds | null) | null;
  width: number;
  height: number;
}

/** The size of the picture when the command line gives none. */
export const DEFAULT_SIZE = { width: 1280, height: 720 } as const;

/**
 * Sets the view's viewport and its camera: the named one, else the file's first, else one that
 * frames the whole scene. Returns the camera's node, or null for the last kind.
 */
export function aimView(
  opened: OpenedFile,
  view: View,
  { camera, measure, width, height }: AimOptions,
): NodeHandle | null {
  const { scene, nodes, cameras } = opened;
  const index = camera === undefined ? cameras.at(0) : namedCamera(opened, camera);
  view.setViewport(width, height);
  if (index === undefined) {
    view.setCamera(frameScene(opened, width / height, measure?.()));
    return null;
  }
  const node = nodes[index];
  scene.cameras.set(node, fitLens(scene.cameras.get(node) as Camera, width / height));
  view.setCamera(node);
  return node;
}

function namedCamera({ scene, nodes, parent, cameras }: OpenedFile, name: string): number {
  const atPath = scene.find(name);
  const isMeant = (index: number) => index >= 0 && (nodes[index] === atPath || scene.getName(nodes[index]) === name);
  // Exporters from Z-up tools put the camera on a child of the node that the artist named.
  const found =
    cameras.find((index) => nodes[index] === atPath) ??
    cameras.find(isMeant) ??
    cameras.find((index) => isMeant(parent[index]));
  if (found !== undefined) return found;

  const listed = someOf(cameras, (index) => quote(scene.getPath(nodes[index])));
  throw new HelioError('INVALID_ARGUMENT', `no camera node is named ${quote(name)}; the file has ${listed}`);
}

/** Widens the lens to the picture's shape. glTF asks that a camera's frame be neither cropped nor stretched. */
function fitLens(lens: Camera, aspect: number): CameraOptions {
  const taller = Math.max(1, (lens.aspect ?? aspect) / aspect);
  if (lens.projection === 'orthographic') return { ...lens, aspect, height: lens.height * taller };
  return { ...lens, aspect, fovY: 2 * Math.atan(Math.tan(lens.fovY / 2) * taller) };
}
