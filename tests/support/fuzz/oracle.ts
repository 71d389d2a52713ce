// What must hold for any input: it is refused in plain words, or all that a program does with it next works.
import assert from 'node:assert/strict';
import { HelioError, Scene } from 'helio-scene';
import { animationsOf } from 'helio-scene/animation';
import { exportGlb } from 'helio-scene/export';
import { loadScene, saveScene } from 'helio-scene/file';
import { loadGltf } from 'helio-scene/gltf';
import { validateEdited, validateUpdated } from '../model-validators.ts';

const FILE_CODES = ['INVALID_FILE', 'UNSUPPORTED', 'LIMIT_EXCEEDED'];
/** The engine's own words, passed on in place of a cause. */
const ENGINE_WORDS =
  /Cannot (read|destructure|convert|set|use)|is not (a function|iterable|defined)|call stack|Invalid (typed )?array|outside the bounds|out of bounds|\[object /;
const LONGEST_MESSAGE = 2000;
const MOST_NODES_ASKED = 40;

/** Throws unless `error` is a fit refusal of a file. */
export function checkRefusal(error, codes = FILE_CODES) {
  if (!(error instanceof HelioError) || !codes.includes(error.code)) throw error;
  if (ENGINE_WORDS.test(error.message)) throw new Error(`no cause is named: ${error.message}`, { cause: error.cause });
  assert(error.message.length < LONGEST_MESSAGE, `a message is too long: ${error.message.slice(0, 80)}`);
  assert(!/\p{Cc}/u.test(error.message), `a message has a control character: ${JSON.stringify(error.message)}`);
}

/** What a target's `run` returns: whether `load` gave something, which has then passed `use`. */
export async function refusedOrUsable(load, use) {
  let loaded = null;
  try {
    loaded = await load();
  } catch (error) {
    checkRefusal(error);
    return false;
  }
  await use(loaded);
  return true;
}

/** Each for about half of the inputs. */
export const kernelsFor = (number) => (number % 2 ? 'simd' : 'twin');

export async function useAsset(asset) {
  const scene = new Scene({ kernels: kernelsFor(asset.content.nodes.count) });
  try {
    scene.instantiate(asset);
  } catch (error) {
    checkRefusal(error);
    assert.equal(error.code, 'LIMIT_EXCEEDED', error.message);
    assert.equal(scene.nodeCount + scene.geometries.handles().length, 0, 'a refusal changed the scene');
  }
  await useScene(scene);
}

/** Disposes of the scene. */
export async function useScene(scene) {
  try {
    validateEdited(scene);
    const nodes = scene.getRoots().slice(0, MOST_NODES_ASKED);
    for (const node of nodes) nodes.push(...scene.getChildren(node).slice(0, MOST_NODES_ASKED - nodes.length));
    const view = scene.createView();
    view.setCamera({ position: [0.3, 0.2, 9] });
    if (hasConstraintCycle(scene)) return;
    look(scene, view, nodes);

    const animations = animationsOf(scene);
    for (const node of nodes) {
      if (scene.cameras.has(node)) view.setCamera(node);
      for (const clip of animations.get(node)?.clips.slice(0, 4) ?? []) {
        if (scene.clips.getState(clip) === 'ready') animations.blend(node, clip);
      }
    }
    look(scene, view, nodes);

    const saved = await loadScene(await saveScene(scene, { encoding: scene.nodeCount % 2 ? 'text' : 'binary' }));
    assert.equal(saved.nodeCount, scene.nodeCount, 'the saved scene has other nodes');
    saved.dispose();
    const exported = await exportGlb(scene, { onWarning() {} }).catch(checkRefusal);
    if (!exported) return;
    await loadGltf(exported, { name: 'the export' }).catch((error) => {
      // A level of detail is baked into floats, where the scene had doubles.
      if (!/MSFT_lod: .* fits a 32-bit float/.test(error.message)) throw error;
    });
  } finally {
    scene.dispose();
  }
}

/** A scene may be saved with one, so it loads, to be mended. Its update says so. */
function hasConstraintCycle(scene) {
  try {
    scene.update();
    return false;
  } catch (error) {
    if (error.code === 'CYCLE') return true;
    throw error;
  }
}

function look(scene, view, nodes) {
  scene.update(0.3);
  view.cull();
  validateUpdated(scene);
  for (const node of nodes) {
    const { min = [], max = [] } = scene.getWorldBounds(node) ?? {};
    assert(![...min, ...max].some(Number.isNaN), 'bounds are NaN');
    assert.equal(typeof view.explain(node).message, 'string');
    assert.equal(scene.find(scene.getPath(node)), node, 'a path does not find its node');
  }
  const hit = scene.raycast({ origin: [0.3, 0.2, 9], direction: [0, 0, -1] });
  assert(!hit || ![hit.distance, ...hit.point, ...hit.normal].some(Number.isNaN), 'a hit is NaN');
}
