import { Scene } from 'helio-scene';
import { cloneNode, historyOf, trackChanges } from 'helio-scene/edit';
import { describe, expect, test } from 'vitest';
import { codeOf, cubeScene, from, KERNELS, seen, squareView } from '../support/cube-scene.ts';
import { countsOf, describeScene, nodesInOrder } from '../support/describe-scene.ts';
import { documentEditor, sampleAsset } from '../support/document-edits.ts';
import { IDENTITY, multiply, Random } from '../support/model-math.ts';
import { validateEdited, validateUpdated } from '../support/model-validators.ts';

const asset = await sampleAsset();

function randomScene(seed) {
  const scene = new Scene({ kernels: KERNELS[seed % 2] });
  const random = new Random(seed);
  const edit = documentEditor(scene, random, asset);
  for (let i = 0; i < 60; i++) edit();
  return { scene, random, edit };
}

/** The caches follow: every world matrix is the product of the local ones. */
function checkUpdate(scene) {
  scene.raycast(from(0, 0));
  validateUpdated(scene);
  const worlds = new Map([[null, IDENTITY]]);
  for (const node of nodesInOrder(scene)) {
    const world = multiply(worlds.get(scene.getParent(node)), scene.getLocalMatrix(node));
    worlds.set(node, world);
    const size = Math.max(...world.map(Math.abs));
    expect(scene.getWorldMatrix(node).every((value, i) => Math.abs(value - world[i]) <= size * 1e-9)).toBe(true);
  }
}

const SEEDS = Array.from({ length: Number(process.env.HELIO_SEEDS ?? 24) }, (_, i) => i + 1);

describe.each(SEEDS)('random edits, seed %i', (seed) => {
  test('undone, they give each earlier scene, and redone, each later one', () => {
    const { scene, random, edit } = randomScene(seed);
    const counts = countsOf(scene);
    const states = [describeScene(scene)];
    while (states.length < 12) {
      historyOf(scene).transaction(() => Array.from({ length: 1 + random.below(12) }, edit));
      if (historyOf(scene).undoLabels.length === states.length) states.push(describeScene(scene));
      if (random.chance(0.3)) checkUpdate(scene);
    }
    const walk = (step, expected) => {
      for (const state of expected) {
        expect(step()).toBe(true);
        validateEdited(scene);
        expect(describeScene(scene)).toEqual(state);
        if (random.chance(0.3)) checkUpdate(scene);
      }
      expect(step()).toBe(false);
    };
    walk(() => historyOf(scene).undo(), states.slice(0, -1).reverse());
    walk(() => historyOf(scene).redo(), states.slice(1));
    while (historyOf(scene).undo());
    historyOf(scene).clear();
    expect(describeScene(scene)).toEqual(states[0]);
    expect(countsOf(scene)).toEqual(counts);
  });

  test('a throw takes them all back', () => {
    const { scene, edit } = randomScene(seed);
    const [before, counts] = [describeScene(scene), countsOf(scene)];
    const failing = () => {
      for (let i = 0; i < 80; i++) edit();
      checkUpdate(scene);
      throw new RangeError('no');
    };
    expect(() => historyOf(scene).transaction(failing)).toThrow(RangeError);
    expect(describeScene(scene)).toEqual(before);
    expect(countsOf(scene)).toEqual(counts);
    expect(historyOf(scene).undoLabels).toEqual([]);
    checkUpdate(scene);
  });

  test('among edits outside the history, an undo works or is refused whole', () => {
    const { scene, random, edit } = randomScene(seed);
    for (let i = 0; i < 25; i++) {
      if (random.chance(0.6)) historyOf(scene).transaction(() => Array.from({ length: 8 }, edit));
      for (let k = 0; k < 6; k++) edit();
      const before = describeScene(scene);
      const code = codeOf(() => (random.chance(0.6) ? historyOf(scene).undo() : historyOf(scene).redo()));
      if (code !== null) expect([code, describeScene(scene)]).toEqual(['CONFLICT', before]);
      validateEdited(scene);
    }
    checkUpdate(scene);
  });
});

