// Random edits, each made to a model and to its scene.

import { chunksOf } from 'helio-scene/chunks';
import { cloneNode, historyOf } from 'helio-scene/edit';
import { codeOf } from './cube-scene.ts';
import { lineOf, localOf, rendererOptions, subtreeOf, worldOf, zerosOf } from './model.ts';
import { scatter } from './model-library.ts';
import {
  AXES,
  column,
  determinant,
  fromColumns,
  largestAxis,
  must,
  mustBeNear,
  mustEqual,
  norm,
  plus,
  rotate,
  unit,
} from './model-math.ts';

const NAMES = ['', '', 'a', 'a', 'b', 'a/b', 'a[1]', '[0]', 'a\\', '\\[1]', '/', 'Arm.L 1', 'é\n'];

function randomScale(random) {
  if (random.chance(0.5)) return [1, 1, 1];
  const scale = AXES.map(() => random.between(0.6, 1.5) * (random.chance(0.2) ? -1 : 1));
  return random.chance(0.12) ? scale.map((value) => (random.chance(0.6) ? 0 : value)) : scale;
}

function randomMatrix(random, reach) {
  const axes = AXES.map(() => (random.chance(0.05) ? [0, 0, 0] : unit(random.vector(1))));
  return fromColumns(...axes, random.vector(reach));
}

function randomRenderer({ library }, random) {
  const renderer = { mesh: random.pick(library.meshes), layers: 1, renderOrder: 0, castShadow: true, pickable: true };
  if (random.chance(0.7)) return renderer;
  return {
    ...renderer,
    material: random.chance(0.3) ? random.pick(library.materials) : null,
    materials: random.chance(0.3) ? [0, 1, 2].map(() => random.pick([null, ...library.materials])) : [],
    layers: random.pick([1, 2, 3, 2 ** 31]),
    renderOrder: random.pick([0, 0, -300, 2]),
    castShadow: random.chance(0.6),
    pickable: random.chance(0.7),
    mobility: random.pick(['auto', 'static', 'dynamic']),
  };
}

const randomLight = (random) => ({
  type: random.pick(['directional', 'point', 'point', 'spot', 'spot']),
  range: random.chance(0.1) ? Infinity : random.between(1, 25),
  outerAngle: random.between(0.1, 1.5),
  castShadow: random.chance(0.4),
  layers: random.pick([1, 2, 3, 3]),
});

export function randomFields(model, random) {
  return {
    name: random.pick(NAMES),
    position: random.vector(model.reach),
    quaternion: random.quaternion(),
    scale: randomScale(random),
    visible: random.chance(0.95),
    ...(random.chance(0.75) && { renderer: randomRenderer(model, random) }),
    ...(random.chance(0.05) && { color: [0.25, 0.5, 1, 1] }),
  };
}

const someParent = (model, random) => (random.chance(0.2) ? null : random.pick(model.nodes)) ?? model.top;
const someNodes = ({ nodes }, random) => Array.from({ length: random.below(20) }, () => random.pick(nodes));
const handlesOf = (nodes) => nodes.map(({ handle }) => handle);

/**
 * Runs a call that places a node in world space under `parent`. It must be refused under a zero scale,
 * and is left out under a parent so nearly flat that no answer is right. Returns whether it ran.
 */
function placeUnder(parent, call) {
  if (lineOf(parent).some(zerosOf)) {
    mustEqual(codeOf(call), 'INVALID_ARGUMENT', 'placing under a flat parent');
    return false;
  }
  const world = worldOf(parent);
  if (Math.abs(determinant(world)) < 1e-2 * largestAxis(world) ** 3) return false;
  call();
  return true;
}

function mustBeAt(node, expected) {
  const reach = 1 + norm(column(worldOf(node.parent), 3)) + norm(column(expected, 3)) + largestAxis(expected);
  mustBeNear(worldOf(node), expected, 1e-10 * reach, 'a node placed in world space');
}

