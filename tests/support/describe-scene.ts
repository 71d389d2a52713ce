// A scene as plain data, read through the public API, with persistent ids in place of handles.

import { animationsOf, morphsOf, skinsOf } from 'helio-scene/animation';
import { chunksOf } from 'helio-scene/chunks';
import { defineComponent, tagsOf } from 'helio-scene/components';
import { historyOf, prefabsOf } from 'helio-scene/edit';
import { physicsProxiesOf, scriptsOf, triggersOf } from 'helio-scene/game';

export const TABLES = {
  geometry: 'geometries',
  texture: 'textures',
  material: 'materials',
  mesh: 'meshes',
  skeleton: 'skeletons',
  clip: 'clips',
  prefab: 'prefabs',
};

const OUTSIDE_SCENE = {
  chunks: chunksOf,
  prefabs: prefabsOf,
  triggers: triggersOf,
  scripts: scriptsOf,
  physicsProxies: physicsProxiesOf,
};

/** A table or a store, by its name. */
export const partOf = (scene, name) => OUTSIDE_SCENE[name]?.(scene) ?? scene[name];

const STORES = ['meshRenderers', 'cameras', 'lights', 'chunks', 'probes', 'triggers', 'scripts', 'physicsProxies'];

const ANIMATION_STORES = { animations: animationsOf, skins: skinsOf, morphs: morphsOf };

/** One field of each type. */
const UNIT_FIELDS = {
  health: 'number',
  alive: 'boolean',
  size: 'vec2',
  velocity: 'vec3',
  tint: 'vec4',
  title: 'string',
  notes: 'json',
  target: 'node',
  skin: 'material',
  bones: 'skeleton',
};

export const unitsOf = (scene) => defineComponent(scene, 'unit', UNIT_FIELDS, { health: 100 });

/** What the handles in each field are, wherever a field of that name is. */
const HANDLES = {
  materials: 'material',
  skin: 'material',
  bones: 'skeleton',
  targets: 'node',
  target: 'node',
  clips: 'clip',
  joints: 'node',
};

export function nodesInOrder(scene, roots = scene.getRoots()) {
  const nodes = [];
  for (const stack = [...roots].reverse(); stack.length > 0; ) {
    nodes.push(stack.pop());
    for (const child of scene.getChildren(nodes.at(-1)).reverse()) stack.push(child);
  }
  return nodes;
}

/** Runs `read` on edits that are then taken back. */
function tentatively(scene, read) {
  const done = new Error('done');
  let result = null;
  try {
    historyOf(scene).transaction(() => {
      result = read();
      throw done;
    });
  } catch (error) {
    if (error !== done) throw error;
  }
  return result;
}

/** What assets brought is listed as far as something refers to it: the history may keep more. */
export function describeScene(scene) {
  const resources = {};

  function named(kind, handle, nameOf) {
    if (handle === null) return null;
    if (kind === 'node') return scene.has(handle) ? nameOf(handle) : null;
    const table = partOf(scene, TABLES[kind]);
    const key = `${kind} ${table.getId(handle)}`;
    if (!(key in resources)) {
      const state = table.getState(handle);
      const describe = () =>
        kind === 'prefab' ? describePrefab(handle) : plain(table.get(handle), null, '', kind === 'clip');
      resources[key] = { state, uri: table.getUri(handle), value: state === 'ready' ? describe() : null };
    }
    return key;
  }

  function plain(value, nameOf, key = '', holdsNoHandle = false) {
    if (ArrayBuffer.isView(value)) return { [value.constructor.name]: Array.from(value) };
    if (Array.isArray(value)) return value.map((item) => plain(item, nameOf, key, holdsNoHandle));
    if (typeof value === 'object' && value !== null) {
      const isData = (name) => holdsNoHandle || name === 'data' || name === 'rest' || name === 'notes';
      return Object.fromEntries(
        Object.entries(value).map(([name, item]) => [name, plain(item, nameOf, name, isData(name))]),
      );
    }
    const kind = !holdsNoHandle && (HANDLES[key] ?? (key in TABLES && key));
    return kind ? named(kind, value, nameOf) : value;
  }

  function describeNode(node, nameOf) {
    const prefab = prefabsOf(scene).of(node);
    return {
      id: nameOf(node),
      parent: named('node', scene.getParent(node), nameOf),
      name: scene.getName(node),
      pose: [scene.getPosition(node), scene.getQuaternion(node), scene.getScale(node)],
      matrix: Array.from(scene.getLocalMatrix(node)),
      switches: [scene.getVisible(node), scene.getEnabled(node), scene.isVisible(node), scene.isEnabled(node)],
      colors: [scene.getColor(node), scene.getHighlight(node)],
      tags: tagsOf(scene).get(node),
      metadata: scene.metadata.get(node),
      components: plain(Object.fromEntries(stores.map(([name, store]) => [name, store.get(node)])), nameOf),
      unit: plain(units.get(node), nameOf),
      prefab: named('prefab', prefab, nameOf),
      overrides:
        prefab &&
        prefabsOf(scene)
          .getOverrides(node)
          .map((each) => `${nameOf(each.node)} ${each.component} ${each.field}`)
          .sort(),
    };
  }

  function describePrefab(prefab) {
    return tentatively(scene, () => {
      const nodes = nodesInOrder(scene, [scene.instantiate(prefab)]);
      prefabsOf(scene).unlink(nodes[0]);
      return {
        name: prefabsOf(scene).get(prefab).name,
        nodes: nodes.map((node) => describeNode(node, (each) => nodes.indexOf(each))),
      };
    });
  }

  const units = unitsOf(scene);
  const stores = [
    ...STORES.map((name) => [name, partOf(scene, name)]),
    ...Object.entries(ANIMATION_STORES).map(([name, of]) => [name, of(scene)]),
  ];
  const nodes = nodesInOrder(scene).map((node) => describeNode(node, (each) => scene.getId(each)));
  for (const [kind, name] of Object.entries(TABLES)) {
    for (const handle of partOf(scene, name).handles())
      if (!partOf(scene, name).find(handle).counted) named(kind, handle);
  }
  return { nodes, resources };
}

/** How many resources of each kind. */
export const countsOf = (scene) => Object.values(TABLES).map((table) => partOf(scene, table).count);
