import { checkObject } from '../../base/arguments.ts';
import { HelioError } from '../../base/errors.ts';
import type { NodeHandle } from '../../base/handles.ts';
import { sameData } from '../../base/json.ts';
import type { Vec3 } from '../../base/vectors.ts';
import { perGraph } from '../../graph/per-graph.ts';
import { atomically } from '../../graph/transactions.ts';
import { graphOf, stagesOf } from '../../scene/graph-of.ts';
import { sceneOfView } from '../../scene/parts/scene-of-view.ts';
import type { Scene } from '../../scene/scene.ts';
import { sectionsOf } from '../../scene/sections/section-store.ts';
import type { View } from '../../view/view.ts';
import { cameraOfViewpoint } from '../../view/viewpoint-camera.ts';
import { getDisplayState, setDisplayState } from '../display/state.ts';
import { explode, getExplosion } from '../explode.ts';
import { type NamedStore, Shelf } from '../shelf.ts';
import { checkViewpoint, type Viewpoint, type ViewpointSection } from './viewpoint.ts';

/** Viewpoints by name. */
export interface Viewpoints extends NamedStore {
  /** A copy, or null. */
  get(name: string): Viewpoint | null;
  /** In place of any of that name. */
  set(name: string, viewpoint: Viewpoint): void;
}

class SavedViewpoints extends Shelf<Viewpoint> implements Viewpoints {
  get(name: string): Viewpoint | null {
    return structuredClone(this.read(name));
  }

  set(name: string, viewpoint: Viewpoint): void {
    this.write(name, checkViewpoint(viewpoint));
  }
}

const viewpointsIn = /* @__PURE__ */ perGraph((graph) => new SavedViewpoints(graph, 'viewpoint', checkViewpoint));

/** The viewpoints that are saved with the scene. */
export const viewpointsOf = (scene: Scene): Viewpoints => viewpointsIn(graphOf(scene));

/** The view's camera, with what is hidden, cut and exploded now. `target` is kept with it, for orbit controls. */
export function captureViewpoint(
  scene: Scene,
  view: View,
  options: { target?: ArrayLike<number> | null } = {},
): Viewpoint {
  checkViewOf(scene, view);
  const store = sectionsOf(scene);
  const sections = Array.from(store.nodes())
    .filter((node) => scene.isVisible(node))
    .map((node) => ({
      ...store.get(node),
      id: scene.getId(node),
      name: scene.getName(node),
      matrix: scene.getWorldMatrix(node),
    }));
  const explosion = getExplosion(scene);
  return checkViewpoint({
    camera: cameraOfViewpoint(view.viewpoint()),
    target: checkObject('options', options).target,
    display: getDisplayState(scene),
    sections,
    explosion: explosion && { ...explosion, root: explosion.root === null ? null : scene.getId(explosion.root) },
  } as object as Viewpoint);
}

/**
 * Shows the scene as in a viewpoint, and returns its `target`. Ids that no part has are passed over. In a transaction,
 * all but the camera is undone. The view gets a camera of its own, so a node that it followed stays where it is.
 */
export function restoreViewpoint(scene: Scene, view: View, viewpoint: Viewpoint): Vec3 | null {
  checkViewOf(scene, view);
  const { camera, target, display, sections, explosion } = checkViewpoint(viewpoint);
  const root = explosion?.root == null ? null : scene.findById(explosion.root);
  const amount = explosion && (explosion.root === null || root !== null) ? explosion.amount : 0;
  atomically(graphOf(scene), () => {
    setDisplayState(scene, display);
    explode(scene, root, amount, { levels: explosion?.levels ?? undefined, along: explosion?.along });
    restoreSections(scene, sections);
  });
  view.setCamera({ ...camera, far: camera.far ?? undefined });
  return target;
}

function checkViewOf(scene: Scene, view: View): void {
  if (sceneOfView(view) !== stagesOf(scene)) throw new HelioError('INVALID_ARGUMENT', 'the view is of another scene');
}

/** A node that is only a section is moved, and hidden to switch it off. One that has a mesh or children is left alone. */
function restoreSections(scene: Scene, sections: readonly ViewpointSection[]): void {
  const store = sectionsOf(scene);
  const isBare = (node: NodeHandle): boolean => scene.getMesh(node) === null && scene.getChildren(node).length === 0;
  const wanted = new Set(sections.map(({ id }) => id));
  for (const node of store.nodes()) {
    if (wanted.has(scene.getId(node)) || !scene.isVisible(node)) continue;
    if (isBare(node)) scene.setVisible(node, false);
    else store.destroy(node);
  }
  for (const { id, name, matrix, ...section } of sections) {
    const node = scene.findById(id) ?? scene.createNode({ id, name });
    if (isBare(node) && !sameData(Array.from(scene.getWorldMatrix(node)), matrix)) scene.setWorldMatrix(node, matrix);
    if (!scene.isVisible(node) || !sameData(store.get(node), section)) {
      scene.setVisible(node, true);
      scene.setEnabled(node, true);
      store.set(node, section);
    }
  }
}
