// Each edit is a transaction, so it can be undone.
//
// helio         An update and a cull on the CPU follow it.
// helio:render  A whole `renderer.render` follows it, as in a page: at this size the GPU culls. Dawn's null backend checks
//               and encodes the commands, and runs none, so the parts that are checked are those of a cull on the CPU.

import { Scene, type View } from 'helio-scene';
import { isolate, showAll } from 'helio-scene/cad';
import { historyOf } from 'helio-scene/edit';
import { getDraws } from 'helio-scene/queries';
import { createRenderer } from 'helio-scene/webgpu';
import { type Assembly, MATERIALS, SHAPES, type Viewer } from './assembly.ts';

const RENDER_ATTACHMENT = 0x10;
/** Dawn crashes if this is collected. */
let dawn: GPU | undefined;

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

async function makeRender(view: View): Promise<() => void> {
  dawn ??= (await import('webgpu')).create(['backend=null']);
  const device = await ((await dawn.requestAdapter()) as GPUAdapter).requestDevice();
  const renderer = await createRenderer({ device });
  const target = device.createTexture({ size: [320, 180], format: 'rgba8unorm', usage: RENDER_ATTACHMENT });
  return () => renderer.render(view, { target });
}

export async function build(assembly: Assembly, variant?: string): Promise<Viewer> {
  const { scene, view, handles } = buildScene(assembly);
  const indices = new Map(handles.map((handle, index) => [handle, index]));
  const draw = variant === 'render' ? await makeRender(view) : () => view.cull();
  const frameAfter = (edit: () => void): void => {
    historyOf(scene).transaction(edit);
    scene.update();
    draw();
  };
  frameAfter(() => {});
  return {
    isolate: (node) => frameAfter(() => isolate(scene, handles[node])),
    showAll: () => frameAfter(() => showAll(scene)),
    pick(origin, direction) {
      const hit = scene.raycast({ origin, direction });
      return hit && { node: indices.get(hit.node) as number, distance: hit.distance };
    },
    drawn: () => getDraws(view).flatMap(({ nodes }) => Array.from(nodes, (node) => indices.get(node) as number)),
  };
}
