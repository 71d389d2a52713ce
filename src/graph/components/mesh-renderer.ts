import { checkArray, checkBoolean, checkChoice, checkInteger, checkLayers, checkObject } from '../../base/arguments.ts';
import type { MaterialHandle, MeshHandle } from '../../base/handles.ts';
import { type References, resourceOrNull } from '../references.ts';

/** How a node's mesh is drawn. */
export interface MeshRendererOptions {
  /** What the node draws. */
  mesh: MeshHandle;
  /** Stands in for the mesh's materials. A LOD level keeps a material that level 0 does not use. */
  material?: MaterialHandle | null;
  /** A material for each of the mesh's primitives, or null to leave one as it is. It wins over `material`. */
  materials?: readonly (MaterialHandle | null)[];
  /** A mask of 32 layers. Views and queries that share one of them see the node. Default: 1. */
  layers?: number;
  /** Blended items of a higher order are drawn later, whatever their depth. From −32768 to 32767; default: 0. */
  renderOrder?: number;
  /** Whether shadow passes draw the node. Default: true. */
  castShadow?: boolean;
  /** Whether the picking pass and rays see the node. Default: true. */
  pickable?: boolean;
  /** Pins the node to one index. Default: `'auto'`, which follows how it moves. */
  mobility?: 'auto' | 'static' | 'dynamic';
}

/** A mesh renderer with every default filled in. */
export type MeshRenderer = Readonly<Required<MeshRendererOptions>>;

const NO_SLOTS: MeshRenderer['materials'] = /* @__PURE__ */ Object.freeze([]);

/** Checks all but the handles, which need a scene. */
export function makeMeshRenderer(options: MeshRendererOptions): MeshRenderer {
  const { mesh, material = null, layers = 1, renderOrder = 0 } = checkObject('mesh renderer', options);
  const { castShadow = true, pickable = true, mobility = 'auto' } = options;
  return Object.freeze({
    mesh,
    material,
    materials: options.materials === undefined ? NO_SLOTS : copySlots(options.materials),
    layers: checkLayers('layers', layers),
    renderOrder: checkInteger('renderOrder', renderOrder, -32768, 32767),
    castShadow: checkBoolean('castShadow', castShadow),
    pickable: checkBoolean('pickable', pickable),
    mobility: checkChoice('mobility', mobility, ['auto', 'static', 'dynamic']),
  });
}

/** Without the nulls at its end, so that renderers that draw alike are equal. */
function copySlots(materials: MeshRenderer['materials']): MeshRenderer['materials'] {
  const slots = checkArray('materials', materials).map((material) => material ?? null);
  while (slots.at(-1) === null) slots.pop();
  return Object.freeze(slots);
}

export function mapMeshRenderer<T extends MeshRenderer>(renderer: T, to: References): T {
  return {
    ...renderer,
    mesh: to.resource(renderer.mesh, 'mesh'),
    material: resourceOrNull(to, renderer.material, 'material'),
    materials: renderer.materials.map((material) => resourceOrNull(to, material, 'material')),
  };
}

export const MESH_RENDERER = { name: 'mesh renderer', make: makeMeshRenderer, mapReferences: mapMeshRenderer };
