// The model that the viewer starts with, and some ways of looking at it.
import {
  captureViewpoint,
  explode,
  isolate,
  restoreViewpoint,
  searchNodes,
  selectionSetsOf,
  viewpointsOf,
} from 'helio-scene/cad';
import { fitView } from 'helio-scene/controls';
import { buildGearbox, GEARBOX_DIRECTION } from '../gearbox.ts';
import { byId } from './dom.ts';
import { cut } from './sectioning.ts';
import type { Viewer } from './viewer.ts';

export function openSample(viewer: Viewer): void {
  const scene = buildGearbox();
  const gears = searchNodes(scene, { type: ['Gear', 'Shaft', 'Carrier'] });
  selectionSetsOf(scene).set('Drive train', gears);
  selectionSetsOf(scene).set('Fasteners', searchNodes(scene, { type: 'Fastener' }));
  byId('title').textContent = 'Geared drive';
  viewer.open(scene, GEARBOX_DIRECTION);

  const { view, controls } = viewer.model;
  const start = captureViewpoint(scene, view, { target: controls.getTarget() });
  const keep = (name: string, direction: number[], arrange: () => void): void => {
    arrange();
    const target = fitView(view, null, { direction });
    viewpointsOf(scene).set(name, captureViewpoint(scene, view, { target }));
    restoreViewpoint(scene, view, start);
  };
  viewpointsOf(scene).set('Assembled', start);
  keep('Cutaway', [-1, -0.3, -0.35], () => cut(viewer.model, 'x', 0.5, false));
  keep('Exploded', [-1, -0.45, -0.75], () => explode(scene, null, 1.6, { along: [0, 0, 1] }));
  keep('Gears', [-1, -0.5, -1.3], () => isolate(scene, gears, { ghost: true }));
  viewer.changed();
}