test('undoing a delete brings back the same handles, ids and place, however many nodes came and went since', () => {
  const { scene, cube } = cubeScene();
  const parent = scene.createNode();
  const [a, b, c] = [0, 1, 2].map((x) => cube([x * 2, 0, -9], { parent }));
  const child = cube([0, 2, 0], { parent: b, id: 'door' });
  const id = scene.getId(b);
  const view = squareView(scene);
  historyOf(scene).transaction(() => scene.destroyNode(b), { label: 'Delete' });
  expect([scene.has(b), scene.findById(id), seen(view)]).toEqual([false, null, [a, c]]);
  for (let i = 0; i < 2000; i++) scene.destroyNode(scene.createNode());
  historyOf(scene).undo();
  expect(scene.getChildren(parent)).toEqual([a, b, c]);
  expect([scene.findById(id), scene.findById('door'), seen(view)]).toEqual([b, child, [a, b, c, child]]);
  expect([historyOf(scene).undoLabels, historyOf(scene).redoLabels]).toEqual([[], ['Delete']]);
});

test('an undo touches what the edit touched, in a scene of any size', () => {
  const { scene, cube } = cubeScene();
  const nodes = Array.from({ length: 20_000 }, (_, i) => cube([i, 0, 0]));
  historyOf(scene).transaction(() => {
    scene.setPosition(nodes[7], [0, 5, 0]);
    scene.destroyNode(nodes[9000]);
  });
  scene.update();
  const tracker = trackChanges(scene);
  historyOf(scene).undo();
  expect(scene.update()).toMatchObject({ transformsUpdated: 2, boundsUpdated: 2 });
  expect(tracker.poll()).toMatchObject({
    created: Int32Array.of(nodes[9000]),
    moved: Int32Array.of(nodes[7]),
    changed: new Int32Array(0),
  });
});

test('a chain 100,000 deep is copied, destroyed and brought back', () => {
  const scene = new Scene();
  let leaf = null;
  for (let i = 0; i < 100_000; i++) leaf = scene.createNode({ parent: leaf, position: [1, 0, 0] });
  const [root] = scene.getRoots();
  const copy = cloneNode(scene, root);
  expect(scene.getWorldPosition(nodesInOrder(scene, [copy]).at(-1))).toEqual([100_000, 0, 0]);
  historyOf(scene).transaction(() => scene.destroyNode(root));
  expect(scene.nodeCount).toBe(100_000);
  historyOf(scene).undo();
  expect(scene.getWorldPosition(leaf)).toEqual([100_000, 0, 0]);
});

test('an inner transaction that throws is taken back alone, and one that does not is part of the outer', () => {
  const scene = new Scene();
  const node = scene.createNode();
  const result = historyOf(scene).transaction(() => {
    historyOf(scene).transaction(() => scene.setName(node, 'kept'));
    const failing = () => {
      scene.setPosition(node, [1, 2, 3]);
      scene.setParent(node, node);
    };
    return codeOf(() => historyOf(scene).transaction(failing));
  });
  expect([result, scene.getName(node), scene.getPosition(node)]).toEqual(['CYCLE', 'kept', [0, 0, 0]]);
  expect([historyOf(scene).undo(), scene.getName(node), historyOf(scene).undo()]).toEqual([true, '', false]);
});

test('merged transactions undo as one, a new one ends the redo, and the limit drops the oldest', () => {
  const scene = new Scene();
  const node = scene.createNode();
  const moveTo = (x, options) => historyOf(scene).transaction(() => scene.setPosition(node, [x, 0, 0]), options);
  moveTo(1, { label: 'Place' });
  for (const x of [2, 3, 4]) moveTo(x, { label: 'Drag', merge: true });
  historyOf(scene).transaction(() => {}, { label: 'Nothing' });
  historyOf(scene).transaction(() => scene.setName(node, 'n'), { undoable: false });
  expect(historyOf(scene).undoLabels).toEqual(['Place', 'Drag']);
  historyOf(scene).undo();
  expect([scene.getPosition(node)[0], scene.getName(node)]).toEqual([1, 'n']);
  moveTo(5, { label: 'Again' });
  expect(historyOf(scene).redo()).toBe(false);
  historyOf(scene).limit = 1;
  expect([historyOf(scene).undo(), historyOf(scene).undo(), scene.getPosition(node)[0]]).toEqual([true, false, 1]);
});

