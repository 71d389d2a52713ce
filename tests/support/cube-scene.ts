// A scene of unit cubes, and the few checks that hand-worked tests share.
import { boxGeometry, HelioError, Scene } from 'helio-scene';
import { quaternionFromAxisAngle } from 'helio-scene/math';
import { expect } from 'vitest';

export const KERNELS = ['simd', 'twin'];

export const turn = (axis, degrees) => quaternionFromAxisAngle(axis, (degrees * Math.PI) / 180);

export const sorted = (nodes) => Array.from(nodes).sort((a, b) => a - b);

/** A ray along −Z. */
export const from = (x, y, z = 10) => ({ origin: [x, y, z], direction: [0, 0, -1] });

/** 90° high and wide, so that the side planes are |x| = depth and |y| = depth, over 1000 × 1000 pixels. */
export function squareView(scene, camera = {}, options = {}) {
  const view = scene.createView(options);
  view.setCamera({ fovY: Math.PI / 2, ...camera });
  view.setViewport(1000, 1000);
  return view;
}

/** `cube(position, options)` adds a node with the unit cube, and `meshOf(material, geometry)` makes another mesh. */
export function cubeScene(kernels = 'auto') {
  const scene = new Scene({ kernels });
  const geometry = scene.geometries.create(boxGeometry());
  const material = scene.materials.create({});
  const mesh = scene.meshes.create({ primitives: [{ geometry, material }] });
  const cube = (position = [0, 0, 0], options = {}) => scene.createNode({ mesh, position, ...options });
  const meshOf = (look, shape = undefined) => {
    const primitive = { geometry: shape ? scene.geometries.create(shape) : geometry };
    return scene.meshes.create({ primitives: [{ ...primitive, material: scene.materials.create(look) }] });
  };
  return { scene, geometry, material, mesh, cube, meshOf };
}

/** Culls, and returns the visibility list in the order of the handles. */
export function seen(view) {
  view.cull();
  return sorted(view.visibleNodes());
}

export const nodesOf = (draws) => draws.flatMap(({ nodes }) => Array.from(nodes));

export function expectNear(actual, expected, tolerance = 1e-5) {
  const snapped = Array.from(actual, (value, i) => (Math.abs(value - expected[i]) <= tolerance ? expected[i] : value));
  expect(snapped).toEqual(Array.from(expected));
}

/** The code of the `HelioError` that a call throws; null if it throws nothing. */
export function codeOf(call) {
  try {
    call();
  } catch (error) {
    if (!(error instanceof HelioError)) throw error;
    return error.code;
  }
  return null;
}
