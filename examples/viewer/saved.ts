// Selection sets and viewpoints, which are saved with the scene.
import type { Scene } from 'helio-scene';
import { captureViewpoint, restoreViewpoint, selectionSetsOf, viewpointsOf } from 'helio-scene/cad';
import { byId, make, refill } from './dom.ts';
import type { Viewer } from './viewer.ts';

export function addSaved(viewer: Viewer): void {
  addList(viewer, 'set', selectionSetsOf, {
    keep: (name) => selectionSetsOf(viewer.scene).set(name, viewer.selection),
    recall: (name) => viewer.select(selectionSetsOf(viewer.scene).get(name) ?? []),
  });
  addList(viewer, 'viewpoint', viewpointsOf, {
    keep(name) {
      const { scene, view, controls } = viewer.model;
      viewpointsOf(scene).set(name, captureViewpoint(scene, view, { target: controls.getTarget() }));
    },
    recall: (name) =>
      viewer.edit('Viewpoint', (scene) => {
        const viewpoint = viewpointsOf(scene).get(name);
        const target = viewpoint && restoreViewpoint(scene, viewer.model.view, viewpoint);
        if (target) viewer.model.controls.setTarget(target);
      }),
  });
}

function addList(
  viewer: Viewer,
  kind: string,
  storeOf: (scene: Scene) => { names(): string[]; destroy(name: string): void },
  { keep, recall }: Record<'keep' | 'recall', (name: string) => void>,
): void {
  const form = byId<HTMLFormElement>(`new-${kind}`);
  form.onsubmit = (event) => {
    event.preventDefault();
    viewer.edit(`Keep a ${kind}`, () => keep((form.elements[0] as HTMLInputElement).value));
    form.reset();
  };
  viewer.on('change', () => {
    const store = storeOf(viewer.scene);
    const rows = store.names().map((name) => {
      const onclick = () => viewer.edit(`Delete a ${kind}`, () => store.destroy(name));
      const label = make('button', { className: 'name', onclick: () => recall(name) }, name);
      return make('li', {}, label, make('button', { ariaLabel: `Delete ${name}`, onclick }, '×'));
    });
    refill(byId(`${kind}s`), rows);
  });
}
