// One section: a plane across an axis, or a box about the model's centre.
import { sectionsOf } from 'helio-scene/cad';
import { byId } from './dom.ts';
import type { Model, Viewer } from './viewer.ts';

const ID = 'viewer-section';
const AXES = 'xyz';

/** `share` is how far along the model a plane lies, or how much of the model's size a box has. */
export function cut({ scene, min, size }: Model, kind: string, share: number, isFlipped: boolean): void {
  const node = scene.findById(ID) ?? scene.createNode({ id: ID, name: 'Section' });
  const axis = kind === 'box' ? -1 : AXES.indexOf(kind);
  scene.setVisible(node, kind !== '');
  scene.setPosition(
    node,
    min.map((low, i) => low + size[i] * (i === axis ? share : 0.5)),
  );
  // A plane keeps the side that its node looks at.
  const ahead = scene
    .getPosition(node)
    .map((value, i) => value + (i === (axis < 0 ? 2 : axis) ? (isFlipped ? 1 : -1) : 0));
  scene.lookAt(node, ahead);
  sectionsOf(scene).set(node, axis < 0 ? { shape: 'box', size: size.map((side) => side * share) } : {});
}

export function addSectioning(viewer: Viewer): void {
  const [kind, share, flip] = [byId('section'), byId('cut-at'), byId('flip')];
  const apply = (label: string, merge = false) =>
    viewer.edit(label, () => cut(viewer.model, kind.value, share.valueAsNumber, flip.checked), merge);
  kind.onchange = flip.onchange = () => apply('Section');
  share.oninput = () => apply('Move the section', true);

  viewer.on('change', () => {
    const { scene, min, size } = viewer.model;
    const node = scene.findById(ID);
    const section = node && scene.isVisible(node) ? sectionsOf(scene).get(node) : null;
    share.disabled = !section;
    flip.disabled = section?.shape !== 'plane';
    kind.value = section ? 'box' : '';
    if (!node || !section) return;
    const normal = [...scene.getWorldMatrix(node).slice(8, 11)];
    const axis = normal.findIndex((value) => Math.abs(value) > 0.5);
    const isPlane = section.shape === 'plane';
    if (isPlane) kind.value = AXES[axis];
    share.valueAsNumber = (isPlane ? scene.getPosition(node)[axis] - min[axis] : section.size[axis]) / size[axis];
    flip.checked = normal[axis] < 0;
  });
}