/** Each takes the model, a source of chance, and one of the model's nodes. */
export const EDITS = {
  create(model, random) {
    model.create(someParent(model, random), randomFields(model, random));
  },
  createMany(model, random, node) {
    const parent = random.chance(0.5) ? node : model.top;
    for (let left = random.below(45); left > 0; left--) model.create(parent, randomFields(model, random));
  },
  createChain(model, random, node) {
    if (lineOf(node).length > 60) return;
    for (let left = random.below(70), at = node; left > 0; left--) {
      const renderer = random.chance(0.2) ? randomRenderer(model, random) : null;
      at = model.create(at, { position: random.vector(1), quaternion: random.quaternion(), renderer });
    }
  },
  destroy(model, _, node) {
    model.destroy(node);
  },
  reparent(model, random, node) {
    const parent = random.chance(0.15) ? node.parent : someParent(model, random);
    const before = (random.chance(0.5) && random.pick(parent.children)) || null;
    const keepWorld = random.chance(0.4);
    const call = () => model.scene.setParent(node.handle, parent.handle, { keepWorld, before: before?.handle });
    if (lineOf(parent).includes(node)) return mustEqual(codeOf(call), 'CYCLE', 'a cycle');
    if (!keepWorld || parent === node.parent) {
      call();
      return model.relink(node, parent, before);
    }
    const world = worldOf(node);
    if (!placeUnder(parent, call)) return;
    model.relink(node, parent, before);
    model.adoptPose(node);
    mustBeAt(node, world);
  },
  move(model, random, node) {
    model.pose(node, { position: random.vector(model.reach) });
    model.scene.setPosition(node.handle, node.position);
  },
  turn(model, random, node) {
    const size = random.pick([1, 1, -3]);
    model.pose(node, { quaternion: random.quaternion().map((value) => Math.fround(value * size)) });
    model.scene.setQuaternion(node.handle, node.quaternion);
  },
  scale(model, random, node) {
    model.pose(node, { scale: randomScale(random) });
    model.scene.setScale(node.handle, node.scale);
  },
  shear(model, random, node) {
    const matrix = randomMatrix(random, model.reach);
    model.scene.setLocalMatrix(node.handle, matrix);
    model.adoptPose(node);
    mustBeNear(localOf(node), matrix, 1e-12, 'setLocalMatrix');
  },
  placeInWorld(model, random, node) {
    const { scene } = model;
    const matrix = randomMatrix(random, model.reach);
    const position = column(matrix, 3);
    const whole = random.chance(0.5);
    const expected = whole ? matrix : [...worldOf(node).slice(0, 12), ...position, 1];
    const call = () =>
      whole ? scene.setWorldMatrix(node.handle, matrix) : scene.setWorldPosition(node.handle, position);
    if (!placeUnder(node.parent, call)) return;
    if (whole) model.adoptPose(node);
    else model.pose(node, { position: scene.getPosition(node.handle) });
    mustBeAt(node, expected);
  },
  turnInWorld(model, random, node) {
    const quaternion = random.quaternion();
    if (zerosOf(node) > 0 || !placeUnder(node.parent, () => model.scene.setWorldQuaternion(node.handle, quaternion)))
      return;
    model.pose(node, { quaternion: model.scene.getQuaternion(node.handle) });
    mustBeNear(unit(column(worldOf(node), 2)), rotate(quaternion, [0, 0, 1]), 1e-9, 'setWorldQuaternion');
  },
  bulk(model, random) {
    const nodes = someNodes(model, random);
    const [setter, field, make] = random.pick([
      ['setPositions', 'position', () => random.vector(model.reach)],
      ['setQuaternions', 'quaternion', () => random.quaternion().map((value) => value * (random.chance(0.05) ? 2 : 1))],
      ['setScales', 'scale', () => randomScale(random)],
    ]);
    const values = nodes.map(make);
    for (const [i, node] of nodes.entries()) model.pose(node, { [field]: values[i] });
    model.scene[setter](Int32Array.from(handlesOf(nodes)), Float64Array.from(values.flat()));
  },
  hide(model, random, node) {
    const target = random.chance(0.6) ? (model.nodes.find(({ visible }) => !visible) ?? node) : node;
    target.visible = !target.visible;
    model.scene.setVisible(target.handle, target.visible);
  },
  disable(model, random, node) {
    const target = random.chance(0.7) ? (model.nodes.find(({ enabled }) => !enabled) ?? node) : node;
    target.enabled = !target.enabled;
    model.scene.setEnabled(target.handle, target.enabled);
  },
  clone(model, _, node) {
    if (subtreeOf(node).length < 100) model.adoptCopy(node, node.parent, cloneNode(model.scene, node.handle));
  },
  /** Nodes come back with their handles, which the index and the views may or may not have seen go. */
  destroyAndUndo(model, random, node) {
    const { scene } = model;
    const target = random.pick(lineOf(node).slice(0, 2));
    historyOf(scene).transaction(() => scene.destroyNode(target.handle));
    if (random.chance(0.5)) {
      scene.update();
      model.written.clear();
    }
    historyOf(scene).undo();
    model.written.add(target);
  },
  rename(model, random, node) {
    node.name = random.pick(NAMES);
    model.scene.setName(node.handle, node.name);
  },
  paint(model, random, node) {
    node.color = [...plus(random.vector(0.5), [0.5, 0.5, 0.5]), 1].map(Math.fround);
    model.scene.setColor(node.handle, node.color);
  },
  mesh(model, random, node) {
    const { scene } = model;
    const renderer = randomRenderer(model, random);
    if (random.chance(0.2)) {
      node.renderer = null;
      scene.setMesh(node.handle, null);
    } else if (node.renderer && random.chance(0.4)) {
      node.renderer = { ...node.renderer, mesh: renderer.mesh };
      scene.setMesh(node.handle, renderer.mesh.handle);
    } else {
      node.renderer = renderer;
      scene.meshRenderers.set(node.handle, rendererOptions(renderer));
    }
  },
  chunk(model, random, node) {
    const target = random.pick(lineOf(node));
    const proxy = random.chance(0.4) ? { ...randomRenderer(model, random), error: random.between(0.005, 0.1) } : null;
    target.chunk = { attached: random.chance(0.9), proxy };
    chunksOf(model.scene).set(target.handle, { ...target.chunk, proxy: proxy && rendererOptions(proxy) });
  },
  changeChunk(model, random) {
    const root = random.pick(model.nodes.filter(({ chunk }) => chunk));
    if (!root) return;
    if (root.chunk.attached && random.chance(0.5)) {
      root.chunk = null;
      chunksOf(model.scene).destroy(root.handle);
    } else {
      root.chunk.attached = !root.chunk.attached;
      chunksOf(model.scene).update(root.handle, { attached: root.chunk.attached });
    }
  },
  light(model, random, node) {
    const lit = model.nodes.filter(({ light }) => light);
    const target = lit.length > 30 || random.chance(0.3) ? (random.pick(lit) ?? node) : node;
    target.light = random.chance(0.2) ? null : randomLight(random);
    if (target.light) model.scene.lights.set(target.handle, target.light);
    else model.scene.lights.destroy(target.handle);
  },
  resource({ library }, random) {
    const waiting = library.all.filter(({ state }) => state !== 'ready');
    if (random.chance(0.25)) random.pick(library.all).fail();
    else if (random.chance(0.3)) random.pick(library.shapeless).set(scatter(random, 'triangles', 20, [0, 1, 0]));
    else random.pick(waiting)?.set();
  },
  /** Reads must be right at any time, and must leave the next update right. */
  read(model, random, node) {
    for (const each of [node, subtreeOf(node).at(-1), ...someNodes(model, random).slice(0, 2)]) {
      const expected = worldOf(each);
      const reach = lineOf(each).reduce((sum, at) => sum + norm(column(worldOf(at), 3)) + largestAxis(worldOf(at)), 1);
      mustBeNear(model.scene.getWorldMatrix(each.handle), expected, 1e-10 * reach, 'a read between edits');
      must(model.scene.find(model.scene.getPath(each.handle)) === each.handle, 'a path between edits');
    }
  },
};

const OFTEN = ['create', 'create', 'create', 'create', 'reparent', 'reparent', 'reparent', 'move', 'read', 'read'];
/** The names of the edits, each as many times as it should be likely. */
export const EDIT_NAMES = [...Object.keys(EDITS), ...OFTEN];

export function applyEdit(model, name, random) {
  EDITS[model.nodes.length === 0 ? 'create' : name](model, random, random.pick(model.nodes));
}
