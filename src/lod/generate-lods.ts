import { checkBoolean, checkInteger, checkNumber, checkObject } from '../base/arguments.ts';
import { HelioError } from '../base/errors.ts';
import type { GeometryHandle, MeshHandle } from '../base/handles.ts';
import { MAX_LOD_LEVELS } from '../base/limits.ts';
import type { Geometry } from '../graph/resources/geometry.ts';
import type { Lod, LodOptions } from '../graph/resources/mesh.ts';
import { checkScene } from '../scene/graph-of.ts';
import type { Scene } from '../scene/scene.ts';
import { chooseLevels, type Level } from './levels.ts';
import { loadSimplifier } from './simplifier.ts';
import { MOST_KEPT, makeSteps, type Step } from './steps.ts';
import { makeSurface, toGeometry } from './surface.ts';

/** For `generateLods`. */
export interface GenerateLodsOptions {
  /** The most simplified levels to make, from 0 to 14. Default: 6. */
  levels?: number;
  /** The share of the triangles before it that a level aims to keep, from 0.01 to 0.8. Default: 0.5. */
  ratio?: number;
  /**
   * Keeps open edges as they are, so that no crack opens towards a neighbour, as between tiles of terrain.
   * Default: true if the mesh has several primitives of triangles.
   */
  lockBorder?: boolean;
  /** Adds a last level that draws nothing. Its error is the size of the whole mesh. Default: false. */
  vanish?: boolean;
}

/** What `generateLods` made, and so may destroy. A geometry that a user has since changed is another value. */
const generated = /* @__PURE__ */ new WeakSet<Geometry>();

/**
 * Gives a mesh coarser levels in place of those it has, and returns them. No point of a level is further than
 * its `error` from the full mesh, nor the other way round. Lines and points stay as they are. A level that
 * would save under a fifth of the triangles is left out, so a simple mesh may get none.
 *
 * The mesh is read and changed in one step, once meshoptimizer has loaded. That step blocks, mostly to measure
 * the errors: about a second for 20,000 triangles. The levels' geometries are ordinary resources; the next call
 * on the mesh destroys those that nothing else uses.
 */
export async function generateLods(
  scene: Scene,
  mesh: MeshHandle,
  options: GenerateLodsOptions = {},
): Promise<readonly Lod[]> {
  const { levels = 6, ratio = 0.5, lockBorder, vanish = false } = checkObject('options', options);
  // The full mesh and the level of nothing take a place each.
  checkInteger('levels', levels, 0, MAX_LOD_LEVELS - 2);
  checkNumber('ratio', ratio, 0.01, MOST_KEPT);
  if (lockBorder !== undefined) checkBoolean('lockBorder', lockBorder);
  checkBoolean('vanish', vanish);
  checkScene(scene);
  const simplifier = await loadSimplifier();

  const before = scene.meshes.get(mesh);
  const geometries = before.primitives.map(({ geometry }) => scene.geometries.get(geometry));
  const solids = geometries.filter(({ topology, bounds }) => topology === 'triangles' && bounds);
  const settings = { levels, ratio, lockBorder: lockBorder ?? solids.length > 1 };
  const steps = [...new Set(solids)].flatMap((geometry) => makeSteps(simplifier, makeSurface(geometry), settings));
  const size = diagonalOf(geometries);
  const chosen = chooseLevels(solids, steps, settings).filter(({ error }) => error < size);

  setLevels(scene, mesh, chosen, vanish && size > 0 ? [{ primitives: [], error: size }] : []);
  release(scene, before.lods);
  return scene.meshes.get(mesh).lods;
}

function diagonalOf(geometries: readonly Geometry[]): number {
  const boxes = geometries.flatMap(({ bounds }) => bounds ?? []);
  if (boxes.length === 0) return 0;
  const side = (axis: number) =>
    boxes.reduce((most, { max }) => Math.max(most, max[axis]), -Infinity) -
    boxes.reduce((least, { min }) => Math.min(least, min[axis]), Infinity);
  return Math.hypot(side(0), side(1), side(2));
}

function setLevels(scene: Scene, mesh: MeshHandle, levels: readonly Level[], last: readonly LodOptions[]): void {
  const made = new Map<Step, GeometryHandle>();
  function geometryOf(step: Step): GeometryHandle {
    const handle = made.get(step) ?? scene.geometries.create(toGeometry(step.surface, step.indices));
    made.set(step, handle);
    generated.add(scene.geometries.get(handle));
    return handle;
  }

  try {
    const lods = levels.map(({ steps, error }) => ({
      error,
      primitives: scene.meshes.get(mesh).primitives.map((primitive) => {
        const step = steps.get(scene.geometries.get(primitive.geometry));
        return step ? { ...primitive, geometry: geometryOf(step) } : primitive;
      }),
    }));
    scene.meshes.update(mesh, { lods: [...lods, ...last] });
  } catch (error) {
    for (const handle of made.values()) scene.geometries.destroy(handle);
    throw error;
  }
}

function release(scene: Scene, lods: readonly Lod[]): void {
  for (const handle of new Set(lods.flatMap(({ primitives }) => primitives.map(({ geometry }) => geometry)))) {
    if (scene.geometries.getState(handle) !== 'ready' || !generated.has(scene.geometries.get(handle))) continue;
    try {
      scene.geometries.destroy(handle);
    } catch (error) {
      if (!(error instanceof HelioError && error.code === 'IN_USE')) throw error;
    }
  }
}
