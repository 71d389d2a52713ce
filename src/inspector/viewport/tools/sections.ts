// A section is a node of the scene, so the gizmo moves it, and undo and saving keep it.
import type { NodeHandle, Scene } from 'helio-scene';
import { sectionsOf } from 'helio-scene/cad';
import { getComponentKinds } from 'helio-scene/debug';
import { multiplyQuaternions, quaternionFromLookAt } from 'helio-scene/math';
import { topmost } from '../../editing/walk.ts';
import type { InspectorState } from '../../state/inspector-state.ts';
import { extentOf } from '../extent.ts';
import type { Lens } from '../lens.ts';
import { loopThrough, rectangleOf, shapeBetween } from '../shapes.ts';
import { INK, type Sketch } from '../sketch.ts';
import { axesOfMatrix, axesOfTurn, dot, length, middleOf, scaled, subtract, WORLD_AXES } from '../space.ts';

/** Of what it is put around. A box around the whole scene is smaller, or it would cut nothing. */
const SIZES = { plane: 1.1, box: 1.02, sceneBox: 0.7 };

/**
 * Adds a box around the selection, or a plane through its middle that takes away the half nearer to the camera.
 * With nothing selected it goes by the whole scene. Returns whether there is a new section, which is then selected.
 */
export function addSection(state: InspectorState, across: 0 | 1 | 2 | 'box', lens: Lens | null): boolean {
  const { scene, selection } = state;
  const selected = extentOf(scene, topmost(scene, selection.nodes), 'meshes');
  const bounds = selected ?? scene.getWorldBounds(null);
  if (!bounds) {
    state.notices.info('There is nothing to cut.');
    return false;
  }
  const position = middleOf(bounds.min, bounds.max);
  const extent = subtract(bounds.max, bounds.min);
  const shape = across === 'box' ? 'box' : 'plane';
  const away = across !== 'box' && lens && lens.towardsEye(position)[across] < 0;
  const normal = scaled(WORLD_AXES[across === 'box' ? 2 : across], away ? -1 : 1);
  const quaternion = quaternionFromLookAt(normal, [0, 0, 0], across === 1 ? [0, 0, -1] : [0, 1, 0]);
  const share = SIZES[shape === 'box' && !selected ? 'sceneBox' : shape];
  // A flat part still needs a box with some thickness.
  const size = axesOfTurn(quaternion).map(
    (axis) => Math.max(Math.abs(dot(axis, extent)), length(extent) / 100 || 1) * share,
  );
  const name = across === 'box' ? 'Section box' : `Section ${'XYZ'[across]}`;
  return state.edit('Add a section', () => {
    const node = scene.createNode({ name, position, quaternion });
    sectionsOf(scene).set(node, { shape, size });
    selection.set([node]);
  });
}

/** Has a plane cut away its other side. */
export function flipSection(scene: Scene, node: NodeHandle): void {
  scene.setQuaternion(node, multiplyQuaternions(scene.getQuaternion(node), [0, 1, 0, 0]));
}

/** A node that is more than a section, as one of a file's may be, keeps the rest. */
export function removeSection(scene: Scene, node: NodeHandle): void {
  sectionsOf(scene).destroy(node);
  const isMore = getComponentKinds(scene).some(({ store }) => store.has(node)) || scene.getChildren(node).length > 0;
  if (!isMore) scene.destroyNode(node);
}

/** A plane cuts without end. Its `size` says only how large it is drawn. */
export function drawSections(sketch: Sketch, { scene, selection }: InspectorState): void {
  const sections = sectionsOf(scene);
  for (const node of sections.nodes()) {
    const section = sections.get(node);
    const isSelected = selection.has(node);
    if (!section || !(isSelected || scene.isVisible(node))) continue;
    const [x, y, z] = scaled(section.size, 0.5);
    const sideAt = (depth: number) =>
      rectangleOf(scene.getWorldPosition(node), axesOfMatrix(scene.getWorldMatrix(node)), [x, y, depth]);
    const lines = section.shape === 'box' ? shapeBetween(sideAt(-z), sideAt(z)) : loopThrough(sideAt(0));
    const pen = isSelected ? { color: INK.selection, width: 1.5, halo: true } : { color: INK.axes[2], alpha: 0.7 };
    sketch.segments(lines, { ...pen, dashed: !scene.isVisible(node) });
  }
}