test('two revisions are equal exactly when the scene is in the same state, through merges, the limit and clear', () => {
  const random = new Random(7);
  const scene = new Scene();
  const node = scene.createNode();
  historyOf(scene).limit = 3;
  const seenAt = new Map([[historyOf(scene).revision, '']]);
  for (let step = 0; step < 400; step++) {
    const edit = (merge) => () => historyOf(scene).transaction(() => scene.setName(node, `${step}`), { merge });
    const [undo, redo] = [() => historyOf(scene).undo(), () => historyOf(scene).redo()];
    random.pick([edit(false), edit(true), undo, undo, redo, () => step % 5 || historyOf(scene).clear()])();
    const { revision } = historyOf(scene);
    expect(seenAt.get(revision) ?? scene.getName(node)).toBe(scene.getName(node));
    seenAt.set(revision, scene.getName(node));
  }
  expect(new Set(seenAt.values()).size).toBe(seenAt.size);
});

test('an undo that no longer fits is refused by name, and stays in the history', () => {
  const scene = new Scene();
  const parent = scene.createNode();
  const [child, other] = [scene.createNode({ parent, id: 'door' }), scene.createNode()];
  const edit = () => {
    scene.destroyNode(child);
    scene.setName(other, 'renamed');
  };
  historyOf(scene).transaction(edit, { label: 'Delete' });
  const usurper = scene.createNode({ id: 'door' });
  expect(() => historyOf(scene).undo()).toThrow(/CONFLICT: cannot undo "Delete".*"door" is taken/);
  expect(scene.getName(other)).toBe('renamed');
  scene.destroyNode(usurper);
  expect([historyOf(scene).undo(), scene.has(child), scene.getName(other)]).toEqual([true, true, '']);
});

test('a transaction that waits, or that undoes, is refused and taken back', () => {
  const scene = new Scene();
  expect(codeOf(() => historyOf(scene).transaction(async () => scene.createNode()))).toBe('INVALID_ARGUMENT');
  expect(codeOf(() => historyOf(scene).transaction(() => scene.createNode() && historyOf(scene).undo()))).toBe(
    'CONFLICT',
  );
  expect(scene.nodeCount).toBe(0);
});

test('what the history drops is reused: 5,000 deletes leave the memory as 1,000 did', () => {
  const { scene, cube } = cubeScene();
  const sizes = [1000, 4000].map((rounds) => {
    for (let i = 0; i < rounds; i++) {
      const node = historyOf(scene).transaction(() => cube());
      historyOf(scene).transaction(() => scene.destroyNode(node));
      scene.update();
    }
    return [scene.byteLength, scene.stages.graph.handles.indexLimit];
  });
  expect(sizes[1]).toEqual(sizes[0]);
});

test('a run of hidings is undone around other edits, and around a node that was destroyed since', () => {
  const scene = new Scene();
  const nodes = [0, 1, 2, 3].map(() => scene.createNode());
  const switches = () => nodes.map((node) => `${+scene.getVisible(node)}${+scene.getEnabled(node)}`).join();
  historyOf(scene).transaction(() => {
    for (const node of nodes) scene.setVisible(node, false);
    scene.setEnabled(nodes[1], false);
    scene.setName(nodes[1], 'Between');
    scene.setVisible(nodes[1], true);
    scene.setVisible(nodes[2], true);
    scene.setVisible(nodes[2], false);
  });
  scene.destroyNode(nodes.shift());
  historyOf(scene).undo();
  expect(switches()).toBe('11,11,11');
  historyOf(scene).redo();
  expect(switches()).toBe('10,01,01');
});
