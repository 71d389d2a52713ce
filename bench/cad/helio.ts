// Each edit is a transaction, so it can be undone, and is followed by an update and a cull on the CPU.
import { Scene } from 'helio-scene';
import { isolate, showAll } from 'helio-scene/cad';
import { type Assembly, MATERIALS, SHAPES, type Viewer } from './assembly.ts';

export function buildScene({ nodes, camera }: Assembly) {
  const scene = new Scene();
  const materials = Array.from({ length: MATERIALS }, () => scene.materials.create({}));
  const meshes = SHAPES.map((shape) =>
    scene.meshes.create({ primitives: [{ geometry: scene.geometries.create(shape) }] }),
  );
  const handles: number[] = [];
  for (const { parent, position, part } of nodes) {
    const look = part && { quaternion: part.quaternion, mesh: meshes[part.shape], material: materials[part.material] };
    handles.push(scene.createNode({ parent: handles[parent], position, ...look }));
  }
  const view = scene.createView();
  view.setCamera(camera);
  return { scene, view, handles };
}

export function build(assembly: Assembly): Viewer {
  const { scene, view, handles } = buildScene(assembly);
  const indices = new Map(handles.map((handle, index) => [handle, index]));
  const frameAfter = (edit: () => void): void => {
    scene.transaction(edit);
    scene.update();
    view.cull();
  };
  frameAfter(() => {});
  return {
    isolate: (node) => frameAfter(() => isolate(scene, handles[node])),
    showAll: () => frameAfter(() => showAll(scene)),
    pick(origin, direction) {
      const hit = scene.raycast({ origin, direction });
      return hit && { node: indices.get(hit.node) as number, distance: hit.distance };
    },
    drawn: () => view.getDraws().flatMap(({ nodes }) => Array.from(nodes, (node) => indices.get(node) as number)),
  };
}
