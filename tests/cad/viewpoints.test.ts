import {
  captureViewpoint,
  explode,
  ghost,
  hide,
  isolate,
  restoreViewpoint,
  sectionsOf,
  showAll,
  viewpointsOf,
} from 'helio-scene/cad';
import { historyOf } from 'helio-scene/edit';
import { loadScene, saveScene } from 'helio-scene/file';
import { expect, test } from 'vitest';
import { SURVEY } from '../support/cad-shapes.ts';
import { codeOf, cubeScene, squareView, turn } from '../support/cube-scene.ts';
import { plus } from '../support/model-math.ts';

function shelf(lens = {}) {
  const { scene, cube } = cubeScene();
  const root = scene.createNode({ position: SURVEY });
  const cubes = Array.from({ length: 9 }, (_, i) =>
    cube([(i % 3) * 1.2 - 1.2, Math.floor(i / 3) * 1.2 - 1.2, 0], { parent: root, name: `${i}` }),
  );
  const view = squareView(scene, { position: plus(SURVEY, [1, 1, 4]), target: SURVEY, ...lens });
  const section = scene.createNode({ name: 'Cut', parent: root, quaternion: turn([0, 1, 0], 20) });
  sectionsOf(scene).set(section, { capColor: [1, 0, 0] });
  return { scene, root, cubes, view, section };
}

/** What a grid of picks finds, to a micron. */
const picture = (scene, view) =>
  Array.from({ length: 625 }, (_, i) => view.pick(20 + (i % 25) * 40, 20 + Math.floor(i / 25) * 40)).map(
    (hit) => hit && `${scene.getName(hit.node)} ${hit.distance.toFixed(6)} ${hit.triangle < 0}`,
  );

test.each([
  ['binary', { shift: [0.1, 0], far: 50 }],
  ['text', { projection: 'orthographic', height: 6 }],
  ['text', {}],
])('a viewpoint shows the same after a %s save, whatever happened meanwhile: %o', async (encoding, lens) => {
  const { scene, root, cubes, view, section } = shelf(lens);
  isolate(scene, cubes.slice(1));
  ghost(scene, cubes[4]);
  explode(scene, root, 0.3);
  const before = picture(scene, view);
  expect(new Set(before.map((hit) => hit?.[0])).size).toBeGreaterThan(4);
  const viewpoint = captureViewpoint(scene, view, { target: SURVEY });
  expect(JSON.parse(JSON.stringify(viewpoint))).toEqual(viewpoint);
  viewpointsOf(scene).set('Review', viewpoint);

  showAll(scene);
  explode(scene, null, 2);
  scene.destroyNode(section);
  sectionsOf(scene).set(scene.createNode(), { shape: 'box' });
  const loaded = await loadScene(await saveScene(scene, { encoding }));
  const other = squareView(loaded);
  expect(restoreViewpoint(loaded, other, viewpointsOf(loaded).get('Review'))).toEqual(SURVEY);
  expect(picture(loaded, other)).toEqual(before);
});

test('restoring is one step of the history, and none if it changes nothing', () => {
  const { scene, cubes, view, section } = shelf();
  const viewpoint = captureViewpoint(scene, view);
  const restore = () =>
    historyOf(scene).transaction(() => restoreViewpoint(scene, view, viewpoint), { label: 'Restore' });
  const first = picture(scene, view);
  restore();
  expect(historyOf(scene).undoLabels).toEqual([]);
  hide(scene, cubes[0]);
  scene.setPosition(section, [1, 0, 0]);
  scene.setVisible(section, false);
  const second = picture(scene, view);
  restore();
  expect([picture(scene, view), sectionsOf(scene).count]).toEqual([first, 1]);
  historyOf(scene).undo();
  expect(picture(scene, view)).toEqual(second);
});

test('a bad viewpoint changes nothing, and a saved one cannot be changed from outside', () => {
  const { scene, cubes, view } = shelf();
  const good = captureViewpoint(scene, view);
  viewpointsOf(scene).set('A', good);
  viewpointsOf(scene).get('A').display.hidden.push('x');
  expect(viewpointsOf(scene).get('A')).toEqual(good);
  hide(scene, cubes[0]);
  const before = picture(scene, view);
  const boxes = Array.from({ length: 9 }, (_, i) => ({ ...good.sections[0], id: `${i}`, shape: 'box' }));
  const faults = [
    { camera: { ...good.camera, near: -1 } },
    { display: { hidden: [3] } },
    { explosion: { amount: -1 } },
    { sections: boxes },
  ];
  const codes = faults.map((fault) => codeOf(() => restoreViewpoint(scene, view, { ...good, ...fault })));
  expect(codes).toEqual(['INVALID_ARGUMENT', 'INVALID_ARGUMENT', 'INVALID_ARGUMENT', 'LIMIT_EXCEEDED']);
  expect(codeOf(() => captureViewpoint(scene, shelf().view))).toBe('INVALID_ARGUMENT');
  expect([picture(scene, view), scene.nodeCount]).toEqual([before, 11]);
});
